import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import type { CommandLine } from '../../base/operations/context.ts';
import { gistOf, parseLog } from '../log/parse.ts';
import { answer, localUser } from '../state/answers.ts';
import type { Book } from '../state/book.ts';
import { requestLines } from '../state/request-text.ts';
import { type Session, stateOf } from '../state/session.ts';
import type { Store } from '../state/store.ts';

const TYPED_AHEAD_MS = 100;

/** A line that was entered before the commands were shown is no answer to them. */
async function dropTypedAhead({ input }: CommandLine): Promise<void> {
  input.resume();
  await sleep(TYPED_AHEAD_MS);
  input.pause();
}

/** Asks at the terminal. An answer from elsewhere counts just the same, if it comes first. */
async function askHere(
  commandLine: CommandLine,
  store: Store,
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
    const refused = attempt(() =>
      answer(store, id, {
        verdict,
        by: localUser(),
        via: 'command line',
        at: host().now(),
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
export function narrator(commandLine: CommandLine, book: Book, id: string, mayAsk: boolean): () => Session | undefined {
  const { say } = commandLine;
  let told = 1;
  let asked: { digest: string | undefined; question: AbortController } | undefined;
  return () => {
    const session = book.session(id);
    const now = host().now();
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
      if (mayAsk) void askHere(commandLine, book.store, session, asked.question.signal);
    }
    return session;
  };
}
