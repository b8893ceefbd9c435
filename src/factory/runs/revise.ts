import { refusal } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import { branchOf } from '../places.ts';
import { commandIn } from '../thread/commands.ts';
import { openRemarks, type Remark } from '../thread/feedback.ts';
import { failedChecks, type PullThread } from '../thread/pull.ts';
import { runsOnPull } from '../thread/pull-requests.ts';
import { findSpec } from '../thread/spec.ts';
import { answersText } from './answers.ts';
import { notePushed, pushWork, type Verified, verifiedWork, verifyCommit } from './attempts.ts';
import { finishMerge, tryMerge } from './base-merge.ts';
import { type BuildCommit, readBuildCommit } from './commit.ts';
import { effectsOf } from './effects.ts';
import { readKnowledge } from './knowledge.ts';
import { revisionPrompt } from './prompts.ts';
import { modelText } from './replies.ts';
import { DRAFT, effectsText, outcomeOf, reportOf, verificationText, withReport } from './report.ts';
import type { Run, RunResult, Workspace } from './run.ts';
import { verify } from './verify.ts';

export const NO_PULL = 'it has no open pull request. Build it first.';

/** This is what a revision added to the branch. */
interface Revision {
  verified: Verified;
  /** The branch was at this commit before. */
  previousTip: string;
  merge: BuildCommit | undefined;
  /** The branch now builds on this commit of the default branch. */
  mergeBase: string;
  /** The agent was asked, and changed nothing. */
  isDeclined?: boolean;
}

/** A comment that is only the command starts the run, and has nothing in it to answer. */
const remarksFor = ({ thread, factory }: Run, upTo?: number): Remark[] =>
  openRemarks(thread, upTo).filter(
    ({ body, line }) => line || commandIn(body, factory.settings.command, ['fix'])?.guidance !== '',
  );

/** Returns the spec that the pull request was built from. A later one has not been approved. */
function builtSpec({ thread }: Run): string {
  const hash = runsOnPull(thread).findLast(({ phase }) => phase === 'build')?.spec;
  const { spec, versions } = findSpec(thread);
  return [spec, ...versions].find((each) => each?.sha256 === hash)?.content ?? '';
}

/** Finds what this request pushed before its run was killed. A person may have pushed on top of it since. */
async function resume(run: Run, workspace: Workspace, tip: string): Promise<Revision | undefined> {
  const { clone, base } = workspace;
  const own: BuildCommit[] = [];
  const grep = ['--fixed-strings', `--grep="trigger":${JSON.stringify(run.trigger.id)}`];
  for (const commit of (await clone.git(['rev-list', '--first-parent', ...grep, `${base.commit}..${tip}`])).split('\n'))
    if (commit) own.push(...[await readBuildCommit(clone, commit)].flatMap((each) => each ?? []));
  const [latest] = own;
  const first = own.at(-1);
  if (!latest || !first) return undefined;
  const [previousTip = '', mergedCommit] = (await clone.git(['show', '--no-patch', '--format=%P', first.commit])).split(
    ' ',
  );
  const merge = mergedCommit ? first : undefined;
  const verified = await verifyCommit(run, workspace, { ...latest, summary: latest === merge ? '' : latest.summary });
  notePushed(run, verified, true);
  return { verified, previousTip, merge, mergeBase: await clone.git(['merge-base', base.commit, latest.commit]) };
}

