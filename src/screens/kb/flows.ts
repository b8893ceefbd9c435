import type { Plan } from '../../base/changes/change-set.ts';
import { withHome } from '../../base/files.ts';
import { plural } from '../../base/text.ts';
import { planFixes } from '../../kb/curation/fixes.ts';
import { fromVault, incomingFrom } from '../../kb/curation/incoming.ts';
import { planIngest } from '../../kb/curation/ingest.ts';
import { planInit } from '../../kb/curation/init.ts';
import { folderNamed } from '../../kb/curation/names.ts';
import { templateTypes } from '../../kb/curation/pages.ts';
import { planReport } from '../../kb/curation/report.ts';
import { planSave, planSaveAnswer } from '../../kb/curation/save.ts';
import { type KbFinding, safelyFixable } from '../../kb/lint/finding.ts';
import { createPage, renamePage } from '../../kb/operations/curation.ts';
import { shareVault } from '../../kb/operations/shared.ts';
import { folderOf, nameOf, type Page, propertyOf } from '../../kb/pages/page.ts';
import { parser } from '../../kb/pages/syntax.ts';
import { INDEX } from '../../kb/places.ts';
import { query } from '../../kb/search/query.ts';
import { contentFolders, purposeOf, usualTypeIn, wikiFolderOf } from '../../kb/vault/layout.ts';
import type { Vault } from '../../kb/vault/vault.ts';
import { type Line, span } from '../../ui/line.ts';
import { renderTokens } from '../../ui/markdown.ts';
import { editDraft, openInEditor } from '../files.ts';
import { propose } from '../shell/actions.ts';
import { fillOperation } from '../shell/operation-form.ts';
import type { KbModel } from './model.ts';

const NEW_NOTE = 'a new page';
/** What a dialog holds in a terminal of 80 columns, so that a table's rows are not wrapped again. */
const ANSWER_WIDTH = 74;

/** Every write is planned from a new reading, since agents and Obsidian write too. */
async function freshVault(model: KbModel): Promise<Vault> {
  await model.workbench.disk.kb.current();
  model.follow();
  return model.vault;
}

/** Proposes a plan, and once it is carried out shows the page that it made. */
async function carryOut(model: KbModel, plan: Plan, title: string, verb: string, path?: string): Promise<boolean> {
  if (!(await propose(model.workbench, plan, title, verb))) return false;
  const vault = await freshVault(model);
  if (path && vault.page(path)) model.reveal(path);
  return true;
}

export function edit(model: KbModel): Promise<void> {
  const { workbench, vault, visit, finding } = model;
  if (finding) return openInEditor(workbench, finding.file, finding.line);
  return openInEditor(workbench, vault.fileOf(visit?.path ?? ''), visit?.line);
}

export async function init(model: KbModel): Promise<void> {
  await carryOut(model, planInit(await freshVault(model), new Date()), 'Make the vault?', 'Make it', INDEX);
}

export function fixOne(model: KbModel, finding: KbFinding): Promise<boolean> {
  return carryOut(model, planFixes(model.vault, [finding], new Date()), `Fix it: ${finding.fix?.label}?`, 'Fix it');
}

export async function fixAll(model: KbModel): Promise<void> {
  const plan = planFixes(await freshVault(model), safelyFixable(model.reading.findings), new Date());
  await carryOut(model, plan, `Fix ${plural(plan.result.fixed, 'finding')}?`, 'Fix them');
}

export async function report(model: KbModel): Promise<void> {
  await carryOut(
    model,
    planReport(await freshVault(model), model.reading, [], new Date()),
    'Write the lint report?',
    'Write it',
  );
}

/** The selected source, all that wait, or one that the person names. */
export async function ingest(model: KbModel): Promise<void> {
  const { workbench, row, reading } = model;
  const waiting = reading.waiting.length;
  const typed =
    row?.kind === 'source' || row?.kind === 'sources'
      ? ''
      : await workbench.fill({
          title: 'Ingest',
          text: `Name a file or a web page.${waiting > 0 ? ` Leave it empty for the ${plural(waiting, 'source that waits', 'sources that wait')}.` : ''}`,
          fields: [{ label: 'Path or URL' }],
          read: ([answer = '']) => withHome(answer),
        });
  if (typed === undefined) return;
  const [vault, now] = [await freshVault(model), new Date()];
  const source = typed
    ? await incomingFrom(vault, vault.place.root, typed, now)
    : row?.kind === 'source' && fromVault(vault, row.source.path);
  const plan = planIngest(vault, { sources: source ? [source] : undefined }, now);
  const [first] = plan.result.ingested;
  await carryOut(
    model,
    plan,
    `Ingest ${plural(plan.result.ingested.length, 'source')}?`,
    'Ingest',
    first && vault.pathOf(first.page),
  );
}

/** The type that belongs where the cursor is, and in a vault with another layout the folder. */
function placeAt({ row, vault }: KbModel): { type: string | undefined; folder: string | undefined } {
  const id = row?.kind === 'folder' || row?.kind === 'page' ? row.id : '';
  const folder = wikiFolderOf(id);
  return vault.hasLayout
    ? { type: usualTypeIn(folder) ?? folder, folder: undefined }
    : { type: undefined, folder: folderOf(id) };
}

