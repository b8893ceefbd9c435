import { TendError } from '../errors.ts';
import { readJjConflict, startsJjTerm } from './jj-markers.ts';

const MARKER = /^(<{7,}|\|{7,}|={7,}|>{7,})(?:[ \r]|$)/;

/**
 * Returns the line number of the first `<<<<<<<` or `>>>>>>>`, if there is one. A row of `=` alone is ignored, because
 * it often underlines a heading.
 */
export function firstConflictLine(text: string): number | undefined {
  if (!text.includes('<<<<<<<') && !text.includes('>>>>>>>')) return undefined;
  const found = /^(<{7,}|>{7,})(?:[ \r]|$)/m.exec(text);
  return found ? text.slice(0, found.index).split('\n').length : undefined;
}

export interface ConflictSide {
  text: string;
  /** This gives each line of the text its line number in the conflicted file. */
  lineNumbers: number[];
}

export interface ConflictSides {
  ours: ConflictSide;
  theirs: ConflictSide;
  /** The base is known only if every conflict has a `|||||||` section. */
  base: ConflictSide | undefined;
}

type Section = 'common' | 'ours' | 'base' | 'theirs';

const NEXT_SECTION: Record<Section, Record<string, Section>> = {
  common: { '<': 'ours' },
  ours: { '|': 'base', '=': 'theirs' },
  base: { '=': 'theirs' },
  theirs: { '>': 'common' },
};

/**
 * Splits an LF text with git's or Jujutsu's conflict markers into its sides. Each side has the common lines and its
 * own.
 */
export function splitConflicts(text: string, file: string): ConflictSides {
  const fail = (line: number, reason: string): never => {
    throw new TendError(reason, { rule: 'broken-conflict-markers', place: { file, line, column: 1 } });
  };
  const broken = (line: number, cause: string): never => fail(line, `${cause}. Correct the markers there.`);
  const lines = text.split('\n');
  const numbers = { ours: [] as number[], base: [] as number[], theirs: [] as number[] };
  let section = 'common' as Section;
  let opened = { line: 0, size: 0 };
  let everyHasBase = true;

  /** Reads the conflict that opens at this index, and returns the index of its last line. */
  const consumeJjConflict = (start: number): number => {
    let end = start + 1;
    while (end < lines.length && !lines[end]?.startsWith('>>>>>>>')) end++;
    if (end === lines.length) broken(start + 1, "this conflict marker of jj's is never closed");
    const inside = lines.slice(start + 1, end).map((line, at) => ({ text: line, number: start + at + 2 }));
    const { sides, bases } = readJjConflict(inside);
    if (sides.length !== 2 || bases.length !== 1) {
      const cause = `this conflict of jj's has ${sides.length} sides, and tend merges two`;
      fail(start + 1, `${cause}. Merge the commits two at a time with \`jj new\`, or edit the conflict by hand.`);
    }
    const terms = [
      [numbers.ours, sides[0]],
      [numbers.theirs, sides[1]],
      [numbers.base, bases[0]],
    ] as const;
    for (const [side, term = []] of terms) {
      for (const { text: content, number } of term) {
        // This removes the leading `+`, `-` or space from a line of a diff.
        lines[number - 1] = content;
        side.push(number);
      }
    }
    return end;
  };

  for (let at = 0; at < lines.length; at++) {
    const marker = MARKER.exec(lines[at] ?? '')?.[1];
    // With several merge bases, git writes their own conflict into the base section, in longer markers.
    if (!marker || (section === 'base' && marker.length > opened.size)) {
      for (const side of section === 'common' ? Object.values(numbers) : [numbers[section]]) side.push(at + 1);
      continue;
    }
    const sign = marker.charAt(0);
    if (section === 'common' && sign === '<' && startsJjTerm(lines[at + 1])) {
      at = consumeJjConflict(at);
      continue;
    }
    const next = NEXT_SECTION[section][sign];
    if (!next && sign === '<') broken(at + 1, `nested conflict markers, inside the conflict of line ${opened.line}`);
    if (sign === '<') opened = { line: at + 1, size: marker.length };
    if (section === 'ours' && next === 'theirs') everyHasBase = false;
    section = next ?? broken(at + 1, 'a conflict marker is out of place');
  }
  if (section !== 'common') broken(opened.line, 'this conflict marker is never closed');

  const side = (lineNumbers: number[]): ConflictSide => ({
    text: lineNumbers.map((number) => lines[number - 1]).join('\n'),
    lineNumbers,
  });
  return {
    ours: side(numbers.ours),
    theirs: side(numbers.theirs),
    base: everyHasBase ? side(numbers.base) : undefined,
  };
}
