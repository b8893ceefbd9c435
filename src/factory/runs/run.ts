import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { READ_PERMISSIONS } from '../../agents/install/definitions.ts';
import { grantsOf, type Rule } from '../../agents/rules.ts';
import { ScratchCopy } from '../../agents/run/copy.ts';
import { addUsage, dollars, NO_USAGE, type Usage } from '../../agents/run/events.ts';
import { type Outcome as Answer, configFor, runAgent } from '../../agents/run/runner.ts';
import { assetUrl } from '../../base/assets.ts';
import { isExpected, refusal } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import type { JsonObject } from '../../base/json.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import { parseSettings, settingsText } from '../../base/settings.ts';
import { collapseSpace } from '../../base/text.ts';
import { PLANNING_FOLDER } from '../../engine/planning/places.ts';
import type { BotFactory } from '../connection.ts';
import { type FactorySettings, factorySettings } from '../settings.ts';
import { FACTORY_SETTINGS } from '../settings-schema.ts';
import type { Trigger } from '../thread/commands.ts';
import { latestInPull } from '../thread/pull.ts';
import {
  type Outcome,
  type Phase,
  phaseName,
  type RunRecord,
  recordsOf,
  type Step,
  totalsOf,
} from '../thread/records.ts';
import { latestIn, type Thread } from '../thread/thread.ts';
import { Clone } from './clone.ts';
import { withoutSecrets } from './secrets.ts';
import { withStep } from './step-log.ts';

const CLOSED_CHECK_MS = 10_000;
/** This much of the run's time is kept back for pushing and replying. */
const PUBLISHING_MS = 30_000;

const SERVER = 'tend-repository';
const READING: JsonObject = { ...READ_PERMISSIONS, skill: 'allow', [`${SERVER}_*`]: 'allow' };
/** There are no sub-agents, whose cost opencode does not report. */
const BUILDING: JsonObject = { ...READING, edit: 'allow', bash: 'allow', todowrite: 'allow' };

export interface Progress {
  step: string;
  activity?: string;
  usage: Usage;
  steps: Step[];
}

/** This says how a run ended, and what it replies. */
export interface RunResult {
  outcome: Outcome;
  paragraphs: string[];
  /** This is the content of the spec block that ends a plan's reply. */
  block?: string;
  /** A revision also replies on the pull request. By default it says the same there. */
  onPull?: string[];
  /** These fields override those of the run's record. */
  facts?: Partial<RunRecord>;
}

/** A workspace is a checkout for an agent. */
export interface Workspace {
  copy: ScratchCopy;
  clone: Clone;
  /** This is the default branch, with the commands that it sets for verification. */
  base: { branch: string; commit: string; repository: number; verify: FactorySettings['verify'] };
}

function requireReadOnly(rules: Rule[]): void {
  const extra = ['bash', 'edit', 'task'].find((permission) => grantsOf(rules, permission).length > 0);
  if (extra) throw refusal(`opencode's settings give the read-only agent ${extra}. Remove them.`);
}

/** Tracks one run on an issue: its current step, what it has used, and the limits that stop it. */
export class Run {
  readonly factory: BotFactory;
  readonly trigger: Trigger;
  readonly phase: Phase;
  /** This is the thread as the run last read it. */
  thread: Thread;
  /** These fields of the record are known so far, and are kept if the run fails. */
  readonly facts: Partial<RunRecord> = {};
  private readonly startedAt = host().now();
  private readonly aborter = new AbortController();
  private readonly copies: ScratchCopy[] = [];
  private readonly onProgress: (progress: Progress) => void;
  private progress: Progress = { step: 'starting', usage: NO_USAGE, steps: [] };
  /** This stops only the model, so that what it has done so far can still be published. */
  private readonly budget = new AbortController();
  private stop: { outcome: Outcome; reason: string; limit?: string } | undefined;

  constructor(
    factory: BotFactory,
    thread: Thread,
    trigger: Trigger,
    onProgress: (progress: Progress) => void,
    earlierSteps: Step[] = [],
  ) {
    this.progress.steps = earlierSteps;
    this.factory = factory;
    this.thread = thread;
    this.trigger = trigger;
    this.phase = trigger.kind === 'help' ? 'plan' : trigger.kind;
    this.onProgress = onProgress;
  }

