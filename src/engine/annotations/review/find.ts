import { TendError } from '../../../base/errors.ts';
import { isWithin, WHOLE_ENTRY } from '../store/field-path.ts';
import type { WorkingStore } from '../working-store.ts';
import { listReviews } from './list.ts';
import type { Review } from './review.ts';

interface Found {
  nodeId: string;
  path: string;
  /** These are the reviews of the field, or of its keys if it is a map. */
  asked: Review[];
  /** This is the review of the field itself, if there is one. */
  exact: Review | undefined;
  openCount: number;
}

/** Finds the open reviews of a node's field, and throws if there are none. */
export function findReviews(working: WorkingStore, node: string, field: string): Found {
  const path = field.replace(/^annotation\./, '');
  const open = listReviews(working);
  const nodeId = working.store.entries.has(`mod:${node}`) ? `mod:${node}` : node;
  const ofNode = open.filter((review) => review.nodeId === nodeId);
  const asked = ofNode.filter((review) =>
    path === WHOLE_ENTRY ? review.field === path : isWithin(review.field, path),
  );
  if (asked.length > 0)
    return { nodeId, path, asked, exact: asked.find((review) => review.field === path), openCount: open.length };
  const hint =
    ofNode.length > 0
      ? `It has: ${ofNode.map((review) => review.field).join(', ')}.`
      : '`tend annotations reviews` lists them.';
  throw new TendError(`${nodeId} has no open review of ${path}. ${hint}`);
}
