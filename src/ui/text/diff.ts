import { diffArrays } from 'diff';
import type { ChangePreview } from '../../base/changes/preview.ts';
import { plural, tokensOf } from '../../base/text.ts';
import { codeOf, codeSpan } from '../syntax/highlighter.ts';
import { hasColor } from '../theme.ts';
import { type Line, type Span, span, type Tone } from './line.ts';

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

/** Without colour, marked words stand in brackets, and those of theirs in braces. */
function withBrackets(piece: Span): Span {
  if (hasColor || !piece.tone) return piece;
  return span(piece.tone === 'theirsChanged' ? `{${piece.text}}` : `[${piece.text}]`, piece.tone);
}

/** Marks the words of `text`. For each word, `toneOf` is told which of the other texts lack it. */
function markWords(text: string, others: string[], toneOf: (isMissingFrom: boolean[]) => Tone | undefined): Line {
  const lines = text.split('\n').map(tokensOf);
  const tokens = lines.flatMap((line) => [...line, '\n']).slice(0, -1);
  const marks = others.map((other) => changedTokens(lines, other));
  const tones = tokens.map((_, at) => toneOf(marks.map((changed) => changed[at] ?? false)));
  const marked: Line = [];
  for (const [at, token] of tokens.entries()) {
    const joinsWords = token !== '\n' && isSpace(token) && tones[at - 1] === tones[at + 1];
    const tone = joinsWords ? tones[at - 1] : tones[at];
    const last = marked.at(-1);
    if (last && last.tone === tone) last.text += token;
    else marked.push(span(token, tone));
  }
  return marked.map(withBrackets);
}

/** Gives this tone to the words of `text` that are missing from any of the other texts. */
export function markChanges(text: string, others: string[], tone: Tone = 'changed'): Line {
  return markWords(text, others, (isMissingFrom) => (isMissingFrom.includes(true) ? tone : undefined));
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
    const pieces = isComparable ? markChanges(text, [other]) : [span(text)];
    return [
      span(`${sign} `, tone),
      ...pieces.map((piece) => span(piece.text.replaceAll('\n', `\n${sign} `), piece.tone ? markedTone : tone)),
      span('\n'),
    ];
  };
  return [...side('-', removed, added, 'bad', 'removed'), ...side('+', added, removed, 'good', 'added')];
}

/** Changed lines are red and green. The lines around them have syntax colours, and so do those of a new file. */
function hunkText(lines: string[], target: string): Line {
  const after = lines.filter((line) => !/^[-\\]/.test(line)).map((line) => line.slice(1));
  const code = codeOf(after.join('\n'), target.split(/[:\s]+\(|: /)[0] ?? '');
  if (code && lines.every((line) => /^[+\\]/.test(line)))
    return [...after.flatMap((line, at) => [span('+ ', 'good'), codeSpan(line, code, at), span('\n')]), span('\n')];
  const text: Line = [];
  let run: string[] = [];
  let lineNumber = 0;
  for (const line of [...lines, '']) {
    if (/^[+-]/.test(line)) run.push(line);
    else if (!line.startsWith('\\')) {
      const unchanged = line ? [span('  '), codeSpan(line.slice(1), code, lineNumber, code ? undefined : 'dim')] : [];
      text.push(...runText(run), ...unchanged, span('\n'));
      run = [];
    }
    if (!/^[-\\]/.test(line)) lineNumber++;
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
      return shown.length > 0 ? hunkText(shown, target) : [];
    }),
  ]);
  return room < 0 ? [...text, span(`… and ${plural(-room, 'more line')}`, 'dim')] : text;
}

/** Gives each word that only one side has the colour of that side. A word that neither has is marked without a colour. */
export function markOrigins(text: string, ours: string, theirs: string): Line {
  return markWords(text, [ours, theirs], ([isNotOurs, isNotTheirs]) => {
    if (isNotOurs) return isNotTheirs ? 'changed' : 'theirsChanged';
    return isNotTheirs ? 'oursChanged' : undefined;
  });
}
