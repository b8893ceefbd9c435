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
import { type Line, span } from '../../ui/text/line.ts';
import { renderTokens } from '../../ui/text/markdown.ts';
import { propose } from '../shared/changes.ts';
import { editDraft, openInEditor } from '../shared/editing.ts';
import { fillOperation } from '../shared/operation-form.ts';
import type { KbStore } from './store.ts';

const NEW_NOTE = 'a new page';
/** This is what a dialog holds in a terminal of 80 columns, so that a table's rows are not wrapped again. */
const ANSWER_WIDTH = 74;

/** Every write is planned from a new snapshot, since agents and Obsidian write too. */
async function freshVault(store: KbStore): Promise<Vault> {
  await store.workbench.disk.kb.current();
  store.follow();
  return store.vault;
}

/** Proposes a plan, and once it is applied shows the page that it made. */
async function proposeAndShow(
  store: KbStore,
  plan: Plan,
  title: string,
  verb: string,
  path?: string,
): Promise<boolean> {
  if (!(await propose(store.workbench, plan, title, verb))) return false;
  const vault = await freshVault(store);
  if (path && vault.page(path)) store.reveal(path);
  return true;
}

export function edit(store: KbStore): Promise<void> {
  const { workbench, vault, visit, finding } = store;
  if (finding) return openInEditor(workbench, finding.file, finding.line);
  return openInEditor(workbench, vault.fileOf(visit?.path ?? ''), visit?.line);
}

export async function init(store: KbStore): Promise<void> {
  await proposeAndShow(store, planInit(await freshVault(store), new Date()), 'Make the vault?', 'Make it', INDEX);
}

export function fixOne(store: KbStore, finding: KbFinding): Promise<boolean> {
  return proposeAndShow(
    store,
    planFixes(store.vault, [finding], new Date()),
    `Fix it: ${finding.fix?.label}?`,
    'Fix it',
  );
}

export async function fixAll(store: KbStore): Promise<void> {
  const plan = planFixes(await freshVault(store), safelyFixable(store.snapshot.findings), new Date());
  await proposeAndShow(store, plan, `Fix ${plural(plan.result.fixed, 'finding')}?`, 'Fix them');
}

export async function report(store: KbStore): Promise<void> {
  await proposeAndShow(
    store,
    planReport(await freshVault(store), store.snapshot, [], new Date()),
    'Write the lint report?',
    'Write it',
  );
}

/** Ingests the selected source, all that wait, or one that the person names. */
export async function ingest(store: KbStore): Promise<void> {
  const { workbench, row, snapshot } = store;
  const waiting = snapshot.waiting.length;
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
  const vault = await freshVault(store);
  const now = new Date();
  const source = typed
    ? await incomingFrom(vault, vault.place.root, typed, now)
    : row?.kind === 'source' && fromVault(vault, row.source.path);
  const plan = planIngest(vault, { sources: source ? [source] : undefined }, now);
  const [first] = plan.result.ingested;
  await proposeAndShow(
    store,
    plan,
    `Ingest ${plural(plan.result.ingested.length, 'source')}?`,
    'Ingest',
    first && vault.pathOf(first.page),
  );
}

/** Returns the type that belongs where the cursor is, and in a vault with another layout the folder. */
function placeAt({ row, vault }: KbStore): { type: string | undefined; folder: string | undefined } {
  const id = row?.kind === 'folder' || row?.kind === 'page' ? row.id : '';
  const folder = wikiFolderOf(id);
  return vault.hasLayout
    ? { type: usualTypeIn(folder) ?? folder, folder: undefined }
    : { type: undefined, folder: folderOf(id) };
}

/** A link that names a folder opens only a page in it. */
function placeFor(store: KbStore, link: string): ReturnType<typeof placeAt> {
  if (!link.includes('/')) return placeAt(store);
  const folder = folderNamed(store.vault, folderOf(link));
  return { type: usualTypeIn(wikiFolderOf(`${folder}/`)), folder };
}

/** `wanted` is the path in a dead link. */
export async function newPage(store: KbStore, wanted = ''): Promise<void> {
  const vault = await freshVault(store);
  const { type: here = 'concept', folder } = placeFor(store, wanted);
  const plan = await fillOperation(store.workbench, createPage, {
    title: wanted ? `There is no "${wanted}" yet · 1 of 2` : 'New page · 1 of 2',
    text: `The type chooses the template${folder === undefined ? ' and the folder' : ''}: ${templateTypes(vault).join(', ')}.`,
    ask: { title: { value: nameOf(wanted) }, type: { value: here } },
    given: { folder, vault: vault.place.folder || '.' },
    prepare: (context) => shareVault(context, vault),
  });
  if (plan && (await proposeAndShow(store, plan, 'New page · 2 of 2', 'Make the page', plan.result.path)))
    store.workbench.notify('Created the page. Press `e` to edit it.', 'good');
}

export async function rename(store: KbStore, page: Page): Promise<void> {
  const vault = await freshVault(store);
  const hasTitle = propertyOf(page, 'title') === page.name;
  const plan = await fillOperation(store.workbench, renamePage, {
    title: 'Rename · 1 of 2',
    text: `Every link to ${page.name} is rewritten, and nothing else.`,
    ask: {
      name: { label: 'New name', value: page.name },
      title: hasTitle ? { label: 'Its title too', value: 'n' } : undefined,
    },
    given: { page: `/${page.path}`, vault: vault.place.folder || '.' },
    prepare: (context) => shareVault(context, vault),
  });
  if (plan) await proposeAndShow(store, plan, 'Rename · 2 of 2', 'Rename it', vault.pathOf(plan.result.to));
}

export async function save(store: KbStore): Promise<void> {
  const { workbench, vault, unsaved } = store;
  const here = placeAt(store);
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
  store.unsaved = text.trim() ? { ...named, text } : undefined;
  if (!store.unsaved) {
    workbench.drafts.drop(NEW_NOTE);
    return workbench.notify('The text is empty, so nothing was saved');
  }
  const plan = planSave(await freshVault(store), { ...store.unsaved, folder: here.folder }, new Date());
  if (!(await proposeAndShow(store, plan, 'Save a note · 3 of 3', 'Save it', plan.result.path)))
    return workbench.notify('Not saved. Press `s` to go on with the text.');
  store.unsaved = undefined;
  workbench.drafts.drop(NEW_NOTE);
}

/** Only a table is drawn: any other passage may be a piece of a fence, where every character counts. */
function passageText(text: string): Line {
  const tokens = parser.parse(text, {});
  const rows = tokens[0]?.type === 'table_open' ? renderTokens(tokens, ANSWER_WIDTH).rows : [[span(text)]];
  return rows.flatMap((row) => [...row, span('\n')]);
}

export async function ask(store: KbStore): Promise<void> {
  const { workbench } = store;
  const vault = await freshVault(store);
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
  if (choice === 1 && first) store.goTo(vault.pathOf(first.file), first.line);
  if (choice !== 2) return;
  const plan = planSaveAnswer(await freshVault(store), answer, new Date());
  await proposeAndShow(store, plan, 'Save the answer?', 'Save it', plan.result.path);
}
