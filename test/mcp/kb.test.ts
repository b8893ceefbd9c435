import { expect, test } from 'vitest';
import { connect } from '../support/agent.ts';
import { networkRepo } from '../support/vault.ts';

test('the reader answers for a fault and a question, and has no tool that writes [soak]', async () => {
  const repo = networkRepo();
  const agent = await connect(repo, '--role', 'kb-reader');
  const { tools } = await agent.client.listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual([
    'kb_context',
    'kb_lint',
    'kb_list',
    'kb_query',
    'kb_read',
    'kb_search',
  ]);
  expect((await agent.answer('kb_save', { title: 'X', text: 'x' })).isError).toBe(true);
  expect(await agent.call('kb_context', { alert_def_id: 'AD000102', device_hostname: 'core-2' })).toMatchObject({
    kb_response_sla: '4h',
    kb_known_issue_match: 'Dusty Connectors in the Core Rack',
    yaml: expect.stringMatching(/^kb_sev_level: SEV-3 /),
  });
  expect((await agent.answer('kb_query', { question: 'wifi' })).gaps).toEqual(['No page mentions "wifi".']);
  expect((await agent.call('kb_lint', { rule: 'dead-link' })).total).toBe(2);
  repo.write({ 'kb/wiki/concepts/Wifi.md': 'There is no wifi.' });
  expect((await agent.call('kb_search', { text: 'wifi' })).results).toMatchObject([
    { page: 'Wifi', snippet: 'There is no wifi.' },
  ]);
  expect((await agent.answer('kb_read', { page: '../tend.config.yml' })).isError).toBe(true);
});

test('the curator ingests and writes, only in the vault and only over what it has read [soak]', async () => {
  const repo = networkRepo();
  const agent = await connect(repo, '--role', 'kb-curator');
  expect((await agent.call('kb_fix', { dryRun: true })).diff).toContain(
    '+- Report a hardware alarm to the [[Operations Desk|NOC]].',
  );
  expect(repo.git('status', '--short')).toBe('');
  for (const source of [repo.path('tend.config.yml'), '../../tend.config.yml'])
    await expect(agent.call('kb_ingest', { sources: [source] })).rejects.toThrow('is not a file in kb/.raw/');

  const { ingested } = await agent.call('kb_ingest', { name: '../Rota', text: 'The NOC works nights.' });
  expect(ingested).toEqual([
    { source: 'kb/.raw/Rota.md', page: 'kb/wiki/sources/Rota.md', mentions: ['Operations Desk'] },
  ]);
  const { text, version } = await agent.call('kb_read', { page: 'Rota' });
  await agent.call('kb_write', { page: 'Rota', version, text: `${text}\nIn short: nights.` });
  await expect(agent.call('kb_write', { page: 'Rota', version, text: 'Over it.' })).rejects.toThrow('Read it again');
  await agent.call('kb_rename', { page: 'Rota', name: 'Night Rota', title: true });
  expect(repo.read('kb/wiki/sources/Night Rota.md')).toBe(
    `${text.replace('title: Rota', 'title: Night Rota')}\nIn short: nights.\n`,
  );
  expect(repo.git('status', '--short', '--', ':!kb')).toBe('');
});
