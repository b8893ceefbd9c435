import { refusal } from '../../base/errors.ts';
import { describeSide } from '../../base/git/operation.ts';
import type { MaybeJson } from '../../base/json.ts';
import { plural } from '../../base/text.ts';
import { listReviews } from '../../engine/annotations/review/list.ts';
import {
  type Answer,
  answerWithSide,
  answerWithValue,
  planResolve,
  whyNotKeep,
} from '../../engine/annotations/review/resolve.ts';
import { isSameReview, type Review } from '../../engine/annotations/review/review.ts';
import type { Side } from '../../engine/annotations/store/markers.ts';
import { shortName } from '../../engine/graph/ids.ts';
import { span } from '../../ui/text/line.ts';
import { fieldLabel, idOf } from './items.ts';
import type { ReviewStore } from './store.ts';

const NAMED_IN_DIALOG = 200;

async function save(store: ReviewStore, shown: Review[], answers: Answer[]): Promise<void> {
  const working = await store.workbench.disk.freshStore();
  const open = new Map(listReviews(working).map((review) => [idOf(review), review]));
  for (const review of shown) {
    const current = open.get(idOf(review));
    if (current && isSameReview(current, review)) continue;
    await store.workbench.disk.refresh();
    throw refusal(
      `${fieldLabel(review)} of ${review.nodeId} has changed since it was shown, so nothing was written. Look again.`,
    );
  }
  await store.workbench.apply(await planResolve(working, answers, new Date()));
  const drafts = new Map(store.state.drafts);
  for (const review of shown) drafts.delete(idOf(review));
  if (store.list.items.length === 0) store.list.setQuery('');
  store.update({ drafts, combining: undefined });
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

/** Keeps one side for every review in the list, as one write and one undo. */
export async function keepForAll(store: ReviewStore, side: Side): Promise<void> {
  const listed = store.list.items.flatMap(({ review }) => review ?? []);
  const reviews = listed.filter((review) => !whyNotKeep(review, side));
  if (reviews.length === 0) throw refusal(`None of these has the whole text of ${side}.`);
  const count = plural(reviews.length, 'review');
  const origins = [...new Set(reviews.map(({ origin }) => describeSide(origin?.[side])))].join(', ');
  const skipped = listed.length - reviews.length;
  const text = [
    span(`Keep ${side}, ${origins}, for ${count}${store.list.query ? ` matching "${store.list.query}"` : ''}.\n`),
    span(
      skipped > 0
        ? `${plural(skipped, 'other stays', 'others stay')} open, since the text of ${side} is cut or missing.\n`
        : '',
      'bad',
    ),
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
