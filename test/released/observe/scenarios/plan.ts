import { ROADMAP, SHOP, under } from '../../../support/plans.ts';
import { cleanDemo, mergingDemo } from '../demo.ts';

export async function plan(record) {
  await record.in(await mergingDemo())('plan set', 'git has stopped in a merge', 'phase', '2', 'complete');

  const repo = await cleanDemo();
  const run = record.in(repo);
  await run('plan check', 'no error');
  await run(
    'plan record',
    'a decision',
    'decision',
    'Keep cents',
    '--rationale',
    'Exact',
    '--confidence',
    '0.3',
    '--alternative',
    'Floats',
  );
  await run('plan record', 'a lesson', 'lesson', 'Round last');
  await run('plan record', 'a compound', 'compound', 'Totals drift', '--solution', 'Round once', '--type', 'bug');
  await run('plan record', 'a resolution', 'resolution', 'E-001');
  await run('plan set', 'a phase', 'phase', '2', 'complete');
  await run('plan set', 'a requirement', 'requirement', 'CAT-01', 'blocked');
  await run('plan show', 'the demo');
  await run('plan list', 'the demo');
  await run('plan log', 'the demo');
  await run('plan check', 'a warning');
  await run('plan check', 'a warning with --strict', '--strict');
  repo.write({ 'new.md': `${repo.read(ROADMAP)}\nMore to come.\n` });
  await run('plan edit', 'a text', 'roadmap', '--file', 'new.md');
  await run('plan add', 'a phase', 'phase', 'Shipping');
  await run('plan add', 'a requirement', 'requirement', 'SHIP-01', 'An order is shipped');
  await run('plan init', 'a project', 'Depot');
  await run('plan use', 'a project', 'shop');
  await run('plan use', 'no such project', 'nowhere');

  repo.write({ '.ciagent/config.json': '{' });
  await run('plan check', 'an error');
  repo.git('rm', '-r', '--force', '.ciagent');
  repo.commit(under('.ciagent', SHOP));
  await run('plan migrate', 'flat documents', '--slug', 'shop');
  // A lock on the branch makes git refuse the commit.
  repo.write({ '.git/refs/heads/main.lock': '' });
  await run('plan record', 'the commit fails', 'lesson', 'Commit early');
}