async function addCommits(
  run: Run,
  workspace: Workspace,
  pullThread: PullThread,
  tip: string,
): Promise<Revision | RunResult> {
  const { thread, factory } = run;
  const { clone, copy, base } = workspace;
  const remarks = remarksFor(run);
  const checks = failedChecks(pullThread);
  const spec = builtSpec(run);
  const trial = await tryMerge(run, workspace, tip);
  const mergeBase = trial ? base.commit : await clone.git(['merge-base', base.commit, tip]);
  const { clone: source } = run.scratch();
  await source.copy(clone, trial?.commit ?? tip);
  await clone.git(['checkout', '--quiet', '-B', branchOf(thread.issue.number), trial?.commit ?? tip]);
  const knowledge = await readKnowledge(
    copy.root,
    spec,
    remarks.map(({ body, line }) => `${line?.path} ${body}`).join('\n'),
  );
  await copy.begin();

  const merge = trial && (await finishMerge(run, workspace, source, trial, spec));
  const start = merge?.commit ?? tip;
  const latest = runsOnPull(thread).findLast(({ commit }) => commit);
  const hasPassed = latest?.commit === tip && latest.verified === 'passed';
  const hasRequests = remarks.length + checks.length > 0;
  // A person may have broken or fixed the branch since, so an earlier verdict counts only for its own commit.
  const current = merge || (hasPassed && hasRequests) ? undefined : await verify(run, base.verify, source, tip);
  const failure = current?.verdict === 'failed' ? current : undefined;
  const prompt = revisionPrompt(thread, { spec, remarks, checks, failure, since: mergeBase }, factory.settings, {
    knowledge,
    base,
  });
  const answer = hasRequests || failure ? await run.ask(workspace, prompt) : undefined;
  const origin = { start, parents: [start], source: merge?.clone ?? source };
  const subject = remarks.length > 0 ? `Address the review of #${pullThread.pull.number}` : 'Fix the failing checks';
  const verified = await verifiedWork(run, { workspace, origin, subject, knowledge, answer, merge });
  if (!verified && current) {
    const summary = modelText(answer?.text ?? '');
    const kept = { commit: tip, summary, record: run.record({ outcome: 'ok' }), clone: source, verification: current };
    notePushed(run, kept, false);
    return { verified: kept, previousTip: tip, merge, mergeBase, isDeclined: answer !== undefined };
  }
  if (!verified) {
    const opening = `The agent changed no file, so nothing was pushed to #${pullThread.pull.number}.`;
    run.facts.verified = 'passed';
    return {
      outcome: 'no_changes',
      paragraphs: [opening],
      onPull: [opening, ...answersText(remarks, answer?.text ?? '', [])],
    };
  }
  await pushWork(run, verified);
  notePushed(run, verified, false);
  return { verified, previousTip: tip, merge, mergeBase };
}

/** Brings the pull request's report up to date. It stays a draft, or is not made one, if a person chose that. */
async function updatePull(run: Run, number: number, verified: Verified, report: string[]): Promise<void> {
  const { forge } = run.factory;
  const { title = '', body = '', draft } = (await forge.pull(number)) ?? {};
  const isOurDraft = runsOnPull(run.thread).findLast((record) => record.verified)?.verified === 'failed';
  const ready = isOurDraft && title.startsWith(DRAFT) ? title.slice(DRAFT.length) : title;
  const failing = draft || title.startsWith(DRAFT) ? title : DRAFT + title;
  await forge.updatePull(number, {
    title: outcomeOf(verified) === 'ok' ? ready : failing,
    body: withReport(body, reportOf(report)),
  });
}

/** Adds commits that answer a pull request's reviews, its failed checks and its conflicts. Nothing is forced. */
export async function revise(run: Run): Promise<RunResult> {
  const { pullThread, issue } = run.thread;
  if (!pullThread) throw refusal(NO_PULL);
  const { number, html_url: url } = pullThread.pull;
  const workspace = await run.checkOut();
  const { clone, base } = workspace;
  if (base.branch === branchOf(issue.number))
    throw refusal(`\`${base.branch}\` is the default branch, which is never pushed to.`);
  run.beginStep('checking the branch');
  await clone.fetch(base.commit, Infinity);
  const tip = await clone.fetch(`refs/heads/${branchOf(issue.number)}`, Infinity);
  const revision = (await resume(run, workspace, tip)) ?? (await addCommits(run, workspace, pullThread, tip));
  if ('outcome' in revision) return revision;

  const { verified, previousTip, merge, mergeBase, isDeclined } = revision;
  run.beginStep('updating the pull request');
  const seen = verificationText(verified, run.facts.attempts);
  const effects = effectsText(await effectsOf(run, workspace, verified, mergeBase));
  await updatePull(run, number, verified, [...seen, ...effects]);
  const changed = await verified.clone.git([
    'diff-tree',
    '-r',
    '-z',
    '--name-only',
    merge?.commit ?? previousTip,
    verified.commit,
  ]);
  const count = new Set([merge?.commit, verified.commit].filter((commit) => commit && commit !== previousTip)).size;
  const unchanged = isDeclined ? 'The agent changed no file' : 'Nothing needed revising';
  const done = `${count > 0 ? `Added ${plural(count, 'commit')} to` : `${unchanged} in`} pull request #${number}`;
  const outcome = outcomeOf(verified);
  const opening = outcome === 'ok' ? done : `${done}, which fails its verification and is a draft`;
  return {
    outcome: isDeclined && outcome === 'ok' ? 'no_changes' : outcome,
    paragraphs: [`${opening}: ${url}`, ...effects],
    onPull: [
      `${opening}.`,
      ...(merge ? [`Merged \`${base.branch}\`, which conflicted. ${merge.summary}`] : []),
      ...(builtSpec(run) ? [] : ['The spec that was built has since been edited, so the agent was not given it.']),
      ...answersText(remarksFor(run, run.facts.seen), verified.summary, changed.split('\0')),
      ...seen,
    ],
  };
}
