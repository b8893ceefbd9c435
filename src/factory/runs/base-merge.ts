import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { refusal } from '../../base/errors.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import { gitFailure } from '../../base/git/run.ts';
import { listed, plural } from '../../base/text.ts';
import { runDriver } from '../../engine/annotations/driver/run.ts';
import { storePath } from '../../engine/annotations/store/location.ts';
import type { Clone } from './clone.ts';
import { type BuildCommit, collectWork, commitTree, identityOf } from './commit.ts';
import { repoAt } from './knowledge.ts';
import { mergePrompt } from './prompts.ts';
import { modelText } from './replies.ts';
import { quotedAgent } from './report.ts';
import type { Run, Workspace } from './run.ts';

const MARKER_SIZE = 7;

/** This is a merge of the default branch that still has its conflicts, as a commit that is never pushed. */
export interface TrialMerge {
  commit: string;
  parents: [tip: string, base: string];
  conflicts: string[];
  /** These are git's own words about the conflicts. */
  messages: string[];
  /** The merge of the annotation store opened this many reviews. */
  reviews: number;
}

/** Merges the annotation store with tend's own merge, if both sides changed it. Returns the new blob. */
async function mergeStore(
  clone: Clone,
  path: string,
  [ours, theirs]: TrialMerge['parents'],
): Promise<{ blob: string; reviews: number } | undefined> {
  const commits = { ours, theirs, base: await clone.git(['merge-base', ours, theirs]) };
  const files = { ours: '', base: '', theirs: '' };
  const texts = new Set<string>();
  for (const side of ['ours', 'base', 'theirs'] as const) {
    const { status, stdout } = await clone.run(['cat-file', 'blob', `${commits[side]}:${path}`]);
    if (status !== 0 && side !== 'base') return undefined;
    files[side] = join(clone.folder, '.git', `store-${side}`);
    writeFileSync(files[side], stdout);
    texts.add(stdout.toString());
  }
  if (texts.size < 3) return undefined;
  const merged = await runDriver(files, { name: path, markerSize: MARKER_SIZE, dryRun: true });
  if ('problem' in merged) throw refusal(`${path} cannot be merged: ${merged.problem.message} Nothing was pushed.`);
  return {
    blob: await clone.git(['hash-object', '-w', '--stdin'], { input: merged.bytes.toString() }),
    reviews: merged.reviews,
  };
}

/** Merges the default branch into the branch's tip, without changing a file. Returns undefined if they do not conflict. */
export async function tryMerge(
  run: Run,
  { clone, copy, base }: Workspace,
  tip: string,
): Promise<TrialMerge | undefined> {
  const parents: TrialMerge['parents'] = [tip, base.commit];
  // The forge merges by lines, whatever driver the attributes name, and that decides whether there is a conflict.
  const result = await clone.run([
    '-c',
    'merge.conflictStyle=diff3',
    '-c',
    'core.quotePath=false',
    'merge-tree',
    '--write-tree',
    '--name-only',
    ...parents,
  ]);
  if (result.status === 0) return undefined;
  const [files = '', remarks = ''] = result.stdout.toString().split('\n\n');
  const [tree, ...conflicts] = files.split('\n');
  if (result.status !== 1 || !tree) throw gitFailure('merge-tree', result);
  const path = storePath(repoAt(copy.root));
  const store = await mergeStore(clone, path, parents);
  const env = { GIT_INDEX_FILE: join(clone.folder, '.git', 'merge-index') };
  await clone.git(['read-tree', tree], { env });
  if (store) await clone.git(['update-index', '--add', '--cacheinfo', `100644,${store.blob},${path}`], { env });
  const commit = await clone.git(
    [
      'commit-tree',
      await clone.git(['write-tree'], { env }),
      '-p',
      tip,
      '-p',
      base.commit,
      '-m',
      `Merge ${base.branch}`,
    ],
    { env: identityOf(run) },
  );
  return {
    commit,
    parents,
    conflicts: conflicts.filter((file) => !(store && file === path)),
    messages: remarks.split('\n').filter((line) => line.startsWith('CONFLICT') && !(store && line.endsWith(path))),
    reviews: store?.reviews ?? 0,
  };
}

/** Has the agent resolve the conflicts in the workspace, which holds the trial merge, and commits the merge. */
export async function finishMerge(
  run: Run,
  workspace: Workspace,
  source: Clone,
  trial: TrialMerge,
  spec: string,
): Promise<BuildCommit> {
  const { commit: start, parents, conflicts, messages, reviews } = trial;
  const { base } = workspace;
  const answer =
    conflicts.length > 0
      ? await run.ask(workspace, mergePrompt(base.branch, messages, spec, run.factory.settings))
      : undefined;
  run.beginStep('checking the merge');
  const { clone, tree, changed } = await collectWork(run, workspace, { start, parents, source, conflicts });
  const unresolved: string[] = [];
  for (const file of conflicts) {
    const { stdout } = await clone.run(['cat-file', 'blob', `${tree}:${file}`]);
    if (firstConflictLine(stdout.toString()) !== undefined) unresolved.push(file);
  }
  if (unresolved.length > 0)
    throw refusal(`the agent left conflict markers in ${listed(unresolved)}. Nothing was pushed.`);
  // Markers cannot show a conflict in a binary file or with a deletion, so there git has simply kept one side.
  const resolved = conflicts.filter((file) => changed.includes(file));
  const untouched = conflicts.filter((file) => !changed.includes(file));
  const summary = [
    conflicts.length === 0 && "Only the annotation store conflicted, and tend's own merge resolved it.",
    resolved.length > 0 && `The agent resolved the conflicts in ${listed(resolved, 10)}.`,
    untouched.length > 0 &&
      `**Check ${listed(untouched, 10)}:** both sides changed or deleted that, and only one side's version was kept.`,
    reviews > 0 && `That opened ${plural(reviews, 'annotation review')}, which \`tend review\` shows.`,
  ];
  const words = [summary.filter(Boolean).join(' '), answer?.text && quotedAgent(modelText(answer.text))];
  return commitTree(run, clone, tree, parents, {
    subject: `Merge ${base.branch}`,
    summary: words.filter(Boolean).join('\n\n'),
  });
}
