import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, TendError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { readRemote } from '../base/git/remote.ts';
import type { Repo } from '../base/git/repo.ts';
import { own } from '../base/json.ts';
import { exact } from '../base/safe-text.ts';
import { readSettings } from '../base/settings.ts';
import { plural } from '../base/text.ts';
import { isoTime } from '../base/times.ts';
import { alertFrom } from '../fault/alerts/alert.ts';
import { gistOf, parseLog } from '../fault/log/parse.ts';
import { requirePlainLogs } from '../fault/run/recorder.ts';
import { Runner } from '../fault/run/runner.ts';
import { WouldAsk } from '../fault/run/steps.ts';
import { answer, localUser } from '../fault/state/answers.ts';
import { type Session, sessionFacts, stateOf } from '../fault/state/session.ts';
import { Store } from '../fault/state/store.ts';
import { Webex } from '../fault/webex/api.ts';
import { Clicks } from '../fault/webex/clicks.ts';
import { Reader } from '../ia/files/reader.ts';
import { askLine } from './changes.ts';
import { bodyFrom, requestLines } from './fault.ts';
import { type Options, repoFrom, requireWritable } from './options.ts';
import { type ExitCode, hasTerminal, print, printJson, say } from './output.ts';

const POLL_MS = 100;
const SIGNALS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

/** A dry run keeps its session in a folder that is gone afterwards. */
function scratchRepo(): Repo {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tend-dry-run-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return { root: folder, gitDir: folder, stateDir: folder };
}

async function runnerFor(repo: Repo, options: Options): Promise<Runner> {
  requireWritable(options);
  readSettings(repo.root);
  requirePlainLogs(repo.root);
  const { dryRun: isDryRun } = options;
  const sources = { reader: new Reader(repo.root), remote: await readRemote(repo) };
  const runner = new Runner(new Store(isDryRun ? scratchRepo() : repo), sources, {
    webex: isDryRun ? undefined : Webex.fromEnvironment(),
    isDryRun,
  });
  // A second signal ends it at once.
  const leave = (code: number): void =>
    void runner.settled().then(() => {
      const left = isDryRun ? 0 : runner.running.size;
      if (left > 0)
        say(`${plural(left, 'session is', 'sessions are')} unfinished. \`tend fault serve\` goes on from here.`);
      process.exit(code);
    });
  for (const [signal, code] of Object.entries(SIGNALS)) process.once(signal, () => leave(code));
  // The demo's relay ends with the demo.
  process.once('disconnect', () => leave(0));
  return runner;
}

function listen({ webex, book }: Runner, report: (message: string) => void): Clicks | undefined {
  const clicks = webex && new Clicks(webex, book);
  if (webex && clicks && process.env.WEBEX_WEBSOCKET !== 'off')
    void import('../fault/webex/socket.ts').then(({ listenForClicks }) => listenForClicks(webex, clicks, report));
  return clicks;
}

export async function serve(options: Options): Promise<ExitCode> {
  const port = Number(options.port ?? (process.env.INGEST_PORT?.trim() || 8080));
  if (!Number.isInteger(port) || port < 0 || port > 65_535)
    throw new TendError('the port must be a number up to 65535.');
  const runner = await runnerFor(await repoFrom(options), options);
  const isQuiet = /^(warn|error|critical)/i.test(process.env.LOG_LEVEL ?? '');
  const report = (message: string): void => {
    if (!isQuiet || !/: (started|taken up|resolved|[\d,]+ repeats?)$/.test(message))
      say(`${isoTime(Date.now())} ${message}`);
  };
  // A closed terminal must not end the sessions.
  process.stderr.on('error', () => {});
  const { startRelay } = await import('../fault/relay/server.ts');
  const url = await startRelay(runner, options.host ?? '127.0.0.1', port, report, () => listen(runner, report));
  if (options.json) printJson({ url });
  say(`Listening on ${url}. Webex is ${runner.webex ? 'set up' : 'not set up'}; \`tend faults\` follows and approves.`);
  process.send?.(url);
  return 0;
}

/** A line that was entered before the commands were shown is no answer to them. */
async function dropTypedAhead(): Promise<void> {
  process.stdin.resume();
  await sleep(POLL_MS);
  process.stdin.pause();
}

