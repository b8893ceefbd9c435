import { restoreNumbers } from '../../../base/strict-json.ts';
import { countClashes, mergeStores } from '../merge/store.ts';
import { mapTrio, type Trio } from '../merge/three-way.ts';
import { isCanonical } from '../store/canonical-line.ts';
import { CLOSING, OPENING } from '../store/parse.ts';
import { emptyStore } from '../store/store.ts';

const LINE_START = /^ {4}"([^"\\\p{C}]*)": (?=\{)/u;

const idOf = (line: string | undefined): string | undefined => LINE_START.exec(line ?? '')?.[1];
const entryIn = (line: string, id: string): string => line.slice(`    "": `.length + id.length);

/**
 * Gives the same result as `mergeStores`, but faster, for three stores in canonical form, which is what git nearly
 * always has. It walks the three files together, so a line that they all share is checked only once. Returns
 * `undefined` if any text is not canonical.
 */
export function mergeCanonicalTexts(texts: Trio<string>): { text: string; reviews: number } | undefined {
  if (!Object.values(texts).every((text) => text.startsWith(OPENING) && text.endsWith(CLOSING))) return undefined;
  const sides = mapTrio(texts, (text) => ({
    lines: text.slice(OPENING.length, -CLOSING.length).split(',\n'),
    at: 0,
    differing: emptyStore(),
  }));
  const { base, ours, theirs } = sides;
  const all = [base, ours, theirs];
  const output: (string | undefined)[] = [];
  const places = new Map<string, number>();
  for (let previous = ''; all.some(({ lines, at }) => at < lines.length); ) {
    const line = ours.lines[ours.at];
    const isShared = line !== undefined && line === base.lines[base.at] && line === theirs.lines[theirs.at];
    const id = isShared ? idOf(line) : all.map(({ lines, at }) => idOf(lines[at])).sort()[0];
    // Strictly increasing ids prove that the file is sorted and has no duplicate id.
    if (id === undefined || id <= previous || (isShared && !isCanonical(id, entryIn(line, id)))) return undefined;
    previous = id;
    if (!isShared) places.set(id, output.length);
    output.push(isShared ? line : undefined);
    for (const side of all) {
      const own = side.lines[side.at] ?? '';
      if (!isShared && idOf(own) !== id) continue;
      if (!isShared && !isCanonical(id, entryIn(own, id))) return undefined;
      if (!isShared) side.differing.entries.set(id, entryIn(own, id));
      side.at++;
    }
  }
  const merge = mergeStores(mapTrio(sides, ({ differing }) => differing));
  for (const [id, entry] of merge.store.entries) output[places.get(id) ?? 0] = `    "${id}": ${entry}`;
  const body = output.filter(Boolean).join(',\n');
  return body ? { text: restoreNumbers(OPENING + body + CLOSING), reviews: countClashes(merge) } : undefined;
}
