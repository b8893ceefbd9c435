import { dollars } from '../../agents/run/events.ts';
import { hunksBetween } from '../../base/changes/preview.ts';
import { plainText } from '../../base/text.ts';
import type { BotFactory } from '../../factory/connection.ts';
import type { IssueStatus } from '../../factory/issue-status.ts';
import { describeProblems } from '../../factory/issue-status.ts';
import { approveBuild, postComment, requestChanges, reviewFrom, saveSpec, withSpec } from '../../factory/person.ts';
import { commandIn } from '../../factory/thread/commands.ts';
import type { PullThread } from '../../factory/thread/pull.ts';
import { rebuildWarning, takesRevisions } from '../../factory/thread/pull-requests.ts';
import type { Spec } from '../../factory/thread/spec.ts';
import { labelOn } from '../../factory/thread/thread.ts';
import { patchText } from '../../ui/text/diff.ts';
import { type Line, type Span, span } from '../../ui/text/line.ts';
import { editDraft } from '../shared/editing.ts';
import { writeIssue } from '../shared/new-issue.ts';
import type { FactoryStore } from './store.ts';
import { shortHash, sourceText } from './texts.ts';

/** This is what a key acts on, as it was when the key was pressed. */
export interface Target {
  store: FactoryStore;
  factory: BotFactory;
  status: IssueStatus;
  number: number;
}

/** Sends a change. The forge is asked again also after a refusal, which often means that it has moved on. */
async function send({ store }: Target, work: Promise<void>, done: string): Promise<void> {
  await work.finally(() => store.ask());
  store.workbench.notify(done, 'good');
}

function paidRun({ settings: { model, runCost } }: BotFactory): Span {
  const limit = runCost === undefined ? 'with no limit on its cost' : `for up to about ${dollars(runCost)}`;
  return span(`This starts a paid run of ${model ?? 'the default model'}, ${limit}.\n\n`, 'strong');
}

function dropDraft({ unsaved, workbench }: FactoryStore, key: string): void {
  unsaved.delete(key);
  workbench.drafts.drop(key);
}

/** Opens a text in the editor, and keeps it until it is sent. Returns nothing if it still equals `base`. */
async function draft({ store }: Target, key: string, base: string): Promise<string | undefined> {
  const start = store.unsaved.get(key)?.text ?? base;
  const text = plainText(await editDraft(store.workbench, key, `${key}.md`, start)).trimEnd();
  const isChanged = text.trim() !== '' && text !== base.trimEnd();
  if (isChanged) store.unsaved.set(key, { text, base: store.unsaved.get(key)?.base ?? base });
  else {
    dropDraft(store, key);
    store.workbench.notify('Nothing changed');
  }
  return isChanged ? text : undefined;
}

/** Returns whether to send the draft, which is otherwise kept. */
const confirm = ({ store }: Target, title: string, text: Line, verb: string): Promise<boolean> =>
  store.workbench.ask({ title, text, choices: ['Keep it as a draft, which an empty file drops', verb], isWide: true });

export async function editSpec(target: Target, spec: Spec): Promise<void> {
  const { store, factory, number } = target;
  const key = `spec-${number}`;
  const edited = await draft(target, key, spec.content);
  if (edited === undefined) return;
  withSpec(spec, edited);
  const isOld = store.unsaved.get(key)?.base !== spec.content;
  const text = [
    span(
      isOld ? 'Your draft began from an older spec. This is what it would change in the current one.\n\n' : '',
      'bad',
    ),
    ...patchText([{ target: spec.text.html_url, hunks: hunksBetween(`${spec.content}\n`, `${edited}\n`) }]),
  ];
  if (!(await confirm(target, `Save the spec of #${number}?`, text, 'Save it to the forge'))) return;
  await send(target, saveSpec(factory, number, spec, edited), 'Saved the spec');
  dropDraft(store, key);
}