  beginStep(step: string): void {
    this.aborter.signal.throwIfAborted();
    this.report({ step, activity: undefined });
    this.note(step);
  }

  /** Adds a line to the step log. */
  note(text: string): void {
    this.report({ steps: withStep(this.progress.steps, host().now() - this.startedAt, text) });
  }

  get steps(): Step[] {
    return this.progress.steps;
  }

  get signal(): AbortSignal {
    return this.aborter.signal;
  }

  /** This is how many milliseconds are left for work whose result must still be published. */
  get timeLeft(): number {
    const total = this.factory.settings.runMinutes * 60_000;
    return this.startedAt + total - Math.min(PUBLISHING_MS, total / 3) - host().now();
  }

  record({ outcome, facts }: Pick<RunResult, 'outcome' | 'facts'>): RunRecord {
    const { tokens, output, cost } = this.progress.usage;
    return {
      v: 1,
      trigger: this.trigger.id,
      phase: this.phase,
      outcome,
      model: this.factory.settings.model ?? null,
      ms: host().now() - this.startedAt,
      tokens: { input: tokens - output, output },
      // opencode says 0 where it knows no price.
      cost: cost > 0 ? Number(cost.toFixed(8)) : null,
      seen: this.seen(),
      ...this.facts,
      ...facts,
    };
  }

  /** Creates a temporary folder, which is removed when the run ends. */
  scratch(): Omit<Workspace, 'base'> {
    const copy = new ScratchCopy();
    this.copies.push(copy);
    return { copy, clone: new Clone(copy.root, this.factory.forge, this.aborter.signal) };
  }

  /** Checks out the default branch. Call `begin` on the copy once it holds what the agent is to start from. */
  async checkOut(localBranch?: string): Promise<Workspace> {
    this.beginStep('cloning');
    const { id, default_branch: branch } = await this.factory.forge.repository();
    const { copy, clone } = this.scratch();
    const tip = await clone.tipOf(branch);
    if (!tip) throw refusal(`the default branch, ${branch}, has no commit yet.`);
    await clone.init(tip);
    const commit = await clone.fetch(`refs/heads/${branch}`);
    await clone.git(['checkout', '--quiet', '-B', localBranch ?? branch, commit]);
    // A plan's decisions are kept in its commits, however old.
    if (statOf(join(copy.root, PLANNING_FOLDER))) await clone.fetch(commit, Infinity);
    // A plan verifies nothing, so it does not depend on these settings being sound.
    const text = this.phase === 'plan' ? '' : settingsText(copy.root);
    const { verify } = factorySettings(parseSettings(text, `${branch}:${SETTINGS_FILE}`, FACTORY_SETTINGS));
    return { copy, clone, base: { branch, commit, repository: id, verify } };
  }

  async ask({ copy, base }: Workspace, prompt: string, session?: string): Promise<Answer> {
    const { phase, factory, thread } = this;
    const agent = phase === 'plan' ? 'tend-plan' : 'tend-build';
    const earlier = this.progress.usage;
    const command = [process.execPath, fileURLToPath(assetUrl('main.js')), 'mcp', '--read-only'];
    const masked = (text: string): string => withoutSecrets(text, base.verify.variables);
    this.beginStep('running the agent');
    const answer = await runAgent({
      cwd: copy.root,
      agent,
      config: {
        ...configFor(agent, phase === 'plan' ? READING : BUILDING),
        mcp: { [SERVER]: { type: 'local', command, enabled: true } },
      },
      model: factory.settings.model,
      title: `${factory.forge.name}#${thread.issue.number} ${phase}`,
      prompt,
      skills: [],
      session,
      signal: AbortSignal.any([this.aborter.signal, this.budget.signal]),
      checkRules: phase === 'plan' ? requireReadOnly : undefined,
      onProgress: (used, latest) => {
        const activity = latest && masked(latest).replaceAll(`${copy.root}/`, '');
        this.report({ usage: addUsage(earlier, used), activity: activity ?? this.progress.activity });
        if (activity) this.note(`  ${activity}`);
        this.enforceCostLimits();
      },
    });
    this.budget.signal.throwIfAborted();
    return { ...answer, text: masked(answer.text) };
  }

