import { orProblem, refusal, TendError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { plainText, plural } from '../../base/text.ts';
import { Catalog, type Standing } from '../../engine/annotations/freshness/catalog.ts';
import { noteAsDocument, noteFromDocument } from '../../engine/annotations/notes/document.ts';
import type { Moves } from '../../engine/annotations/notes/moves.ts';
import { planTidying } from '../../engine/annotations/notes/orphans.ts';
import { recommendedFields } from '../../engine/annotations/notes/quality.ts';
import { planWrite, wholeNote } from '../../engine/annotations/notes/write.ts';
import { emptyStore, serializeStore } from '../../engine/annotations/store/store.ts';
import { shortName } from '../../engine/graph/ids.ts';
import { editText } from '../../ui/editor.ts';
import { approve } from '../shell/actions.ts';
import type { AnnotationsModel } from './model.ts';

const nameOf = ({ id, file }: Standing): string => file ?? shortName(id);

/** Stamps the note with the code that was on show, so that code which changed meanwhile still makes it stale. */
async function saveWhole(
  { workbench }: AnnotationsModel,
  shown: Catalog,
  { id, node }: Standing,
  fields: JsonObject,
): Promise<string[]> {
  const working = await workbench.disk.freshStore();
  if (working.store.entries.get(id) !== shown.working.store.entries.get(id)) {
    await workbench.disk.refresh();
    throw refusal(`The note of ${id} has changed since it was shown, so nothing was written. Look again.`);
  }
  const current = new Catalog(working, shown.graph);
  const { set, warnings } = planWrite(current, current.judge(id, node), { kind: 'whole', fields }, new Date());
  await workbench.apply(set);
  return warnings;
}

export async function confirmNote(model: AnnotationsModel, catalog: Catalog, standing: Standing): Promise<void> {
  const [warning] = await saveWhole(model, catalog, standing, wholeNote(standing));
  model.workbench.notify(warning ?? `Confirmed ${nameOf(standing)}`, warning ? 'bad' : 'good');
}

export async function editNote(model: AnnotationsModel, catalog: Catalog, standing: Standing): Promise<void> {
  const { workbench, drafts } = model;
  const document = noteAsDocument(wholeNote(standing), recommendedFields(standing));
  const edited = await workbench.handOff(() =>
    editText(drafts.get(standing.id) ?? document, `${nameOf(standing)}.note.md`),
  );
  const text = plainText(edited).trimEnd();
  drafts.delete(standing.id);
  if (text === document || text === '')
    return workbench.notify(
      standing.state === 'stale' ? 'Not changed, so not saved: c confirms it' : 'Not changed, so not saved',
    );
  drafts.set(standing.id, text);
  const save = async (): Promise<string[]> => saveWhole(model, catalog, standing, noteFromDocument(text));
  const warnings = await orProblem(save());
  if (warnings instanceof TendError) throw refusal(`${warnings.message}\n\nYour text is kept: e opens it again.`);
  drafts.delete(standing.id);
  workbench.notify(warnings[0] ?? `Saved the note of ${nameOf(standing)}`, warnings[0] ? 'bad' : 'good');
}

/** Moves those of the orphans whose files were renamed, or removes them, once the diff is approved. */
export async function tidyOrphans(
  { workbench }: AnnotationsModel,
  ids: string[],
  action: 'move' | 'remove',
): Promise<void> {
  const { disk } = workbench;
  const moves: Moves = new Map([...disk.code.moves].filter(([from]) => action === 'move' && ids.includes(from)));
  const set = planTidying(await disk.freshStore(), moves, action === 'remove' ? ids : [], new Date());
  const [verb, done, count] =
    action === 'move'
      ? ['Move', 'Moved', plural(moves.size, 'note')]
      : ['Remove', 'Removed', plural(ids.length, 'note')];
  if (!(await approve(workbench, set, `${verb} ${count}?`, `${verb} ${count}`))) return;
  await workbench.apply(set);
  workbench.notify(`${done} ${count}`, 'good');
}

export async function startStore({ workbench }: AnnotationsModel): Promise<void> {
  const { path } = await workbench.disk.freshStore();
  const create = { kind: 'file', path, before: undefined, after: serializeStore(emptyStore()) } as const;
  await workbench.apply({ title: `create ${path}`, changes: [create], locks: [path] });
  workbench.notify(`Created ${path}`, 'good');
}
