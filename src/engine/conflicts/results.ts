import { proposeText } from '../annotations/merge/proposal.ts';
import { otherSide } from '../annotations/merge/three-way.ts';
import type { Side } from '../annotations/store/markers.ts';
import { asBytes, isUtf8Text, readable } from './conflict.ts';
import type { Hunk } from './hunks.ts';

// These are the texts that can take a hunk's place, besides its two sides.

/** Joins pieces that are whole lines. Only the last may lack its newline, as the last line of a file can. */
export function joinLines(pieces: string[], newline: string): string {
  const kept = pieces.filter((piece) => piece !== '');
  return kept.map((piece, at) => (at < kept.length - 1 && !piece.endsWith('\n') ? piece + newline : piece)).join('');
}

export const bothSides = (hunk: Hunk, first: Side): string =>
  joinLines([hunk[first], hunk[otherSide(first)]], hunk.newline);

/** Combines the edits of both sides, if they touch different words. A person must still check that the result makes sense. */
export function proposalFor({ ours, theirs }: Hunk, base: string | undefined): string | undefined {
  if (base === undefined) return undefined;
  const isUtf8 = [base, ours, theirs].every(isUtf8Text);
  const decoded = (bytes: string): string => (isUtf8 ? readable(bytes) : bytes);
  const proposal = proposeText({ base: decoded(base), ours: decoded(ours), theirs: decoded(theirs) });
  // A side that deleted the lines, with one that added words to them, would leave a piece of a line.
  const isPieceOfLine = proposal && !proposal.endsWith('\n') && [ours, theirs].every((side) => /(^|\n)$/.test(side));
  if (proposal === undefined || isPieceOfLine) return undefined;
  return isUtf8 ? asBytes(proposal) : proposal;
}
