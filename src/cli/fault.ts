import { text as readAll } from 'node:stream/consumers';
import { columns } from '../base/columns.ts';
import { refusal, TendError } from '../base/errors.ts';
import type { Json } from '../base/json.ts';
import { exact } from '../base/safe-text.ts';
import { plural, shellQuote } from '../base/text.ts';
import { timeLeft } from '../base/times.ts';
import { postAlert, runningRelay } from '../fault/relay/client.ts';
import { acknowledge, answer, localUser, runnerAdvice, stop as stopSession } from '../fault/state/answers.ts';
import { Book } from '../fault/state/book.ts';
import { briefingOf, repeatsText } from '../fault/state/briefing.ts';
import type { Decision } from '../fault/state/journal.ts';
import { isOver, outcomeOf, type Session, sessionFacts, stateOf, wantsAcknowledging } from '../fault/state/session.ts';
import { Store } from '../fault/state/store.ts';
import { type Options, pathFrom, repoFrom, requireWritable } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

export const bookFrom = async (options: Options): Promise<Book> => new Book(new Store(await repoFrom(options)));

export async function sessionFrom(options: Options, typed: string): Promise<{ store: Store; session: Session }> {
  const book = await bookFrom(options);
  return { store: book.store, session: book.find(typed, Date.now()) };
}

export async function bodyFrom(options: Options, root: string, typed: string | undefined): Promise<Json> {
  const [{ composeBody, doubtsAbout, sourceFrom }, { Reader }] = await Promise.all([
    import('../fault/alerts/compose.ts'),
    import('../ia/files/reader.ts'),
  ]);
  const source =
    typed === '-'
      ? { name: 'standard input', text: await readAll(process.stdin) }
      : typed === undefined
        ? undefined
        : sourceFrom(typed, pathFrom(options));
  const body = await composeBody(new Reader(root), {
    source,
    alert: options.alert,
    device: options.device,
    variables: options.var,
  });
  for (const doubt of doubtsAbout(body, options.var ?? [])) say(doubt);
  return body;
}

export async function send(options: Options, typed?: string): Promise<ExitCode> {
  requireWritable(options);
  const { store } = await bookFrom(options);
  const body = await bodyFrom(options, store.root, typed);
  (await import('../fault/alerts/alert.ts')).alertFrom(body, Date.now());
  if (options.dryRun) {
    printJson(body);
    return 0;
  }
  // Whatever listens on the usual port may serve another repository, and its real routers.
  const port = process.env.INGEST_PORT?.trim();
  const relay = options.api ?? runningRelay(store) ?? (port && `http://127.0.0.1:${port}`);
  if (!relay) throw refusal('no relay serves this repository. Start `tend fault serve`, or name one with --api.');
  const accepted = await postAlert(relay, body);
  if (options.json) printJson(accepted);
  else print([String(accepted.session_id)]);
  say(
    accepted.repeats
      ? `It joined an open session, as repeat ${accepted.repeats}.`
      : 'Accepted. `tend faults` follows it.',
  );
  return 0;
}

export async function list(options: Options): Promise<ExitCode> {
  const book = await bookFrom(options);
  const now = Date.now();
  const sessions = book.ids(now).flatMap((id) => book.session(id) ?? []);
  const rowOf = (session: Session): string[] => {
    const state = stateOf(session, now);
    const approval = state === 'waiting' ? session.history?.pending?.approval : undefined;
    const remark = approval
      ? `${timeLeft(approval.expiresAt, now)} left`
      : outcomeOf(session, now).replace(/\s+/g, ' ').slice(0, 100);
    return [state, session.id, [repeatsText(session), remark].filter(Boolean).join(' · ')];
  };
  if (options.json) printJson({ sessions: sessions.map((session) => sessionFacts(session, now)) });
  else print(columns(sessions.map(rowOf)));
  const waiting = sessions.find((session) => stateOf(session, now) === 'waiting');
  if (sessions.length === 0) say('There are no sessions. `tend fault run` starts one.');
  else if (waiting && !options.json) say(`\`tend fault show ${waiting.id}\` prints what waits for approval.`);
  return 0;
}

