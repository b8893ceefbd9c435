import { join } from 'node:path';
import { stampOf } from '../../base/files.ts';
import { splitPath } from '../../engine/annotations/store/field-path.ts';
import { sourceText } from '../../engine/graph/sources.ts';
import { type Line, span } from '../../ui/line.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import type { ReviewModel } from './model.ts';

const CONFLICT_MARKER = /^([<|=>])\1{6,}( |$)/;
const DECLARATION = /^(export|def|async def|class)\b/;

let lastRead: { stamp: string; lines: string[] | undefined } | undefined;

export function readSource({ snapshot: { repo } }: ReviewModel, file: string): string[] | undefined {
  const stamp = file + stampOf([join(repo.root, file)]);
  if (lastRead?.stamp !== stamp) lastRead = { stamp, lines: sourceText(repo, file)?.replace(/\n$/, '').split('\n') };
  return lastRead.lines;
}

/** The file in conflict that is selected, or the file of the selected note. */
export function sourceFileOf(model: ReviewModel): string | undefined {
  return model.file ?? (model.selected && model.workbench.disk.sources?.fileOf(model.selected.nodeId));
}

/** From 0: the first conflict, else the export under review, else the first export. */
export function interestingLine(model: ReviewModel, lines: string[]): number {
  const [, name] = splitPath(model.review?.field ?? '');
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

export function sourcePane(model: ReviewModel): Pane {
  const file = sourceFileOf(model);
  const lines = file === undefined ? undefined : readSource(model, file);
  const scroller = model.scrollers.source;
  if (file === undefined || !lines) {
    const why = file ? 'This file is deleted, or cannot be shown.' : 'No file in the work tree has this id.';
    return textPane(file ?? 'source', [span(file || model.workbench.disk.sources ? why : '', 'dim')], scroller);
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
    title: file,
    body: ({ height }) => scroller.showing(lines.length, height, rowAt, interestingLine(model, lines)),
  };
}
