import { cleanDemo } from '../demo.ts';

const SKILL = '.opencode/skills/build-and-test/SKILL.md';

export async function context(record) {
  const repo = await cleanDemo();
  const run = record.in(repo);
  repo.write({ 'package.json': '{"name": "shop", "scripts": {"test": "true"}}', 'AGENTS.md': '# Ours\n' });
  await run('context status', 'stale');
  // Without a flag, the program handles this command apart from the rest.
  record.exit('context status', 'stale, as text', (await repo.run('context', 'status')).status);
  await run('context check', 'an error');
  await run('context bootstrap', 'stale');
  await run('context refresh', 'fresh');
  await run('context status', 'fresh');
  await run('context files', 'the demo');
  await run('context confirm', 'a hand-written file', 'conventions');
  await run('context link', 'a hand-written AGENTS.md');
  await run('context freeze', 'a generated file', 'architecture');
  const withModel = record.withModel(repo, { [SKILL]: ['\n## ', '\nRun the tests first.\n\n## '] });
  await withModel('context enrich', 'approved', 'build-and-test', '--yes');
  await record.withModel(repo, {})('context enrich', 'the model writes nothing', 'build-and-test', '--yes');

  repo.git('rm', '-r', '--force', '.opencode');
  await run('context status', 'missing');
  await run('context bootstrap', 'missing');
  await run('context check', 'no error');
  repo.write({ [SKILL]: `${repo.read(SKILL)}\nAn edit.\n` });
  await run('context check', 'a warning');
  await run('context check', 'a warning with --strict', '--strict');
}
