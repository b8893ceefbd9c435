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
import { openSessionIndex } from './shared.ts';

const POLL_MS = 100;
const DEFAULT_LINES = 1000;
const CHUNK = 256 * 1024;

interface TailTarget {
  path: string;
  /** How many lines from the end to start at. If it is undefined, the whole log is printed. */
  lines: number | undefined;
  isComplete(): boolean;
}

async function findTarget(
  context: Context,
  wanted: string | undefined,
  lines: number | undefined,
): Promise<TailTarget> {
  const named = pathFrom(context, wanted);
  if (wanted !== undefined && statOf(named) && !statOf(named)?.isDirectory())
    return { path: named, lines: lines ?? DEFAULT_LINES, isComplete: () => false };
  if (wanted?.includes('/')) throw new TendError('no such file.', { place: { file: wanted } });
  const index = await openSessionIndex(context);
  const id = wanted === undefined ? index.ids(host().now())[0] : index.find(wanted, host().now()).id;
  const file = id && index.session(id)?.file;
  if (!id || !file) throw refusal('there are no sessions. Name a log file, or start one with `tend fault run`.');
  const isComplete = (): boolean => {
    const session = index.session(id);
    return !session || (isOver(stateOf(session, host().now())) && !hasRunner(session));
  };
  return { path: join(index.store.root, file), lines, isComplete };
}

function startOfLast(log: LogFile, lines: number | undefined): number {
  let start = lines === undefined ? 0 : log.size;
  for (let count = 0; start > 0 && count < (lines ?? 0); ) {
    start = log.startOf(start - 1);
    if (start === 0 || log.read(start - 1, start).includes('\n')) count++;
  }
  return start;
}

/** Returns the end of an incomplete line that cannot be printed until more of the file has been read. */
function heldBackPart(line: string, isJson: boolean): string {
  if (isJson) return line;
  return line.endsWith('\r') ? '\r' : '';
}

/**
 * Returns a function that turns chunks of bytes into escaped text. A character or a CRLF that is split between two
 * chunks comes out whole. Calling the function without bytes flushes what it has held back.
 */
function printer(isJson: boolean): (bytes?: Buffer) => string {
  const decoder = new TextDecoder();
  let held = '';
  return (bytes) => {
    const lines = (held + decoder.decode(bytes, { stream: bytes !== undefined })).split(/\r?\n/);
    const last = lines.pop() ?? '';
    held = bytes ? heldBackPart(last, isJson) : '';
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
    session: optionalText.describe('a session or a log file; by default, the most urgent session'),
    follow: field(z.boolean().default(true), 'print the current content and exit', { flag: 'no-follow' }),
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
    const { path, lines, isComplete } = await findTarget(context, input.session, input.lines);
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
    let offset = startOfLast(log, lines);
    let generation = log.generation;
    let textOf = printer(isJson);
    if (offset > 0 && input.lines === undefined) say(`Showing the last ${lines} lines. Use --lines to see more.`);
    for (;;) {
      const isLast = !input.follow || isComplete();
      log.refresh();
      if (generation !== log.generation) {
        if (isMidLine) await write('\n');
        say('The file was replaced or rewritten. Showing it from the start:');
        offset = 0;
        generation = log.generation;
        textOf = printer(isJson);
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