export async function comment(target: Target): Promise<void> {
  const { store, factory, status } = target;
  const pull = store.view === 'Pull request' ? status.thread.pullThread?.pull.number : undefined;
  const number = pull ?? target.number;
  const key = `comment-${number}`;
  const text = await draft(target, key, '');
  if (text === undefined) return;
  const kind = commandIn(text, factory.settings.command, pull ? ['fix'] : undefined)?.kind;
  const startsRun = kind ? kind !== 'help' : !pull && labelOn(status.thread.issue, factory.settings.labels.plan);
  const shown = [...(startsRun ? [paidRun(factory)] : []), ...sourceText(text)];
  if (!(await confirm(target, `Comment on ${pull ? 'pull request ' : ''}#${number}?`, shown, 'Post it'))) return;
  await send(target, postComment(factory, number, text), 'Posted');
  dropDraft(store, key);
}

export async function askForPlan(target: Target): Promise<void> {
  const { store, factory, number } = target;
  const command = `${factory.settings.command} plan`;
  const text = [paidRun(factory), span(`This comments "${command}". A read-only agent then replies with a spec.`)];
  if (await store.workbench.ask({ title: `Plan #${number}?`, text, choices: ['Cancel', 'Ask for a plan'] }))
    await send(target, postComment(factory, number, command), 'Asked for a plan');
}

export async function approve(target: Target, spec: Spec): Promise<void> {
  const { store, factory, status, number } = target;
  const warnings = [
    ...status.specSearch.warnings,
    ...(store.unsaved.has(`spec-${number}`) ? ['Your draft is not saved, and is not what would be built.'] : []),
    ...(status.thread.pullThread ? [`This replaces what pull request #${status.pull} holds.`] : []),
    ...[rebuildWarning(status.thread) ?? []].flat(),
  ];
  const text = [
    paidRun(factory),
    ...warnings.map((warning) => span(`${warning}\n\n`, 'bad')),
    ...sourceText(spec.content),
  ];
  const title = `Build #${number} from this spec? · ${shortHash(spec)}`;
  if (!(await store.workbench.ask({ title, text, choices: ['Cancel', 'Build it'], isWide: true }))) return;
  await send(target, approveBuild(factory, number, spec), 'Approved the build');
  store.chooseView(undefined);
}

export async function askForChanges(target: Target, { pull }: PullThread): Promise<void> {
  const { store, factory, status } = target;
  const key = `review-${pull.number}`;
  const files = store.diffs.of(pull.number);
  const paths = Array.isArray(files) ? files.map((file) => file.target) : [];
  const hint = `<!-- Say what should change. To comment on a line, start a line with its place, as in ${paths[0] ?? 'file'}:1: -->`;
  const written = await draft(target, key, `\n\n${hint}`);
  if (written === undefined) return;
  const review = reviewFrom(written.replace(/^<!-- Say what should change\..*/m, ''), paths);
  const effect = takesRevisions(status.thread)
    ? paidRun(factory)
    : span(
        `This starts no run, because #${pull.number} was built before revisions existed. Run: tend factory revise ${target.number}\n\n`,
        'strong',
      );
  const onLines = review.comments.flatMap(({ path, new_position: line, body }) => [
    span(`\n${path}:${line} `, 'title'),
    span(body),
  ]);
  if (
    !(await confirm(
      target,
      `Request changes to #${pull.number}?`,
      [effect, ...sourceText(review.body), ...onLines],
      'Request them',
    ))
  )
    return;
  await send(target, requestChanges(factory, pull, review), 'Requested changes');
  dropDraft(store, key);
  store.chooseView(undefined);
}

export async function askForRevision(target: Target, { pull }: PullThread): Promise<void> {
  const { store, factory, status } = target;
  const command = `${factory.settings.command} fix`;
  const text = [
    paidRun(factory),
    span(status.problems.length > 0 ? `It ${describeProblems(status.problems)}.\n` : ''),
    span(`This comments "${command}" on it. tend verifies it, and the agent answers what is open with new commits.`),
  ];
  if (
    !(await store.workbench.ask({ title: `Revise #${pull.number}?`, text, choices: ['Cancel', 'Ask for a revision'] }))
  )
    return;
  await send(target, postComment(factory, pull.number, command), 'Asked for a revision');
  store.chooseView(undefined);
}

export async function newIssue(store: FactoryStore): Promise<void> {
  const issue = await writeIssue(store.workbench, store.unsaved, 'new-issue', '# ');
  if (issue === undefined) return;
  await store.workbench.disk.factory.fresh();
  store.follow();
  store.arrive({ to: 'factory', issue });
}
