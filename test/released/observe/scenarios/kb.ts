import { ALERT } from '../../../support/faults.ts';
import { ANSWER } from '../../../support/opencode.ts';
import { cleanDemo } from '../demo.ts';

const QUESTION = 'what is the response time for SEV-2?';

export async function kb(record) {
  const repo = await cleanDemo();
  const run = record.in(repo);
  await run('kb list', 'the demo');
  await run('kb search', 'matches', 'neighbour');
  await run('kb query', 'an answer', QUESTION);
  await run('kb query', 'nothing is found', 'xylophone');
  await run('kb context', 'a known fault', '--alert', 'AD000101', '--device', 'edge-1', '--at', '2026-11-02T08:15Z');
  await run('kb show', 'a page', 'edge-1');
  await run('kb show', 'no such page', 'Xylophone');
  await run('kb backlinks', 'a page', 'edge-1');
  await run('kb lint', 'an error');
  await run('kb lint', '--fix', '--fix', '--yes');
  await run('kb lint', '--report', '--report');
  await run('kb ingest', 'a source waits');
  repo.write({ 'kb/.raw/binary.md': '\0\0\0', 'kb/.raw/text.md': '# Cables\n\nThey are blue.\n' });
  await run('kb ingest', 'one of two sources is refused');
  await run('kb ingest', 'the only source is unreadable', 'kb/.raw/binary.md');
  await run('kb save', 'a text', 'Fan Notes', '--text', 'The fans are loud.');
  await run('kb new', 'a page', 'concept', 'Airflow');
  await run('kb new', 'the page exists', 'concept', 'Airflow');
  await run('kb set', 'a key', 'Airflow', 'status', 'mature');
  await run('kb rename', 'a page', 'Operations Desk', 'Night Desk');
  await run('kb query', '--save', QUESTION, '--save', '--yes');
  const withModel = record.withModel(repo, { [ANSWER]: 'A router. (Source: [[edge-1]])' });
  await withModel('kb query', 'a model', 'what is edge-1?', '--with-model');
  await repo.run('fault', 'run', ALERT, '--var', 'vrf_name=blue');
  await run('kb incident', 'a finished session', 'edge-1');

  repo.git('clean', '-d', '--force', 'kb');
  repo.git('rm', '-r', '--force', 'kb');
  await run('kb init', 'no vault');
  await run('kb lint', 'no error');
  repo.write({ 'kb/wiki/concepts/Bare.md': '---\ntype: concept\n---\n# Bare\n\nText.\n' });
  await run('kb lint', 'a warning');
  await run('kb lint', 'a warning with --strict', '--strict');
}
