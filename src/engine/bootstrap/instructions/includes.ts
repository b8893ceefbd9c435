import { parseBlocks } from '../../../base/markdown.ts';

const CODE_SPAN_OR_INCLUDE = /`[^`]*`|(?<=^|\s)@([\w./-]*\w)/g;

export interface Include {
  target: string;
  line: number;
  column: number;
}

/** Returns each `@path` outside code. It may also be a person's or a package's name, so it need not be a file. */
export function includesIn(text: string): Include[] {
  if (!/(^|\s)@/.test(text)) return [];
  const lines = text.split('\n');
  return parseBlocks(text).flatMap(({ type, map }) => {
    if (type !== 'inline' || !map) return [];
    return lines
      .slice(...map)
      .flatMap((line, nth) =>
        [...line.matchAll(CODE_SPAN_OR_INCLUDE)].flatMap(({ 1: target, index }) =>
          target ? { target, line: map[0] + nth + 1, column: index + 1 } : [],
        ),
      );
  });
}
