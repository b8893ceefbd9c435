import { join } from 'node:path';
import { stampOf } from '../../base/files.ts';
import type { LineEdit } from '../../base/git/line-edits.ts';
import type { Repo } from '../../base/git/repo.ts';
import { groupBy } from '../../base/groups.ts';
import type { Side } from '../../engine/annotations/store/markers.ts';
import { sourceText } from '../../engine/graph/sources.ts';
import { codeOf } from '../../ui/syntax/highlighter.ts';
import type { Code } from '../../ui/text/line.ts';

export const CONFLICT_MARKER = /^([<|=>])\1{6,}( |$)/;
const DECLARATION = /^(export|def|async def|class)\b/;
const IMPORT = /^(import|from)\b/;
const MAX_MARKED_EDITS = 500;

export interface Source {
  lines: string[];
  code: Code | undefined;
}

let lastRead: { stamp: string; source: Source | undefined } | undefined;

export const stampOfSource = ({ root }: Repo, file: string | undefined): string =>
  file === undefined ? '' : file + stampOf([join(root, file)]);

/** Returns a file of the work tree, or nothing if it is gone or cannot be shown. */
export function readSource(repo: Repo, file: string): Source | undefined {
  const stamp = repo.root + stampOfSource(repo, file);
  if (lastRead?.stamp !== stamp) {
    const text = sourceText(repo, file)?.replace(/\n$/, '');
    lastRead = {
      stamp,
      source: text === undefined ? undefined : { lines: text.split('\n'), code: codeOf(text, file) },
    };
  }
  return lastRead.source;
}

/** This says where a source opens. */
export interface SourcePlace {
  /** The line is counted from 1. */
  line?: number;
  exportName?: string;
  /** These edits turn our version of the file into theirs. */
  edits?: LineEdit[];
}

const knownSides = new WeakMap<LineEdit[], { source: Source; sides: Map<number, Side> }>();

/** Finds the lines of a merged file that only one side has. Each is looked for near the place that it has on its side. */
export function sidesOfLines(source: Source, edits: LineEdit[] = []): Map<number, Side> {
  const known = knownSides.get(edits);
  if (known?.source === source) return known.sides;
  const sides = new Map<number, Side>();
  const places = groupBy(edits.length > 0 ? source.lines.keys() : [], (index) => source.lines[index]);
  const mark = (side: Side, texts: string[], start: number): void => {
    const lines = texts.map((text) => text.replace(/\r$/, ''));
    const matches = places
      .get(lines[0])
      ?.filter((index) => lines.every((line, at) => source.lines[index + at] === line));
    const [nearest] = matches?.sort((a, b) => Math.abs(a - start) - Math.abs(b - start)) ?? [];
    // A line such as a closing brace is everywhere, so it proves nothing.
    if (nearest !== undefined && lines.some((line) => /\w/.test(line)))
      for (const at of lines.keys()) sides.set(nearest + at, side);
  };
  for (const { before, after, removed, added } of edits.slice(0, MAX_MARKED_EDITS)) {
    mark('ours', removed, before.start);
    mark('theirs', added, after.start);
  }
  knownSides.set(edits, { source, sides });
  return sides;
}

/**
 * Returns the index of the line to open at: the first conflict, or else the first change of a side, or else the first export. If
 * an export is named, only what is inside it counts.
 */
export function interestingLine(source: Source | undefined, { line, exportName, edits }: SourcePlace = {}): number {
  if (!source || line) return (line ?? 1) - 1;
  const { lines } = source;
  const declares = (text: string): boolean =>
    DECLARATION.test(text) && text.split(/[^\w$]+/).includes(exportName ?? '');
  const start = exportName ? lines.findIndex(declares) : -1;
  const end = start < 0 ? -1 : lines.findIndex((text, at) => at > start && DECLARATION.test(text));
  const changed = [...sidesOfLines(source, edits).keys()]
    .filter((at) => at >= start && (end < 0 || at < end))
    .sort((a, b) => a - b);
  const candidates = [
    lines.findIndex((text) => CONFLICT_MARKER.test(text)),
    // A changed import is rarely what an annotation is about.
    changed.find((at) => !IMPORT.test(lines[at] ?? '')) ?? changed[0] ?? -1,
    start,
    lines.findIndex((text) => DECLARATION.test(text)),
  ];
  return candidates.find((index) => index >= 0) ?? 0;
}
