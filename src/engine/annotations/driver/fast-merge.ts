import { isUtf8 } from 'node:buffer';
import { restoreNumbers } from '../../../base/strict-json.ts';
import { countClashes, mergeStores } from '../merge/store.ts';
import { mapTrio, type Trio } from '../merge/three-way.ts';
import { isCanonical } from '../store/canonical-line.ts';
import { CLOSING, OPENING } from '../store/parse.ts';
import { emptyStore } from '../store/store.ts';

/** Nearly every id is ASCII, and a pattern with a Unicode property is slow to compile and to run. */
const ASCII_LINE_START = /^ {4}"([ !#-[\]-~]*)": (?=\{)/;
const LINE_START = String.raw`^ {4}"([^"\\\p{C}]*)": (?=\{)`;

function idOf(line: string | undefined): string | undefined {
  return line === undefined ? undefined : (ASCII_LINE_START.exec(line) ?? new RegExp(LINE_START, 'u').exec(line))?.[1];
}

const entryIn = (line: string, id: string): string => line.slice(`    "": `.length + id.length);

const BLOCK_BYTES = 512;
const SEPARATOR = ',\n';
const [OPENING_BYTES, CLOSING_BYTES, SEPARATOR_BYTES] = [
  Buffer.from(OPENING),
  Buffer.from(CLOSING),
  Buffer.from(SEPARATOR),
];

const isFramed = (bytes: Buffer): boolean =>
  bytes.length > OPENING.length + CLOSING.length &&
  OPENING_BYTES.equals(bytes.subarray(0, OPENING.length)) &&
  CLOSING_BYTES.equals(bytes.subarray(-CLOSING.length)) &&
  isUtf8(bytes);

/** Steps through the entries of one file. */
class EntryLines {
  readonly bytes: Buffer;
  /** These are the entries that the three files do not share. */
  readonly differing = emptyStore();
  at = 0;

  constructor(file: Buffer) {
    this.bytes = file.subarray(OPENING.length, -CLOSING.length);
  }

  get isDone(): boolean {
    return this.at > this.bytes.length;
  }

  /** Returns the next line, or the next `length` bytes. */
  peek(length?: number): string | undefined {
    const end = length ? this.at + length : this.bytes.indexOf(SEPARATOR_BYTES, this.at);
    return this.isDone ? undefined : this.bytes.toString('utf8', this.at, end < 0 ? undefined : end);
  }

  skip(length: number): void {
    this.at += length + SEPARATOR.length;
  }
}

/**
 * Returns how many bytes of whole lines are the same in all three files, from their current places on. It compares
 * blocks, so it may stop a few lines before the first difference.
 */
function sharedLength({ base, ours, theirs }: Trio<EntryLines>): number {
  const isSame = (other: EntryLines, offset: number): boolean =>
    other.at + offset + BLOCK_BYTES <= other.bytes.length &&
    ours.bytes.compare(
      other.bytes,
      other.at + offset,
      other.at + offset + BLOCK_BYTES,
      ours.at + offset,
      ours.at + offset + BLOCK_BYTES,
    ) === 0;
  let length = 0;
  while (ours.at + length + BLOCK_BYTES <= ours.bytes.length && isSame(base, length) && isSame(theirs, length))
    length += BLOCK_BYTES;
  return Math.max(0, ours.bytes.subarray(ours.at, ours.at + length).lastIndexOf(SEPARATOR_BYTES));
}

/**
 * Gives the same result as `mergeStores`, but faster, for three stores in canonical form, which is what git nearly
 * always has. It walks the three files together, so lines that they all share are checked only once, and are copied as
 * bytes. Returns `undefined` if any file is not canonical.
 */
export function mergeCanonicalFiles(files: Trio<Buffer>): { bytes: Buffer; reviews: number } | undefined {
  if (!Object.values(files).every(isFramed)) return undefined;
  const sides = mapTrio(files, (file) => new EntryLines(file));
  const { ours } = sides;
  const all = Object.values(sides);
  // Each part is a run of shared lines, or the id of an entry to merge.
  const parts: (Buffer | string)[] = [];
  let previous = '';
  // Strictly increasing ids prove that the files are sorted and have no duplicate id.
  const isNext = (id: string | undefined, line: string): id is string =>
    id !== undefined && id > previous && isCanonical(id, entryIn(line, id));
  while (all.some(({ isDone }) => !isDone)) {
    const run = sharedLength(sides);
    const lines = run > 0 ? [ours.peek(run)] : all.map((side) => side.peek());
    const [first] = lines;
    if (first !== undefined && lines.every((line) => line === first)) {
      for (const line of first.split(SEPARATOR)) {
        const id = idOf(line);
        if (!isNext(id, line)) return undefined;
        previous = id;
      }
      const length = run || Buffer.byteLength(first);
      parts.push(ours.bytes.subarray(ours.at, ours.at + length));
      for (const side of all) side.skip(length);
      continue;
    }
    const ids = lines.map(idOf);
    const [id] = ids.toSorted();
    if (id === undefined) return undefined;
    for (const [at, side] of all.entries()) {
      const line = lines[at] ?? '';
      if (ids[at] !== id) continue;
      if (!isNext(id, line)) return undefined;
      side.differing.entries.set(id, entryIn(line, id));
      side.skip(Buffer.byteLength(line));
    }
    parts.push(id);
    previous = id;
  }
  const merge = mergeStores(mapTrio(sides, ({ differing }) => differing));
  const body = parts.flatMap((part) => {
    if (typeof part !== 'string') return [SEPARATOR_BYTES, part];
    const entry = merge.store.entries.get(part);
    return entry === undefined ? [] : [SEPARATOR_BYTES, Buffer.from(restoreNumbers(`    "${part}": ${entry}`))];
  });
  if (body.length === 0) return undefined;
  return { bytes: Buffer.concat([OPENING_BYTES, ...body.slice(1), CLOSING_BYTES]), reviews: countClashes(merge) };
}
