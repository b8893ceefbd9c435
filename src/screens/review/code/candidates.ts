import type { Repo } from '../../../base/git/repo.ts';
import { baseOf } from '../../../engine/conflicts/bases.ts';
import type { Hunk } from '../../../engine/conflicts/hunks.ts';
import { bothSides, proposalFor } from '../../../engine/conflicts/results.ts';
import type { HunkItem } from '../items.ts';
import type { ReviewStore } from '../store.ts';
import { pickedText } from './picking.ts';

/** A candidate is what the result pane shows, and what `a` saves. Without a text there is nothing to save. */
export interface Candidate {
  title: string;
  text?: string;
}

interface Analysis {
  base: string | undefined;
  candidates: [Candidate, ...Candidate[]];
}

const analyses = new WeakMap<Hunk, Analysis>();

export const differOnlyInSpace = ({ ours, theirs }: Hunk): boolean =>
  ours.replace(/[ \t\r\n]/g, '') === theirs.replace(/[ \t\r\n]/g, '');

function undecided(hunk: Hunk): Candidate {
  return { title: differOnlyInSpace(hunk) ? 'the sides differ only in white space' : 'not decided' };
}

export function analysisOf(repo: Repo, { conflict, hunk }: HunkItem): Analysis {
  const known = analyses.get(hunk);
  if (known) return known;
  const base = baseOf(repo, conflict, hunk);
  const proposal = proposalFor(hunk, base);
  const first =
    proposal === undefined ? undecided(hunk) : { title: 'proposal, with the edits of both sides', text: proposal };
  const both = [
    { title: 'ours, and then theirs', text: bothSides(hunk, 'ours') },
    { title: 'theirs, and then ours', text: bothSides(hunk, 'theirs') },
  ];
  const analysis: Analysis = { base, candidates: [first, ...(hunk.ours && hunk.theirs ? both : [])] };
  analyses.set(hunk, analysis);
  return analysis;
}

export function shownCandidate({ state, snapshot }: ReviewStore, item: HunkItem): Candidate {
  const { answer, id, hunk } = item;
  if (answer) return { title: 'the answer', text: answer.file.text?.slice(answer.range.start, answer.range.end) };
  if (state.picking?.hunk.id === hunk.id)
    return { title: `picked lines, ${state.picking.first} first`, text: pickedText(state.picking, hunk) };
  const { candidates } = analysisOf(snapshot.repo, item);
  return candidates[state.candidates.get(id) ?? 0] ?? candidates[0];
}