/** Asks at the terminal. An answer from elsewhere counts just the same, if it comes first. */
async function askHere(store: Store, { id, device, history }: Session, signal: AbortSignal): Promise<void> {
  const digest = history?.pending?.approval.digest;
  await dropTypedAhead();
  while (!signal.aborted && !process.stdin.readableEnded) {
    const endPrompt = (): void => say('');
    signal.addEventListener('abort', endPrompt);
    const typed = (await askLine(`Type ${device} to approve, or "no" and a reason to deny: `, signal)).trim();
    signal.removeEventListener('abort', endPrompt);
    const [, no, reason] = /^(no?|deny)\b\W*(.*)/i.exec(typed) ?? [];
    if (typed !== device && !no) continue;
    const verdict = typed === device ? 'approve' : 'deny';
    const refused = attempt(() =>
      answer(store, id, {
        verdict,
        by: localUser(),
        via: 'command line',
        at: Date.now(),
        digest,
        reason: verdict === 'deny' ? reason : undefined,
      }),
    );
    return refused instanceof TendError ? say(refused.message) : undefined;
  }
  if (signal.aborted) return;
  say('');
  say('It waits for an answer from elsewhere. Ctrl-C leaves it waiting.');
}

/** Gives a function that says what is new in the session's log, and puts each request to the person. */
function narrator({ book }: Runner, id: string, mayAsk: boolean): () => Session | undefined {
  let told = 1;
  let asked: { digest: string | undefined; question: AbortController } | undefined;
  return () => {
    const session = book.session(id);
    const now = Date.now();
    const digest =
      session && stateOf(session, now) === 'waiting' ? session.history?.pending?.approval.digest : undefined;
    if (asked?.digest !== digest) asked?.question.abort();
    const { blocks } = parseLog((session && readText(join(book.store.root, session.file))) ?? '');
    for (const block of blocks.slice(told).filter(({ clock }) => clock)) {
      const { label, detail } = gistOf(block);
      say(`${block.clock}  ${label}  ${detail}`.trimEnd());
    }
    told = Math.max(told, blocks.length);
    if (session && digest && digest !== asked?.digest) {
      asked = { digest, question: new AbortController() };
      for (const line of ['', ...requestLines(session, now), '']) say(line);
      if (mayAsk) void askHere(book.store, session, asked.question.signal);
    }
    return session;
  };
}

export async function run(options: Options, typed?: string): Promise<ExitCode> {
  const repo = await repoFrom(options);
  const runner = await runnerFor(repo, options);
  const body = await bodyFrom(options, repo.root, typed);
  const isNamed = (own(own(body, 'result'), 'incident_id') ?? own(body, 'incident_id')) !== undefined;
  const { id, repeats } = await runner.admit(alertFrom(body, Date.now()), isNamed ? 'relay' : 'local-fallback');
  if (!options.dryRun) say(repeats > 0 ? `This alert joins ${id}.` : `Session ${id}`);
  listen(runner, say);
  const narrate = narrator(runner, id, hasTerminal() && typed !== '-' && !options.json);
  const timer = setInterval(narrate, POLL_MS);
  let batch: string[] | undefined;
  try {
    // Another runner may have it, for as long as that one lives.
    while (!runner.book.session(id)?.history?.reached.has('closed') && !(await runner.run(id))) await sleep(POLL_MS);
  } catch (error) {
    if (!(error instanceof WouldAsk)) throw error;
    batch = error.commands;
  } finally {
    clearInterval(timer);
  }
  const session = narrate();
  const state = session && stateOf(session, Date.now());
  const facts = session && sessionFacts(session, Date.now());
  if (batch) say('Dry run: the first change would be this. Nothing was sent, and nothing is kept.');
  if (options.json)
    printJson(
      options.dryRun
        ? {
            dry_run: true,
            state: batch ? 'waiting' : state,
            message: session?.history?.end?.message ?? '',
            commands: batch ?? [],
          }
        : facts,
    );
  else print(batch?.map(exact) ?? [options.dryRun ? `${state}` : `${state}  ${session?.file}`]);
  const code = batch || state === 'resolved' ? 0 : 1;
  // Webex's websocket would keep the process alive.
  process.stdout.write('', () => process.exit(code));
  return code;
}
