import { hunksBetween } from '../../base/changes/preview.ts';
import { plainText } from '../../base/text.ts';
import type { BotFactory } from '../../factory/connection.ts';
import type { IssueStatus } from '../../factory/issue-status.ts';
import { approveBuild, postComment, saveSpec, withSpec } from '../../factory/person.ts';
import type { Spec } from '../../factory/thread/spec.ts';
import { patchText } from '../../ui/diff.ts';
import { type Line, span } from '../../ui/line.ts';
import { editDraft } from '../files.ts';
import { shortHash } from './detail.ts';
import type { FactoryModel } from './model.ts';
import { sourceText } from './texts.ts';

/** What a key acts on, as it was when the key was pressed. */
export interface Target {
  model: FactoryModel;
  factory: BotFactory;
  standing: IssueStatus;
  number: number;
}

/** The forge is looked at again also after a refusal, which often means that it has moved on. */
async function send({ model }: Target, work: Promise<void>, done: string): Promise<void> {
  await work.finally(() => model.look());
  model.workbench.notify(done, 'good');
}

function dropDraft({ unsaved, workbench }: FactoryModel, key: string): void {
  unsaved.delete(key);
  workbench.drafts.drop(key);
}

/** Keeps the text until it is sent. Nothing if it is as `base`. */
async function draft({ model }: Target, key: string, base: string): Promise<string | undefined> {
  const start = model.unsaved.get(key)?.text ?? base;
  const text = plainText(await editDraft(model.workbench, key, `${key}.md`, start)).trimEnd();
  const isChanged = text.trim() !== '' && text !== base.trimEnd();
  if (isChanged) model.unsaved.set(key, { text, base: model.unsaved.get(key)?.base ?? base });
  else {
    dropDraft(model, key);
    model.workbench.notify('Nothing changed');
  }
  return isChanged ? text : undefined;
}

/** Gives whether to send the draft, which is otherwise kept. */
const confirm = ({ model }: Target, title: string, text: Line, verb: string): Promise<boolean> =>
  model.workbench.ask({ title, text, choices: ['Keep it as a draft, which an empty file drops', verb], isWide: true });

export async function editSpec(target: Target, spec: Spec): Promise<void> {
  const { model, factory, number } = target;
  const key = `spec-${number}`;
  const edited = await draft(target, key, spec.content);
  if (edited === undefined) return;
  withSpec(spec, edited);
  const isOld = model.unsaved.get(key)?.base !== spec.content;
  const text = [
    span(
      isOld ? 'Your draft began from an older spec. This is what it would change in the current one.\n\n' : '',
      'bad',
    ),
    ...patchText([{ target: spec.text.html_url, hunks: hunksBetween(`${spec.content}\n`, `${edited}\n`) }]),
  ];
  if (!(await confirm(target, `Save the spec of #${number}?`, text, 'Save it to the forge'))) return;
  await send(target, saveSpec(factory, number, spec, edited), 'Saved the spec');
  dropDraft(model, key);
}

export async function comment(target: Target): Promise<void> {
  const { model, factory, number } = target;
  const key = `comment-${number}`;
  const text = await draft(target, key, '');
  if (text === undefined || !(await confirm(target, `Comment on #${number}?`, sourceText(text), 'Post it'))) return;
  await send(target, postComment(factory, number, text), 'Posted');
  dropDraft(model, key);
}

export async function askForPlan(target: Target): Promise<void> {
  const { model, factory, number } = target;
  const command = `${factory.settings.command} plan`;
  const text = [span(`This comments "${command}". A read-only agent then replies with a spec.`)];
  if (await model.workbench.ask({ title: `Plan #${number}?`, text, choices: ['Cancel', 'Ask for a plan'] }))
    await send(target, postComment(factory, number, command), 'Asked for a plan');
}

export async function approve(target: Target, spec: Spec): Promise<void> {
  const { model, factory, standing, number } = target;
  const warnings = [
    ...standing.specSearch.warnings,
    ...(model.unsaved.has(`spec-${number}`) ? ['Your draft is not saved, and is not what would be built.'] : []),
    ...(standing.stage === 'review' ? [`This replaces what pull request #${standing.pull} holds.`] : []),
  ];
  const text = [...warnings.map((warning) => span(`${warning}\n\n`, 'bad')), ...sourceText(spec.content)];
  const title = `Build #${number} from this spec? · ${shortHash(spec)}`;
  if (!(await model.workbench.ask({ title, text, choices: ['Cancel', 'Build it'], isWide: true }))) return;
  await send(target, approveBuild(factory, number, spec), 'Approved the build');
  model.update({ view: undefined });
}
