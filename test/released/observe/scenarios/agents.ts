import { CARELESS } from '../../../support/opencode.ts';
import { cleanDemo } from '../demo.ts';

export async function agents(record) {
  const repo = await cleanDemo();
  const run = record.in(repo);
  await run('agents install', 'not approved');
  await run('agents install', 'approved', '--yes');
  await run('agents audit', 'no error');
  const reader = '.opencode/agents/kb-reader.md';
  repo.write({ [reader]: `${repo.read(reader)}\nAn edit.\n` });
  await run('agents install', 'a file was edited', '--yes');
  repo.write({ '.opencode/agents/asking-reader.md': CARELESS['.opencode/agents/asking-reader.md'] });
  await run('agents audit', 'a warning');
  await run('agents audit', 'a warning with --strict', '--strict');
  repo.write(CARELESS);
  await run('agents audit', 'an error');
}
