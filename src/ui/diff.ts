import { diffArrays } from 'diff';
import type { ChangePreview } from '../base/changes/preview.ts';
import { plural, tokensOf } from '../base/text.ts';
import { type Line, span, type Tone } from './line.ts';
import { hasColor } from './theme.ts';

/** Texts that differ by more edits than this are treated as unrelated, because an exact diff would take seconds. */
const MAX_EDITS = 600;
const MAX_PATCH_LINES = 5000;
const MAX_COMPARED_LENGTH = 2000;

/** Returns, for each item, whether it is missing from `other`. */
function changedItems(items: string[], other: string[]): boolean[] {
  const runs = diffArrays(items, other, { maxEditLength: MAX_EDITS }) ?? [
    { value: items, added: false, removed: true },
  ];
  return runs.flatMap(({ value, added, removed }) => (added ? [] : value.map(() => removed)));
}

const isSpace = (token: string): boolean => token.trim() === '';

/**
 * Returns, for each token, whether it changed. It compares lines first, and then the words of the lines that differ.
 */
function changedTokens(lines: string[][], other: string): boolean[] {
  const ownLines = lines.map((tokens) => tokens.join(''));
  const otherLines = other.split('\n');
  const ownChanged = changedItems(ownLines, otherLines);
  const otherChanged = changedItems(otherLines, ownLines);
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

/** Marks the words of `text` that are missing from any of the other texts. Without colour, they also get brackets. */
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

/** Renders consecutive removed and added lines. If they are short enough, the words that differ are marked. */
function runText(run: string[]): Line {
  const textWith = (sign: string): string =>
    run.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join('\n');
  const removed = textWith('-');
  const added = textWith('+');
  const isComparable =
    hasColor && removed !== '' && added !== '' && removed.length + added.length < MAX_COMPARED_LENGTH;
  const side = (sign: string, text: string, other: string, tone: Tone, markedTone: Tone): Line => {
    if (!run.some((line) => line.startsWith(sign))) return [];
    const pieces = isComparable ? markChanges(text, other) : [span(text)];
    return [
      span(`${sign} `, tone),
      ...pieces.map((piece) => span(piece.text.replaceAll('\n', `\n${sign} `), piece.tone ? markedTone : tone)),
      span('\n'),
    ];
  };
  return [...side('-', removed, added, 'bad', 'removed'), ...side('+', added, removed, 'good', 'added')];
}

function hunkText(lines: string[]): Line {
  const text: Line = [];
  let run: string[] = [];
  for (const line of [...lines, '']) {
    if (/^[+-]/.test(line)) run.push(line);
    else if (!line.startsWith('\\')) {
      text.push(...runText(run), span(line ? ` ${line}\n` : '\n', 'dim'));
      run = [];
    }
  }
  return text;
}

/** Renders the changes as a unified diff. */
export function patchText(previews: ChangePreview[]): Line {
  let room = MAX_PATCH_LINES;
  const text = previews.flatMap(({ target, hunks, body = [] }) => [
    ...(room-- > 0 ? [span(`${target}\n`, 'strong')] : []),
    ...body.map((line) => span(`  ${line}\n`, 'dim')),
    ...hunks.flatMap(({ lines }) => {
      const shown = lines.slice(0, Math.max(0, room));
      room -= lines.length;
      return shown.length > 0 ? hunkText(shown) : [];
    }),
  ]);
  return room < 0 ? [...text, span(`… and ${plural(-room, 'more line')}`, 'dim')] : text;
}
