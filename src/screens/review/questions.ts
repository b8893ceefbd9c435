import { isDeepStrictEqual } from 'node:util';
import { refusal } from '../../base/errors.ts';
import { describeSide, type Origin } from '../../base/git/operation.ts';
import { readGitState } from '../../base/git/state.ts';
import type { Side } from '../../engine/annotations/store/markers.ts';
import type { Question } from '../../ui/dialogs/question-store.ts';
import { span } from '../../ui/text/line.ts';
import type { ReviewStore } from './store.ts';

/** Opens a dialog, and returns the index of the choice. It throws if git has moved on while the dialog was open. */
export async function askAtThisStop(
  { workbench, snapshot: { repo, git } }: ReviewStore,
  question: Question,
): Promise<number> {
  const choice = await workbench.choose(question);
  const now = choice > 0 ? await readGitState(repo) : git;
  if (now.position === git.position && isDeepStrictEqual(now.stages, git.stages)) return choice;
  throw refusal('Git has moved on since you were asked, so nothing was done. Look again.');
}

/** Changing an answer asks first, since one `o` too many after the last question would land on it. */
export async function confirmOverride(
  store: ReviewStore,
  side: Side,
  origin: Origin | undefined,
  place: string,
  remark = '',
): Promise<boolean> {
  const text = [
    span(`This takes ${side}, ${describeSide(origin?.[side])}, for ${place}. Every other answer stays. ${remark}`),
  ];
  return (await askAtThisStop(store, { title: 'Change the answer?', text, choices: ['Cancel', `Take ${side}`] })) > 0;
}
