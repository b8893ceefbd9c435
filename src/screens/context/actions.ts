import { AGENTS } from '../../agents/inbox.ts';
import type { Plan } from '../../base/changes/change-set.ts';
import { TendError } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import { plural, withoutFullStop } from '../../base/text.ts';
import {
  fileNamed,
  generateTexts,
  planConfirm,
  planContext,
  planFreeze,
  planPointer,
  without,
} from '../../engine/bootstrap/changes.ts';
import { planAccept, planRenames } from '../../engine/bootstrap/claims/fixes.ts';
import type { ContextStatus, FileStatus } from '../../engine/bootstrap/status.ts';
import { span } from '../../ui/text/line.ts';
import { propose } from '../shared/changes.ts';
import { openInEditor } from '../shared/editing.ts';
import type { ContextStore, Refresh } from './store.ts';

async function freshStatus({ workbench }: ContextStore): Promise<ContextStatus> {
  const { status } = await workbench.disk.context.fresh();
  if (status instanceof TendError) throw status;
  return status;
}

async function applyPlan({ workbench }: ContextStore, { set, summary }: Plan): Promise<void> {
  await workbench.apply(set);
  await workbench.disk.context.fresh();
  workbench.notify(withoutFullStop(summary), 'good');
}

async function finish(store: ContextStore, { status, drafts, files }: Refresh): Promise<void> {
  const declined = files.filter(({ isAccepted }) => !isAccepted).map(({ path }) => path);
  const taken = without(drafts, declined);
  store.showRefresh(undefined);
  const now = await freshStatus(store);
  const moved = now.files.find(({ path, text }, at) => taken.texts.has(path) && text !== status.files[at]?.text);
  if (moved)
    throw new TendError(`${moved.path} has changed in the meantime, so nothing was written. Press \`r\` again.`);
  const plan = await planContext(status, taken, new Date());
  const written = `${plural(files.length - declined.length, 'file')} written`;
  const summary = declined.length > 0 ? `${written}, ${declined.length} left out of date` : `Refreshed: ${written}`;
  await applyPlan(store, { ...plan, summary });
  if (drafts.warnings.length > 0)
    await store.workbench.ask({ title: 'Not everything could be read', text: [span(drafts.warnings.join('\n'))] });
}

export async function beginRefresh(store: ContextStore): Promise<void> {
  const status = await freshStatus(store);
  const drafts = await generateTexts(status, true);
  const files = status.files.flatMap(({ path, text: before = '', state }): Refresh['files'] => {
    const after = drafts.texts.get(path);
    return after === undefined || after === before
      ? []
      : [{ path, before, after, labels: [state === 'absent' ? 'no file yet' : 'now', 'from the repository'] }];
  });
  const refresh = { status, drafts, files, at: 0 };
  if (files.length > 0) store.showRefresh(refresh);
  else await finish(store, refresh);
}

/** Gives this answer for the next `count` files. */
export async function answer(store: ContextStore, isAccepted: boolean, count = 1): Promise<void> {
  const { refresh } = store;
  if (!refresh) return;
  for (const file of refresh.files.slice(refresh.at, refresh.at + count)) file.isAccepted = isAccepted;
  refresh.at += count;
  if (refresh.at < refresh.files.length) store.showRefresh(refresh);
  else await finish(store, refresh);
}

async function onFile(store: ContextStore, { path }: FileStatus, plan: typeof planFreeze): Promise<void> {
  const status = await freshStatus(store);
  await applyPlan(store, plan(status, fileNamed(status, path)));
}

export const freeze = (store: ContextStore, file: FileStatus): Promise<void> => onFile(store, file, planFreeze);
export const confirm = (store: ContextStore, file: FileStatus): Promise<void> => onFile(store, file, planConfirm);

export async function link(store: ContextStore): Promise<void> {
  await propose(store.workbench, planPointer(await freshStatus(store)), 'Lead agents to the context?', 'Add the line');
}

export async function install(store: ContextStore, withTeam: boolean): Promise<void> {
  const { workbench } = store;
  const { planInstall } = await import('../../agents/install/install.ts');
  const plan = planInstall(workbench.disk.snapshot.repo.root, withTeam ? 'only' : undefined);
  if (!(await propose(workbench, plan, 'Install the agents?', 'Install'))) return;
  await workbench.disk.context.fresh();
  store.select(AGENTS);
}

export async function correctPaths({ workbench }: ContextStore): Promise<void> {
  const { fixable } = await workbench.disk.context.fresh();
  await propose(
    workbench,
    planRenames(workbench.disk.snapshot.repo.root, fixable),
    'Correct the paths that git moved?',
    'Correct them',
  );
  await workbench.disk.context.fresh();
}

export async function accept(store: ContextStore, finding: Finding): Promise<void> {
  const { disk } = store.workbench;
  const before = store.snapshot.files.find(({ realPath }) => realPath === finding.file);
  const now = (await disk.context.fresh()).files.find(({ realPath }) => realPath === finding.file);
  if (!now || now.text !== before?.text)
    throw new TendError(`${finding.file} has changed in the meantime. Select the finding again.`);
  await applyPlan(store, planAccept(disk.snapshot.repo.root, now, finding.line));
}

export async function edit(store: ContextStore, path: string): Promise<void> {
  const { workbench, row, file } = store;
  await openInEditor(workbench, path, row?.kind === 'claim' ? row.finding.line : undefined);
  const edited = (await freshStatus(store)).files.find((each) => each.path === path);
  if (edited?.state !== 'edited' || edited.text === file?.text) return;
  const text = [
    span('tend keeps your edit. But the file still has its marker, so repo-bootstrap.sh would overwrite it.'),
  ];
  if (await workbench.ask({ title: 'Freeze it?', text, choices: ['Not now', 'Freeze it'] }))
    await freeze(store, edited);
}
