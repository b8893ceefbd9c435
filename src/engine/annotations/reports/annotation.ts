import type { JsonObject } from '../../../base/json.ts';
import { allInconsistencies, certainInconsistencies, contradictionOf } from '../editing/consistency.ts';
import { isFilled, moduleKindOf, recommendedFields, scoreOf, tierOf } from '../editing/quality.ts';
import { annotationOf } from '../editing/write.ts';
import type { Catalog, NodeStatus } from '../freshness/catalog.ts';
import { completeReviews } from '../review/complete.ts';
import { listReviews } from '../review/list.ts';
import { isTruncated, proposalFor, type Review } from '../review/review.ts';
import { encodeValue, looksTruncated, SIDES, splitMarkers, withMarkers } from '../store/markers.ts';
import { counterOf, type Entry } from '../store/schema.ts';

export function reviewAsJson(review: Review): object {
  const { nodeId, field, others } = review;
  const [base, ours, theirs] = [review.base, review.ours, review.theirs].map((side) => side?.value ?? null);
  const unlessEmpty = <Item>(list: Item[]): Item[] | undefined => (list.length > 0 ? list : undefined);
  return {
    nodeId,
    field,
    base,
    ours,
    theirs,
    cut: unlessEmpty(SIDES.filter((side) => isTruncated(review[side]))),
    others: unlessEmpty(others.map(({ value }) => value ?? null)),
    proposal: proposalFor(review),
  };
}

export function qualityOf(catalog: Catalog, status: NodeStatus): object {
  const score = scoreOf(status.entry);
  const annotation = annotationOf(status);
  return {
    score,
    tier: tierOf(score),
    missingFields: recommendedFields(status).filter((field) => !isFilled(annotation[field])),
    consistency: {
      ok: certainInconsistencies(catalog, status).length === 0,
      issues: allInconsistencies(catalog, status),
    },
    provenance: { basis: 'computed', method: 'field-completeness' },
  };
}

/** Returns the annotation with its markers, in which each truncated text is replaced by the full text. */
function withFullTexts(entry: Entry, reviews: Review[]): JsonObject {
  const { content, markers } = splitMarkers(entry);
  for (const review of reviews) {
    for (const side of SIDES) {
      const item = markers.get(review.field)?.find((candidate) => candidate.side === side);
      if (item && looksTruncated(item.text)) item.text = encodeValue(review.field, review[side]?.value);
    }
  }
  return withMarkers(content, markers).annotation;
}

/** Returns the part of the `inspect_node` result that describes the annotation. */
export async function annotationReport(catalog: Catalog, status: NodeStatus): Promise<object> {
  const { id, entry, state, reason, hashes, triggers } = status;
  if (!entry) return {};
  const reviews = await completeReviews(catalog.working, listReviews(catalog.working, [id]));
  const method = reason === 'propagation' ? 'import-baseline' : 'content-hash';
  return {
    annotation: withFullTexts(entry, reviews),
    annotationMeta: {
      pass: counterOf(entry, 'pass'),
      updatedAt: entry.updatedAt,
      fresh: hashes && state === 'fresh',
      staleReason: reason,
      textDiffers: status.hasOtherText,
      contradiction: contradictionOf(status),
      upstreamTriggers: triggers.length > 0 ? triggers.map((imported) => imported.id) : undefined,
      orphaned: state === 'orphan' || undefined,
      provenance: hashes ? { basis: 'computed', method } : { basis: 'absent', method: 'not-comparable' },
      moduleKind: moduleKindOf(status),
      quality: qualityOf(catalog, status),
    },
    reviews: reviews.length > 0 ? reviews.map(reviewAsJson) : undefined,
  };
}