  /** Asks for a further try, and stops it in time for the earlier one to be published. */
  async askAgain(workspace: Workspace, prompt: string, session: string | undefined): Promise<Answer> {
    const stop = (): void =>
      this.halt({ outcome: 'timeout', reason: "the run's time was up.", limit: 'run_minutes' }, this.budget);
    if (this.timeLeft <= 0) stop();
    this.budget.signal.throwIfAborted();
    const timer = setTimeout(stop, this.timeLeft);
    return this.ask(workspace, prompt, session).finally(() => clearTimeout(timer));
  }

  /** Returns why the model stopped, if the run itself may go on without it. Any other error is thrown again. */
  modelFailure(error: unknown): string {
    if (this.aborter.signal.aborted || !isExpected(error)) throw error;
    const { reason = error.message, limit } = this.stop ?? {};
    this.stop = undefined;
    if (limit) this.facts.limit = limit;
    return collapseSpace(reason).replace(/ Nothing was (changed|pushed)\.$/, '');
  }

  /** Cancels the run if the issue is closed. Closing it, by hand or by a merge, is how anyone cancels a run. */
  async stopIfClosed(): Promise<void> {
    const { state } = await this.factory.forge.issue(this.thread.issue.number);
    if (state !== 'open') this.halt({ outcome: 'cancelled', reason: 'the issue was closed.' });
  }

  /** Does the work within the run's limits. Any error becomes a result that names the step. */
  async execute(work: (run: Run) => Promise<RunResult>, signal: AbortSignal): Promise<RunResult> {
    const { runMinutes } = this.factory.settings;
    const cancel = (): void => this.halt({ outcome: 'cancelled', reason: 'it was cancelled.' });
    // This limit uses wall-clock time, because other machines treat the issue's lock as expired once it has passed.
    const timer = setTimeout(
      () => this.halt({ outcome: 'timeout', reason: `it took over ${runMinutes} min.`, limit: 'run_minutes' }),
      runMinutes * 60_000,
    );
    const watcher = setInterval(() => this.stopIfClosed().catch(() => {}), CLOSED_CHECK_MS);
    signal.addEventListener('abort', cancel);
    if (signal.aborted) cancel();
    try {
      return await work(this);
    } catch (error) {
      const cause = isExpected(error) ? error.message : `a fault in tend: ${String(error)}`;
      const { outcome, reason, limit } = this.stop ?? { outcome: 'failed', reason: collapseSpace(cause) };
      const where = `The ${phaseName(this.phase)} stopped while ${this.progress.step}: ${reason}`;
      const request = `\`${this.factory.settings.command} ${this.phase}\`${this.phase === 'fix' ? ' on the pull request' : ''}`;
      const after = `${limit ? `That limit is \`factory.limits.${limit}\`. ` : ''}It is not tried again until you ask, with ${request}.`;
      return { outcome, paragraphs: [where, after], facts: { limit } };
    } finally {
      clearTimeout(timer);
      clearInterval(watcher);
      signal.removeEventListener('abort', cancel);
      for (const copy of this.copies) copy.remove();
    }
  }

  /**
   * A revision answers the pull request's reviews. A build replaces what they are about, but one that waited in the
   * queue leaves those that came after its request to a revision.
   */
  private seen(): number {
    const { pullThread } = this.thread;
    const coversPull = this.phase === 'fix' || (this.phase === 'build' && this.trigger.id.startsWith('manual:'));
    if (!pullThread || !coversPull) return latestIn(this.thread);
    return Math.max(latestIn(this.thread), latestInPull(pullThread));
  }

  private halt(stop: NonNullable<Run['stop']>, aborter = this.aborter): void {
    this.stop ??= stop;
    aborter.abort(refusal(stop.reason));
  }

  private enforceCostLimits(): void {
    const { runCost = Infinity, issueCost = Infinity } = this.factory.settings;
    const { cost } = this.progress.usage;
    if (cost > runCost)
      this.halt({ outcome: 'failed', reason: `it cost over ${dollars(runCost)}.`, limit: 'run_cost' }, this.budget);
    else if (issueCost < Infinity && cost + totalsOf(recordsOf(this.thread)).cost > issueCost)
      this.halt(
        { outcome: 'failed', reason: `this issue has cost over ${dollars(issueCost)}.`, limit: 'issue_cost' },
        this.budget,
      );
  }

  private report(changes: Partial<Progress>): void {
    this.progress = { ...this.progress, ...changes };
    this.onProgress(this.progress);
  }
}
