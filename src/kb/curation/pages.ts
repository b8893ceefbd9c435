import { posix } from 'node:path';
import { refusal, TendError } from '../../base/errors.ts';
import { kebabCase, plainText } from '../../base/text.ts';
import { readFrontMatter, withProperties } from '../pages/front-matter.ts';
import { nameOf, parsePage, versionOf } from '../pages/page.ts';
import { LOG } from '../places.ts';
import { isLintReport } from '../vault/layout.ts';
import type { Vault } from '../vault/vault.ts';
import { VaultDraft } from './draft.ts';
import { addToIndexes } from './indexes.ts';
import { folderFor, nameFor, nameWarnings, requireUnusedName } from './names.ts';
import type { PagePlan } from './save.ts';
import { builtInTemplate, fillTemplate, TEMPLATE_TYPES } from './templates.ts';

export function templateTypes({ templates }: Vault): string[] {
  return [...new Set([...TEMPLATE_TYPES, ...templates.map(({ name }) => kebabCase(name))])];
}

function pagePlan(draft: VaultDraft, path: string, verb: string, done: string, warnings: string[] = []): PagePlan {
  const file = draft.vault.fileOf(path);
  const changes = draft.changes();
  return {
    set: { title: `${verb} ${nameOf(path)}`, changes },
    summary: changes.length > 0 ? `${done} ${file}.` : `${file} is already up to date.`,
    warnings,
    result: { file, path },
  };
}

/** Plans a new page from the vault's template for its type, or else from the built-in template. */
export function planNewPage(
  vault: Vault,
  request: { type: string; title: string; folder?: string },
  now: Date,
): PagePlan {
  const type = kebabCase(request.type);
  const name = nameFor(request.title);
  const path = posix.join(folderFor(vault, type, request.folder), `${name}.md`);
  const template = vault.templates.find((each) => kebabCase(each.name) === type)?.text ?? builtInTemplate(type);
  const { text, skipped } = fillTemplate(template, name, now);
  const draft = new VaultDraft(vault, now);
  requireUnusedName(vault, name);
  draft.create(path, text);
  if (vault.hasLayout) addToIndexes(draft, [{ path }]);
  return pagePlan(draft.setUpdatedDates(), path, 'make', 'Made', [
    ...nameWarnings(request.title),
    ...skipped.map((command) => `The template's ${command} is left out: only Obsidian runs it.`),
  ]);
}

/** Plans to replace a page's text. It throws if the page has changed since the caller read `version`. */
export function planWritePage(
  vault: Vault,
  request: { page: string; text: string; version: string },
  now: Date,
): PagePlan {
  const page = vault.pageNamed(request.page);
  const text = plainText(request.text).replace(/[^\n]$/, '$&\n');
  const { problem } = parsePage(page.path, text);
  if (versionOf(page) !== request.version) throw refusal(`${page.name} has changed since that version. Read it again.`);
  if (page.path === LOG || isLintReport(page.path))
    throw refusal(`${page.name} is a record of past work, so it cannot be rewritten.`);
  if (problem || text.includes('\0')) throw new TendError(problem?.message ?? 'the text holds binary data.');
  const draft = new VaultDraft(vault, now);
  draft.edit(page.path, () => text);
  return pagePlan(draft.setUpdatedDates(), page.path, 'write', 'Wrote');
}

/** Converts `true`, `false` and whole numbers to their types. Any other value stays a string. */
function parseScalar(value: string): boolean | number | string {
  if (/^(true|false)$/.test(value)) return value === 'true';
  return /^(0|-?[1-9]\d{0,14})$/.test(value) ? Number(value) : value;
}

/** Plans to set one property of a page. */
export function planSetProperty(
  vault: Vault,
  request: { page: string; key: string; value: string },
  now: Date,
): PagePlan {
  const { path, text, name } = vault.pageNamed(request.page);
  const key = request.key.trim();
  const value = request.value;
  if (key === '') throw new TendError('the key is empty. Name a property, such as status.');
  const { problem, properties } = readFrontMatter(text);
  if (problem) throw refusal(`${vault.fileOf(path)}: ${problem.message}`);
  if (properties.get(key.toLowerCase())?.isList)
    throw refusal(`${key} is a list in ${name}. Edit the page to change it.`);
  const draft = new VaultDraft(vault, now);
  draft.edit(path, () => withProperties(text, vault.fileOf(path), { [key]: parseScalar(value) }));
  return pagePlan(
    key.toLowerCase() === 'updated' ? draft : draft.setUpdatedDates(),
    path,
    `set ${key} of`,
    `Set ${key} in`,
  );
}
