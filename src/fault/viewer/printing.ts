// Prints logs for a pipe. Each printer goes on from where it stopped, every time that it is called.
import type { CommandLine } from '../../base/operations/context.ts';
import { visible } from '../../base/safe-text.ts';
import { exportedLine, LineStream } from './line-stream.ts';
import type { LogFile } from './log-file.ts';
import { offsetOf, type Selection } from './selection.ts';

const CHUNK = 256 * 1024;
const REPLACED = 'was replaced or rewritten. Showing it from the start:';

export type Printer = (isLast: boolean) => Promise<void>;

/** Returns the end of an incomplete line that cannot be printed until more of the file has been read. */
function heldBackPart(line: string, isJson: boolean): string {
  if (isJson) return line;
  return line.endsWith('\r') ? '\r' : '';
}

/**
 * Returns a function that turns chunks of bytes into escaped text. A character or a CRLF that is split between two
 * chunks comes out whole. Calling the function without bytes flushes what it has held back.
 */
function decoder(isJson: boolean): (bytes?: Buffer) => string {
  const utf8 = new TextDecoder();
  let held = '';
  return (bytes) => {
    const lines = (held + utf8.decode(bytes, { stream: bytes !== undefined })).split(/\r?\n/);
    const last = lines.pop() ?? '';
    held = bytes ? heldBackPart(last, isJson) : '';
    const rest = last.slice(0, last.length - held.length);
    if (!isJson) return [...lines, rest].map(visible).join('\n');
    return [...lines, ...(rest ? [rest] : [])].map((line) => `${JSON.stringify({ line: visible(line) })}\n`).join('');
  };
}

/** Prints one file as it is written, so that half a line is not held back. */
export function bytePrinter(commandLine: CommandLine, file: LogFile, start: number): Printer {
  let offset = start;
  let { generation } = file;
  let textOf = decoder(commandLine.isJson);
  let isMidLine = false;
  const write = async (text: string): Promise<void> => {
    if (text) isMidLine = !text.endsWith('\n');
    await commandLine.write(text);
  };
  return async (isLast) => {
    if (generation !== file.generation) {
      if (isMidLine) await write('\n');
      commandLine.say(`The file ${REPLACED}`);
      offset = file.parts.at(-1)?.start ?? 0;
      generation = file.generation;
      textOf = decoder(commandLine.isJson);
    }
    for (let bytes = file.read(offset, offset + CHUNK); bytes.length > 0; bytes = file.read(offset, offset + CHUNK)) {
      offset += bytes.length;
      await write(textOf(bytes));
    }
    if (isLast) await write(textOf());
    if (isLast && isMidLine) await write('\n');
  };
}

const asText: typeof exportedLine = (logs, place) => exportedLine(logs, place).replace(/[^\n]+/, visible);

/** A long line is one record, which is written at its first piece. */
const asJson: typeof exportedLine = (logs, place) => {
  const log = logs[place.log];
  if (!log?.file.isLineStart(offsetOf(place))) return '';
  let piece = log.file.lineAt(offsetOf(place));
  let line = piece.text;
  for (; !piece.isWhole && piece.next < log.file.end; line += piece.text) piece = log.file.lineAt(piece.next);
  return `${JSON.stringify({ line: visible(line), source: logs.length > 1 ? log.name : undefined })}\n`;
};

/** Prints whole lines, filtered and merged. `select` is called again whenever a file has lost text. */
export function linePrinter(
  commandLine: CommandLine,
  first: Selection,
  start: number[],
  select: () => Selection,
): Printer {
  const { logs } = first;
  let lines = first;
  let stream = new LineStream(lines, start);
  let known = logs.map(({ epoch, file }) => ({ epoch, generation: file.generation }));
  return async (isLast) => {
    if (logs.some(({ epoch }, at) => epoch !== known[at]?.epoch)) {
      const offsets = logs.map(({ file, name }, at) => {
        if (file.generation === known[at]?.generation) return stream.offsets[at] ?? 0;
        commandLine.say(`${name} ${REPLACED}`);
        return file.parts.at(-1)?.start ?? 0;
      });
      known = logs.map(({ epoch, file }) => ({ epoch, generation: file.generation }));
      lines.close();
      lines = select();
      stream = new LineStream(lines, offsets);
    }
    await lines.caughtUp();
    for await (const text of stream.untilEnd(isLast, commandLine.isJson ? asJson : asText))
      await commandLine.write(text);
  };
}
