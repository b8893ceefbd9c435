import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stopped } from '../support/repo.ts';
import { entry, ID, oneNote, STORE, summaries } from '../support/stores.ts';

function answered() {
  const repo = stopped(summaries());
  const conflicted = repo.read();
  repo.tend('annotations', 'resolve', ID, 'summary', '--ours');
  return { repo, conflicted };
}

test('undo restores the bytes and the index stages', () => {
  const { repo, conflicted } = answered();
  const index = repo.index();
  repo.git('add', STORE);
  expect(repo.tend('undo', '--dry-run').stdout).toContain('is unmerged again');
  expect(repo.tend('undo').status).toBe(0);
  expect([repo.read(), repo.index()]).toEqual([conflicted, index]);
  expect(repo.tend('undo')).toMatchObject({ status: 1, stderr: 'tend: Nothing to undo.\n' });
});

test("after an agent's write, undo takes back only its own field and raises the pass", () => {
  const { repo } = answered();
  repo.rewrite((entries) => {
    entries['mod:new'] = entry({});
    Object.assign(entries[ID], { pass: 4, annotation: { ...entries[ID].annotation, risks: ['Later'] } });
  });
  expect(repo.tend('undo').status).toBe(0);
  expect(repo.entries()).toMatchObject({
    'mod:new': {},
    [ID]: { pass: 5, annotation: { summary: 'Retries with backoff.', risks: ['Later'] } },
  });
  expect(repo.reviews()).toMatchObject([{ ours: 'Retries three times.' }]);
});

test('undo refuses once someone has changed that field, and can pass over it', () => {
  const { repo } = answered();
  repo.rewrite((entries) => Object.assign(entries[ID].annotation, { summary: 'Rewritten.' }));
  const before = repo.read();
  expect(repo.tend('undo')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`summary of ${ID} has changed since`),
  });
  expect(repo.tend('undo', '--skip').status).toBe(0);
  expect([repo.read(), repo.json('undo', '--list')]).toEqual([before, { undoable: [] }]);
});

test('after the merge is committed, undo reopens the review without conflict markers', () => {
  const { repo } = answered();
  repo.commit({});
  repo.tend('undo');
  expect(repo.note().patterns).toEqual(['merge-review:summary']);
  expect(repo.git('status', '--short')).toBe(`M ${STORE}`);
});

test('after the merge is aborted, undo does not bring it back', () => {
  const { repo } = answered();
  repo.git('reset', '--hard');
  expect(repo.tend('undo').status).toBe(1);
  expect(repo.git('status', '--short')).toBe('');
});

test('a record of a newer format is refused by name', () => {
  const { repo } = answered();
  const record = `.git/tend/undo/${readdirSync(repo.path('.git/tend/undo'))[0]}`;
  expect(JSON.parse(repo.read(record)).version).toBe(1);
  repo.write({ [record]: '{"version":2}' });
  expect(repo.tend('undo').stderr).toContain('a newer tend wrote');
});

test('a deletion that was the answer in an aborted merge is not undone', () => {
  const repo = stopped(oneNote({}, undefined, { risks: ['New'] }));
  repo.tend('annotations', 'resolve', ID, '*', '--ours');
  repo.git('merge', '--abort');
  expect(repo.tend('undo').stderr).toContain('aborted');
  expect(repo.git('status', '--short')).toBe('');
});

test('an answer that is undone after other writes does not stay staged', () => {
  const { repo } = answered();
  repo.git('add', STORE);
  repo.rewrite((entries) => Object.assign(entries, { 'mod:new': entry({}) }));
  repo.tend('undo');
  expect(repo.git('status', '--short')).toBe(`UU ${STORE}`);
  expect(Object.keys(repo.entries())).toEqual(['mod:new', ID]);
});
