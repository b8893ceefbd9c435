import { setTimeout as sleep } from 'node:timers/promises';
import type { Outcome as Answer } from '../../agents/run/runner.ts';
import { attemptAsync, TendError } from '../../base/errors.ts';
import { ForgeError } from '../forge/http.ts';
import { branchOf } from '../places.ts';
import { type BuildCommit, collectWork, commitTree, type Origin } from './commit.ts';
import type { Knowledge } from './knowledge.ts';
import { retryPrompt } from './prompts.ts';
import { modelText } from './replies.ts';
import type { Run, Workspace } from './run.ts';
import { missingProgram, type Verification, verify } from './verify.ts';

const MAX_RETRIES = 2;
const OUTAGE_PAUSE_MS = 3000;
const WAITING = 'waiting for the forge';
export const PUSHING = 'pushing';

/** This is a commit with what `tend` saw when it verified it. */
export interface Verified extends BuildCommit {
  verification: Verification;
  /** This says why the agent did not use all its tries. */
  gaveUp?: string;
}

export interface Work {
  workspace: Workspace;
  origin: Origin;
  subject: string;
  knowledge: Knowledge;
  /** The agent has given this answer to the task, unless there was nothing to ask it. */
  answer: Answer | undefined;
  /** This commit has not been pushed yet, and is the result if the agent adds nothing to it. */
  merge?: BuildCommit;
}

/** Commits what the agent has left, or returns undefined if that is nothing. */
async function commitAttempt(
  run: Run,
  { workspace, origin, subject, knowledge }: Work,
  summary: string,
): Promise<BuildCommit | undefined> {
  run.beginStep('checking the changes');
  const { clone, tree, changed } = await collectWork(run, workspace, origin);
  // The block is there from the start, so that the commit that is pushed is the very one that passed.
  const block = workspace.base.verify.commands.length > 0 ? knowledge.coverage : undefined;
  return changed.length > 0 ? commitTree(run, clone, tree, origin.parents, { subject, summary, block }) : undefined;
}

export async function verifyCommit(run: Run, { base }: Workspace, built: BuildCommit): Promise<Verified> {
  return { ...built, verification: await verify(run, base.verify, built.clone, built.commit) };
}

/** Commits the same files again, with the run's final cost and without the claim that they cover any requirement. */
async function asFailed(run: Run, { origin, subject, merge }: Work, failed: Verified): Promise<Verified> {
  if (failed.commit === merge?.commit) return failed;
  const { clone } = run.scratch();
  await clone.copy(failed.clone, failed.commit);
  const tree = await clone.git(['rev-parse', `${failed.commit}^{tree}`]);
  return { ...failed, ...(await commitTree(run, clone, tree, origin.parents, { subject, summary: failed.summary })) };
}

/**
 * Commits and verifies the agent's work, and lets it try again after a failure. A later try replaces the earlier
 * commit. Returns undefined if the agent changed nothing.
 */
export async function verifiedWork(run: Run, work: Work): Promise<Verified | undefined> {
  const { workspace, answer, merge } = work;
  run.facts.attempts = answer ? 1 : 0;
  const first = (answer && (await commitAttempt(run, work, modelText(answer.text)))) ?? merge;
  if (!first) return undefined;
  let latest = await verifyCommit(run, workspace, { ...first, summary: answer ? modelText(answer.text) : '' });
  let session = answer?.session;
  for (let retry = 1; retry <= MAX_RETRIES && latest.verification.verdict === 'failed'; retry++) {
    const missing = missingProgram(latest.verification);
    if (missing)
      return asFailed(run, work, { ...latest, gaveUp: `\`${missing}\` is not installed where runs happen.` });
    let next: BuildCommit | undefined;
    try {
      const again = await run.askAgain(workspace, retryPrompt(latest.verification, run.factory.settings), session);
      session = again.session;
      run.facts.attempts++;
      const said = again.text.trim() && `On try ${retry + 1}:\n${modelText(again.text)}`;
      next = await commitAttempt(run, work, [latest.summary, said].filter(Boolean).join('\n\n'));
    } catch (error) {
      return asFailed(run, work, { ...latest, gaveUp: run.modelFailure(error) });
    }
    if (!next) return asFailed(run, work, { ...latest, gaveUp: 'it left no change to verify.' });
    latest = await verifyCommit(run, workspace, next);
  }
  return latest.verification.verdict === 'failed' ? asFailed(run, work, latest) : latest;
}

/** The model has been paid for by now, so its work waits for a forge that is down, for as long as the run may last. */
async function stopIfClosedOnceReachable(run: Run): Promise<void> {
  for (;;) {
    const error = await attemptAsync(run.stopIfClosed());
    if (!(error instanceof TendError)) return;
    const isOutage = error instanceof ForgeError && (error.status ?? 500) >= 500;
    if (!isOutage || run.timeLeft <= 0) throw error;
    if (run.steps.at(-1)?.text !== WAITING) run.beginStep(WAITING);
    await sleep(OUTAGE_PAUSE_MS, undefined, { signal: run.signal });
  }
}

/** Pushes from a new repository, because the commands of a verification could have planted a hook in an older one. */
export async function pushWork(run: Run, { clone: source, commit }: BuildCommit, replaces?: string): Promise<void> {
  await stopIfClosedOnceReachable(run);
  run.beginStep(PUSHING);
  const { clone } = run.scratch();
  await clone.copy(source, commit);
  await clone.push(commit, branchOf(run.thread.issue.number), replaces);
}

/** Notes in the run's record what was pushed. A run that resumes after a kill has its usage only in that commit. */
export function notePushed(run: Run, { commit, record, verification }: Verified, isResumed: boolean): void {
  const { model, ms, tokens, cost, attempts, seen } = record;
  Object.assign(
    run.facts,
    { commit, verified: verification.verdict },
    isResumed && { model, ms, tokens, cost, attempts, seen },
  );
}
