import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import type { CommandLine } from '../../base/operations/context.ts';
import { parseLog, summarizeBlock } from '../log/parse.ts';
import { answerRequest, localUser } from '../state/answers.ts';
import { whyReasonIsNeeded } from '../state/approval-rules.ts';
import { readCalendar } from '../state/calendar.ts';
import { requestLines } from '../state/request-text.ts';
import { type Session, stateOf } from '../state/session.ts';
import type { SessionIndex } from '../state/session-index.ts';
import type { SessionStore } from '../state/store.ts';

const TYPED_AHEAD_MS = 100;

/** Discards pending input, because a line that was entered before the commands were shown must not approve them. */
async function dropTypedAhead({ input }: CommandLine): Promise<void> {
  input.resume();
  await sleep(TYPED_AHEAD_MS);
  input.pause();
}

/** Asks for approval at the terminal. If an answer from elsewhere comes first, that answer counts. */
async function askAtTerminal(
  commandLine: CommandLine,
  store: SessionStore,
  { id, device, history }: Session,
  signal: AbortSignal,
): Promise<void> {
  const digest = history?.pending?.approval.digest;
  const { say, ask, input } = commandLine;
  await dropTypedAhead(commandLine);
  while (!signal.aborted && !input.readableEnded) {
    const endPrompt = (): void => say('');
    signal.addEventListener('abort', endPrompt);
    const typed = (await ask(`Type ${device} to approve, or "no" and a reason to deny: `, signal)).trim();
    signal.removeEventListener('abort', endPrompt);
    const [, no, reason] = /^(no?|deny)\b\W*(.*)/i.exec(typed) ?? [];
    if (typed !== device && !no) continue;
    const verdict = typed === device ? 'approve' : 'deny';
    await readCalendar(store);
    const why = verdict === 'approve' && history && whyReasonIsNeeded(store, history, host().now());
    const stated = why ? await ask(`Give a reason, since ${why}: `, signal) : undefined;
    if (signal.aborted) return;
    const refused = attempt(() =>
      answerRequest(store, id, {
        verdict,
        by: localUser(),
        via: 'command line',
        at: host().now(),
        digest,
        reason: verdict === 'deny' ? reason : stated,
      }),
    );
    if (!(refused instanceof TendError)) return;
    // A request that is refused for a hold or a missing reason still waits, so the question is put again.
    say(refused.message);
  }
  if (signal.aborted) return;
  say('');
  say('The session is waiting for an answer from elsewhere. If you press `Ctrl-C`, it keeps waiting.');
}

/** Returns a function that prints the new blocks of the session's log, and shows each new request to the person. */
export function progressPrinter(
  commandLine: CommandLine,
  index: SessionIndex,
  id: string,
  mayAsk: boolean,
): () => Session | undefined {
  const { say } = commandLine;
  let printedBlocks = 1;
  let asked: { digest: string | undefined; question: AbortController } | undefined;
  return () => {
    const session = index.session(id);
    const now = host().now();
    const digest =
      session && stateOf(session, now) === 'waiting' ? session.history?.pending?.approval.digest : undefined;
    if (asked?.digest !== digest) asked?.question.abort();
    const { blocks } = parseLog((session && readText(join(index.store.root, session.file))) ?? '');
    for (const block of blocks.slice(printedBlocks).filter(({ clock }) => clock)) {
      const { label, detail } = summarizeBlock(block);
      say(`${block.clock}  ${label}  ${detail}`.trimEnd());
    }
    printedBlocks = Math.max(printedBlocks, blocks.length);
    if (session && digest && digest !== asked?.digest) {
      asked = { digest, question: new AbortController() };
      for (const line of ['', ...requestLines(index, session, now), '']) say(line);
      if (mayAsk) void askAtTerminal(commandLine, index.store, session, asked.question.signal);
    }
    return session;
  };
}
