import { attempt, TendError } from '../../../base/errors.ts';
import { type ConflictSide, firstConflictLine, splitConflicts } from '../../../base/git/conflict-markers.ts';
import { parseStore } from '../store/parse.ts';
import { emptyStore, type Store } from '../store/store.ts';
import { mergeStores } from './store.ts';
import type { Trio } from './three-way.ts';

/** Parses one side of a conflicted file. Line numbers in an error refer to the conflicted file. */
function parseSide({ text, lineNumbers }: ConflictSide, file: string, seen: Store[]): Store {
  const store = attempt(() => parseStore(text, file, { seen, anyCommas: true }));
  if (!(store instanceof TendError)) return store;
  const inPlace: string[] = [];
  for (const [at, line] of text.split('\n').entries()) inPlace[(lineNumbers[at] ?? 1) - 1] = line;
  return parseStore(inPlace.join('\n'), file);
}

/** Parses the stores in a text with conflict markers. Only diff3 markers include a base. */
export function parseConflicted(text: string, file: string): { ours: Store; theirs: Store; base: Store | undefined } {
  const sides = splitConflicts(text, file);
  const ours = parseSide(sides.ours, file, []);
  const theirs = parseSide(sides.theirs, file, [ours]);
  return { ours, theirs, base: parseBase(sides.base?.text, file, [ours, theirs]) };
}

/**
 * Parses the base, or returns `undefined` if it cannot be read. A merge without a base still works, but creates more
 * reviews.
 */
export function parseBase(text: string | undefined, file: string, seen: Store[]): Store | undefined {
  if (text === undefined) return undefined;
  const base = attempt(() => {
    if (firstConflictLine(text) === undefined) return parseStore(text, file, { seen, anyCommas: true });
    // When there are several merge bases, git merges them first, and the result can have conflict markers of its own.
    const halves = parseConflicted(text, file);
    return mergeStores({ ...halves, base: halves.base ?? emptyStore() }).store;
  });
  return base instanceof TendError ? undefined : base;
}

/** Parses three complete versions of the store. `hasBase` is false if the base is missing or unreadable. */
export function parseVersions(
  texts: Trio<string | undefined>,
  file: string,
  seen: Store[] = [],
): { versions: Trio<Store>; hasBase: boolean } {
  const ours = parseStore(texts.ours, `${file} (ours)`, { seen });
  const theirs = parseStore(texts.theirs, `${file} (theirs)`, { seen: [ours, ...seen] });
  const base = parseBase(texts.base, file, [ours, theirs, ...seen]);
  return { versions: { base: base ?? emptyStore(), ours, theirs }, hasBase: base !== undefined };
}