/** A link that names a folder opens only a page in it. */
function placeFor(model: KbModel, link: string): ReturnType<typeof placeAt> {
  if (!link.includes('/')) return placeAt(model);
  const folder = folderNamed(model.vault, folderOf(link));
  return { type: usualTypeIn(wikiFolderOf(`${folder}/`)), folder };
}

/** `wanted` is the path in a dead link. */
export async function newPage(model: KbModel, wanted = ''): Promise<void> {
  const vault = await freshVault(model);
  const { type: here = 'concept', folder } = placeFor(model, wanted);
  const plan = await fillOperation(model.workbench, createPage, {
    title: wanted ? `There is no "${wanted}" yet · 1 of 2` : 'New page · 1 of 2',
    text: `The type chooses the template${folder === undefined ? ' and the folder' : ''}: ${templateTypes(vault).join(', ')}.`,
    ask: { title: { value: nameOf(wanted) }, type: { value: here } },
    given: { folder, vault: vault.place.folder || '.' },
    prepare: (context) => shareVault(context, vault),
  });
  if (plan && (await carryOut(model, plan, 'New page · 2 of 2', 'Make the page', plan.result.path)))
    model.workbench.notify('Made: e fills it in', 'good');
}

export async function rename(model: KbModel, page: Page): Promise<void> {
  const vault = await freshVault(model);
  const hasTitle = propertyOf(page, 'title') === page.name;
  const plan = await fillOperation(model.workbench, renamePage, {
    title: 'Rename · 1 of 2',
    text: `Every link to ${page.name} is rewritten, and nothing else.`,
    ask: {
      name: { label: 'New name', value: page.name },
      title: hasTitle ? { label: 'Its title too', value: 'n' } : undefined,
    },
    given: { page: `/${page.path}`, vault: vault.place.folder || '.' },
    prepare: (context) => shareVault(context, vault),
  });
  if (plan) await carryOut(model, plan, 'Rename · 2 of 2', 'Rename it', vault.pathOf(plan.result.to));
}

export async function save(model: KbModel): Promise<void> {
  const { workbench, vault, unsaved } = model;
  const here = placeAt(model);
  const purposes = contentFolders(vault).map(
    (folder) => `- ${usualTypeIn(folder.name) ?? folder.name}: ${purposeOf(folder).slice(0, 56)}`,
  );
  const named = await workbench.fill({
    title: 'Save a note · 1 of 3',
    text: ['Name it, then write it in your editor. If its subject has a page, it is added there.', ...purposes].join(
      '\n',
    ),
    fields: [
      { label: 'Title', value: unsaved?.title },
      { label: 'Type', value: unsaved?.type ?? here.type ?? 'synthesis' },
    ],
    read([title = '', type = '']) {
      // Whatever would stop the save is said now, before the text is written.
      planSave(vault, { title, type, folder: here.folder, text: 'Not written yet.' }, new Date());
      return { title, type };
    },
  });
  if (!named) return;
  const text = await editDraft(workbench, NEW_NOTE, `${named.title}.md`, unsaved?.text.trimEnd() ?? '');
  model.unsaved = text.trim() ? { ...named, text } : undefined;
  if (!model.unsaved) {
    workbench.drafts.drop(NEW_NOTE);
    return workbench.notify('The text is empty, so nothing was saved');
  }
  const plan = planSave(await freshVault(model), { ...model.unsaved, folder: here.folder }, new Date());
  if (!(await carryOut(model, plan, 'Save a note · 3 of 3', 'Save it', plan.result.path)))
    return workbench.notify('Not saved: s takes up the text again');
  model.unsaved = undefined;
  workbench.drafts.drop(NEW_NOTE);
}

/** Only a table is drawn: any other passage may be a piece of a fence, where every character counts. */
function passageText(text: string): Line {
  const tokens = parser.parse(text, {});
  const rows = tokens[0]?.type === 'table_open' ? renderTokens(tokens, ANSWER_WIDTH).rows : [[span(text)]];
  return rows.flatMap((row) => [...row, span('\n')]);
}

export async function ask(model: KbModel): Promise<void> {
  const { workbench } = model;
  const vault = await freshVault(model);
  const answer = await workbench.fill({
    title: 'Ask the vault',
    text: 'The answer is quoted from its pages. Start with quick: or deep: to read less or more.',
    fields: [{ label: 'Question' }],
    read: ([question = '']) => query(vault, question),
  });
  if (!answer) return;
  const { question, passages, gap, pages_read: read } = answer;
  const [first] = passages;
  const choice = await workbench.choose({
    title: question,
    text: [
      ...passages.flatMap(({ page, heading, text }) => [
        span(page, 'title'),
        span(heading ? ` › ${heading}\n` : '\n', 'dim'),
        ...passageText(text),
        span('\n'),
      ]),
      ...(gap ? [span(`Gap: ${gap}\n\n`, 'bad')] : []),
      span(`${plural(read.length, 'page')} read`, 'dim'),
    ],
    choices: first && ['Close', `Go to ${first.page}`, ...(workbench.readOnly ? [] : ['Save the answer as a page'])],
    isWide: true,
  });
  if (choice === 1 && first) model.goTo(vault.pathOf(first.file), first.line);
  if (choice !== 2) return;
  const plan = planSaveAnswer(await freshVault(model), answer, new Date());
  await carryOut(model, plan, 'Save the answer?', 'Save it', plan.result.path);
}
