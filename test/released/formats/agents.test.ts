import { expect, test } from 'vitest';
import { Fixture, RELEASES } from './fixture.ts';

const EDITED = '.opencode/agents/kb-reader.md';

test.each(RELEASES)('installing over the agents of %s keeps only the one that a person edited', (release) => {
  const repo = new Fixture(release, 'agents');
  const edited = repo.read(EDITED);
  expect(repo.json('agents', 'install', '--yes').kept).toEqual([EDITED]);
  expect(repo.read(EDITED)).toBe(edited);
  expect(repo.tend('agents', 'audit')).toMatchObject({ status: 0 });
});
