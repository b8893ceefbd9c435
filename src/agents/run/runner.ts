import { setTimeout as sleep } from 'node:timers/promises';
import { refusal, type TendError } from '../../base/errors.ts';
import { type JsonObject, own, parseOrUndefined } from '../../base/json.ts';
import { collapseSpace, withoutFullStop } from '../../base/text.ts';
import { afterRunningFor } from '../../base/timers.ts';
import { ENTRY, type SkillName } from '../../engine/bootstrap/context-files.ts';
import type { Rule } from '../rules.ts';
import { Transcript, type Usage } from './events.ts';
import { type Invocation, invoke, type ProcessResult } from './process.ts';

const FALLBACK = /Falling back to default agent/i;
const DATABASE_BUSY = /Failed query|database is locked|SQLITE_BUSY/i;
const MAX_STARTS = 5;
const MAX_PAUSE_MS = 500;
const CUT_SHORT: Record<string, string> = {
  length: "the model's answer was cut short at its output limit",
  'tool-calls': 'the agent stopped at a tool that needs permission',
};

export interface Run {
  /** The folder must be a copy, because opencode writes its own files there. */
  cwd: string;
  agent: string;
  /** These settings override the project's. */
  config?: JsonObject;
  model?: string;
  title: string;
  prompt: string;
  /** The prompt tells the agent about these context skills. */
  skills: SkillName[];
  /** This is the id of an opencode session to resume. */
  session?: string;
  /** If there is no timeout, only the signal stops the run. */
  timeoutMinutes?: number;
  signal: AbortSignal;
  /** Throws if the agent's rules, as opencode has merged them, allow too much. */
  checkRules?(rules: Rule[]): void;
  onProgress(usage: Usage, activity: string | undefined): void;
}

export interface Outcome {
  text: string;
  session: string | undefined;
  usage: Usage;
}

/**
 * Returns settings that add an agent with these permissions, and turn off the features that a run in a copy does not
 * need.
 */
export const configFor = (agent: string, permission: JsonObject): JsonObject => ({
  snapshot: false,
  share: 'disabled',
  formatter: false,
  lsp: false,
  agent: { [agent]: { mode: 'primary', permission } },
});

const failure = (reason: string): TendError =>
  refusal(`${withoutFullStop(collapseSpace(reason))}. Nothing was changed.`);

/**
 * Asks opencode to describe an agent, and retries if its database is busy. The first start after an install or upgrade
 * sets up that database, and another start at that moment fails. That may be the user's own, so a lock would not help.
 */
async function describe(
  agent: string,
  invocation: Omit<Invocation, 'onLine'>,
): Promise<ProcessResult & { stdout: string }> {
  for (let start = 1; ; start++) {
    const lines: string[] = [];
    const ended = await invoke(['debug', 'agent', agent], { ...invocation, onLine: (line) => void lines.push(line) });
    if (ended.status === 0 || start === MAX_STARTS || !DATABASE_BUSY.test(ended.stderr))
      return { ...ended, stdout: lines.join('\n') };
    // The pause is random, so that two starts that both failed do not collide again.
    await sleep(Math.random() * MAX_PAUSE_MS);
  }
}

/**
 * Checks that opencode can run the agent. An unknown agent or a sub-agent would silently run as `build`, which has edit
 * and bash.
 */
async function verify({ agent, checkRules }: Run, invocation: Omit<Invocation, 'onLine'>): Promise<void> {
  const { status, stdout, stderr } = await describe(agent, invocation);
  const found = parseOrUndefined(stdout);
  const rules = own(found, 'permission');
  if (status !== 0 || !Array.isArray(rules))
    throw failure(`opencode cannot load the agent ${agent}: ${stderr || 'it gave no reason'}`);
  if (own(found, 'mode') === 'subagent') throw failure(`${agent} is a sub-agent, which opencode cannot run by itself`);
  checkRules?.(rules as unknown as Rule[]);
}

function promptOf({ prompt, skills, session }: Run): string {
  const named = skills.length > 0 ? ` These skills bear on the task: ${skills.join(', ')}.` : '';
  return session ? prompt : `Read ${ENTRY} first.${named}\n\n${prompt}`;
}

/**
 * Runs an agent, and is the only way in which `tend` runs opencode. opencode exits with 0 after most failures, so a run
 * succeeds only if its last step ends with `stop`.
 */
export async function runAgent(run: Run): Promise<Outcome> {
  const { cwd, agent, config, model, title, session, timeoutMinutes, onProgress } = run;
  const controller = new AbortController();
  const cancel = (): void => controller.abort(failure('cancelled'));
  const timeOut = (): void =>
    controller.abort(failure(`the model took longer than agents.timeout_minutes, which is ${timeoutMinutes}`));
  const cancelTimer = timeoutMinutes ? afterRunningFor(timeoutMinutes * 60_000, timeOut) : undefined;
  run.signal.addEventListener('abort', cancel);
  if (run.signal.aborted) cancel();
  const invocation = {
    cwd,
    signal: controller.signal,
    env: { ...(config && { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) }) },
  };
  const transcript = new Transcript();
  try {
    await verify(run, invocation);
    // A resumed session does not keep its agent, so that is always named.
    const args = ['run', '--format', 'json', '--agent', agent, session ? `--session=${session}` : `--title=${title}`];
    const { status, stderr } = await invoke([...args, ...(model ? [`--model=${model}`] : [])], {
      ...invocation,
      input: promptOf(run),
      fatal: FALLBACK,
      onLine(line) {
        const activity = transcript.readLine(line);
        onProgress(transcript.usage, activity);
      },
    });
    const { error, reason, text, usage } = transcript;
    if (FALLBACK.test(stderr)) throw failure(`opencode would not run as ${agent}`);
    if (status !== 0 || error)
      throw failure(`opencode failed with ${model ?? 'its default model'}: ${error ?? (stderr || `exit ${status}`)}`);
    if (reason !== 'stop') throw failure(CUT_SHORT[reason ?? ''] ?? `the run ended with ${reason ?? 'no answer'}`);
    return { text, usage, session: transcript.session };
  } finally {
    cancelTimer?.();
    run.signal.removeEventListener('abort', cancel);
  }
}
