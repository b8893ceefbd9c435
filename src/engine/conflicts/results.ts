import { proposeText } from '../annotations/merge/proposal.ts';
import { otherSide } from '../annotations/merge/three-way.ts';
import type { Side } from '../annotations/store/markers.ts';
import { asBytes, isUtf8Text, linesOf, readable } from './bytes.ts';
import type { Hunk } from './hunks.ts';

// These are the texts that can take a hunk's place, besides its two sides.

const BOM = '\xEF\xBB\xBF';
/** The screen cuts a longer line, and a proposal must not be saved unseen. */
const MAX_PROPOSED_LINE = 2000;

/** In a hunk on the first line, each side has the file's BOM. This leaves one, at the start. */
export function withOneBom(text: string, { start, ours, theirs }: Hunk): string {
  if (start > 0 || ![ours, theirs].some((side) => side.startsWith(BOM))) return text;
  return (
    BOM +
    linesOf(text)
      .map((line) => (line.startsWith(BOM) ? line.slice(BOM.length) : line))
      .join('')
  );
}

/** Joins pieces of a hunk that are whole lines. Only the last may lack its newline, as the last line of a file can. */
export function joinLines(pieces: string[], hunk: Hunk): string {
  const kept = pieces.filter((piece) => piece !== '');
  const ended = kept.map((piece, at) => (at < kept.length - 1 && !piece.endsWith('\n') ? piece + hunk.newline : piece));
  return withOneBom(ended.join(''), hunk);
}

export const bothSides = (hunk: Hunk, first: Side): string => joinLines([hunk[first], hunk[otherSide(first)]], hunk);

/** Combines the edits of both sides, if they touch different words. A person must still check that the result makes sense. */
export function proposalFor({ ours, theirs }: Hunk, base: string | undefined): string | undefined {
  if (base === undefined || linesOf(`${ours}\n${theirs}`).some(({ length }) => length > MAX_PROPOSED_LINE))
    return undefined;
  const isUtf8 = [base, ours, theirs].every(isUtf8Text);
  const decoded = (bytes: string): string => (isUtf8 ? readable(bytes) : bytes);
  const proposal = proposeText({ base: decoded(base), ours: decoded(ours), theirs: decoded(theirs) });
  // A side that deleted the lines, with one that added words to them, would leave a piece of a line.
  const isPieceOfLine = proposal && !proposal.endsWith('\n') && [ours, theirs].every((side) => /(^|\n)$/.test(side));
  if (proposal === undefined || isPieceOfLine) return undefined;
  return isUtf8 ? asBytes(proposal) : proposal;
}
