import { posix } from 'node:path';
import type { Plan } from '../../base/changes/change-set.ts';
import { refusal, TendError } from '../../base/errors.ts';
import type { Json } from '../../base/json.ts';
import { capitalized, kebabCase, plainText } from '../../base/text.ts';
import { propertyLines, withProperties } from '../pages/front-matter.ts';
import { declaredTags, folderOf, nameOf, type Page, parsePage, propertyOf } from '../pages/page.ts';
import { escapeMarkdown } from '../pages/syntax.ts';
import { type Answer, answerText } from '../search/query.ts';
import { contentFolders, isContent, usualTypeIn, wikiFolderOf } from '../vault/layout.ts';
import { Mentions } from '../vault/mentions.ts';
import type { Vault } from '../vault/vault.ts';
import { VaultDraft } from './draft.ts';
import { addToIndexes } from './indexes.ts';
import { folderFor, folderNamed, nameFor, nameWarnings, requireUnusedName } from './names.ts';
import { addLogEntry, updateHotCache } from './records.ts';
import { summaryOf } from './summary.ts';
import { pageText } from './templates.ts';

export interface SaveRequest {
  /** The default is the title that the text itself has. */
  title?: string;
  text: string;
  type?: string;
  folder?: string;
  tags?: string[];
  /** Says where the text came from, for the log. */
  from?: string;
  properties?: Record<string, Json>;
}

export type PagePlan = Plan<{ file: string; path: string }>;

/**
 * Chooses the page's type. If none is given, it is the folder's usual type, or one that starts or ends the title, as in
 * "BGP Runbook".
 */
function typeFor(vault: Vault, { type, folder }: SaveRequest, title: string, note: Page): string {
  const words = kebabCase(title);
  const named = ['runbook', 'incident', 'known-issue', 'comparison'].find(
    (each) => words.startsWith(`${each}-`) || words.endsWith(`-${each}`),
  );
  const hasFolder = contentFolders(vault).some(({ name }) => usualTypeIn(name) === named);
  const ofFolder = folder && usualTypeIn(wikiFolderOf(`${folderNamed(vault, folder)}/`));
  return kebabCase(type || note.type || ofFolder || (hasFolder && named) || 'synthesis');
}

/** Returns the existing content page with this name or alias. It throws if another kind of file has the name. */
function existingPage(vault: Vault, name: string): Page | undefined {
  const [path] = vault.resolver.named(`${name}.md`);
  const [page, another] = path ? [vault.page(path)] : vault.withAlias(name);
  if (page && !another && isContent(vault, page.path) && vault.pages.includes(page)) return page;
  requireUnusedName(vault, name);
  return undefined;
}

function relatedTo(vault: Vault, note: Page): string[] {
  const named = new Mentions(vault.pages.filter(({ path }) => isContent(vault, path))).within(note.text, note.prose);
  const linked = note.links.flatMap(({ path }) => (path && vault.page(vault.resolver.resolve(path, ''))) || []);
  return [...new Set([...linked, ...named.map(({ page }) => page)])].map(({ path }) => vault.resolver.linkTo(path));
}

const listed = ({ properties }: Page, key: string): string[] => properties.get(key)?.values ?? [];