/** All that a person should read before answering, and how to answer. */
export function requestLines(session: Session, now: number): string[] {
  const briefing = briefingOf(session, now);
  if (!briefing) return [];
  const { heading, commands, facts, approval } = briefing;
  const id = shellQuote(session.id);
  const answers = approval
    ? ['', `tend fault approve ${id} --digest ${approval.digest}`, `tend fault deny ${id} --reason TEXT`]
    : [];
  const left = approval ? [['Time left', timeLeft(approval.expiresAt, now)]] : [];
  return [
    heading,
    ...commands.map((command) => `    ${exact(command)}`),
    '',
    ...columns([...facts, ...left]),
    ...answers,
  ];
}

export async function show(options: Options, typed: string): Promise<ExitCode> {
  const { session } = await sessionFrom(options, typed);
  const now = Date.now();
  const state = stateOf(session, now);
  const { id, incidentId, file, history } = session;
  const facts = {
    Session: id,
    Incident: incidentId,
    State: state,
    Repeats: repeatsText(session),
    Outcome: outcomeOf(session, now).replace(/\s+/g, ' '),
    Log: file,
  };
  const request = requestLines(session, now);
  if (options.json) printJson(sessionFacts(session, now));
  else
    print([
      ...columns(Object.entries(facts).filter(([, value]) => value)),
      ...(request.length > 0 ? ['', ...request] : []),
    ]);
  if (history && !isOver(state) && runnerAdvice(session)) say(runnerAdvice(session));
  return 0;
}

/** `act` is skipped in a dry run. */
function report(
  options: Options,
  sessions: Session[],
  done: string,
  act: (session: Session) => void,
  facts: object = {},
): ExitCode {
  requireWritable(options);
  for (const session of options.dryRun ? [] : sessions) act(session);
  const ids = sessions.map(({ id }) => id);
  if (options.json) printJson({ sessions: ids, applied: !options.dryRun, ...facts });
  const what = ids.length === 1 ? ids[0] : plural(ids.length, 'session');
  say(options.dryRun ? `Dry run: ${what} would be ${done}.` : `${what}: ${done}.`);
  return 0;
}

async function decide(options: Options, typed: string, verdict: Decision['verdict']): Promise<ExitCode> {
  requireWritable(options);
  const { store, session } = await sessionFrom(options, typed);
  const digest = options.digest?.trim().toLowerCase();
  const decision: Decision = {
    verdict,
    by: localUser(),
    via: 'command line',
    at: Date.now(),
    digest,
    reason: options.reason,
  };
  const { commands } = answer(store, session.id, decision, options.dryRun);
  report(options, [session], verdict === 'approve' ? 'approved' : 'denied', () => {}, { decision, commands });
  if (verdict === 'approve' && runnerAdvice(session)) say(runnerAdvice(session));
  return 0;
}

export async function approve(options: Options, typed: string): Promise<ExitCode> {
  if (options.digest !== undefined) return decide(options, typed, 'approve');
  throw new TendError(
    `read the commands first: \`tend fault show ${shellQuote(typed)}\` prints them, with the --digest to give.`,
  );
}

export const deny = (options: Options, typed: string): Promise<ExitCode> => decide(options, typed, 'deny');

export async function stop(options: Options, typed: string): Promise<ExitCode> {
  const { store, session } = await sessionFrom(options, typed);
  const state = stateOf(session, Date.now());
  // Here too, so that a dry run promises nothing that would be refused.
  if (isOver(state)) throw refusal(`${session.id} is over already: ${state}.`);
  return report(options, [session], 'stopped before its next command', () =>
    stopSession(store, session, localUser(), Date.now()),
  );
}

export async function ack(options: Options, ...named: string[]): Promise<ExitCode> {
  if (named.length === 0 && !options.all) throw new TendError('name a session, or give --all.');
  const book = await bookFrom(options);
  const now = Date.now();
  const sessions = options.all
    ? book.current(now).filter((session) => wantsAcknowledging(stateOf(session, now)))
    : named.map((typed) => book.find(typed, now));
  // Before any is acknowledged, and in a dry run too.
  const open = sessions.find((session) => session.history && !isOver(stateOf(session, now)));
  if (open) throw refusal(`${open.id} is still ${stateOf(open, now)}. \`tend fault stop\` ends it.`);
  return report(options, sessions, 'acknowledged', (session) => acknowledge(book.store, session, localUser(), now));
}
