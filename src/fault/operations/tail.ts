import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { refusal, TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { type Context, commandLineOf, pathFrom } from '../../base/operations/context.ts';
import { field, optionalCount, optionalText } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { visible } from '../../base/safe-text.ts';
import { LogFile } from '../log/lines.ts';
import { hasRunner, isOver, stateOf } from '../state/session.ts';
import { bookOf } from './shared.ts';

const POLL_MS = 100;
const DEFAULT_LINES = 1000;
const CHUNK = 256 * 1024;

interface Followed {
  path: string;
  lines: number | undefined;
  isComplete(): boolean;
}

async function followedFrom(
  context: Context,
  wanted: string | undefined,
  lines: number | undefined,
): Promise<Followed> {
  const named = pathFrom(context, wanted);
  if (wanted !== undefined && statOf(named) && !statOf(named)?.isDirectory())
    return { path: named, lines: lines ?? DEFAULT_LINES, isComplete: () => false };
  if (wanted?.includes('/')) throw new TendError('no such file.', { place: { file: wanted } });
  const book = await bookOf(context);
  const id = wanted === undefined ? book.ids(host().now())[0] : book.find(wanted, host().now()).id;
  const file = id && book.session(id)?.file;
  if (!id || !file) throw refusal('there are no sessions. Name a log file, or start one with `tend fault run`.');
  const isComplete = (): boolean => {
    const session = book.session(id);
    return !session || (isOver(stateOf(session, host().now())) && !hasRunner(session));
  };
  return { path: join(book.store.root, file), lines, isComplete };
}

function startOfLast(log: LogFile, lines: number | undefined): number {
  let start = lines === undefined ? 0 : log.size;
  for (let count = 0; start > 0 && count < (lines ?? 0); ) {
    start = log.startOf(start - 1);
    if (start === 0 || log.read(start - 1, start).includes('\n')) count++;
  }
  return start;
}

/** Gives safe text for the bytes so far. A character or a CRLF that is split between two reads comes out whole. */
function printer(isJson: boolean): (bytes?: Buffer) => string {
  const decoder = new TextDecoder();
  let held = '';
  return (bytes) => {
    const lines = (held + decoder.decode(bytes, { stream: bytes !== undefined })).split(/\r?\n/);
    const last = lines.pop() ?? '';
    held = !bytes ? '' : isJson ? last : last.endsWith('\r') ? '\r' : '';
    const rest = last.slice(0, last.length - held.length);
    if (!isJson) return [...lines, rest].map(visible).join('\n');
    return [...lines, ...(rest ? [rest] : [])].map((line) => `${JSON.stringify({ line: visible(line) })}\n`).join('');
  };
}

export const tailLog = defineOperation({
  command: 'fault tail',
  summary: "Follow a session's log, or any log file",
  example: 'tend fault tail edge-1',
  input: z.object({
    session: optionalText.describe('a session or a log file; by default, the most pressing session'),
    follow: field(z.boolean().default(true), 'print what is there, and end', { flag: 'no-follow' }),
    lines: field(
      optionalCount,
      `start this many lines from the end; ${DEFAULT_LINES} by default, or the whole of a session`,
      { value: 'count' },
    ),
  }),
  positional: ['session'],
  async run(context, input) {
    const commandLine = commandLineOf(context);
    const { say, isJson } = commandLine;
    const { path, lines, isComplete } = await followedFrom(context, input.session, input.lines);
    const log = new LogFile(path, input.session);
    let isMidLine = false;
    const write = async (text: string): Promise<void> => {
      if (text) isMidLine = !text.endsWith('\n');
      await commandLine.write(text);
    };
    const endLine = async (): Promise<void> => {
      await write(textOf());
      if (isMidLine) await write('\n');
    };
    log.refresh();
    let [offset, generation, textOf] = [startOfLast(log, lines), log.generation, printer(isJson)];
    if (offset > 0 && input.lines === undefined) say(`The last ${lines} lines. --lines shows more.`);
    for (;;) {
      const isLast = !input.follow || isComplete();
      log.refresh();
      if (generation !== log.generation) {
        if (isMidLine) await write('\n');
        say('The file was replaced or rewritten. From its start:');
        [offset, generation, textOf] = [0, log.generation, printer(isJson)];
      }
      for (let bytes = log.read(offset, offset + CHUNK); bytes.length > 0; bytes = log.read(offset, offset + CHUNK)) {
        offset += bytes.length;
        await write(textOf(bytes));
      }
      if (isLast) return endLine().then(() => ({ result: undefined, summary: '' }));
      await sleep(POLL_MS);
    }
  },
});
