import { refusal } from '../../../base/errors.ts';
import { describeSide } from '../../../base/git/operation.ts';
import { equal, type MaybeJson } from '../../../base/json.ts';
import { listed, plural } from '../../../base/text.ts';
import { liveValueOf, planReopen } from '../../../engine/annotations/review/answers.ts';
import { listReviews } from '../../../engine/annotations/review/list.ts';
import {
  type Answer,
  answerWithSide,
  answerWithValue,
  planResolve,
  whyNotKeep,
} from '../../../engine/annotations/review/resolve.ts';
import { idOf, isSameReview, type Review } from '../../../engine/annotations/review/review.ts';
import type { Side } from '../../../engine/annotations/store/markers.ts';
import type { WorkingStore } from '../../../engine/annotations/working-store.ts';
import { shortName } from '../../../engine/graph/ids.ts';
import { span } from '../../../ui/text/line.ts';
import { fieldLabel } from '../items.ts';
import { confirmOverride } from '../questions.ts';
import type { ReviewStore } from '../store.ts';

const NAMED_IN_DIALOG = 200;

/** Returns the store as it is now, and throws unless each review is still as it was shown. */
async function storeAsShown(store: ReviewStore, shown: Review[]): Promise<WorkingStore> {
  const working = await store.workbench.disk.freshStore();
  const open = new Map(listReviews(working).map((review) => [idOf(review), review]));
  const isAsShown = (review: Review): boolean => {
    const current = open.get(idOf(review));
    if (current && isSameReview(current, review)) return true;
    return Boolean(review.hasNoMarker) && equal(liveValueOf(working, review), review.live);
  };
  const changed = shown.find((review) => !isAsShown(review));
  if (!changed) return working;
  await store.workbench.disk.refresh();
  throw refusal(
    `${fieldLabel(changed)} of ${changed.nodeId} has changed since it was shown, so nothing was written. Look again.`,
  );
}

async function save(store: ReviewStore, shown: Review[], answers: Answer[]): Promise<void> {
  await store.workbench.apply(await planResolve(await storeAsShown(store, shown), answers, new Date()));
  const drafts = new Map(store.state.drafts);
  const overtaken = new Map(store.state.overtaken);
  for (const review of shown) for (const texts of [drafts, overtaken]) texts.delete(idOf(review));
  store.update({ drafts, overtaken, combining: undefined });
  await store.afterAnswer();
}

const nameOf = (review: Review): string => `${fieldLabel(review)} of ${shortName(review.nodeId)}`;

export async function keep(store: ReviewStore, review: Review, side: Side): Promise<void> {
  await save(store, [review], [answerWithSide(review, side)]);
  store.workbench.notify(`Kept ${review.origin?.[side].name ?? side} for ${nameOf(review)}`, 'good');
}

export async function saveValue(store: ReviewStore, review: Review, value: MaybeJson): Promise<void> {
  await save(store, [review], [answerWithValue(review, value)]);
  store.workbench.notify(`Saved ${nameOf(review)}`, 'good');
}

/** Puts one side in place of what was answered or merged. */
export async function override(store: ReviewStore, decisions: Review[], side: Side): Promise<void> {
  const [first] = decisions;
  if (!first) return;
  const name = `${listed(decisions.map(fieldLabel))} of ${shortName(first.nodeId)}`;
  if (!(await confirmOverride(store, side, first.origin, name))) return;
  await save(
    store,
    decisions,
    decisions.map((decision) => answerWithSide(decision, side)),
  );
  store.workbench.notify(`Changed ${name}`, 'good');
}

export async function reopen(store: ReviewStore, decisions: Review[]): Promise<void> {
  await store.workbench.apply(planReopen(await storeAsShown(store, decisions), decisions, new Date()));
  store.showOpen(({ id }) => decisions.some((decision) => idOf(decision) === id));
  store.workbench.notify(`Reopened ${listed(decisions.map(fieldLabel))}`, 'good');
}

function listedReviews({ list }: ReviewStore): Review[] {
  return list.items.flatMap((item) => (item.kind === 'field' && item.standing === 'open' && item.review) || []);
}

export const hasListedReviews = ({ list }: ReviewStore): boolean =>
  list.items.some(({ kind, standing }) => kind === 'field' && standing === 'open');

/** Keeps one side for every review in the list that is not left for its owner, as one write and one undo. */
export async function keepForAll(store: ReviewStore, side: Side): Promise<void> {
  const all = listedReviews(store).filter(({ hasNoMarker }) => !hasNoMarker);
  const wanted = all.filter((review) => !store.left.has(review));
  if (wanted.length === 0)
    throw refusal('The listed reviews are left for their owners, or hold an edit of yours. Answer them one by one.');
  const reviews = wanted.filter((review) => !whyNotKeep(review, side));
  if (reviews.length === 0) throw refusal(`None of these has the whole text of ${side}.`);
  const count = plural(reviews.length, 'review');
  const origins = [...new Set(reviews.map(({ origin }) => describeSide(origin?.[side])))].join(', ');
  const skipped = wanted.length - reviews.length;
  const left = all.length - wanted.length;
  const text = [
    span(`Keep ${side}, ${origins}, for ${count}${store.list.query ? ` matching "${store.list.query}"` : ''}.\n`),
    span(
      skipped > 0
        ? `${plural(skipped, 'other stays', 'others stay')} open, since the text of ${side} is cut or missing.\n`
        : '',
      'bad',
    ),
    span(left > 0 ? `${plural(left, 'review is', 'reviews are')} left for the owner, and not touched.\n` : ''),
    ...reviews
      .slice(0, NAMED_IN_DIALOG)
      .map((review) => span(`\n${shortName(review.nodeId)}  ${fieldLabel(review)}`, 'dim')),
    span(reviews.length > NAMED_IN_DIALOG ? `\n… and ${reviews.length - NAMED_IN_DIALOG} more` : '', 'dim'),
  ];
  if (
    !(await store.workbench.ask({ title: `Resolve ${count}?`, text, choices: ['Cancel', `Keep ${side} for ${count}`] }))
  )
    return;
  await save(
    store,
    reviews,
    reviews.map((review) => answerWithSide(review, side)),
  );
  store.workbench.notify(`Kept ${side} for ${count}`, 'good');
}
