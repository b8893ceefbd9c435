import { fenced } from '../../base/markdown.ts';
import { collapseSpace, plural } from '../../base/text.ts';
import type { Pull } from '../forge/shapes.ts';
import { branchOf } from '../places.ts';
import { whyNotApproved } from '../thread/approval.ts';
import { rebuildWarning } from '../thread/pull-requests.ts';
import { recordsOf } from '../thread/records.ts';
import { findSpec, type Spec, titleOf } from '../thread/spec.ts';
import { notePushed, pushWork, type Verified, verifiedWork, verifyCommit } from './attempts.ts';
import { readBuildCommit } from './commit.ts';
import { effectsOf } from './effects.ts';
import { readKnowledge } from './knowledge.ts';
import { buildPrompt } from './prompts.ts';
import { escapeClosingKeywords, safeText } from './replies.ts';
import { DRAFT, effectsText, outcomeOf, quotedAgent, reportOf, verificationText } from './report.ts';
import type { Run, RunResult, Workspace } from './run.ts';

const MAX_TITLE = 200;
const LISTED_COMMITS = 20;

/** Returns one line for each commit on the branch that no build made. */
async function foreignCommits(run: Run, { clone, base }: Workspace, tip: string): Promise<string[]> {
  await clone.fetch(base.commit, Infinity);
  await clone.fetch(tip, Infinity);
  // A revision that adds nothing records the commit that it verified, which may be a person's.
  const recorded = new Set(recordsOf(run.thread).flatMap(({ commit, phase }) => (phase === 'build' ? commit : [])));
  const foreign: string[] = [];
  for (const line of (await clone.git(['log', '--format=%H %h %an: %s', `${base.commit}..${tip}`])).split('\n')) {
    const [commit = '', ...words] = line.split(' ');
    if (commit && !recorded.has(commit) && !(await readBuildCommit(clone, commit))) foreign.push(words.join(' '));
  }
  return foreign;
}

const titleFor = ({ thread }: Run, spec: Spec): string =>
  escapeClosingKeywords(collapseSpace(safeText(titleOf(spec) ?? thread.issue.title)))
    .slice(0, MAX_TITLE)
    .toWellFormed();

async function openOrUpdatePull(
  run: Run,
  { base }: Workspace,
  spec: Spec,
  built: Verified,
  report: string[],
): Promise<Pull> {
  const { forge } = run.factory;
  const { number } = run.thread.issue;
  const head = branchOf(number);
  const about = `Built from [the spec](${spec.text.html_url}) with the SHA-256 \`${spec.sha256}\`.`;
  const claims = built.summary ? ['## What the agent says', quotedAgent(built.summary)] : [];
  const text = {
    title: (outcomeOf(built) === 'ok' ? '' : DRAFT) + titleFor(run, spec),
    body: [`Closes #${number}`, about, reportOf(report), ...claims].join('\n\n'),
  };
  // A fork can have a branch of the same name.
  const open = (await forge.openPulls()).find(
    (pull) => pull.head.ref === head && pull.head.repo_id === base.repository,
  );
  return open ? forge.updatePull(open.number, text) : forge.createPull({ ...text, head, base: base.branch });
}

function refusalOver(foreign: string[], { thread, factory }: Run): RunResult {
  const branch = branchOf(thread.issue.number);
  const { command } = factory.settings;
  return {
    outcome: 'refused',
    paragraphs: [
      `Not built: \`${branch}\` has ${plural(foreign.length, 'commit')} that no build made, and a rebuild would drop that work.`,
      fenced(foreign.slice(0, LISTED_COMMITS).join('\n')),
      `To keep it, comment \`${command} fix\` on the pull request. To drop it, comment \`${command} build --force\` here.`,
    ],
  };
}

/** Runs the agent and pushes its work, unless the same request has already pushed a commit. */
async function implement(run: Run, workspace: Workspace, spec: Spec): Promise<Verified | RunResult> {
  const { trigger, thread, factory } = run;
  const { clone, copy, base } = workspace;
  run.beginStep('checking the branch');
  const tip = await clone.tipOf(branchOf(thread.issue.number));
  // A revision's commit may lie on top of a person's.
  if (tip && !recordsOf(thread).some(({ commit, phase }) => commit === tip && phase === 'build')) {
    const earlier = await readBuildCommit(clone, await clone.fetch(tip, Infinity));
    if (earlier?.record.trigger === trigger.id && earlier.record.spec === spec.sha256) {
      const resumed = await verifyCommit(run, workspace, earlier);
      notePushed(run, resumed, true);
      return resumed;
    }
    const foreign = trigger.force ? [] : await foreignCommits(run, workspace, tip);
    if (foreign.length > 0) return refusalOver(foreign, run);
  }
  const knowledge = await readKnowledge(copy.root, spec.content, trigger.guidance);
  await copy.begin();
  const answer = await run.ask(
    workspace,
    buildPrompt(thread.issue.number, spec, trigger, factory.settings, { knowledge, base }),
  );
  const origin = { start: base.commit, parents: [base.commit] };
  const built = await verifiedWork(run, { workspace, origin, subject: titleFor(run, spec), knowledge, answer });
  if (!built)
    return { outcome: 'no_changes', paragraphs: ['The agent changed no file, so nothing was pushed.', answer.text] };
  await pushWork(run, built, tip ?? '');
  notePushed(run, built, false);
  return built;
}

export async function build(run: Run): Promise<RunResult> {
  const { spec, problem, warnings } = findSpec(run.thread);
  const refused = (why: string): RunResult => ({ outcome: 'refused', paragraphs: [`Not built. ${why}`, ...warnings] });
  if (!spec) return refused(problem);
  const objection = whyNotApproved(run.thread, spec, run.trigger);
  if (objection) return refused(`${objection} Read it, and ask again: ${spec.text.html_url}`);
  run.facts.spec = spec.sha256;

  const dropped = rebuildWarning(run.thread);
  const branch = branchOf(run.thread.issue.number);
  const workspace = await run.checkOut(branch);
  if (workspace.base.branch === branch)
    return refused(`\`${branch}\` is the default branch, which is never pushed to.`);
  const built = await implement(run, workspace, spec);
  if ('outcome' in built) return { ...built, paragraphs: [...built.paragraphs, ...warnings] };
  run.beginStep('opening the pull request');
  const parent = await built.clone.git(['rev-parse', `${built.commit}^`]);
  const effects = effectsText(await effectsOf(run, workspace, built, parent));
  const report = [...verificationText(built, run.facts.attempts), ...effects];
  const pull = await openOrUpdatePull(run, workspace, spec, built, report);
  const outcome = outcomeOf(built);
  const opening =
    outcome === 'ok'
      ? `Built in pull request #${pull.number}: ${pull.html_url}`
      : `The build fails its verification, so pull request #${pull.number} is a draft: ${pull.html_url}`;
  return {
    outcome,
    paragraphs: [
      opening,
      ...(dropped ? [dropped] : []),
      ...effects,
      ...(outcome === 'ok' ? [built.summary] : verificationText(built, run.facts.attempts)),
      ...warnings,
    ],
    facts: { pull: pull.number },
  };
}
