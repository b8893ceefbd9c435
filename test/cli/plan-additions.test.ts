import { describe, expect, test } from 'vitest';
import { changedLines, planRepo, REQUIREMENTS, ROADMAP } from '../support/plans.ts';
import { TestRepo } from '../support/repo.ts';

const lines = (...all) => `${all.join('\n')}\n`;

function gsdRepo(files) {
  const repo = new TestRepo();
  repo.commit(Object.fromEntries(Object.entries(files).map(([name, text]) => [`.planning/${name}`, text])));
  return repo;
}

const rulesOf = (repo) => repo.json('plan', 'check').findings.map(({ rule }) => rule);

describe('adding', () => {
  test('a new project gets a phase and a requirement, and its examples count as neither [soak]', () => {
    const repo = new TestRepo();
    repo.tend('plan', 'init', 'Orchard');
    expect(repo.read('.ciagent/orchard/ROADMAP.md')).toContain('<!-- An example:\n### Phase 2: Payment');
    expect(repo.json('plan', 'show')).toMatchObject({
      project: { requirements: { active: [] }, constraints: [] },
      roadmap: { phases: [] },
      requirements: { v1: [] },
      architecture: { components: [] },
    });
    expect(repo.json('plan', 'add', 'phase', 'Trees', '--goal', 'Plant them').id).toBe('1');
    expect(repo.json('plan', 'add', 'phase', 'Picking', '--depends-on', '1').id).toBe('2');
    const add = (text, ...flags) => repo.json('plan', 'add', 'requirement', text, '--phase', '1', ...flags).id;
    expect([add('Every tree has a number', '--category', 'Trees'), add('And a row')]).toEqual(['TREE-01', 'TREE-02']);
    expect(repo.tend('plan', 'add', 'requirement', 'SHA-256 sums are kept', '--dry-run').stdout).toContain(
      '**TREE-03**: SHA-256 sums',
    );
    const { roadmap, requirements } = repo.json('plan', 'show');
    expect(roadmap.phases).toMatchObject([
      { name: 'Trees', description: 'Plant them', requirements: ['TREE-01', 'TREE-02'] },
      { name: 'Picking', dependsOn: [1], status: 'not_started' },
    ]);
    expect(requirements.v1).toMatchObject([{ category: 'Trees', items: [{ id: 'TREE-01' }, { id: 'TREE-02' }] }]);
    expect(requirements.traceability.map(({ phase }) => phase)).toEqual([1, 1]);
    expect(rulesOf(repo)).toEqual([]);
  });

  test('a requirement changes both documents in one commit, which an undo takes back', () => {
    const repo = planRepo();
    const before = [ROADMAP, REQUIREMENTS].map((file) => repo.read(file));
    expect(repo.tend('plan', 'add', 'requirement', 'A gift is wrapped', '--id', 'cat-09', '--phase', '2').status).toBe(
      0,
    );
    expect(changedLines(repo)).toEqual([
      '+- [ ] **CAT-09**: A gift is wrapped',
      '+| CAT-09 | Phase 2 | Pending |',
      expect.stringMatching(/^-\*\*Requirements/),
      expect.stringMatching(/^\+\*\*Requirements.*, CAT-09$/),
    ]);
    repo.tend('undo');
    expect([ROADMAP, REQUIREMENTS].map((file) => repo.read(file))).toEqual(before);
  });

  test.each([
    [['phase', 'Again', '--id', '02'], 'there is already a phase 2'],
    [['phase', 'Later', '--id', 'soon'], "is not a phase's number"],
    [['phase', 'Later', '--depends-on', '9'], 'there is no phase 9'],
    [['phase', 'Later', '--category', 'Gifts'], 'does not go with a phase'],
    [['requirement', 'Again', '--id', 'CAT-01'], 'there is already a requirement CAT-01'],
    [['requirement', 'Later', '--phase', '9'], 'there is no phase 9'],
    [['requirement', 'A <!-- hidden --> word'], 'cannot store this change'],
  ])('%j is refused, and nothing is committed [soak]', (args, cause) => {
    const repo = planRepo();
    const head = repo.git('rev-parse', 'HEAD');
    expect(repo.tend('plan', 'add', ...args).stderr).toContain(cause);
    expect([repo.git('rev-parse', 'HEAD'), repo.git('status', '--short')]).toEqual([head, '']);
  });
});

