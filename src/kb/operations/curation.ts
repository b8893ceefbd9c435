import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import type { Context } from '../../base/operations/context.ts';
import { field, optionalSwitch, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { hasPipedInput, nameOfFile, readNamedText, STANDARD_INPUT } from '../../base/operations/texts.ts';
import type { Incoming } from '../curation/incoming.ts';
import { planInit } from '../curation/init.ts';
import { planNewPage, planSetProperty, planWritePage } from '../curation/pages.ts';
import { planRename } from '../curation/rename.ts';
import { planSave } from '../curation/save.ts';
import { RAW } from '../places.ts';
import { MAX_PAGE_BYTES, requireNoBinary } from '../vault/load.ts';
import { listSources } from '../vault/sources.ts';
import { requireLayout, type Vault } from '../vault/vault.ts';
import { openVault, pageName, readVault, vaultField } from './shared.ts';

const folderOfType = optionalText.describe("by default, the type's folder");

export const initVault = defineOperation({
  command: 'kb init',
  tool: 'kb_init',
  summary: 'Create a vault, or add its missing files',
  example: 'tend kb init',
  input: z.object({ vault: vaultField }),
  async plan(context, input) {
    const { target, vault } = await readVault(context, input);
    return { target, ...planInit(vault, context.now()) };
  },
});

/** Finds a source by name. An agent may name only a file that is already in `.raw/`, and no other file or URL. */
async function sourceNamed(context: Context, vault: Vault, name: string): Promise<Incoming> {
  const { fromVault, incomingFrom } = await import('../curation/incoming.ts');
  if (context.caller === 'person') return incomingFrom(requireLayout(vault), context.folder, name, context.now());
  const source = listSources(vault).find(
    ({ path }) => [path, vault.fileOf(path)].includes(name) || path === `${RAW}/${name}`,
  );
  if (!source)
    throw new TendError(`"${name}" is not a file in ${vault.fileOf(RAW)}/. Give a new source as name and text.`);
  return fromVault(vault, source.path);
}

export const ingestSources = defineOperation({
  command: 'kb ingest',
  tool: {
    name: 'kb_ingest',
    description:
      'Gives sources a page that holds their text, and updates the indexes, the log, the hot cache and the manifest. By default, those that wait in .raw/.',
  },
  summary: 'Ingest files or web pages; by default, the new and changed files in .raw/',
  example: 'tend kb ingest notes/fan-trays.md',
  input: z.object({
    sources: field(textList, 'files or URLs', { value: 'source', forTools: textList.describe('files in .raw/') }),
    name: field(optionalText, 'with text: the name of a new source', { only: 'tool' }),
    text: field(optionalText, 'the text of a new source', { only: 'tool' }),
    force: optionalSwitch.describe('also ingest unchanged sources'),
    insight: field(optionalText, 'one sentence for the log and the hot cache', { value: 'text' }),
    vault: vaultField,
  }),
  positional: ['sources...'],
  modelHelp: 'summarize them into pages',
  async plan(context, input) {
    // These modules load a converter for web pages, which no other command needs.
    const [{ fromText }, { planIngest }] = await Promise.all([
      import('../curation/incoming.ts'),
      import('../curation/ingest.ts'),
    ]);
    const { target, vault } = await openVault(context, input);
    const sources = await Promise.all(input.sources.map((name) => sourceNamed(context, vault, name)));
    if (input.text !== undefined) sources.push(fromText(input.name ?? '', input.text));
    const plan = planIngest(vault, { ...input, sources: sources.length > 0 ? sources : undefined }, context.now());
    // Nobody named these sources, so a batch of them is confirmed first if someone can be asked.
    const asksFirst = sources.length === 0 && plan.result.ingested.length > 1 && Boolean(context.commandLine?.canAsk);
    return { ...plan, target, vault, asksFirst, needsPerson: plan.result.failed.length > 0 };
  },
});

async function textToSave(
  context: Context,
  { text, file = STANDARD_INPUT }: { text?: string; file?: string },
): Promise<string> {
  if (text !== undefined) return text;
  if (file === STANDARD_INPUT && !hasPipedInput(context))
    throw new TendError('give the text with --text or --file, or pipe it in.');
  return requireNoBinary(await readNamedText(context, file, MAX_PAGE_BYTES), nameOfFile(file));
}

export const saveText = defineOperation({
  command: 'kb save',
  tool: {
    name: 'kb_save',
    description:
      'Files a text as a page, and lists and logs it. If its subject has a page, the text is added at the end of it.',
    required: ['title', 'text'],
  },
  summary: 'Save a text as a page',
  example: 'tend kb save "Why we keep two uplinks" --type decision < note.md',
  input: z.object({
    title: optionalText.describe("the page's title"),
    text: field(optionalText, 'the text; by default, standard input', {
      conflictsWith: ['file'],
      forTools: z.string(),
    }),
    file: field(optionalText, 'a file with the text', { only: 'command' }),
    type: optionalText.describe("the page's type; synthesis by default"),
    folder: folderOfType,
    tags: field(z.array(z.string()).optional(), 'tags to add', { flag: 'tag', isCommaList: true }),
    from: field(optionalText, 'where the text came from, for the log', { value: 'text' }),
    vault: vaultField,
  }),
  positional: ['title...'],
  async plan(context, input) {
    const { target, vault } = await openVault(context, input);
    return { target, ...planSave(vault, { ...input, text: await textToSave(context, input) }, context.now()) };
  },
});

export const createPage = defineOperation({
  command: 'kb new',
  tool: 'kb_new',
  summary: 'Create a page from the template for its type',
  example: 'tend kb new runbook "Replace a Fan Tray"',
  input: z.object({ type: z.string(), title: z.string(), folder: folderOfType, vault: vaultField }),
  positional: ['type', 'title...'],
  async plan(context, input) {
    const { target, vault } = await openVault(context, input);
    return { target, ...planNewPage(vault, input, context.now()) };
  },
});

export const replacePage = defineOperation({
  tool: {
    name: 'kb_write',
    description: "Replaces a page's whole text. It is refused if the page has changed since it was read.",
  },
  summary: "Replace a page's whole text",
  input: z.object({
    page: pageName,
    text: z.string(),
    version: z.string().describe('the version that kb_read returned'),
  }),
  plan: async (context, input) => planWritePage((await openVault(context, {})).vault, input, context.now()),
});

export const setProperty = defineOperation({
  command: 'kb set',
  tool: 'kb_set',
  summary: "Set one property in a page's front matter",
  example: 'tend kb set edge-1 status mature',
  input: z.object({ page: pageName, key: z.string(), value: z.string(), vault: vaultField }),
  positional: ['page', 'key', 'value'],
  async plan(context, input) {
    const { target, vault } = await openVault(context, input);
    return { target, ...planSetProperty(vault, input, context.now()) };
  },
});

export const renamePage = defineOperation({
  command: 'kb rename',
  tool: 'kb_rename',
  summary: 'Rename a page or an attachment, and rewrite the links to it',
  example: 'tend kb rename "Night Desk" "Operations Desk"',
  input: z.object({
    page: pageName,
    name: z.string().describe('its new name'),
    folder: optionalText.describe('also move it to this folder'),
    title: optionalSwitch.describe('also set title in its front matter'),
    vault: vaultField,
  }),
  positional: ['page', 'name'],
  async plan(context, input) {
    const { target, vault } = await openVault(context, input);
    return { target, ...planRename(vault, input, context.now()) };
  },
});
