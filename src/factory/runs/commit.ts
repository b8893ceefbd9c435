import { join } from 'node:path';
import { matchesPattern } from '../../agents/rules.ts';
import { refusal } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { CONFIG_FILES } from '../../engine/clients/paths.ts';
import { OPENING } from '../../engine/planning/blocks.ts';
import { parseRecord, type RunRecord } from '../thread/records.ts';
import type { Clone } from './clone.ts';
import type { Run, Workspace } from './run.ts';
import { knownSecrets } from './secrets.ts';

const RUN_TRAILER = 'Tend-Run: ';
const TREE_TRAILER = 'Tend-Tree: ';

/** This is a commit that a run made, with what the remaining steps of that run need. */
export interface BuildCommit {
  commit: string;
  summary: string;
  record: RunRecord;
  /** This private repository holds the commit. */
  clone: Clone;
}

/** This says what a new commit builds on. */
export interface Origin {
  /** The agent started from this commit's files. */
  start: string;
  parents: string[];
  /** This private repository holds that commit. Without one, it is fetched from the forge. */
  source?: Clone;
  /** These files of a merge are taken as the agent left them, even if they are generated. */
  conflicts?: string[];
}

export interface Message {
  subject: string;
  summary: string;
  /** This is a `---ci---` block. */
  block?: string;
}

/**
 * Returns whether a file is protected. A file that replaces a parent folder of a protected path is too, because it may
 * be a link.
 */
function isProtected(file: string, protectedPaths: string[]): boolean {
  const path = file.toLowerCase();
  return protectedPaths
    .map((each) =>
      each
        .toLowerCase()
        .replaceAll('\\', '/')
        .replace(/^\.?\/|\/$/g, ''),
    )
    .some((each) => matchesPattern(each, path) || matchesPattern(`${each}/*`, path) || each.startsWith(`${path}/`));
}

const pathsIn = (listing: string): string[] => listing.split('\0').filter(Boolean);

/** Returns whether the agent edited opencode's settings. The `$schema` key that opencode adds does not count. */
async function isEditedSettings(clone: Clone, { copy }: Workspace, start: string, path: string): Promise<boolean> {
  if (!CONFIG_FILES.includes(path)) return false;
  const comparable = (text = ''): string => text.replace(/"\$schema":\s*"[^"]*",?/, '').replace(/\s/g, '');
  const before = await clone.git(['show', `${start}:${path}`]).catch(() => '');
  return comparable(before) !== comparable(readText(join(copy.root, path), path));
}

/** Stages what the agent changed, but not opencode's own files or the context that was generated for the run. */
async function stage(clone: Clone, workspace: Workspace, { start, conflicts = [] }: Origin): Promise<string[]> {
  const { copy } = workspace;
  const touched = new Set([...copy.touched().filter((path) => !copy.isGivenContext(path)), ...conflicts]);
  const workTree = `--work-tree=${copy.root}`;
  await clone.git(['read-tree', start]);
  await clone.git([
    workTree,
    '-c',
    'core.excludesFile=/dev/null',
    '-c',
    'core.attributesFile=/dev/null',
    'add',
    '--all',
  ]);
  const changed = pathsIn(await clone.git(['diff-index', '--cached', '--name-only', '--no-renames', '-z', start]));
  const own: string[] = [];
  const other: string[] = [];
  for (const path of changed)
    (touched.has(path) || (await isEditedSettings(clone, workspace, start, path)) ? own : other).push(path);
  if (other.length > 0)
    await clone.git(
      [workTree, '--literal-pathspecs', 'reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul', start],
      {
        input: other.join('\0'),
      },
    );
  return own;
}

async function requireNoSecret(clone: Clone, base: string, variables: string[]): Promise<void> {
  const diff = await clone.git(['diff-index', '--cached', '--patch', '--text', '--no-renames', '--unified=0', base]);
  const secrets = knownSecrets(variables);
  for (const part of diff.split(/^diff --git /m)) {
    const [header = '', ...lines] = part.split('\n');
    const added = [header, ...lines.flatMap((line) => (line.startsWith('+') ? line.slice(1) : []))].join('\n');
    if (secrets.some((secret) => added.includes(secret)))
      throw refusal(`the change to ${header.split(' b/').at(-1)} holds a secret of this machine. Nothing was pushed.`);
  }
}

/** Returns the variables that make the bot a commit's author. */
export function identityOf({ factory: { bot, forge } }: Run): Record<string, string> {
  const email = `${bot.login}@noreply.${new URL(forge.gitUrl).hostname}`;
  return {
    GIT_AUTHOR_NAME: bot.login,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: bot.login,
    GIT_COMMITTER_EMAIL: email,
  };
}

export async function commitTree(
  run: Run,
  clone: Clone,
  tree: string,
  parents: string[],
  { subject, summary, block }: Message,
): Promise<BuildCommit> {
  const record = run.record({ outcome: 'ok' });
  const trailers = `${RUN_TRAILER}${JSON.stringify(record)}\n${TREE_TRAILER}${tree}\n`;
  // The agent's words must not be read as a block, which could claim requirements or record decisions.
  const [title, words] = [subject, summary].map((text) => text.replace(/---(\/?ci)---/g, '--- $1 ---'));
  const commit = await clone.git(['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])], {
    input: [title, words, block, trailers].filter(Boolean).join('\n\n').replaceAll('\0', ''),
    env: identityOf(run),
  });
  return { commit, summary, record, clone };
}

/**
 * Reads the agent's files into a repository that is made after the agent ended, so that none of its commits, hooks or
 * settings take part. Returns their tree, and the paths that differ from the start.
 */
export async function collectWork(
  run: Run,
  workspace: Workspace,
  origin: Origin,
): Promise<{ clone: Clone; tree: string; changed: string[] }> {
  const { start, source } = origin;
  const { clone } = run.scratch();
  if (source) await clone.copy(source, start);
  else {
    await clone.init(start);
    await clone.fetch(start, 1);
  }
  const changed = await stage(clone, workspace, origin);
  const forbidden = changed.filter((path) => isProtected(path, run.factory.settings.protectedPaths));
  if (forbidden.length > 0)
    throw refusal(`the agent changed ${forbidden.slice(0, 10).join(', ')}, which is protected. Nothing was pushed.`);
  await requireNoSecret(clone, start, workspace.base.verify.variables);
  return { clone, changed, tree: await clone.git(['write-tree']) };
}

/**
 * Reads a commit that a run made, or returns undefined for any other. Amending keeps the trailers, but not the tree
 * that they name.
 */
export async function readBuildCommit(clone: Clone, commit: string): Promise<BuildCommit | undefined> {
  const [tree, ...lines] = (await clone.git(['show', '--no-patch', '--format=%T%n%b', commit])).trimEnd().split('\n');
  const [runLine = '', treeLine] = lines.splice(-2);
  const record = treeLine === TREE_TRAILER + tree ? parseRecord(runLine.slice(RUN_TRAILER.length)) : undefined;
  const words = lines.includes(OPENING) ? lines.slice(0, lines.lastIndexOf(OPENING)) : lines;
  return record && { commit, record, clone, summary: words.join('\n').trim() };
}
