import { TendError } from '../base/errors.ts';
import { describeSide } from '../base/git/operation.ts';
import { readGitState } from '../base/git/state.ts';
import { parseOrUndefined } from '../base/json.ts';
import { parseStrictJson } from '../base/strict-json.ts';
import { plural } from '../base/text.ts';
import { validation } from '../engine/annotations/check.ts';
import { missingChangesWarning } from '../engine/annotations/merge/outcomes.ts';
import { mergeReport } from '../engine/annotations/merge/report.ts';
import { planMerge } from '../engine/annotations/merge/write.ts';
import { listReviews } from '../engine/annotations/review/list.ts';
import { describeValue } from '../engine/annotations/review/prose.ts';
import { completeReviews } from '../engine/annotations/review/recover.ts';
import { type Answer, answering, keeping, planResolve } from '../engine/annotations/review/resolve.ts';
import { type Candidate, isCut, proposalFor, type Review } from '../engine/annotations/review/review.ts';
import { isWithin } from '../engine/annotations/store/field-path.ts';
import { SIDES } from '../engine/annotations/store/markers.ts';
import { type LoadOptions, loadStore, type WorkingStore } from '../engine/annotations/working-store.ts';
import { checkAll } from '../inbox/checks.ts';
import { takeSnapshot } from '../inbox/snapshot.ts';
import { carryOut, changeReport } from './changes.ts';
import { reportFindings } from './findings.ts';
import { type Options, repoFrom } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

async function load(options: Options, loadOptions?: LoadOptions): Promise<WorkingStore> {
  const repo = await repoFrom(options);
  return loadStore(repo, await readGitState(repo), loadOptions);
}

function nextStep(reviews: number, working: WorkingStore): string {
  const { path, isUnmerged } = working;
  const missing = isUnmerged && missingChangesWarning(working);
  if (missing) return `${missing}: \`tend annotations merge --from-index\` merges both sides.`;
  if (reviews > 0) return `${plural(reviews, 'field')} to review: run \`tend review\`.`;
  return isUnmerged ? `Nothing left to review: stage ${path}.` : 'Nothing left to review.';
}

async function mergeStore(options: Options): Promise<ExitCode> {
  const working = await load(options, { fromIndex: options.fromIndex, toWrite: true });
  const set = planMerge(working);
  const report = mergeReport(working, set.changes.length > 0, Boolean(options.dryRun));
  if (set.changes.length > 0) await carryOut(working.repo, set, options);
  const reviews = listReviews(working).length;
  const { autoMerged, added, deleted, unchanged, baseWarning } = report;
  const summary = working.unwritten
    ? `${autoMerged} merged, ${added} added, ${deleted} deleted, ${unchanged} unchanged.`
    : `no conflict${report.status === 'no-conflict' ? '' : ', only its layout changes'}.`;
  const message = `${working.path}: ${summary} ${nextStep(reviews, working)}`;
  if (options.json) printJson({ merge: { ...report, message } });
  else print([message]);
  if (baseWarning) say(baseWarning);
  return reviews > 0 ? 1 : 0;
}

export async function merge(options: Options): Promise<ExitCode> {
  try {
    return await mergeStore(options);
  } catch (error) {
    if (options.json && error instanceof TendError)
      printJson({ merge: { status: 'error', wroteFile: false, message: error.message } });
    throw error;
  }
}

function reviewAsJson(review: Review): object {
  const { nodeId, field, others } = review;
  const [base, ours, theirs] = [review.base, review.ours, review.theirs].map((side) => side?.value ?? null);
  const unlessEmpty = <Item>(list: Item[]): Item[] | undefined => (list.length > 0 ? list : undefined);
  return {
    nodeId,
    field,
    base,
    ours,
    theirs,
    cut: unlessEmpty(SIDES.filter((side) => isCut(review[side]))),
    others: unlessEmpty(others.map(({ value }) => value ?? null)),
    proposal: proposalFor(review),
  };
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
  const working = await load(options);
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
  if (!options.ours && !options.theirs && options.value === undefined)
    throw new TendError('give --ours, --theirs or --value JSON.');
  const field = path.replace(/^annotation\./, '');
  const working = await load(options, { toWrite: true });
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

export async function validate(options: Options): Promise<ExitCode> {
  const snapshot = await takeSnapshot(await repoFrom(options));
  const findings = checkAll(snapshot);
  return reportFindings(findings, options, { validation: validation(snapshot.working, findings) });
}
