const NUL = 0;
const NEWLINE = 10;
const SPACE = 32;
const LESS_THAN = 60;
const MAX_COUNT_DIGITS = 9;
export const MAX_MESSAGE_BYTES = 64 * 1024;

const isDigit = (byte: number | undefined): boolean => byte !== undefined && byte >= 48 && byte <= 57;

/** Returns a message as one line, so that a line break inside it cannot forge a line from another host. */
export function asOneLine(message: Buffer): Buffer {
  let end = message.length;
  while (end > 0 && (message[end - 1] ?? 0) <= SPACE) end--;
  const line = Buffer.allocUnsafe(end + 1);
  message.copy(line, 0, 0, end);
  for (let at = message.indexOf(NEWLINE); at >= 0 && at < end; at = message.indexOf(NEWLINE, at + 1)) line[at] = SPACE;
  line[end] = NEWLINE;
  return line;
}

/** Returns a search for a byte that never reads a stretch twice. It gives the length if there is no more. */
function finderOf(bytes: Buffer, byte: number): (start: number) => number {
  let found = -1;
  return (start) => {
    if (found < start) found = bytes.indexOf(byte, start);
    if (found < 0) found = bytes.length;
    return found;
  };
}

/** Splits a TCP stream into messages. RFC 6587 frames each by its length before it, or by a newline after it, where Python has a NUL. */
export class SyslogFrames {
  /** A message has passed the limit, so the start of the next cannot be found. */
  isOversized = false;
  private rest: Buffer = Buffer.alloc(0);

  get isMidMessage(): boolean {
    return this.rest.length > 0;
  }

  /** Returns the messages that this chunk completes, each on a line. */
  push(chunk: Buffer): Buffer {
    const bytes = this.rest.length > 0 ? Buffer.concat([this.rest, chunk]) : chunk;
    const lines: Buffer[] = [];
    let start = 0;
    const [newlineAfter, nulAfter] = [finderOf(bytes, NEWLINE), finderOf(bytes, NUL)];
    while (start < bytes.length && !this.isOversized) {
      const counted = this.countedAt(bytes, start);
      const end = counted ? counted.start + counted.length : Math.min(newlineAfter(start), nulAfter(start)) + 1;
      this.isOversized = (counted?.length ?? Math.min(end, bytes.length) - start) > MAX_MESSAGE_BYTES;
      if (this.isOversized || end > bytes.length) break;
      if (counted) lines.push(asOneLine(bytes.subarray(counted.start, end)));
      else if (end - start > 1)
        lines.push(bytes[end - 1] === NUL ? asOneLine(bytes.subarray(start, end)) : bytes.subarray(start, end));
      start = end;
    }
    this.rest = Buffer.from(bytes.subarray(start));
    return Buffer.concat(lines);
  }

  /** Returns the last message, which a sender that closes the connection need not end with a newline. */
  end(): Buffer {
    const isWhole = this.isMidMessage && !this.isOversized && !this.countedAt(this.rest, 0);
    return isWhole ? asOneLine(this.rest) : Buffer.alloc(0);
  }

  /** A line may begin with digits too, so a length counts only before a space and the `<` of a priority. */
  private countedAt(bytes: Buffer, start: number): { start: number; length: number } | undefined {
    let at = start;
    while (at - start < MAX_COUNT_DIGITS && isDigit(bytes[at])) at++;
    const isCounted = at > start && bytes[at] === SPACE && bytes[at + 1] === LESS_THAN;
    return isCounted ? { start: at + 1, length: Number(bytes.toString('latin1', start, at)) } : undefined;
  }
}
