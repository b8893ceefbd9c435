import { isDeepStrictEqual } from 'node:util';
import { attempt, refusal, TendError } from '../errors.ts';
import { type CommitRequest, tipOf } from '../git/commit.ts';
import { readLocalConfig } from '../git/config.ts';
import { indexEntriesOf, listUncommitted } from '../git/index-file.ts';
import { mergeTexts } from '../git/merge-file.ts';
import type { Repo } from '../git/repo.ts';
import { readGitState } from '../git/state.ts';
import { equal } from '../json.ts';
import { listed } from '../text.ts';
import type { Binary, Change, ChangeSet, EntryChange, EntryFormat } from './change-set.ts';
import type { InterruptedFile, Interruption } from './interruptions.ts';
import { type InterruptedRecord, textBefore, titleOf } from './record.ts';

// This module plans the three ways to recover an interrupted change. Each is an ordinary change set that can be
// previewed and undone.

export type Recovery = 'finish' | 'roll-back' | 'keep';

export interface RecoveryPlan {
  set: ChangeSet;
  summary: string;
  warnings: string[];
}

interface Steps {
  changes: Change[];
  warnings?: string[];
}

interface Versions {
  before?: string;
  after?: string;
}

interface Context {
  record: InterruptedRecord;
  format: EntryFormat;
  isFinishing: boolean;
  now: Date;
}

const versionsOf = ({ intent }: InterruptedRecord, { record }: InterruptedFile): Versions | undefined =>
  intent?.texts.find(({ path }) => path === record.path);

/** Returns the change that gives the file the wanted text. The list is empty if it has that text already. */
function replaceText({ record, text, isBinary }: InterruptedFile, wanted: string | undefined): Change[] {
  const asBytes = isBinary && !record.isBinary && wanted !== undefined;
  const after = asBytes ? Buffer.from(wanted).toString('latin1') : wanted;
  return after === text ? [] : [{ kind: 'file', path: record.path, before: text, after, isBinary }];
}

/** Finishes or rolls back each entry that nobody has edited since, so that what others wrote to the file is kept. */
function entryByEntry(file: InterruptedFile, entries: EntryChange[], { format, isFinishing, now }: Context): Steps {
  const { path } = file.record;
  const entryOf = attempt(() => format.read(path, file.text));
  if (entryOf instanceof TendError) return { changes: [], warnings: [`${path} cannot be read, so it stays as it is.`] };
  const due = entries.filter(({ id, before, after }) => equal(entryOf(id), isFinishing ? before : after));
  const edited = entries.filter(({ id, before, after }) => !equal(entryOf(id), before) && !equal(entryOf(id), after));
  return {
    changes: isFinishing ? due : format.invert(path, file.text, due, now),
    warnings: edited.map(({ id }) => `${id} was edited since, so it stays as it is.`),
  };
}

function mergedWithEdit(
  file: InterruptedFile,
  base?: string,
  wanted?: string,
): Promise<string | undefined> | undefined {
  if (file.isBinary || file.text === undefined || base === undefined || wanted === undefined) return undefined;
  return mergeTexts({ ours: file.text, base, theirs: wanted });
}

/**
 * Plans the recovery of a file that was edited afterwards. The edit is kept if it merges. If it does not, finishing
 * leaves the file alone, and rolling back replaces it.
 */
async function stepsForEdited(file: InterruptedFile, context: Context): Promise<Steps> {
  const { path, entries, restore, digest, oldDigest } = file.record;
  if (oldDigest && oldDigest === digest) return { changes: [] };
  const isWhole = !restore || (restore.head === 0 && restore.tail === 0);
  const versions = versionsOf(context.record, file);
  const changedEntries = versions
    ? context.format.compare({ kind: 'file', path, before: versions.before, after: versions.after })
    : entries;
  if (changedEntries.length > 0) return entryByEntry(file, changedEntries, context);
  if (!versions && (context.isFinishing || !isWhole))
    return { changes: [], warnings: [`${path} was edited since, so it stays as it is.`] };

  const { before, after } = versions ?? { before: restore?.middle };
  const merged = await (context.isFinishing
    ? mergedWithEdit(file, before, after)
    : mergedWithEdit(file, after, before));
  if (merged !== undefined) return { changes: replaceText(file, merged) };
  if (context.isFinishing)
    return {
      changes: [],
      warnings: [`${path} was edited since, and the change does not merge with that edit, so it stays as it is.`],
    };
  const fate = before === undefined ? 'is removed' : 'gets its old text';
  return {
    changes: replaceText(file, before),
    warnings: [`${path} ${fate}, although it was edited since. Undo brings that edit back.`],
  };
}

async function stepsFor(file: InterruptedFile, context: Context): Promise<Steps> {
  const { record, state, text } = file;
  if (file.isUnreadable) return { changes: [], warnings: [`${record.path} cannot be read, so it stays as it is.`] };
  if (state === 'edited') return stepsForEdited(file, context);
  if (!context.isFinishing) return { changes: state === 'new' ? replaceText(file, textBefore(record, text)) : [] };
  if (state === 'new') return { changes: [] };
  const versions = versionsOf(context.record, file);
  if (versions || record.digest === undefined) return { changes: replaceText(file, versions?.after) };
  if (record.entries.length > 0) return { changes: record.entries };
  throw refusal(
    `The new text of ${record.path} was not recorded, since it is very large or an earlier version of tend made the change. Roll it back, and make it again.`,
  );
}

