import { TendError } from '../errors.ts';

const MARKER = /^(<{7,}|\|{7,}|={7,}|>{7,})(?:[ \r]|$)/;

/** The line of the first `<<<<<<<` or `>>>>>>>`, if there is one. A row of `=` alone is often a heading. */
export function firstConflictLine(text: string): number | undefined {
  if (!text.includes('<<<<<<<') && !text.includes('>>>>>>>')) return undefined;
  const found = /^(<{7,}|>{7,})(?:[ \r]|$)/m.exec(text);
  return found ? text.slice(0, found.index).split('\n').length : undefined;
}

export interface ConflictSide {
  text: string;
  /** For each line of the text, its number in the conflicted file. */
  lineNumbers: number[];
}

export interface ConflictSides {
  ours: ConflictSide;
  theirs: ConflictSide;
  /** Only if every conflict has a `|||||||` section. */
  base: ConflictSide | undefined;
}

type Section = 'common' | 'ours' | 'base' | 'theirs';

const NEXT_SECTION: Record<Section, Record<string, Section>> = {
  common: { '<': 'ours' },
  ours: { '|': 'base', '=': 'theirs' },
  base: { '=': 'theirs' },
  theirs: { '>': 'common' },
};

/** Each side of an LF text with conflict markers: the lines in common, and that side's own. */
export function splitConflicts(text: string, file: string): ConflictSides {
  const fail = (line: number, cause: string): never => {
    const reason = `${cause}. Correct the markers there, or start again with \`git checkout --merge -- ${file}\`.`;
    throw new TendError(reason, { rule: 'broken-conflict-markers', place: { file, line, column: 1 } });
  };
  const lines = text.split('\n');
  const numbers = { ours: [] as number[], base: [] as number[], theirs: [] as number[] };
  let section = 'common' as Section;
  let opened = { line: 0, size: 0 };
  let everyHasBase = true;

  for (const [at, line] of lines.entries()) {
    const marker = MARKER.exec(line)?.[1];
    // With several merge bases, git writes their own conflict into the base section, in longer markers.
    if (!marker || (section === 'base' && marker.length > opened.size)) {
      for (const side of section === 'common' ? Object.values(numbers) : [numbers[section]]) side.push(at + 1);
      continue;
    }
    const sign = marker.charAt(0);
    const next = NEXT_SECTION[section][sign];
    if (!next && sign === '<') fail(at + 1, `nested conflict markers, inside the conflict of line ${opened.line}`);
    if (sign === '<') opened = { line: at + 1, size: marker.length };
    if (section === 'ours' && next === 'theirs') everyHasBase = false;
    section = next ?? fail(at + 1, 'a conflict marker is out of place');
  }
  if (section !== 'common') fail(opened.line, 'this conflict marker is never closed');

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
