import { refusal } from '../../base/errors.ts';
import { sha256 } from '../../base/hash.ts';
import { type Block, marksIn, withoutBlocks } from '../thread/blocks.ts';
import { findSpec } from '../thread/spec.ts';
import { labelOn, readThread, type Thread } from '../thread/thread.ts';
import { triggersOf } from '../thread/triggers.ts';
import { type Knowledge, readKnowledge } from './knowledge.ts';
import { ASK_AGAIN, planPrompt } from './prompts.ts';
import { safeSpec } from './replies.ts';
import type { Run, RunResult, Workspace } from './run.ts';

const MAX_ROUNDS = 3;

/** Returns a value that changes whenever a person changes the spec that a build would use. */
export function specState(thread: Thread): string {
  const { spec, problem } = findSpec(thread);
  return spec?.sha256 ?? problem ?? '';
}

function lastBlock(text: string): Block | undefined {
  const mark = marksIn(text).at(-1);
  return mark?.kind === 'block' ? mark : undefined;
}

/**
 * Adds the plan label if a command started the run. An issue opened with both labels only plans, so the build label is
 * removed and can be added again.
 */
async function updateLabels({ factory: { forge, settings }, thread }: Run): Promise<void> {
  const { issue } = thread;
  const buildLabel = labelOn(issue, settings.labels.build);
  if (!labelOn(issue, settings.labels.plan)) await forge.addLabel(issue.number, settings.labels.plan);
  if (buildLabel && !triggersOf(thread, settings).pending.some(({ kind }) => kind === 'build'))
    await forge.removeLabel(issue.number, buildLabel);
}

/** While a spec is being discussed, the issue and its comments name files and requirements too. */
function knowledgeFor(thread: Thread, { copy }: Workspace): Promise<Knowledge> {
  const comments = thread.comments.filter(({ user }) => thread.people.isTrusted(user)).map(({ body }) => body);
  return readKnowledge(
    copy.root,
    [findSpec(thread).spec?.content, thread.issue.title, thread.issue.body, ...comments].join('\n'),
  );
}

async function discuss(run: Run, workspace: Workspace): Promise<RunResult> {
  const first = await run.ask(
    workspace,
    planPrompt(run.thread, run.trigger, await knowledgeFor(run.thread, workspace)),
  );
  const second = lastBlock(first.text) ? first : await run.ask(workspace, ASK_AGAIN, first.session);
  const [touched] = workspace.copy.touched();
  if (touched) throw refusal(`the read-only agent changed ${touched}. That was discarded.`);
  const given = lastBlock(second.text);
  const { spec } = findSpec(run.thread);
  const previous = spec?.block && spec.content;
  const block = given ? safeSpec(given.content) : previous;
  const remark = previous ? 'The agent gave no spec, so this one is unchanged.' : 'The agent gave no spec yet.';
  // A second answer is often the bare block, and the first then has the reply.
  const reply = (given && withoutBlocks(second.text)) || withoutBlocks(first.text);
  return {
    outcome: 'ok',
    paragraphs: given ? [reply] : [reply, remark],
    block,
    facts: { spec: block && sha256(block) },
  };
}

export async function plan(run: Run): Promise<RunResult> {
  await updateLabels(run);
  const workspace = await run.checkOut();
  await workspace.copy.begin();
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    const ending = await discuss(run, workspace);
    run.beginStep('reading the thread again');
    const now = await readThread(run.factory, run.thread.issue.number);
    // Posting a newer block would hide what a person has changed in the meantime.
    if (specState(now) === specState(run.thread)) return ending;
    run.thread = now;
  }
  throw refusal(`the spec was changed during each of ${MAX_ROUNDS} tries. It stands as you left it.`);
}
