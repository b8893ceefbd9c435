import { gitAnswerSync } from '../base/git/run.ts';
import {
  BRANCH_ARGS,
  branchesIn,
  commitsIn,
  entriesOf,
  type History,
  LOG_ARGS,
  LOG_FORMAT,
  type LoggedCommit,
  type Scope,
  SHALLOW_ARGS,
  stateOf,
} from '../engine/planning/history.ts';
import {
  type CiBlock,
  type Origin,
  type PlanningBranch,
  type PlanningState,
  phaseKey,
  phaseOf,
} from '../engine/planning/models.ts';
import { chooseProject, readRegistry } from '../engine/planning/registry.ts';

export interface CiCommit {
  hash: string;
  date: string;
  subject: string;
  message: string;
  /** This is the commit's own block, or else the first block that it quotes. */
  ci: CiBlock | null;
}

function toCiCommit({ hash, date, message, blocks }: LoggedCommit): CiCommit {
  const ci = (blocks.find(({ isIndented }) => !isIndented) ?? blocks[0])?.block ?? null;
  return { hash, date, subject: message.split('\n', 1)[0] ?? '', message, ci };
}

const inPhase = <Item extends Origin>(items: Item[], phase: number | string | undefined): Item[] =>
  items.filter((item) => phase === undefined || phaseOf(item) === phaseKey(phase));

/** Reads the state of a project's work from the whole git log. Every call is synchronous, and reads the log again. */
export class GitContext {
  private readonly root: string;
  private readonly slug: string | undefined;

  constructor(root: string, slug?: string) {
    this.root = root;
    this.slug = slug;
  }

  isGitRepo(): boolean {
    return this.git('rev-parse', '--is-inside-work-tree') === 'true';
  }

  /** Returns the name of the current branch, or null if HEAD is detached. */
  getCurrentBranch(): string | null {
    return this.git('branch', '--show-current') || null;
  }

  getRecentCommits(count = 20): CiCommit[] {
    return commitsIn(this.git(...LOG_FORMAT, `--max-count=${Math.trunc(count)}`)).map(toCiCommit);
  }

  getLatestCiCommit(): CiCommit | null {
    const [latest] = entriesOf(this.history(), this.scope());
    return latest ? { ...toCiCommit(latest.commit), ci: latest.block } : null;
  }

  /** Returns the project's phase, milestone and hotfix branches. */
  getBranches(): PlanningBranch[] {
    return branchesIn(
      this.git(...BRANCH_ARGS) ?? '',
      this.git(...BRANCH_ARGS, '--merged') ?? '',
      this.scope(),
      this.reconstructState(),
    );
  }

  getPhaseBranches(): PlanningBranch[] {
    return this.getBranches().filter(({ kind }) => kind === 'phase');
  }

  getMilestoneBranches(): PlanningBranch[] {
    return this.getBranches().filter(({ kind }) => kind === 'milestone');
  }

  reconstructState(): PlanningState {
    return stateOf(this.history(), this.scope());
  }

  getDecisions(phase?: number | string): PlanningState['decisions'] {
    return inPhase(this.reconstructState().decisions, phase);
  }

  getEscalations(): PlanningState['escalations'] {
    return this.reconstructState().escalations;
  }

  getRequirementsCoverage(): PlanningState['coverage'] {
    return this.reconstructState().coverage;
  }

  getLessons(phase?: number | string): string[] {
    return inPhase(this.reconstructState().lessons, phase).map(({ lesson }) => lesson);
  }

  getCompounds(): PlanningState['compounds'] {
    return this.reconstructState().compounds;
  }

  private git(...args: string[]): string | undefined {
    return gitAnswerSync(this.root, args);
  }

  private history(): History {
    return {
      root: this.root,
      commits: commitsIn(this.git(...LOG_ARGS)),
      isShallow: this.git(...SHALLOW_ARGS) === 'true',
    };
  }

  private scope(): Scope {
    const registry = readRegistry(this.root);
    return registry.projects.length > 0 ? chooseProject(registry, this.slug) : { slug: this.slug, isFirst: true };
  }
}
