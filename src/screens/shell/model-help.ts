import type { Help } from '../../agents/help/help.ts';
import { NOTHING_TO_APPLY } from '../../agents/help/task.ts';
import { isEmptySet } from '../../base/changes/change-set.ts';
import { attemptAsync, isExpected, TendError } from '../../base/errors.ts';
import { isOnPath } from '../../base/files.ts';
import { withoutFullStop } from '../../base/text.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { approve } from '../shared/changes.ts';
import type { Offer, Workbench } from '../workbench.ts';

export const HELP_KEY = 'H';

interface Job {
  title: string;
  progress: string;
  cancel: AbortController;
  outcome?: Help | Error;
}

/** Runs one model task at a time, in the background. Its result waits for the key, and never takes the focus. */
export class ModelHelp {
  private readonly workbench: Workbench;
  /** The footer offers its key only to those who can use it. */
  readonly isInstalled = isOnPath('opencode');
  private job: Job | undefined;

  constructor(workbench: Workbench) {
    this.workbench = workbench;
  }

  get isBusy(): boolean {
    return this.job !== undefined;
  }

  status(): Line | undefined {
    const { job } = this;
    if (!job) return undefined;
    if (!job.outcome) return [...prose(`Model (\`${HELP_KEY}\` cancels): `, 'strong'), span(job.progress, 'strong')];
    return job.outcome instanceof Error
      ? prose(`The model failed. Press \`${HELP_KEY}\` to see why.`, 'bad')
      : prose(`The model is done. Press \`${HELP_KEY}\` to see its diff.`, 'good');
  }

  async press(offers: Offer[]): Promise<void> {
    const { job, workbench } = this;
    if (!job) return this.start(offers);
    if (job.outcome) return this.show(job.title, job.outcome);
    const text = [span(`A model is working to ${job.title}.`)];
    if (!(await workbench.ask({ title: 'Cancel it?', text, choices: ['Let it go on', 'Cancel it'] }))) return;
    job.cancel.abort();
    this.job = undefined;
    workbench.notify('Cancelled. Nothing was changed.');
  }

  private async start(offers: Offer[]): Promise<void> {
    const { workbench } = this;
    const [{ hasOpencode, NOT_INSTALLED }, { runHelp }] = await Promise.all([
      import('../../agents/run/process.ts'),
      import('../../agents/help/help.ts'),
    ]);
    if (!hasOpencode()) throw new TendError(NOT_INSTALLED);
    const chosen = await workbench.choose({
      title: 'Ask a model',
      text: [span('opencode sends what it reads to your model. It works on a copy, and you approve its diff.')],
      choices: ['Cancel', ...offers.map(({ label }) => label)],
    });
    const task = await offers[chosen - 1]?.task();
    if (!task) return;
    const job: Job = { title: task.title, progress: '', cancel: new AbortController() };
    const onProgress = (text: string): void => {
      job.progress = text;
      workbench.changed();
    };
    const ending = runHelp(workbench.disk.snapshot.repo.root, task, { signal: job.cancel.signal, onProgress }).catch(
      (error: unknown) => {
        if (isExpected(error)) return error;
        throw error;
      },
    );
    this.job = job;
    workbench.inBackground(ending.then((outcome) => Object.assign(job, { outcome })));
  }

  /** A result that is not taken stays until the person drops it, since it was paid for. */
  private async show(title: string, outcome: Help | Error): Promise<void> {
    const { workbench } = this;
    if (outcome instanceof Error) {
      this.job = undefined;
      throw outcome;
    }
    const plan = await attemptAsync(outcome.plan());
    if (plan instanceof Error) return this.offerToDrop(plan.message);
    const { set, warnings = [], summary } = plan;
    if (isEmptySet(set)) return this.offerToDrop(NOTHING_TO_APPLY);
    if (!(await approve(workbench, set, `Model-written: ${title}`, 'Take it', warnings))) return this.offerToDrop();
    const failure = await attemptAsync(workbench.apply(set));
    if (failure) return this.offerToDrop(failure.message);
    this.job = undefined;
    workbench.notify(withoutFullStop(summary), 'good');
  }

  private async offerToDrop(problem?: string): Promise<void> {
    const text = prose(`${problem ? `${problem}\n\n` : ''}If you keep it, \`${HELP_KEY}\` shows it again.`);
    if (await this.workbench.ask({ title: 'Drop the result?', text, choices: ['Keep it', 'Drop it'] }))
      this.job = undefined;
  }
}
