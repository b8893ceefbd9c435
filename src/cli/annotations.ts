import { orProblem, TendError } from '../base/errors.ts';
import { describeSide } from '../base/git/operation.ts';
import { parseOrUndefined } from '../base/json.ts';
import { parseStrictJson } from '../base/strict-json.ts';
import { plural } from '../base/text.ts';
import { mergeNotes, nextStep } from '../engine/annotations/operations/merge.ts';
import { reviewAsJson } from '../engine/annotations/reports/note.ts';
import { listReviews } from '../engine/annotations/review/list.ts';
import { describeValue } from '../engine/annotations/review/prose.ts';
import { completeReviews } from '../engine/annotations/review/recover.ts';
import { type Answer, answering, keeping, planResolve } from '../engine/annotations/review/resolve.ts';
import { type Candidate, isCut, proposalFor, type Review } from '../engine/annotations/review/review.ts';
import { isWithin } from '../engine/annotations/store/field-path.ts';
import { SIDES } from '../engine/annotations/store/markers.ts';
import { carryOut, changeReport } from './changes.ts';
import { withModel } from './model-help.ts';
import type { Options } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';
import { sessionFrom } from './session.ts';

export async function merge(options: Options): Promise<ExitCode> {
  const done = await orProblem(mergeNotes(await sessionFrom(options), Boolean(options.fromIndex)));
  if (done instanceof TendError) {
    if (options.json) printJson({ merge: { status: 'error', wroteFile: false, message: done.message } });
    throw done;
  }
  const { result, summary, reviews: open } = done;
  if (options.json) printJson(result);
  else print([summary]);
  if (result.merge.baseWarning) say(result.merge.baseWarning);
  return open > 0 ? 1 : 0;
}

function reviewAsText(review: Review): string[] {
  const section = (label: string, candidate: Candidate | undefined): string[] => {
    if (!candidate) return [];
    const text = candidate.value === undefined ? '(none)' : describeValue(candidate.value);
    return [`  ${label}${isCut(candidate) ? ', cut' : ''}`, ...text.split('\n').map((line) => `    ${line}`)];
  };
  const proposal = proposalFor(review);
  return [
    `${review.nodeId}  ${review.field}`,
    ...section('base', review.base),
    ...SIDES.flatMap((side) => section(`${side}: ${describeSide(review.origin?.[side])}`, review[side])),
    ...review.others.flatMap((other) => section('further candidate', other)),
    ...section('proposal', proposal === undefined ? undefined : { value: proposal }),
    '',
  ];
}

export async function reviews(options: Options): Promise<ExitCode> {
  const working = await (await sessionFrom(options)).store();
  const open = await completeReviews(working, listReviews(working));
  if (options.json) printJson({ reviews: open.map(reviewAsJson) });
  else {
    print(open.flatMap(reviewAsText));
    say(open.length > 0 ? `${plural(open.length, 'field')} to review.` : 'Nothing to review.');
  }
  return open.length > 0 ? 1 : 0;
}

function answersFrom({ ours, value }: Options, field: string, asked: Review[]): Answer[] {
  if (value === undefined) return asked.map((review) => keeping(review, ours ? 'ours' : 'theirs'));
  if (parseOrUndefined(value) === undefined)
    throw new TendError(`--value must be JSON. Text needs its own quotes: --value '"Like this."'`);
  const parsed = parseStrictJson(value, '--value') ?? undefined;
  return asked.map((review) => answering(review, parsed, field)).slice(0, 1);
}

export async function resolve(options: Options, name = '', path = ''): Promise<ExitCode> {
  if ([options.ours, options.theirs, options.value !== undefined, options.withModel].filter(Boolean).length !== 1)
    throw new TendError('give --ours, --theirs or --value JSON, or else --with-model.');
  const field = path.replace(/^annotation\./, '');
  const session = await sessionFrom(options);
  const working = await session.store({ toWrite: true });
  const open = listReviews(working);
  const nodeId = working.store.entries.has(`mod:${name}`) ? `mod:${name}` : name;
  const ofNode = open.filter((review) => review.nodeId === nodeId);
  const asked = ofNode.filter((review) => (field === '*' ? review.field === field : isWithin(review.field, field)));
  if (asked.length === 0) {
    const hint =
      ofNode.length > 0
        ? `It has: ${ofNode.map((review) => review.field).join(', ')}.`
        : '`tend annotations reviews` lists them.';
    throw new TendError(`${nodeId} has no open review of ${field}. ${hint}`);
  }
  const exact = asked.find((review) => review.field === field);
  if (options.withModel) {
    const [review] = await completeReviews(working, exact ? [exact] : []);
    if (!review) throw new TendError(`name one of ${asked.map((each) => each.field).join(', ')}.`);
    const { reviewTask } = await import('../engine/agents/help/note-tasks.ts');
    return withModel(
      working.repo,
      reviewTask(review, () => session.store({ toWrite: true })),
      options,
    );
  }
  const set = await planResolve(
    working,
    answersFrom(options, field, await completeReviews(working, exact ? [exact] : asked)),
    new Date(),
  );
  await carryOut(working.repo, set, options);
  const remaining = open.length - asked.length;
  if (options.json) printJson({ ...changeReport(set, options), remaining });
  if (!options.dryRun) say(`Settled ${field} of ${nodeId}. ${nextStep(remaining, working)}`);
  return 0;
}
