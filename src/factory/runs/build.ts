import { fenced } from '../../base/markdown.ts';
import { collapseSpace, plural } from '../../base/text.ts';
import type { Pull } from '../forge/shapes.ts';
import { branchOf } from '../places.ts';
import { whyNotApproved } from '../thread/approval.ts';
import { recordsOf } from '../thread/records.ts';
import { findSpec, type Spec, titleOf } from '../thread/spec.ts';
import { type BuildCommit, commitWork, readBuildCommit } from './commit.ts';
import { buildPrompt } from './prompts.ts';
import { escapeClosingKeywords, safeText } from './replies.ts';
import type { Run, RunResult, Workspace } from './run.ts';

const MAX_TITLE = 200;
const LISTED_COMMITS = 20;

/** Returns one line for each commit on the branch that no build made. */
async function foreignCommits(run: Run, { clone, base }: Workspace, tip: string): Promise<string[]> {
  await clone.fetch(base.commit, Infinity);
  await clone.fetch(tip, Infinity);
  const recorded = new Set(recordsOf(run.thread).map(({ commit }) => commit));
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

async function openOrUpdatePull(run: Run, { base }: Workspace, spec: Spec, { summary }: BuildCommit): Promise<Pull> {
  const { forge } = run.factory;
  const { number } = run.thread.issue;
  const head = branchOf(number);
  const about = `Built from [the spec](${spec.text.html_url}) with the SHA-256 \`${spec.sha256}\`.`;
  const text = { title: titleFor(run, spec), body: [`Closes #${number}`, about, summary].join('\n\n').trim() };
  // A fork can have a branch of the same name.
  const open = (await forge.openPulls()).find(
    (pull) => pull.head.ref === head && pull.head.repo_id === base.repository,
  );
  return open ? forge.updatePull(open.number, text) : forge.createPull({ ...text, head, base: base.branch });
}

/** Runs the agent and pushes its work, unless the same request has already pushed a commit. */
async function implement(run: Run, workspace: Workspace, spec: Spec): Promise<BuildCommit | RunResult> {
  const { trigger, thread, factory } = run;
  const branch = branchOf(thread.issue.number);
  run.beginStep('checking the branch');
  const tip = await workspace.clone.tipOf(branch);
  if (tip && !recordsOf(thread).some(({ commit }) => commit === tip)) {
    const earlier = await readBuildCommit(workspace.clone, await workspace.clone.fetch(tip, 2));
    if (earlier?.record.trigger === trigger.id && earlier.record.spec === spec.sha256) return earlier;
    const foreign = trigger.force ? [] : await foreignCommits(run, workspace, tip);
    if (foreign.length > 0)
      return {
        outcome: 'refused',
        paragraphs: [
          `Not built: \`${branch}\` has ${plural(foreign.length, 'commit')} that no build made, and a rebuild would drop that work.`,
          fenced(foreign.slice(0, LISTED_COMMITS).join('\n')),
          `To drop it, comment \`${factory.settings.command} build --force\`.`,
        ],
      };
  }
  const { text } = await run.ask(workspace, buildPrompt(thread.issue.number, spec, trigger, factory.settings));
  run.beginStep('checking the changes');
  const { clone } = run.scratch();
  const built = await commitWork(run, workspace, clone, titleFor(run, spec), escapeClosingKeywords(safeText(text)));
  if (!built) return { outcome: 'no_changes', paragraphs: ['The agent changed no file, so nothing was pushed.', text] };
  await run.stopIfClosed();
  run.beginStep('pushing');
  await clone.push(built.commit, branch, tip);
  return built;
}

export async function build(run: Run): Promise<RunResult> {
  const { spec, problem, warnings } = findSpec(run.thread);
  const refused = (why: string): RunResult => ({ outcome: 'refused', paragraphs: [`Not built. ${why}`, ...warnings] });
  if (!spec) return refused(problem);
  const objection = whyNotApproved(run.thread, spec, run.trigger);
  if (objection) return refused(`${objection} Read it, and ask again: ${spec.text.html_url}`);
  run.facts.spec = spec.sha256;

  const branch = branchOf(run.thread.issue.number);
  const workspace = await run.checkOut(branch);
  if (workspace.base.branch === branch)
    return refused(`\`${branch}\` is the default branch, which is never pushed to.`);
  const built = await implement(run, workspace, spec);
  if ('outcome' in built) return { ...built, paragraphs: [...built.paragraphs, ...warnings] };
  const { model, ms, tokens, cost } = built.record;
  Object.assign(run.facts, { commit: built.commit, model, ms, tokens, cost });
  run.beginStep('opening the pull request');
  const pull = await openOrUpdatePull(run, workspace, spec, built);
  return {
    outcome: 'ok',
    paragraphs: [`Built in pull request #${pull.number}: ${pull.html_url}`, built.summary, ...warnings],
    facts: { pull: pull.number },
  };
}
