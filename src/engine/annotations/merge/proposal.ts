import { diffArrays } from 'diff';
import { tokensOf } from '../../../base/text.ts';
import type { Trio } from './three-way.ts';

const MAX_EDITS = 400;

/** An edit replaces the base's tokens from `start` up to `end`. */
interface Edit {
  start: number;
  end: number;
  text: string;
}

function editsOf(base: string[], text: string): Edit[] | undefined {
  const parts = diffArrays(base, tokensOf(text), { maxEditLength: MAX_EDITS });
  if (!parts) return undefined;
  const edits: Edit[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const start = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const last = edits.at(-1);
    const between = base.slice(last?.end, start).join('');
    const inserted = added ? value.join('') : '';
    // Changed words with only a space between them form one edit, so that the other side's edit cannot split them.
    if (last && between.trim() === '')
      edits[edits.length - 1] = { start: last.start, end: at, text: last.text + between + inserted };
    else edits.push({ start, end: at, text: inserted });
  }
  return edits;
}

/**
 * Combines both sides' edits of a text, if they touch different words. A person must still check that the result makes
 * sense.
 */
export function proposeText({ base, ours, theirs }: Trio): string | undefined {
  if (typeof base !== 'string' || typeof ours !== 'string' || typeof theirs !== 'string') return undefined;
  const tokens = tokensOf(base);
  const ourEdits = editsOf(tokens, ours);
  const theirEdits = editsOf(tokens, theirs);
  if (!ourEdits || !theirEdits) return undefined;
  let result = '';
  let previous: Edit | undefined;
  for (const edit of [...ourEdits, ...theirEdits].sort((a, b) => a.start - b.start)) {
    const isRepeat = previous?.start === edit.start && previous.end === edit.end && previous.text === edit.text;
    if (isRepeat) continue;
    if (previous && edit.start <= previous.end) return undefined;
    result += tokens.slice(previous?.end ?? 0, edit.start).join('') + edit.text;
    previous = edit;
  }
  result += tokens.slice(previous?.end ?? 0).join('');
  return result === ours || result === theirs ? undefined : result;
}