const tagsFrom = (typed: string[]): string[] => [
  ...new Set(typed.map((tag) => tag.toLowerCase().replace(/^#/, '').replace(/\s+/g, '-'))),
];

/**
 * Returns an existing page's text with the missing tags added. Its other properties are kept, so a warning names the
 * note's properties that are left out.
 */
function mergeInto(
  vault: Vault,
  page: Page,
  note: Page,
  request: SaveRequest,
  tags: string[],
): { text: string; warnings: string[] } {
  const existingTags = declaredTags(page);
  const missingTags = tags.filter((tag) => !tagsFrom(existingTags).includes(tag));
  const differing = [...note.properties].filter(
    ([key, { values }]) =>
      key !== 'tags' &&
      !(key === 'title' && values[0] === page.name) &&
      values.join('\n') !== page.properties.get(key)?.values.join('\n'),
  );
  const dropped = [
    ...differing.map(([, { key }]) => key),
    ...(page.problem && missingTags.length > 0 ? ['tags'] : []),
    ...(request.type && kebabCase(request.type) !== kebabCase(page.type) ? ['type'] : []),
    ...(request.folder && folderNamed(vault, request.folder) !== folderOf(page.path) ? ['folder'] : []),
  ];
  return {
    text:
      missingTags.length > 0 && !page.problem
        ? withProperties(page.text, vault.fileOf(page.path), { tags: [...existingTags, ...missingTags] })
        : page.text,
    warnings: [
      `${page.name} has a page already, so the text goes at its end.`,
      ...(dropped.length > 0
        ? [
            `That page keeps its own properties and folder, so these were left out: ${[...new Set(dropped)].join(', ')}.`,
          ]
        : []),
    ],
  };
}

function newPageText(
  draft: VaultDraft,
  note: Page,
  request: SaveRequest & { type: string; title: string; tags: string[] },
  body: string,
): string {
  const { type, title, tags } = request;
  // The note's own properties are copied line by line, which keeps their types, nested values and comments.
  const lines = propertyLines(note.text, note);
  const overridden = ['type', 'title', 'tags', 'related', ...Object.keys(request.properties ?? {})];
  const kept = [...note.properties].filter(([key]) => !overridden.includes(key));
  const own = Object.fromEntries(
    kept.map(([key, { key: typed, values, isList }]) => {
      if (lines) return [key, undefined];
      return [typed, isList ? values : (values[0] ?? '')];
    }),
  );
  const properties = {
    status: type === 'decision' ? 'active' : 'developing',
    decision_date: type === 'decision' ? draft.today : undefined,
    ...own,
    ...request.properties,
    type,
    title,
    tags: tagsFrom([type, ...tags]),
    related: [...new Set([...listed(note, 'related'), ...relatedTo(draft.vault, note)])],
  };
  const keptLines = kept.map(([key]) => lines?.get(key) ?? '').join('');
  return pageText(type, title, draft.today, properties, body).replace('\n---\n', () => `\n${keptLines}---\n`);
}

/** Plans to save a text as a page. If its subject already has a page, the text is appended and nothing is replaced. */
export function planSave(vault: Vault, request: SaveRequest, now: Date): PagePlan {
  const note = parsePage('', plainText(request.text));
  const [first] = note.headings;
  const ownHeading =
    first?.level === 1 && note.text.slice(note.bodyStart, first.start).trim() === '' ? first : undefined;
  const title = request.title?.trim() || propertyOf(note, 'title') || ownHeading?.text;
  const body = note.text
    .slice(ownHeading?.end ?? note.bodyStart)
    .replace(/^\s*\n/, '')
    .trimEnd();
  if (note.problem) throw new TendError(`in the text to save, ${note.problem.message}`);
  if (note.text.includes('\0') || body === '') throw new TendError('there is no text to save.');
  if (!title) throw new TendError('give the page a title.');

  const draft = new VaultDraft(vault, now);
  const existing = existingPage(vault, nameFor(title));
  // "C#" and "C" are different subjects, but get the same file name.
  if (existing && /\S#/.test(title) && ![propertyOf(existing, 'title'), ...existing.aliases].includes(title))
    throw refusal(
      `a name cannot contain #, so "${title}" would be added to ${vault.fileOf(existing.path)}. Choose another title.`,
    );
  const type = existing?.type || typeFor(vault, request, title, note);
  const path = existing?.path ?? posix.join(folderFor(vault, type, request.folder), `${nameFor(title)}.md`);
  if (existing?.text.includes(`\n\n${body}\n`)) throw refusal(`${vault.fileOf(path)} contains this text already.`);
  const tags = tagsFrom([...listed(note, 'tags'), ...(request.tags ?? [])]);
  const added = existing && mergeInto(vault, existing, note, request, tags);
  if (added) draft.put(path, `${added.text.trimEnd()}\n\n## Added ${draft.today}\n\n${body}\n`);
  else
    draft.create(
      path,
      newPageText(
        draft,
        note,
        { ...request, type, title, tags },
        `# ${ownHeading?.text ?? escapeMarkdown(title)}\n\n${body}`,
      ),
    );
  if (vault.hasLayout) {
    const link = draft.resolver.linkTo(path);
    addToIndexes(draft, [{ path, summary: summaryOf(existing ?? note) }], true);
    addLogEntry(draft, 'save', escapeMarkdown(title), {
      Type: type,
      Location: `\`${path}\``,
      From: escapeMarkdown(request.from ?? 'a note'),
    });
    updateHotCache(draft, `${existing ? 'Added to' : 'Saved'} ${link}.`);
  }
  return {
    set: { title: `save ${nameOf(path)}`, changes: draft.setUpdatedDates().changes() },
    summary: `${existing ? 'Added it to' : 'Saved'} ${vault.fileOf(path)}.`,
    warnings: [...nameWarnings(title), ...(added?.warnings ?? [])],
    result: { file: vault.fileOf(path), path, ...draft.report() },
  };
}

/** Plans to save the passages that a query quoted as a question page. */
export function planSaveAnswer(vault: Vault, answer: Answer, now: Date): PagePlan {
  const { question, passages, gap, mode } = answer;
  if (passages.length === 0) throw refusal('There is no answer to save.');
  const properties = { question, answer_quality: gap ? 'draft' : 'solid' };
  const title = capitalized(question);
  return planSave(
    vault,
    { title, text: `## Answer\n\n${answerText(answer)}`, type: 'question', from: `a ${mode} query`, properties },
    now,
  );
}
