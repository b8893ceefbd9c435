import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { refusal, TendError } from '../base/errors.ts';
import { statOf } from '../base/files.ts';
import { visible } from '../base/safe-text.ts';
import { LogFile } from '../fault/log/lines.ts';
import { hasRunner, isOver, stateOf } from '../fault/state/session.ts';
import { bookFrom } from './fault.ts';
import { type Options, pathFrom } from './options.ts';
import { type ExitCode, say } from './output.ts';

const POLL_MS = 100;
const DEFAULT_LINES = 1000;
const CHUNK = 256 * 1024;

interface Followed {
  path: string;
  lines: number | undefined;
  isComplete(): boolean;
}

async function followedFrom(options: Options, wanted: string | undefined): Promise<Followed> {
  const named = pathFrom(options, wanted);
  if (wanted !== undefined && statOf(named) && !statOf(named)?.isDirectory())
    return { path: named, lines: options.lines ?? DEFAULT_LINES, isComplete: () => false };
  if (wanted?.includes('/')) throw new TendError('no such file.', { place: { file: wanted } });
  const book = await bookFrom(options);
  const id = wanted === undefined ? book.ids(Date.now())[0] : book.find(wanted, Date.now()).id;
  const file = id && book.session(id)?.file;
  if (!id || !file) throw refusal('there are no sessions. Name a log file, or start one with `tend fault run`.');
  const isComplete = (): boolean => {
    const session = book.session(id);
    return !session || (isOver(stateOf(session, Date.now())) && !hasRunner(session));
  };
  return { path: join(book.store.root, file), lines: options.lines, isComplete };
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

export async function tail(options: Options, wanted?: string): Promise<ExitCode> {
  const { path, lines, isComplete } = await followedFrom(options, wanted);
  const log = new LogFile(path, wanted);
  let isMidLine = false;
  const write = async (text: string): Promise<void> => {
    if (text) isMidLine = !text.endsWith('\n');
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
  };
  const endLine = async (): Promise<void> => {
    await write(textOf());
    if (isMidLine) await write('\n');
  };
  log.refresh();
  let [offset, generation, textOf] = [startOfLast(log, lines), log.generation, printer(Boolean(options.json))];
  if (offset > 0 && options.lines === undefined) say(`The last ${lines} lines. --lines shows more.`);
  for (;;) {
    const isLast = !options.follow || isComplete();
    log.refresh();
    if (generation !== log.generation) {
      if (isMidLine) await write('\n');
      say('The file was replaced or rewritten. From its start:');
      [offset, generation, textOf] = [0, log.generation, printer(Boolean(options.json))];
    }
    for (let bytes = log.read(offset, offset + CHUNK); bytes.length > 0; bytes = log.read(offset, offset + CHUNK)) {
      offset += bytes.length;
      await write(textOf(bytes));
    }
    if (isLast) return endLine().then(() => 0);
    await sleep(POLL_MS);
  }
}
