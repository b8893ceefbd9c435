import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { TEND } from '../../../support/commands.ts';
import { temporaryFolder } from '../../../support/repo.ts';
import { SHOP } from '../../../support/shop.ts';
import { cleanDemo, mergingDemo } from '../demo.ts';

const SCREENS = ['inbox', 'review', 'annotations', 'context', 'artifacts', 'kb', 'faults', 'plan', 'factory'];

/** A screen prints the JSON of one of its commands, so its outermost keys are enough to tell which. */
async function screens(record, repo) {
  for (const screen of SCREENS) {
    const { status, stdout } = await repo.run(screen, '--json');
    record.exit(`screen ${screen}`, 'no terminal', status);
    record.keys.push(...Object.keys(JSON.parse(stdout || '{}')).map((key) => `screen ${screen} .${key}`));
  }
}

function hooks(record, repo) {
  const event = {
    hook_event_name: 'PreToolUse',
    session_id: 'one',
    cwd: repo.root,
    tool_input: { file_path: repo.path('src/money.ts') },
  };
  const hook = (input) =>
    spawnSync(process.execPath, [TEND, 'hook', 'claude-code'], { cwd: repo.root, input, encoding: 'utf8' });
  record.result('hook', 'an annotated file', hook(JSON.stringify(event)));
  record.result('hook', 'not JSON', hook('{'));
}

async function interruption(record) {
  const repo = await cleanDemo();
  const run = record.in(repo);
  await run('recover', 'nothing was interrupted');
  const killer = ['--import', new URL('../../fixtures/writer/kill-halfway.js', import.meta.url).href];
  await repo.start(['kb', 'rename', 'Operations Desk', 'Night Desk'], { KILL_AFTER_PAGES: '2' }, killer).done;
  await run('recover', 'no choice is made');
  await run('recover', 'rolled back', '--roll-back');
}

export async function general(record) {
  const repo = await mergingDemo();
  const run = record.in(repo);
  await run('demo', 'a new folder', join(temporaryFolder(), 'demo'), '--no-open');
  await run('status', 'an item is not low');
  await run('check', 'an error');
  await run('faults', 'a log file', 'samples/network.log');
  await run('conflicts', 'a conflict');
  await run('forecast', 'a collision', 'main', 'coupons');
  await screens(record, repo);
  record.result('tend', 'no terminal', await repo.run('--json'));
  record.exit('tend', 'an unknown command', (await repo.run('nonsense')).status);
  record.exit('tend', 'an unknown flag', (await repo.run('status', '--nonsense')).status);
  record.exit('tend', 'no such folder', (await repo.run('-C', 'nowhere', 'status')).status);
  record.exit('tend', '--help', (await repo.run('--help')).status);
  record.exit('tend', '--version', (await repo.run('--version')).status);
  record.exit('complete', 'a prefix', (await repo.run('complete', '--', 'fault', 'a')).status);
  await run('completion', 'bash', 'bash');
  await run('mcp', 'its input ends');
  await run('mcp', 'an unknown role', '--role', 'nobody');

  const plain = await cleanDemo();
  const inPlain = record.in(plain);
  await inPlain('conflicts', 'no conflict');
  await inPlain('forecast', 'no collision');
  await interruption(record);
  hooks(record, plain);
  plain.git('rm', '-r', '--force', '.');
  plain.git('clean', '-d', '-x', '--force');
  plain.commit(SHOP);
  await inPlain('status', 'every item is low');
  await inPlain('check', 'no error');
  await inPlain('doctor', 'no error');
  await inPlain('setup', 'not approved');
  await inPlain('setup', 'read-only', '--yes', '--read-only');
  await inPlain('setup', 'approved', '--yes');
  await inPlain('undo', '--list', '--list');
  await inPlain('undo', '--skip', '--skip', '--dry-run');
  const written = plain.read('.mcp.json');
  plain.write({ '.mcp.json': '{}' });
  await inPlain('undo', 'it would overwrite work');
  plain.write({ '.mcp.json': written });
  await inPlain('undo', 'a change');
  plain.write({
    'repovine.annots.json': repo.git('show', 'HEAD:repovine.annots.json'),
    'tend.config.yml': 'factory: {bot: bot}\n',
  });
  await inPlain('check', 'a warning');
  await inPlain('check', 'a warning with --strict', '--strict');
  await inPlain('doctor', 'a warning');
  await inPlain('doctor', 'a warning with --strict', '--strict');
  plain.write({ '.gitattributes': 'repovine.annots.json merge=union\n' });
  await inPlain('doctor', 'an error');
}