describe('documents that agents wrote', () => {
  test('phases with letters are read, ordered, depended on and changed [soak]', () => {
    const repo = gsdRepo({
      'ROADMAP.md': lines(
        '# Roadmap',
        '### Phase 10: Selling',
        '**Depends on**: Phases 2A-2b, for the 3D labels',
        '### Phase 2b: Sorting',
        '### Phase 2A: Picking',
        '### Phase 2: Trees',
      ),
      'REQUIREMENTS.md': lines(
        '# Requirements',
        '## v1',
        '- [ ] **PICK-01**: A crate is weighed',
        '## Traceability',
        '| Requirement | Phase | Status |',
        '|---|---|---|',
        '| PICK-01 | Phase 2A, 2B | Pending |',
      ),
    });
    expect(repo.tend('plan', 'show').stdout).toMatch(
      /\n2 +Trees.*\n2A +Picking.*\n2B +Sorting.*\n10 +Selling.*after 2A, 2B\n/,
    );
    expect(rulesOf(repo)).toEqual([]);
    repo.tend('plan', 'set', 'phase', '2b', 'in_progress');
    expect(repo.json('plan', 'show').state).toMatchObject({ phase: 2, phaseLabel: '2B' });
    repo.tend('plan', 'add', 'phase', 'Washing', '--id', '2c', '--depends-on', '2b');
    expect(repo.tend('plan', 'show').stdout).toMatch(/\n2C +Washing.*after 2B\n/);
  });

  test('a checklist under any heading defines requirements, except those that it repeats', () => {
    const repo = gsdRepo({
      'REQUIREMENTS.md': lines(
        '# Requirements',
        '## Active Requirements',
        '- [ ] **TREE-01**: Every tree has a number',
        '## Deferred',
        '- [ ] **TREE-02**: And a name',
        '## Summary',
        '- [ ] **TREE-01**: Numbers',
        '- [ ] **TREE-03**: Rows',
        '## Test Coverage Requirements',
        '- **TEST-01**: Every rule has a test',
      ),
    });
    expect(repo.json('plan', 'show').requirements).toMatchObject({
      v1: [
        { items: [{ id: 'TREE-01', description: 'Every tree has a number' }, { id: 'TREE-03' }, { id: 'TEST-01' }] },
      ],
      v2: [{ items: [{ id: 'TREE-02' }] }],
    });
  });

  test("an archived milestone's phases and ids are known, and its ids are not given out again", () => {
    const repo = gsdRepo({
      'ROADMAP.md': lines(
        '# Roadmap',
        '### Phase 1: Trees',
        '**Requirements**: TREE-01, TREE-07, LOST-01',
        '**Depends on**: Phase 0',
      ),
      'REQUIREMENTS.md': lines('# Requirements', '## v1.1', '- [ ] **TREE-01**: Every tree has a number'),
      'milestones/v1.0-ROADMAP.md': lines('# Archive', '### Phase 0: Soil'),
      'milestones/v1.0-REQUIREMENTS.md': lines(
        '# Archive',
        '## v1',
        '- [x] **TREE-07**: Rows',
        '- [x] **TREE-08**: Gates',
      ),
    });
    expect(repo.json('plan', 'check').findings).toMatchObject([
      { message: 'phase 1 names LOST-01, which is not defined.' },
    ]);
    expect(repo.json('plan', 'add', 'requirement', 'A fence').id).toBe('TREE-09');
  });

  test('a new milestone goes on from its archives, and keeps the remarks in its roadmap [soak]', () => {
    const repo = gsdRepo({
      'ROADMAP.md': lines('# Roadmap', '## Phases'),
      'milestones/v1.0-ROADMAP.md': lines('# Archive', '### Phase 2: Soil'),
      'milestones/v1.0-REQUIREMENTS.md': lines(
        '# Archive',
        '## v1',
        '- [x] **SOIL-01**: Lime',
        '## v2',
        '- **NET-01**: Nets',
      ),
    });
    expect(repo.json('plan', 'add', 'phase', 'Trees', '--depends-on', '2').id).toBe('3');
    const file = '.planning/ROADMAP.md';
    repo.commit({ [file]: `${repo.read(file)}**Requirements**: TBD (see the notes)\n` });
    expect(repo.tend('plan', 'add', 'requirement', 'Lime', '--id', 'SOIL-01').stderr).toContain('a finished milestone');
    repo.tend('plan', 'add', 'requirement', 'Nets', '--id', 'NET-01', '--phase', '3');
    expect(repo.read(file)).toContain('**Requirements**: NET-01 (see the notes)\n');
    expect(rulesOf(repo)).toEqual([]);
  });
});
