import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readRemote } from '../../base/git/remote.ts';
import type { Repo } from '../../base/git/repo.ts';
import { host } from '../../base/host.ts';
import { type Context, commandLineOf } from '../../base/operations/context.ts';
import { plural } from '../../base/text.ts';
import { Reader } from '../../ia/files/reader.ts';
import { Outbox } from '../notify/outbox.ts';
import { readFaultSettings } from '../settings.ts';
import { relayIdOf } from '../state/relays.ts';
import { SessionStore } from '../state/store.ts';
import { Webex } from '../webex/api.ts';
import type { ClickHandler } from '../webex/clicks.ts';
import { requireRealLogFolder } from './recorder.ts';
import { Runner } from './runner.ts';

// Sets this process up as a runner, either for the relay or for a single alert.

/** Returns a temporary folder for a dry run's session. It is deleted when the process exits. */
function scratchRepo(): Repo {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tend-dry-run-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return { root: folder, gitDir: folder, stateDir: folder };
}

export async function runnerFor(context: Context): Promise<Runner> {
  const repo = await context.repo();
  readFaultSettings(repo.root);
  requireRealLogFolder(repo.root);
  const { isDryRun } = context;
  const sources = { reader: new Reader(repo.root), remote: await readRemote(repo) };
  const store = new SessionStore(isDryRun ? scratchRepo() : repo);
  return new Runner(store, sources, {
    outbox: isDryRun ? undefined : Outbox.fromEnvironment(store),
    webex: isDryRun ? undefined : Webex.fromEnvironment(),
    isDryRun,
  });
}

/** Exits the process as soon as no change is being sent to a device. */
export async function exitWhenSafe(context: Context, runner: Runner, exitCode: number): Promise<void> {
  await runner.waitForSends();
  const left = context.isDryRun ? 0 : runner.claimed.size;
  if (left > 0)
    commandLineOf(context).say(
      `${plural(left, 'session is', 'sessions are')} unfinished. Run \`tend fault serve\` to resume.`,
    );
  process.exit(exitCode);
}

export function listenToWebex(
  { webex, sessionIndex }: Runner,
  clicks: ClickHandler | undefined,
  report: (message: string) => void,
): void {
  if (webex && clicks && host().env.WEBEX_WEBSOCKET !== 'off')
    void import('../webex/socket.ts').then(({ listenForClicks }) =>
      listenForClicks(webex, clicks, `tend-${relayIdOf(sessionIndex.store)}`, report),
    );
}
