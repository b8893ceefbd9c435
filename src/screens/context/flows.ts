import { AGENTS } from '../../agents/inbox.ts';
import type { Plan } from '../../base/changes/change-set.ts';
import { TendError } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import {
  fileNamed,
  generateTexts,
  planConfirm,
  planContext,
  planFreeze,
  planPointer,
} from '../../engine/bootstrap/changes.ts';
import type { ContextStatus, FileStatus } from '../../engine/bootstrap/status.ts';
import { span } from '../../ui/line.ts';
import { openInEditor } from '../files.ts';
import { propose } from '../shell/actions.ts';
import type { ContextModel, Refresh } from './model.ts';

async function freshStatus({ workbench }: ContextModel): Promise<ContextStatus> {
  const { status } = await workbench.disk.context.fresh();
  if (status instanceof TendError) throw status;
  return status;
}

async function carryOut({ workbench }: ContextModel, { set, summary }: Plan): Promise<void> {
  await workbench.apply(set);
  await workbench.disk.context.fresh();
  workbench.notify(summary.replace(/\.$/, ''), 'good');
}

async function finish(model: ContextModel, { status, drafts, files }: Refresh): Promise<void> {
  const declined = files.filter(({ isAccepted }) => !isAccepted).map(({ path }) => path);
  const texts = new Map([...drafts.texts].filter(([path]) => !declined.includes(path)));
  model.refresh = undefined;
  const now = await freshStatus(model);
  const moved = now.files.find(({ path, text }, at) => texts.has(path) && text !== status.files[at]?.text);
  if (moved) throw new TendError(`${moved.path} has changed in the meantime, so nothing was written. Press r again.`);
  const plan = await planContext(status, { ...drafts, texts }, new Date());
  const written = `${plural(files.length - declined.length, 'file')} written`;
  const summary = declined.length > 0 ? `${written}, ${declined.length} left out of date` : `Refreshed: ${written}`;
  await carryOut(model, { ...plan, summary });
  if (drafts.warnings.length > 0)
    await model.workbench.ask({ title: 'Not everything could be read', text: [span(drafts.warnings.join('\n'))] });
}

export async function beginRefresh(model: ContextModel): Promise<void> {
  const status = await freshStatus(model);
  const drafts = await generateTexts(status, true);
  const files = status.files.flatMap(({ path, text: before = '', state }): Refresh['files'] => {
    const after = drafts.texts.get(path);
    return after === undefined || after === before
      ? []
      : [{ path, before, after, labels: [state === 'absent' ? 'no file yet' : 'now', 'from the repository'] }];
  });
  const refresh = { status, drafts, files, at: 0 };
  model.scrollers.detail.reset();
  if (files.length > 0) model.refresh = refresh;
  else await finish(model, refresh);
}

/** `count` files get this answer. */
export async function answer(model: ContextModel, isAccepted: boolean, count = 1): Promise<void> {
  const { refresh } = model;
  if (!refresh) return;
  for (const file of refresh.files.slice(refresh.at, refresh.at + count)) file.isAccepted = isAccepted;
  refresh.at += count;
  model.scrollers.detail.reset();
  if (refresh.at >= refresh.files.length) await finish(model, refresh);
}

async function onFile(model: ContextModel, { path }: FileStatus, plan: typeof planFreeze): Promise<void> {
  const status = await freshStatus(model);
  await carryOut(model, plan(status, fileNamed(status, path)));
}

export const freeze = (model: ContextModel, file: FileStatus): Promise<void> => onFile(model, file, planFreeze);
export const confirm = (model: ContextModel, file: FileStatus): Promise<void> => onFile(model, file, planConfirm);

export async function link(model: ContextModel): Promise<void> {
  await propose(model.workbench, planPointer(await freshStatus(model)), 'Lead agents to the context?', 'Add the line');
}

export async function install(model: ContextModel): Promise<void> {
  const { workbench } = model;
  const { planInstall } = await import('../../agents/install/install.ts');
  if (!(await propose(workbench, planInstall(workbench.disk.snapshot.repo.root), 'Install the agents?', 'Install')))
    return;
  await workbench.disk.context.fresh();
  model.select(AGENTS);
}

export async function edit(model: ContextModel, file: FileStatus): Promise<void> {
  const { workbench, row } = model;
  await openInEditor(workbench, file.path, row?.kind === 'claim' ? row.finding.line : undefined);
  const edited = (await freshStatus(model)).files.find(({ path }) => path === file.path);
  if (edited?.state !== 'edited' || edited.text === file.text) return;
  const text = [
    span('tend keeps your edit. But the file still has its marker, so repo-bootstrap.sh would overwrite it.'),
  ];
  if (await workbench.ask({ title: 'Freeze it?', text, choices: ['Not now', 'Freeze it'] }))
    await freeze(model, edited);
}
