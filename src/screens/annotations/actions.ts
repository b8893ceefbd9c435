import { attemptAsync, refusal } from '../../base/errors.ts';
import { equal, type JsonObject, keysOfAll, own, withKey } from '../../base/json.ts';
import { plainText, plural } from '../../base/text.ts';
import { annotationAsDocument, annotationFromDocument } from '../../engine/annotations/editing/document.ts';
import type { Moves } from '../../engine/annotations/editing/moves.ts';
import { planOrphanCleanup } from '../../engine/annotations/editing/orphans.ts';
import { recommendedFields } from '../../engine/annotations/editing/quality.ts';
import { annotationOf, planWrite } from '../../engine/annotations/editing/write.ts';
import { Catalog, type NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { describeValue } from '../../engine/annotations/review/prose.ts';
import { emptyStore, serializeStore } from '../../engine/annotations/store/store.ts';
import { shortName } from '../../engine/graph/ids.ts';
import { editDraft } from '../files.ts';
import { approve } from '../shell/actions.ts';
import type { AnnotationsModel, Draft } from './model.ts';

const nameOf = ({ id, file }: NodeStatus): string => file ?? shortName(id);

/** Stamps the note with the code that was on show, so that code which changed meanwhile still makes it stale. */
async function saveWhole(
  { workbench }: AnnotationsModel,
  { graph }: Catalog,
  { id, node }: NodeStatus,
  noteFrom: (stored: JsonObject) => JsonObject,
  done: string,
): Promise<void> {
  const current = new Catalog(await workbench.disk.freshStore(), graph);
  const standing = current.computeStatus(id, node);
  const { set, warnings } = planWrite(
    current,
    standing,
    { kind: 'whole', fields: noteFrom(annotationOf(standing)) },
    new Date(),
  );
  await workbench.apply(set);
  workbench.notify(warnings[0] ?? done, warnings[0] ? 'bad' : 'good');
}

export function confirmNote(model: AnnotationsModel, catalog: Catalog, standing: NodeStatus): Promise<void> {
  const asShown = (stored: JsonObject): JsonObject => {
    if (equal(stored, annotationOf(standing))) return stored;
    throw refusal(`The note of ${standing.id} has changed since it was shown, so nothing was written. Look again.`);
  };
  return saveWhole(model, catalog, standing, asShown, `Confirmed ${nameOf(standing)}`);
}

/** The stored note with only the fields that the person changed, since an agent may have written others meanwhile. */
function withEdits(stored: JsonObject, draft: Draft): JsonObject {
  const edited = annotationFromDocument(draft.text);
  const changed = keysOfAll(draft.base, edited).filter((field) => !equal(own(draft.base, field), own(edited, field)));
  const clashing = changed.filter((field) =>
    [draft.base, edited].every((note) => !equal(own(note, field), own(stored, field))),
  );
  if (clashing.length === 0) return changed.reduce((note, field) => withKey(note, field, own(edited, field)), stored);
  // Once told, the person may overrule it.
  draft.base = clashing.reduce((note, field) => withKey(note, field, own(stored, field)), draft.base);
  const theirs = clashing.map((field) => `${field}: ${describeValue(own(stored, field) ?? '(removed)')}`).join('\n');
  throw refusal(`Not saved: someone else has meanwhile written\n\n${theirs}\n\nSaving again replaces that.`);
}

export async function editNote(model: AnnotationsModel, catalog: Catalog, standing: NodeStatus): Promise<void> {
  const { workbench, drafts } = model;
  const earlier = drafts.get(standing.id);
  const base = earlier?.base ?? annotationOf(standing);
  const document = annotationAsDocument(base, recommendedFields(standing));
  const edited = await editDraft(workbench, standing.id, `${nameOf(standing)}.note.md`, earlier?.text ?? document);
  const dropDraft = (): void => {
    drafts.delete(standing.id);
    workbench.drafts.drop(standing.id);
  };
  const draft = { base, text: plainText(edited).trimEnd() };
  if (draft.text === document || draft.text === '') {
    dropDraft();
    return workbench.notify(
      standing.state === 'stale' ? 'Not changed, so not saved: c confirms it' : 'Not changed, so not saved',
    );
  }
  drafts.set(standing.id, draft);
  const failure = await attemptAsync(
    saveWhole(model, catalog, standing, (stored) => withEdits(stored, draft), `Saved the note of ${nameOf(standing)}`),
  );
  if (failure) throw refusal(`${failure.message}\n\nYour text is kept: e opens it again, and emptying it drops it.`);
  dropDraft();
}

/** Moves those of the orphans whose files were renamed, or removes them, once the diff is approved. */
export async function tidyOrphans(
  { workbench }: AnnotationsModel,
  ids: string[],
  action: 'move' | 'remove',
): Promise<void> {
  const { disk } = workbench;
  const moves: Moves = new Map([...disk.code.moves].filter(([from]) => action === 'move' && ids.includes(from)));
  const set = planOrphanCleanup(await disk.freshStore(), moves, action === 'remove' ? ids : [], new Date());
  const [verb, done, count] =
    action === 'move'
      ? ['Move', 'Moved', plural(moves.size, 'note')]
      : ['Remove', 'Removed', plural(ids.length, 'note')];
  if (
    !(await approve(
      workbench,
      set,
      `${verb} ${count}?`,
      `${verb} ${count}`,
      action === 'move' ? [...moves].map((pair) => pair.join(' → ')) : ids,
    ))
  )
    return;
  await workbench.apply(set);
  workbench.notify(`${done} ${count}`, 'good');
}

export async function startStore({ workbench }: AnnotationsModel): Promise<void> {
  const { path } = await workbench.disk.freshStore();
  const create = { kind: 'file', path, before: undefined, after: serializeStore(emptyStore()) } as const;
  await workbench.apply({ title: `create ${path}`, changes: [create], locks: [path] });
  workbench.notify(`Created ${path}`, 'good');
}
