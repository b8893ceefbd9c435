import { eachGitRecord, gitAnswer, gitAnswerSync, gitFailure } from '../../base/git/run.ts';
import { type FoundBlock, OPENING, parseBlocks } from './blocks.ts';
import { withEndings } from './decisions.ts';
import { latestEscalations } from './escalations.ts';
import { type CiBlock, type Origin, type PlanningBranch, type PlanningState, phaseKey, phaseOf } from './models.ts';

export interface LoggedCommit {
  hash: string;
  date: string;
  message: string;
  blocks: FoundBlock[];
  problems: string[];
}

export interface History {
  root: string;
  /** Commits are newest first by ancestry, because dates can be wrong. */
  commits: LoggedCommit[];
  isShallow: boolean;
}

/** A scope selects the blocks of one project. Blocks that name no project belong to the first registered one. */
export interface Scope {
  slug: string | undefined;
  isFirst: boolean;
}

export const LOG_FORMAT = ['log', '--topo-order', '-z', '--encoding=UTF-8', '--format=%H %aI%n%B'];
export const LOG_ARGS = [...LOG_FORMAT, '--fixed-strings', `--grep=${OPENING}`];
export const SHALLOW_ARGS = ['rev-parse', '--is-shallow-repository'];

function commitFrom(record: string): LoggedCommit {
  const space = record.indexOf(' ');
  const end = record.indexOf('\n');
  const message = record.slice(end + 1);
  const { blocks, problems } = parseBlocks(message);
  return { hash: record.slice(0, space), date: record.slice(space + 1, end), message, blocks, problems };
}

export const commitsIn = (log = ''): LoggedCommit[] => log.split('\0').filter(Boolean).map(commitFrom);

/** Reads the whole history in one git call. It is empty if there are no commits or no repository. */
export async function readHistory(root: string): Promise<History> {
  const commits: LoggedCommit[] = [];
  const reading = eachGitRecord(root, LOG_ARGS, (record) => commits.push(commitFrom(record)));
  const [log, shallow] = await Promise.all([reading, gitAnswer(root, SHALLOW_ARGS)]);
  // A part of the history would hide escalations, and give a new decision an id that is taken.
  if (log.status !== 0 && (await gitAnswer(root, ['rev-parse', '--verify', '--quiet', 'HEAD'])))
    throw gitFailure('log', log);
  return { root, commits, isShallow: shallow === 'true' };
}

const isInScope = ({ slug, isFirst }: Scope, { project }: CiBlock): boolean =>
  slug === undefined || (project === undefined ? isFirst : project === slug);

export interface Entry {
  commit: LoggedCommit;
  block: CiBlock;
}

/** Returns the blocks in scope, newest first. A commit's own block counts as newer than those that it quotes. */
export function entriesOf({ commits }: History, scope: Scope): Entry[] {
  return commits.flatMap((commit) => {
    const blocks =
      commit.blocks.length > 1
        ? commit.blocks.toSorted((a, b) => Number(a.isIndented) - Number(b.isIndented))
        : commit.blocks;
    return blocks.flatMap(({ block }) => (isInScope(scope, block) ? { commit, block } : []));
  });
}

function phaseFields(key: string | undefined): Pick<Origin, 'phase' | 'phaseLabel'> {
  const phase = key === undefined ? null : Number.parseFloat(key);
  return key === phase?.toString() ? { phase } : { phase, phaseLabel: key };
}

export function stateOf(history: History, scope: Scope): PlanningState {
  const entries = entriesOf(history, scope);
  const decisions = new Map<string, PlanningState['decisions'][number]>();
  const escalations: PlanningState['escalations'] = [];
  const lessons = new Map<string, PlanningState['lessons'][number]>();
  const compounds = new Map<string, PlanningState['compounds'][number]>();
  const completed = new Map<string, PlanningState['completedPhases'][number]>();
  const covered = new Set<string>();
  const partial = new Set<string>();
  // The oldest entry goes first, so that a repeated record keeps the commit that first recorded it.
  for (const { commit, block } of entries.toReversed()) {
    const { phase, milestone = null } = block;
    const origin: Origin = { commit: commit.hash, date: commit.date, ...phaseFields(phase), milestone };
    const keep = <Value>(all: Map<string, Value & Origin>, key: string, value: Value): unknown =>
      all.has(key) || all.set(key, { ...value, ...origin });
    for (const decision of block.decisions) keep(decisions, `${decision.id}\n${decision.decision}`, decision);
    for (const lesson of block.lessons) keep(lessons, lesson, { lesson });
    if (block.compound) keep(compounds, JSON.stringify(block.compound), block.compound);
    else if (block.status === 'complete') completed.set(`${milestone} ${phase}`, { ...phaseFields(phase), milestone });
    for (const escalation of block.escalations) escalations.push({ ...escalation, ...origin });
    for (const id of block.requirements.covered) covered.add(id);
    for (const id of block.requirements.partial) partial.add(id);
  }
  const isAncestor = (older: string, newer: string): boolean =>
    gitAnswerSync(history.root, ['merge-base', '--is-ancestor', older, newer]) !== undefined;
  const latest = entries[0]?.block;
  return {
    ...phaseFields(latest?.phase),
    milestone: latest?.milestone ?? null,
    stage: latest?.status ?? null,
    decisions: withEndings([...decisions.values()].reverse()),
    escalations: latestEscalations(escalations, isAncestor),
    lessons: [...lessons.values()].reverse(),
    compounds: [...compounds.values()].reverse(),
    coverage: { covered: [...covered].sort(), partial: [...partial].filter((id) => !covered.has(id)).sort() },
    completedPhases: [...completed.values()].reverse(),
    shallow: history.isShallow,
  };
}

export const BRANCH_ARGS = ['for-each-ref', '--format=%(HEAD)%(refname:lstrip=2)', 'refs/heads'];

/**
 * Returns the project's planning branches. `git branch --merged` misses a squash, so a block that completes a phase
 * also counts as a merge. The checked-out branch does not count as merged into itself.
 */
export function branchesIn(
  all: string,
  merged: string,
  { slug, isFirst }: Scope,
  { completedPhases, milestone }: PlanningState,
): PlanningBranch[] {
  return all.split('\n').flatMap((row) => {
    const name = row.slice(1);
    const own = slug && name.startsWith(`${slug}/`) ? name.slice(slug.length + 1) : name;
    const [, kind, written] = /^(phase|milestone|hotfix)\/(v?\d+(?:\.\d+)*)?/.exec(own) ?? [];
    // A branch that names no project belongs to the first one, as a block does.
    if (!kind || (slug && !isFirst && own === name)) return [];
    let id: string | null = null;
    if (written && kind !== 'hotfix') id = kind === 'phase' ? phaseKey(written) : written;
    const isLogged =
      kind === 'phase' && completedPhases.some((done) => phaseOf(done) === id && done.milestone === milestone);
    const isMerged = !row.startsWith('*') && merged.split('\n').includes(row);
    return {
      name,
      kind: kind as PlanningBranch['kind'],
      id,
      status: isLogged || isMerged ? ('complete' as const) : ('in_progress' as const),
    };
  });
}
