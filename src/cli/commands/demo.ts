import { type ForkOptions, fork } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { assetUrl } from '../../base/assets.ts';
import { attemptAsync, TendError } from '../../base/errors.ts';
import { readText, statOf } from '../../base/files.ts';
import { currentDate, host } from '../../base/host.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { shellQuote } from '../../base/text.ts';
import { buildDemo } from '../../demo/repository.ts';
import { DEMO_TIPS } from '../../demo/tips.ts';
import { folderOf, type GlobalFlags } from '../global-flags.ts';
import { type ExitCode, hasTerminal, print, printJson, say } from '../output.ts';
import { openScreen } from './screens.ts';

const ALERT = 'alerts/bgp-shutdown.json';

/** A relay of its own, which ends with this process, and one alert for the simulated router. */
function startFault(folder: string): void {
  // A made-up fault must reach no real room or device.
  const isOwn = ([name]: [string, unknown]): boolean => !/^(WEBEX|RADKIT|REMEDIATION)_/.test(name);
  const env = Object.fromEntries(Object.entries(host().env).filter(isOwn));
  const options = {
    cwd: folder,
    env,
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  } satisfies ForkOptions;
  fork(fileURLToPath(assetUrl('main.js')), ['fault', 'serve', '--port', '0'], options).once('message', async (url) => {
    const { postAlert } = await import('../../fault/relay/client.ts');
    await attemptAsync(
      postAlert(String(url), { route: '/fault-alert', body: parseOrUndefined(readText(join(folder, ALERT))) ?? null }),
    );
  });
}

export async function demo(
  flags: GlobalFlags & { open?: boolean; dryRun?: boolean },
  named?: string,
): Promise<ExitCode> {
  const chosen = named === undefined ? undefined : resolve(folderOf(flags), named);
  const existing = chosen === undefined ? undefined : statOf(chosen);
  if (chosen && existing?.isDirectory() === false)
    throw new TendError('this is a file. Name a new or empty folder.', { place: { file: chosen } });
  if (chosen && existing && readdirSync(chosen).length > 0) {
    throw new TendError('this folder has files. Name a new or empty one.', { place: { file: chosen } });
  }
  if (flags.dryRun) {
    say(`Dry run: would make the demo in ${chosen ?? 'a new temporary folder'}.`);
    return 0;
  }
  const folder = chosen ?? mkdtempSync(join(tmpdir(), 'tend-demo-'));
  mkdirSync(folder, { recursive: true });
  // These would point the demo's commands, and the workbench, at some other repository or store.
  for (const name of Object.keys(host().env)) {
    if (/^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|AUTHOR_.*|COMMITTER_.*)|REPOVINE_.*)$/.test(name))
      delete host().env[name];
  }
  await buildDemo(folder, currentDate());

  const advice = `The demo is a git repository, yours to change or delete. Open it with: tend -C ${shellQuote(folder)}`;
  if (flags.json) printJson({ demo: { path: folder } });
  else if (flags.open) {
    if (hasTerminal() && !flags.readOnly) startFault(folder);
    await openScreen({ ...flags, C: folder, tips: DEMO_TIPS });
  } else print([folder]);
  // It is said on exit if the workbench is open, which would hide it.
  if (flags.open && !flags.json && hasTerminal()) process.once('exit', () => say(advice));
  else say(advice);
  return 0;
}
