import { expect, test } from 'vitest';
import { runTend, stopped, TestRepo, temporaryFolder, withDriver } from '../support/repo.ts';
import { oneNote, STORE, storeText, summaries } from '../support/stores.ts';

const compatible = oneNote({}, { risks: ['Ours'] }, { invariants: ['Theirs'] });

test('with the driver, git merges edits of one note by itself', () => {
  const repo = stopped(compatible, { prepare: withDriver });
  expect(repo.git('status', '--short')).toBe('');
  expect(repo.note()).toMatchObject({ risks: ['Ours'], invariants: ['Theirs'] });
});

test('a review stops git, and the store is valid and the same as without the driver [soak]', () => {
  const repo = stopped(summaries(), { prepare: withDriver, how: 'rebase' });
  expect(repo.git('status', '--short')).toBe(`UU ${STORE}`);
  const plain = stopped(summaries());
  plain.tend('annotations', 'merge');
  expect(repo.read()).toBe(plain.read());
});

test('a review from an earlier merge does not stop git again [soak]', () => {
  const first = stopped(summaries());
  first.tend('annotations', 'merge');
  const withRisk = first.read().replace('"patterns"', '"risks":["New"],"patterns"');
  const withInvariant = first.read().replace('summary"]', 'summary"],"invariants":["New"]');
  const repo = stopped(
    { base: { [STORE]: first.read() }, ours: { [STORE]: withRisk }, theirs: { [STORE]: withInvariant } },
    { prepare: withDriver },
  );
  expect(repo.git('status', '--short')).toBe('');
  expect(repo.reviews()).toHaveLength(1);
});

test.each([
  ['on the same line', compatible.theirs[STORE].replace('"Theirs"', '"Theirs')],
  ['where git would merge the text cleanly', `${compatible.base[STORE]}trailing words`],
])('a side that is not JSON, %s, gives text markers', (_where, broken) => {
  const repo = stopped({ ...compatible, theirs: { [STORE]: broken } }, { prepare: withDriver });
  expect(repo.git('status', '--short')).toBe(`UU ${STORE}`);
  expect(repo.read()).toMatch(/^<{7} ours\n[\s\S]*"Ours"[\s\S]*^={7}\n[\s\S]*(Theirs|trailing)/m);
});

test('setup shows its change, needs a yes, and can be undone', () => {
  const attributes = '*.png binary\r\n*.sh text';
  const repo = new TestRepo({ [STORE]: storeText({}), '.gitattributes': attributes });
  expect(repo.tend('setup')).toMatchObject({ status: 1, stdout: expect.stringContaining(`+/${STORE} merge=tend`) });
  expect(repo.git('status', '--short')).toBe('');
  repo.tend('setup', '--only', 'driver', '--yes');
  expect(repo.read('.gitattributes')).toBe(`${attributes}\r\n/${STORE} merge=tend\r\n`);
  expect(repo.json('doctor').findings).toEqual([]);
  expect(repo.tend('setup', '--only', 'driver').stderr).toContain('set up already');
  repo.tend('undo');
  expect([repo.read('.gitattributes'), repo.git('config', 'merge.tend.driver')]).toEqual([attributes, '']);
});

test('in a fresh clone, doctor says that the driver is declared and not registered [soak]', () => {
  const repo = new TestRepo({ [STORE]: storeText({}) });
  withDriver(repo);
  const clone = temporaryFolder();
  repo.git('clone', '.', clone);
  expect(runTend(clone, ['doctor'])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/declared, not registered.*tend setup/),
  });
  runTend(clone, ['setup', '--yes']);
  expect(runTend(clone, ['doctor']).status).toBe(0);
});

test('doctor warns against the union driver', () => {
  const repo = new TestRepo({ [STORE]: storeText({}), '.gitattributes': `# notes\n${STORE} merge=union\n` });
  expect(repo.json('doctor').findings).toMatchObject([{ rule: 'union-merge', line: 2 }]);
});

test('if tend is removed, git gets ordinary markers and doctor names the missing file [soak]', () => {
  const prepare = (repo) => {
    withDriver(repo);
    repo.git('config', 'merge.tend.driver', repo.git('config', 'merge.tend.driver').replaceAll('main.js', 'gone.js'));
  };
  const repo = stopped(compatible, { prepare });
  expect(repo.read()).toContain('<<<<<<< ours');
  expect(repo.json('doctor').findings).toMatchObject([
    { rule: 'driver-broken', message: expect.stringContaining('gone.js') },
  ]);
});