async function configChanges(repo: Repo, { record, isFinishing }: Context): Promise<Change[]> {
  const changes: Change[] = [];
  for (const change of record.config) {
    const [before, after] = isFinishing ? [change.before, change.after] : [change.after, change.before];
    if ((await readLocalConfig(repo, change.key)) === before) changes.push({ ...change, before, after });
  }
  return changes;
}

/**
 * Returns the changes to the index. The recorded entries belong to the commit that was HEAD, so there are none once git
 * has moved on.
 */
async function indexChanges(
  repo: Repo,
  { record, files, hasGitMoved }: Interruption,
  isFinishing: boolean,
): Promise<Change[]> {
  if (hasGitMoved) return [];
  const readable = new Set(files.flatMap((file) => (file.isUnreadable ? [] : file.record.path)));
  const formOf = (path: string): Binary | undefined => record.files.find((file) => file.path === path)?.isBinary;
  if (isFinishing) {
    const staged = record.intent?.index.filter(({ path }) => readable.has(path)) ?? [];
    return staged.map((change) => ({ ...change, isBinary: formOf(change.path) }));
  }
  const current = await indexEntriesOf(
    repo,
    record.files.map(({ path }) => path),
  );
  return record.files
    .filter(({ path, index }) => readable.has(path) && !isDeepStrictEqual(current.get(path), index))
    .map(({ path, index, isBinary }) => ({ kind: 'index', path, restore: index, isBinary }));
}

/** Returns the commit that the change did not reach, unless a person has committed its files since. */
async function missingCommit(
  repo: Repo,
  { record, leftBranch }: Interruption,
  changes: Change[],
): Promise<CommitRequest | undefined> {
  const commit = record.intent?.commit;
  if (!commit) return undefined;
  const differing = new Set(await listUncommitted(repo));
  for (const change of changes) if ('path' in change) differing.add(change.path);
  if (commit.paths.length > 0 && !commit.paths.some((path) => differing.has(path))) return undefined;
  const { operation, unmerged } = await readGitState(repo);
  if (operation || unmerged.length > 0)
    throw refusal(
      'Finishing this change makes a commit, but git has stopped in a merge, a rebase or a conflict. Complete or abort that first.',
    );
  if (leftBranch)
    throw refusal(
      `Finishing this change makes a commit on the branch ${leftBranch}. Run \`git switch ${leftBranch}\` first.`,
    );
  const hasBranch = commit.branch && (await tipOf(repo, commit.branch));
  return hasBranch ? { ...commit, branch: undefined } : commit;
}

/** The interrupted change may itself have been a recovery, or the undo of one. Rolling it back restores what it changed. */
function reopenChanges({ interruption }: InterruptedRecord, isFinishing: boolean): Change[] {
  if (!interruption) return [];
  return [
    isFinishing ? interruption : { kind: 'interruption', record: interruption.record, opens: !interruption.opens },
  ];
}

/** Returns what a person should know before a recovery that touches git's index or makes a commit. */
function gitWarnings(
  { edited, staged, hasStashMoved }: Interruption,
  isFinishing: boolean,
  commit?: CommitRequest,
): string[] {
  const committedEdits = edited.filter((path) => commit?.paths.includes(path));
  return [
    committedEdits.length > 0 && `The commit includes the later edits to ${listed(committedEdits)}.`,
    !isFinishing && staged.length > 0 && `What was staged for ${listed(staged)} is unstaged. Undo stages it again.`,
    hasStashMoved &&
      "Git's stash has changed since. If it holds a part of this change, run `git stash pop` before you recover.",
  ].filter((warning) => warning !== false);
}

const WORDS: Record<Recovery, { verb: string; done: string }> = {
  finish: { verb: 'finish', done: 'Finished' },
  'roll-back': { verb: 'roll back', done: 'Rolled back' },
  keep: { verb: 'keep what there is of', done: 'Kept what there is of' },
};

export async function planRecovery(
  repo: Repo,
  interruption: Interruption,
  recovery: Recovery,
  format: EntryFormat,
  now: Date,
): Promise<RecoveryPlan> {
  const { record, files, hasGitMoved } = interruption;
  const { verb, done } = WORDS[recovery];
  const title = `${verb} the interrupted change "${titleOf(record)}"`;
  const summary = `${done} the interrupted change "${titleOf(record)}".`;
  const closing: Change = { kind: 'interruption', record, opens: false, rollsBack: recovery === 'roll-back' };
  if (recovery === 'keep') return { set: { title, changes: [closing] }, summary, warnings: [] };

  const isFinishing = recovery === 'finish';
  const context = { record, format, isFinishing, now };
  const steps: Steps[] = [];
  for (const file of files) steps.push(await stepsFor(file, context));
  const fileChanges = steps.flatMap(({ changes }) => changes);
  const changes = [
    ...fileChanges,
    ...(await configChanges(repo, context)),
    ...(await indexChanges(repo, interruption, isFinishing)),
    ...reopenChanges(record, isFinishing),
    closing,
  ];
  const commit = isFinishing ? await missingCommit(repo, interruption, fileChanges) : undefined;
  // A commit stages its files, and a failed one has to know what the index held for each.
  const staging = (commit?.paths ?? []).map((path): Change => ({ kind: 'index', path }));
  const warnings = [...steps.flatMap((step) => step.warnings ?? []), ...gitWarnings(interruption, isFinishing, commit)];
  if (hasGitMoved && !commit && fileChanges.length > 0)
    warnings.push('HEAD has moved since. Only the work tree changes, and no commit is made or reverted.');
  return { set: { title, changes: [...changes, ...staging], locks: record.locks, commit }, summary, warnings };
}
