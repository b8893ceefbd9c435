import { randomUUID } from 'node:crypto';
import { TendError } from '../base/errors.ts';
import { isObject, type Json, type JsonObject } from '../base/json.ts';

// opencode cuts a tool's answer at 50 kB by whole lines, and ours is one line, so a longer one would reach the model as
// nothing. It is split into pages that are each valid JSON in the same shape. Joining their texts and their lists, key by
// key, gives the whole answer.

export const CURSOR = 'answerCursor';

/** An answer up to this size is given whole. */
const WHOLE_BYTES = 49_000;
/** This leaves room for the rest of the envelope. */
const PAGE_BYTES = 40_000;
/** A value this small goes on the first page, so that the page makes sense alone. */
const SMALL_BYTES = 1000;
const REMEMBERED_ANSWERS = 20;

const sizeOf = (value: Json): number => Buffer.byteLength(JSON.stringify(value));

/** One step of the way to a piece: a key, or the position in a list. */
type Step = string | number;

interface Piece {
  path: Step[];
  value: Json;
}

function* piecesOfText(text: string, path: Step[]): Generator<Piece> {
  // An escaped character takes up to six bytes.
  const length = Math.floor(SMALL_BYTES / 2);
  for (let start = 0; start < text.length; ) {
    const end = start + length + Number((text.codePointAt(start + length - 1) ?? 0) > 0xffff);
    yield { path, value: text.slice(start, end) };
    start = end;
  }
}

/** An item of a list stays whole unless it fills most of a page by itself. */
function* piecesOf(value: Json, path: Step[]): Generator<Piece> {
  const limit = typeof path.at(-1) === 'number' ? PAGE_BYTES / 2 : SMALL_BYTES;
  if (sizeOf(value) <= limit) yield { path, value };
  else if (typeof value === 'string') yield* piecesOfText(value, path);
  else if (Array.isArray(value)) for (const [at, item] of value.entries()) yield* piecesOf(item, [...path, at]);
  else if (isObject(value)) {
    const entries = Object.entries(value).map(([key, item]) => ({ key, item, isLarge: sizeOf(item) > SMALL_BYTES }));
    for (const { key, item } of entries.toSorted((a, b) => Number(a.isLarge) - Number(b.isLarge)))
      yield* piecesOf(item, [...path, key]);
  }
}

/** Puts together the pieces of one page, which share their first `depth` steps. */
function assemble(pieces: Piece[], depth: number): Json {
  const [first] = pieces;
  if (!first || first.path.length === depth)
    return pieces.length > 1 ? pieces.map(({ value }) => value).join('') : (first?.value ?? {});
  const byStep = new Map<Step | undefined, Piece[]>();
  for (const piece of pieces) {
    const group = byStep.get(piece.path[depth]) ?? [];
    group.push(piece);
    byStep.set(piece.path[depth], group);
  }
  const parts = [...byStep].map(([step, group]) => [step, assemble(group, depth + 1)] as const);
  return typeof first.path[depth] === 'number' ? parts.map(([, part]) => part) : Object.fromEntries(parts);
}

function split(body: JsonObject, lastKeys: string[]): JsonObject[] {
  const isLast = ({ path }: Piece): boolean => path[0] === 'result' && lastKeys.includes(String(path[1]));
  const pieces = [...piecesOf(body, [])];
  const pages: Piece[][] = [[]];
  let size = 0;
  for (const piece of [...pieces.filter((each) => !isLast(each)), ...pieces.filter(isLast)]) {
    const bytes = sizeOf(piece.value) + sizeOf(piece.path);
    if (size + bytes > PAGE_BYTES) {
      pages.push([]);
      size = 0;
    }
    pages.at(-1)?.push(piece);
    size += bytes;
  }
  return pages.map((page) => assemble(page, 0) as JsonObject);
}

/** The pages of the latest long answers. Asking for one runs nothing again, so it is safe after a write. */
export class PagedAnswers {
  private readonly pagesById = new Map<string, JsonObject[]>();

  /** Returns the envelope itself if it is short enough, and otherwise its first page. */
  firstPage(envelope: JsonObject, lastKeys: string[]): JsonObject {
    if (sizeOf(envelope) <= WHOLE_BYTES) return envelope;
    const id = randomUUID().slice(0, 8);
    this.pagesById.set(id, split(envelope, lastKeys));
    for (const old of [...this.pagesById.keys()].slice(0, -REMEMBERED_ANSWERS)) this.pagesById.delete(old);
    return this.pageAt(`${id}.1`);
  }

  pageAt(cursor: string): JsonObject {
    const [id = '', position] = cursor.split('.');
    const pages = this.pagesById.get(id) ?? [];
    const number = Number(position);
    const content = pages[number - 1];
    if (!content) throw new TendError(`${CURSOR} names no answer that is still kept. Call the tool again without it.`);
    const page: JsonObject = { number, of: pages.length };
    if (number < pages.length) {
      page[CURSOR] = `${id}.${number + 1}`;
      page.note = `This answer is not complete. Call the same tool again with this ${CURSOR} for the rest of its texts and lists.`;
    }
    return { page, ...content };
  }
}
