import { join } from 'node:path';
import { stampOf } from '../../base/files.ts';
import type { Repo } from '../../base/git/repo.ts';
import { sourceText } from '../../engine/graph/sources.ts';
import { codeOf } from '../../ui/syntax/highlighter.ts';
import type { Code } from '../../ui/text/line.ts';

export const CONFLICT_MARKER = /^([<|=>])\1{6,}( |$)/;
const DECLARATION = /^(export|def|async def|class)\b/;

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

/** Returns the index of the line to open at: the first conflict, or else the export of this name, or else the first export. */
export function interestingLine(source: Source | undefined, name?: string): number {
  const declares = (line: string): boolean => DECLARATION.test(line) && line.split(/[^\w$]+/).includes(name ?? '');
  const tests = [
    (line: string) => CONFLICT_MARKER.test(line),
    ...(name ? [declares] : []),
    (line: string) => DECLARATION.test(line),
  ];
  for (const test of tests) {
    const found = source?.lines.findIndex(test) ?? -1;
    if (found >= 0) return found;
  }
  return 0;
}
