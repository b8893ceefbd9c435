import { setTimeout as sleep } from 'node:timers/promises';
import { host } from '../../base/host.ts';
import { type Json, own } from '../../base/json.ts';
import { type CommandLine, type Context, commandLineOf } from '../../base/operations/context.ts';
import { exitCodeFor } from '../../base/signals.ts';
import { alertFrom } from '../alerts/alert.ts';
import { runningRelay } from '../state/relays.ts';
import { type Session, type State, sessionFacts, stateOf } from '../state/session.ts';
import { ClickHandler } from '../webex/clicks.ts';
import { exitWhenSafe, listenToWebex, runnerFor } from './process.ts';
import { progressPrinter } from './progress.ts';
import type { Runner } from './runner.ts';
import { DryRunStop } from './steps.ts';

const POLL_MS = 100;
/** What has not been delivered by then stays in the outbox for the next runner. */
const DELIVERY_MS = 5000;

interface RunResult {
  state: State | undefined;
  facts: object | undefined;
  file: string | undefined;
  message: string;
  /** If a dry run stopped at a change, these are the change's commands. */
  commands: string[] | undefined;
}

/** Runs a session to its end, or a dry run to its first change, and prints each step. */
async function follow(
  commandLine: CommandLine,
  runner: Runner,
  id: string,
  mayAsk: boolean,
): Promise<{ session: Session | undefined; commands?: string[] }> {
  const printProgress = progressPrinter(commandLine, runner.sessionIndex, id, mayAsk);
  const timer = setInterval(printProgress, host().timeouts?.sessionPoll ?? POLL_MS);
  try {
    // Another runner may hold the session. This one takes over only if that runner dies.
    while (!runner.sessionIndex.session(id)?.history?.entryTypes.has('closed') && !(await runner.run(id)))
      await sleep(POLL_MS);
    return { session: printProgress() };
  } catch (error) {
    if (!(error instanceof DryRunStop)) throw error;
    const session = printProgress();
    for (const remark of error.remarks) commandLine.say(remark);
    return { session, commands: error.commands };
  } finally {
    clearInterval(timer);
  }
}

/** Runs one alert's repair to its end, and prints each step. It prompts for approval only if `mayAsk` is true. */
export async function runInForeground(
  context: Context,
  readAlert: () => Promise<{ body: Json; warnings: string[] }>,
  mayAsk: boolean,
): Promise<RunResult> {
  const commandLine = commandLineOf(context);
  const { say } = commandLine;
  const runner = await runnerFor(context);
  // The handler removes itself, so that a second signal ends the process at once.
  const stopListening = commandLine.onSignal((signal) => {
    stopListening();
    void exitWhenSafe(context, runner, exitCodeFor(signal));
  });
  const { body, warnings } = await readAlert();
  for (const warning of warnings) say(warning);
  const isNamed = (own(own(body, 'result'), 'incident_id') ?? own(body, 'incident_id')) !== undefined;
  const { id, repeats } = await runner.admit(alertFrom(body, host().now()), isNamed ? 'relay' : 'local-fallback');
  if (!context.isDryRun) say(repeats > 0 ? `This alert joins ${id}.` : `Session ${id}`);
  const { webex, outbox, sessionIndex } = runner;
  // A relay gets this repository's clicks already, and Webex would close its websocket for a second one.
  if (webex && !runningRelay(sessionIndex.store)) listenToWebex(runner, new ClickHandler(webex, sessionIndex), say);
  if (outbox) outbox.listener = (result, reason) => reason && say(`A notification is ${result}: ${reason}`);
  for (let current = id; ; ) {
    const { session, commands } = await follow(commandLine, runner, current, mayAsk && commandLine.canAsk);
    const next = session?.history?.continuation;
    if (next?.isRollback && !commandLine.canAsk)
      say(`A rollback waits for approval as ${next.session}. \`tend fault serve\` sends it once it is approved.`);
    else if (next) {
      say(`Session ${next.session}`);
      current = next.session;
      if (!next.isRollback) continue;
      await follow(commandLine, runner, current, mayAsk);
    }
    if (outbox) await Promise.race([outbox.deliver(), sleep(DELIVERY_MS)]);
    return {
      state: session && stateOf(session, host().now()),
      facts: session && sessionFacts(session, host().now()),
      file: session?.file,
      message: session?.history?.end?.message ?? '',
      commands,
    };
  }
}
