import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connect } from '../support/agent.ts';
import { BGP, FS, NETWORK, networkRepo, PSU_LINE } from '../support/artifacts.ts';

const namesOf = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

test('a reader can only read, and a bare server has no artifact tools [soak]', async () => {
  const repo = networkRepo();
  const reader = await connect(repo, '--role', 'ia-reader');
  expect((await namesOf(reader)).sort()).toEqual(['ia_list', 'ia_match', 'ia_show']);
  expect(await reader.call('ia_match', { alert_def_id: 'ad101' })).toEqual(repo.json('ia', 'match', '--id', 'ad101'));
  expect((await reader.call('ia_show', { id: '101' })).texts[FS]).toBe(NETWORK[FS]);
  expect((await reader.answer('ia_revise', { id: '101' })).isError).toBe(true);
  expect((await namesOf(await connect(repo))).filter((name) => name.startsWith('ia_'))).toEqual([]);
});

test('a curator drafts, mends, tests and publishes, and leaves no undo record [soak]', async () => {
  const repo = networkRepo();
  const undoable = repo.json('undo', '--list');
  const curator = await connect(repo, '--role', 'ia-curator');
  const [path] = (await curator.call('ia_new', { line: PSU_LINE, name: 'PSU' })).files;
  const content = repo.read(path);
  expect(
    (await curator.call('ia_write', { path, content: content.replace('CRITICAL', 'BAD') })).findings,
  ).toContainEqual(expect.objectContaining({ rule: 'schema', file: path }));
  expect(await curator.answer('ia_publish', { drafts: ['psu'] })).toMatchObject({
    isError: true,
    result: { findings: [{ file: path }] },
  });
  await curator.call('ia_write', { path, content });
  expect((await curator.answer('ia_test', { scope: 'psu' })).summary).toBe('2 tests, 0 failed');
  expect(await curator.call('ia_publish', { drafts: ['psu'], dryRun: true })).toMatchObject({
    applied: false,
    diff: expect.stringContaining('FS000103'),
  });
  expect(repo.git('status', '--short')).toBe('');
  await curator.call('ia_publish', { drafts: ['psu'] });
  expect([await curator.call('ia_index'), await curator.call('ia_explore')]).toMatchObject([
    { total: 12, applied: false },
    { applied: false },
  ]);
  expect(repo.json('undo', '--list')).toEqual(undoable);
});

test('a curator writes only drafts and research, wherever a path or a link leads [soak]', async () => {
  const repo = networkRepo({ withDraft: true });
  symlinkSync(repo.path(BGP), repo.path('ia-drafts/link'));
  const curator = await connect(repo, '--role', 'ia-curator');
  for (const path of [
    FS,
    `ia-drafts/../${FS}`,
    'ia-drafts/link/x.yml',
    '../x',
    repo.path('ia-drafts/a/x'),
    'ia-drafts/a/.based-on.json',
    'README.md',
  ])
    expect((await curator.answer('ia_write', { path, content: 'x' })).isError, path).toBe(true);
  expect(repo.git('status', '--short')).toBe('?? ia-drafts/link');
});
