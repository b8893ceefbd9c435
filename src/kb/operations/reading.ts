import * as z from 'zod';
import { field, limitField, optionalSwitch, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { plural } from '../../base/text.ts';
import { planSaveAnswer } from '../curation/save.ts';
import { query } from '../search/query.ts';
import { parseQuery, searchReport } from '../search/search.ts';
import { backlinkFacts, pageInFull, vaultFacts } from '../vault/reports.ts';
import { modeField, openVault, pageName, vaultField } from './shared.ts';

const DEFAULT_LIMIT = 20;

export const searchPages = defineOperation({
  command: 'kb search',
  tool: {
    name: 'kb_search',
    description:
      'Finds the pages that hold every word, the best first, each with a snippet. Without words, it lists the pages that pass the filters.',
  },
  summary: 'Find pages, best match first',
  example: 'tend kb search bgp shutdown --type runbook',
  input: z.object({
    text: z.string().default('').describe('the words to look for'),
    type: optionalText.describe('only pages of this type'),
    tag: field(textList, 'only pages with this tag, or one under it', {
      isCommaList: true,
      forTools: z
        .string()
        .transform((tag) => [tag])
        .optional(),
    }),
    folder: optionalText.describe('only pages in this folder'),
    limit: limitField(`the most pages to list; ${DEFAULT_LIMIT} by default`),
    vault: vaultField,
  }),
  positional: ['text...'],
  async run(context, input) {
    const { vault } = await openVault(context, input);
    const result = searchReport(vault, parseQuery(input.text, input), input.limit ?? DEFAULT_LIMIT);
    return { result, summary: plural(result.total, 'page') };
  },
});

export const askVault = defineOperation({
  command: 'kb query',
  tool: {
    name: 'kb_query',
    description:
      'Quotes the passages that answer a question, each with its citation, and names a gap. quick reads only the hot cache and the index.',
  },
  summary: 'Quote the passages that answer a question',
  example: 'tend kb query "what is the response time for SEV-2?"',
  input: z.object({
    question: z.string(),
    mode: modeField,
    save: field(optionalSwitch, 'save the answer as a page', { only: 'command' }),
    vault: vaultField,
  }),
  positional: ['question...'],
  modelHelp: 'write the answer, with citations',
  plansIf: ({ save }) => save,
  async run(context, input) {
    const { target, vault } = await openVault(context, input);
    const answer = query(vault, input.question, input.mode);
    const isAnswered = answer.passages.length > 0;
    const saving = input.save && isAnswered ? planSaveAnswer(vault, answer, context.now()) : undefined;
    return {
      summary: plural(answer.passages.length, 'passage'),
      ...saving,
      target,
      result: { ...answer, ...saving?.result },
      gaps: answer.gap ? [answer.gap] : [],
      needsPerson: !isAnswered,
      isWorthSaving: isAnswered && answer.mode !== 'quick' && vault.hasLayout,
    };
  },
});

export const listFolders = defineOperation({
  command: 'kb list',
  tool: {
    name: 'kb_list',
    description: 'Lists the folders with what belongs in each, and the sources with whether they are ingested.',
  },
  summary: 'List the folders, and the sources to ingest',
  example: 'tend kb list --json',
  input: z.object({ vault: vaultField }),
  async run(context, input) {
    const result = vaultFacts((await openVault(context, input)).vault);
    return { result, summary: plural(result.pages, 'page') };
  },
});

export const showPage = defineOperation({
  command: 'kb show',
  // `kb_write` needs the version, so a model cannot replace a long page with the part of it that it has read.
  tool: {
    name: 'kb_read',
    description: "Returns a page's text, properties, links, backlinks and version.",
    lastKeys: ['version'],
  },
  summary: 'Print a page; with --json, also its links and backlinks',
  example: 'tend kb show edge-1',
  input: z.object({ page: pageName, vault: vaultField }),
  positional: ['page...'],
  async run(context, input) {
    const { vault } = await openVault(context, input);
    const page = vault.pageNamed(input.page);
    return { result: pageInFull(vault, page), summary: page.name, text: page.text };
  },
});

export const listBacklinks = defineOperation({
  command: 'kb backlinks',
  summary: 'List the links to a page',
  example: 'tend kb backlinks edge-1',
  input: z.object({ page: pageName, vault: vaultField }),
  positional: ['page...'],
  async run(context, input) {
    const { vault } = await openVault(context, input);
    const backlinks = backlinkFacts(vault, vault.fileNamed(input.page));
    return {
      result: { backlinks },
      summary: backlinks.length > 0 ? plural(backlinks.length, 'link') : 'No page links to it.',
    };
  },
});
