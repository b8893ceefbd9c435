import { attemptAsync, refusal } from '../../base/errors.ts';
import { equal, type JsonObject, keysOfAll, own, withKey } from '../../base/json.ts';
import { plainText, plural } from '../../base/text.ts';
import { type CauseGroup, planConfirmGroup, stillStale } from '../../engine/annotations/editing/confirm.ts';
import { annotationAsDocument, annotationFromDocument } from '../../engine/annotations/editing/document.ts';
import type { Moves } from '../../engine/annotations/editing/moves.ts';
import { planOrphanCleanup } from '../../engine/annotations/editing/orphans.ts';
import { recommendedFields } from '../../engine/annotations/editing/quality.ts';
import { annotationOf, planWrite } from '../../engine/annotations/editing/write.ts';
import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { judge } from '../../engine/annotations/freshness/judge.ts';
import { describeValue } from '../../engine/annotations/review/prose.ts';
import { emptyStore, serializeStore } from '../../engine/annotations/store/store.ts';
import { shortName } from '../../engine/graph/ids.ts';
import { span } from '../../ui/text/line.ts';
import { approve } from '../shared/changes.ts';
import { editDraft } from '../shared/editing.ts';
import type { AnnotationsStore, Draft } from './store.ts';

const nameOf = ({ id, file }: NodeStatus): string => file ?? shortName(id);

/** Stamps the annotation with the code that was shown, so that code which changed meanwhile still makes it stale. */
async function saveWhole(
  { workbench }: AnnotationsStore,
  { graph }: Catalog,
  { id, node }: NodeStatus,
  annotationFrom: (stored: JsonObject) => JsonObject,
  done: string,
): Promise<void> {
  const current = await judge(await workbench.disk.freshStore(), graph);
  const status = current.computeStatus(id, node);
  const { set, warnings } = planWrite(
    current,
    status,
    { kind: 'whole', fields: annotationFrom(annotationOf(status)) },
    new Date(),
  );
  await workbench.apply(set);
  workbench.notify(warnings[0] ?? done, warnings[0] ? 'bad' : 'good');
}

export function confirmAnnotation(store: AnnotationsStore, catalog: Catalog, status: NodeStatus): Promise<void> {
  const asShown = (stored: JsonObject): JsonObject => {
    if (equal(stored, annotationOf(status))) return stored;
    throw refusal(`The annotation of ${status.id} has changed since it was shown, so nothing was written. Look again.`);
  };
  return saveWhole(store, catalog, status, asShown, `Confirmed ${nameOf(status)}`);
}

/** Returns the stored annotation with only the fields that the person changed, since an agent may have written others meanwhile. */
function withEdits(stored: JsonObject, draft: Draft): JsonObject {
  const edited = annotationFromDocument(draft.text);
  const changed = keysOfAll(draft.base, edited).filter((field) => !equal(own(draft.base, field), own(edited, field)));
  const clashing = changed.filter((field) =>
    [draft.base, edited].every((annotation) => !equal(own(annotation, field), own(stored, field))),
  );
  if (clashing.length === 0)
    return changed.reduce((annotation, field) => withKey(annotation, field, own(edited, field)), stored);
  // Once told, the person may overrule it.
  draft.base = clashing.reduce((annotation, field) => withKey(annotation, field, own(stored, field)), draft.base);
  const theirs = clashing.map((field) => `${field}: ${describeValue(own(stored, field) ?? '(removed)')}`).join('\n');
  throw refusal(`Not saved: someone else has meanwhile written\n\n${theirs}\n\nSaving again replaces that.`);
}

export async function editAnnotation(store: AnnotationsStore, catalog: Catalog, status: NodeStatus): Promise<void> {
  const { workbench, drafts } = store;
  const earlier = drafts.get(status.id);
  const base = earlier?.base ?? annotationOf(status);
  const document = annotationAsDocument(base, recommendedFields(status));
  const edited = await editDraft(workbench, status.id, `${nameOf(status)}.annotation.md`, earlier?.text ?? document);
  const dropDraft = (): void => {
    drafts.delete(status.id);
    workbench.drafts.drop(status.id);
    store.changed();
  };
  const draft = { base, text: plainText(edited).trimEnd() };
  if (draft.text === document || draft.text === '') {
    dropDraft();
    return workbench.notify(
      status.state === 'stale'
        ? 'You changed nothing, so nothing was saved. Press `c` to confirm it.'
        : 'You changed nothing, so nothing was saved',
    );
  }
  drafts.set(status.id, draft);
  store.changed();
  const failure = await attemptAsync(
    saveWhole(
      store,
      catalog,
      status,
      (stored) => withEdits(stored, draft),
      `Saved the annotation of ${nameOf(status)}`,
    ),
  );
  if (failure)
    throw refusal(`${failure.message}\n\nYour text is kept. Press \`e\` to open it again, or empty it to drop it.`);
  dropDraft();
}

/** Moves those of the orphans whose files were renamed, or removes them, once the diff is approved. */
export async function tidyOrphans(
  { workbench }: AnnotationsStore,
  ids: string[],
  action: 'move' | 'remove',
): Promise<void> {
  const { disk } = workbench;
  const moves: Moves = new Map([...disk.code.moves].filter(([from]) => action === 'move' && ids.includes(from)));
  const set = planOrphanCleanup(await disk.freshStore(), moves, action === 'remove' ? ids : [], new Date());
  const isMove = action === 'move';
  const count = plural(isMove ? moves.size : ids.length, 'annotation');
  const verb = `${isMove ? 'Move' : 'Remove'} ${count}`;
  const overview = isMove ? [...moves].map((pair) => pair.join(' → ')) : ids;
  if (!(await approve(workbench, set, `${verb}?`, verb, overview))) return;
  await workbench.apply(set);
  workbench.notify(`${isMove ? 'Moved' : 'Removed'} ${count}`, 'good');
}

export async function startStore({ workbench }: AnnotationsStore): Promise<void> {
  const { path } = await workbench.disk.freshStore();
  const create = { kind: 'file', path, before: undefined, after: serializeStore(emptyStore()) } as const;
  await workbench.apply({ title: `create ${path}`, changes: [create], locks: [path] });
  workbench.notify(`Created ${path}`, 'good');
}

/** Confirms the group's annotations for the change that is shown. It is refused if one of them was rewritten meanwhile. */
export async function confirmGroup(
  { workbench }: AnnotationsStore,
  catalog: Catalog,
  group: CauseGroup,
): Promise<void> {
  await workbench.apply(planConfirmGroup(catalog, group, new Date()));
  const rest = stillStale(group).length;
  workbench.notify(
    `Confirmed ${plural(group.members.length, 'annotation')}${rest > 0 ? `; ${plural(rest, 'stays', 'stay')} stale for another cause` : ''}`,
    'good',
  );
}

export async function chooseImpact(store: AnnotationsStore): Promise<void> {
  const node = store.selected?.node ?? store.catalog?.graph.nodeAt(store.group?.file);
  if (!node || !store.catalog) return;
  if (!store.selected) store.reveal(store.catalog.statusOf(node));
  const names = store.catalog.graph.exportsOf(node).map(({ name }) => name);
  const question = {
    title: 'What depends on',
    text: [span(node.file)],
    choices: ['Cancel', 'The whole module', ...names],
    isHarmless: true,
  };
  const choice = names.length > 0 ? await store.workbench.choose(question) : 1;
  if (choice > 0) store.showImpact(names[choice - 2]);
}
