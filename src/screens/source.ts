import { join } from 'node:path';
import { stampOf } from '../base/files.ts';
import type { Repo } from '../base/git/repo.ts';
import { sourceText } from '../engine/graph/sources.ts';
import { clipStart, type Line, span } from '../ui/line.ts';
import { type Pane, textPane } from '../ui/pane.ts';
import type { Scroller } from '../ui/scroller.ts';

const CONFLICT_MARKER = /^([<|=>])\1{6,}( |$)/;
const DECLARATION = /^(export|def|async def|class)\b/;

let lastRead: { stamp: string; lines: string[] | undefined } | undefined;

export function readSource(repo: Repo, file: string): string[] | undefined {
  const stamp = file + stampOf([join(repo.root, file)]);
  if (lastRead?.stamp !== stamp) lastRead = { stamp, lines: sourceText(repo, file)?.replace(/\n$/, '').split('\n') };
  return lastRead.lines;
}

/** From 0: the first conflict, else the export of this name, else the first export. */
export function interestingLine(lines: string[], name?: string): number {
  const declares = (line: string): boolean => DECLARATION.test(line) && line.split(/[^\w$]+/).includes(name ?? '');
  const tests = [
    (line: string) => CONFLICT_MARKER.test(line),
    ...(name ? [declares] : []),
    (line: string) => DECLARATION.test(line),
  ];
  for (const test of tests) {
    const found = lines.findIndex(test);
    if (found >= 0) return found;
  }
  return 0;
}

export function sourcePane(repo: Repo, file: string | undefined, scroller: Scroller, name?: string): Pane {
  const lines = file === undefined ? undefined : readSource(repo, file);
  if (file === undefined || !lines) {
    const why = file ? 'This file is deleted, or cannot be shown.' : 'No file in the work tree has this id.';
    return textPane(file ?? 'source', [span(why, 'dim')], scroller);
  }
  const gutter = String(lines.length).length;
  const rowAt = (at: number): Line => {
    const text = lines[at] ?? '';
    return [
      span(`${String(at + 1).padStart(gutter)}  `, 'dim'),
      span(text, CONFLICT_MARKER.test(text) ? 'bad' : 'plain'),
    ];
  };
  return {
    title: (width) => clipStart(file, width),
    body: ({ height }) => scroller.lazyView(lines.length, height, rowAt, interestingLine(lines, name)),
  };
}
