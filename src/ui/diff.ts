import { diffArrays } from 'diff';
import type { ChangePreview } from '../base/changes/preview.ts';
import { plural, tokensOf } from '../base/text.ts';
import { type Line, span } from './line.ts';
import { hasColor } from './theme.ts';

/** Past this many edits two texts are unrelated, and finding out how would take seconds. */
const MAX_EDITS = 600;
const MAX_PATCH_LINES = 5000;

/** For each item, whether `other` lacks it. */
function changedItems(items: string[], other: string[]): boolean[] {
  const runs = diffArrays(items, other, { maxEditLength: MAX_EDITS }) ?? [
    { value: items, added: false, removed: true },
  ];
  return runs.flatMap(({ value, added, removed }) => (added ? [] : value.map(() => removed)));
}

const isSpace = (token: string): boolean => token.trim() === '';

/** Lines first, then the words of the lines that differ. */
function changedTokens(lines: string[][], other: string): boolean[] {
  const [ownLines, otherLines] = [lines.map((tokens) => tokens.join('')), other.split('\n')];
  const [ownChanged, otherChanged] = [changedItems(ownLines, otherLines), changedItems(otherLines, ownLines)];
  const wordsIn = (tokens: string[]): string[] => tokens.filter((token) => !isSpace(token));
  const words = changedItems(
    wordsIn(lines.filter((_, at) => ownChanged[at]).flat()),
    wordsIn(otherLines.filter((_, at) => otherChanged[at]).flatMap(tokensOf)),
  ).reverse();
  return lines.flatMap((tokens, at) => [
    ...tokens.map((token) => Boolean(ownChanged[at] && !isSpace(token) && words.pop())),
    false,
  ]);
}

/** The text, with the words marked that one of the others lacks. Without colour they also get brackets. */
export function markChanges(text: string, ...others: string[]): Line {
  const lines = text.split('\n').map(tokensOf);
  const tokens = lines.flatMap((line) => [...line, '\n']).slice(0, -1);
  const marks = others.map((other) => changedTokens(lines, other));
  const isChanged = (at: number): boolean => marks.some((changed) => changed[at]);
  const marked: Line = [];
  for (const [at, token] of tokens.entries()) {
    const joinsChanges = token !== '\n' && isSpace(token) && isChanged(at - 1) && isChanged(at + 1);
    const tone = isChanged(at) || joinsChanges ? 'changed' : undefined;
    const last = marked.at(-1);
    if (last && last.tone === tone) last.text += token;
    else marked.push(span(token, tone));
  }
  return hasColor ? marked : marked.map((piece) => (piece.tone ? span(`[${piece.text}]`, piece.tone) : piece));
}

/** A change set as a unified diff. */
export function patchText(previews: ChangePreview[]): Line {
  const lines = previews.flatMap(({ target, hunks }) => [
    span(`${target}\n`, 'strong'),
    ...hunks.flatMap((hunk) => [
      ...hunk.lines.map((line) =>
        span(`${line}\n`, line.startsWith('+') ? 'good' : line.startsWith('-') ? 'bad' : 'dim'),
      ),
      span('\n'),
    ]),
  ]);
  const hidden = lines.length - MAX_PATCH_LINES;
  return hidden > 0 ? [...lines.slice(0, MAX_PATCH_LINES), span(`… and ${plural(hidden, 'more line')}`, 'dim')] : lines;
}
