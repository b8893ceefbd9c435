import { describe, expect, test } from 'vitest';
import { edit } from '../../support/artifacts.ts';
import { Fixture, RELEASES } from './fixture.ts';

const skill = (name) => `.opencode/skills/${name}/SKILL.md`;
const GENERATED = ['AGENTS.md', '.opencode/AGENTS.md', skill('repo-context'), skill('architecture')];
const EDITED = ['conventions', 'build-and-test', 'deployment'].map(skill);

const filesIn = (repo) => Object.fromEntries(repo.json('context', 'status').files.map((file) => [file.path, file]));

describe.each(RELEASES)('the context record of %s', (release) => {
  test('tells edited files from generated ones, and knows which predate a change', () => {
    const files = filesIn(new Fixture(release, 'context'));
    for (const path of GENERATED) expect(files[path]).toMatchObject({ state: 'generated', predates: [] });
    expect(EDITED.map((path) => files[path])).toMatchObject([
      { state: 'edited', predates: [expect.stringContaining('.editorconfig')] },
      // A person has confirmed this one since ci.yml changed.
      { state: 'edited', predates: [] },
      { state: 'edited', predates: [expect.stringContaining('ci.yml')] },
    ]);
  });

  test('lets a refresh write the generated files again, and keep the edited ones', () => {
    const repo = new Fixture(release, 'context');
    const edited = EDITED.map((path) => repo.read(path));
    edit(repo, 'package.json', '{', '{"description":"Sells teapots.",');
    expect(repo.json('context', 'refresh')).toMatchObject({ applied: true, manual_preserved: EDITED.length });
    expect(EDITED.map((path) => repo.read(path))).toEqual(edited);
    expect(repo.read(skill('repo-context'))).toContain('Sells teapots.');
    expect(repo.tend('context', 'status')).toMatchObject({ status: 0 });
  });
});
