import { z } from 'zod';
import { TendError } from '../base/errors.ts';
import { planFixes } from '../kb/curation/fixes.ts';
import { fromText, fromVault, type Incoming } from '../kb/curation/incoming.ts';
import { planIngest } from '../kb/curation/ingest.ts';
import { planInit } from '../kb/curation/init.ts';
import { planNewPage, planSetProperty, planWritePage } from '../kb/curation/pages.ts';
import { planRename } from '../kb/curation/rename.ts';
import { planReport } from '../kb/curation/report.ts';
import { planSave } from '../kb/curation/save.ts';
import { safelyFixable } from '../kb/lint/finding.ts';
import { lint } from '../kb/lint/lint.ts';
import { RAW } from '../kb/places.ts';
import { listSources } from '../kb/vault/sources.ts';
import type { Vault } from '../kb/vault/vault.ts';
import { pageName, readVault, vaultOf } from './kb-tools.ts';
import { planningTools } from './planning.ts';
import type { Tool } from './tool.ts';

const text = z.string().optional();
const planning = planningTools(vaultOf);
const afterLint = planningTools(async (session) => {
  const vault = await vaultOf(session);
  return { vault, linted: await lint(vault) };
});

/** An agent may name only what is in `.raw/` already: no other file on the machine, and no address. */
function rawSources(vault: Vault, named: string[]): Incoming[] {
  const known = listSources(vault);
  return named.map((name) => {
    const source = known.find(({ path }) => [path, vault.fileOf(path)].includes(name) || path === `${RAW}/${name}`);
    if (!source)
      throw new TendError(`"${name}" is not a file in ${vault.fileOf(RAW)}/. Give a new source as name and text.`);
    return fromVault(vault, source.path);
  });
}

export const KB_CURATING_TOOLS: Tool[] = [
  planningTools(readVault)('kb_init', 'Makes the vault, or adds the files that it lacks.', {}, (vault) =>
    planInit(vault, new Date()),
  ),
  planning(
    'kb_ingest',
    'Gives sources a page that holds their text, and updates the indexes, the log, the hot cache and the manifest. By default, those that wait in .raw/.',
    {
      sources: z.array(z.string()).default([]).describe('Files in .raw/.'),
      name: text.describe('With text: the name of a new source.'),
      text,
      insight: text.describe('One sentence for the log and the hot cache.'),
      force: z.boolean().optional(),
    },
    (vault, args) => {
      const sources = [
        ...rawSources(vault, args.sources),
        ...(args.text === undefined ? [] : [fromText(args.name ?? '', args.text)]),
      ];
      return planIngest(vault, { ...args, sources: sources.length > 0 ? sources : undefined }, new Date());
    },
  ),
  planning(
    'kb_save',
    'Files a text as a page, and lists and logs it. If its subject has a page, the text is added at the end of it.',
    {
      title: z.string(),
      text: z.string(),
      type: text,
      folder: text,
      tags: z.array(z.string()).optional(),
      from: text.describe('What it came out of.'),
    },
    (vault, args) => planSave(vault, args, new Date()),
  ),
  planning(
    'kb_new',
    'Makes a page from the template for its type.',
    { type: z.string(), title: z.string(), folder: text },
    (vault, args) => planNewPage(vault, args, new Date()),
  ),
  planning(
    'kb_write',
    "Replaces a page's whole text. It is refused if the page has changed since it was read.",
    { page: pageName, text: z.string(), version: z.string().describe('From kb_read.') },
    (vault, args) => planWritePage(vault, args, new Date()),
  ),
  planning(
    'kb_set',
    "Sets one key of a page's front matter.",
    { page: pageName, key: z.string(), value: z.string() },
    (vault, args) => planSetProperty(vault, args, new Date()),
  ),
  planning(
    'kb_rename',
    'Renames or moves a page, and rewrites every link to it.',
    { page: pageName, name: z.string(), folder: text, title: z.boolean().optional().describe('Also set its title.') },
    (vault, args) => planRename(vault, args, new Date()),
  ),
  afterLint(
    'kb_fix',
    "Makes lint's safe fixes: placeholder front matter, stubs, links for mentions, index entries and counts.",
    {},
    ({ vault, linted }) => planFixes(vault, safelyFixable(linted.findings), new Date()),
  ),
  afterLint('kb_report', "Writes the day's lint report in wiki/meta/.", {}, ({ vault, linted }) =>
    planReport(vault, linted, [], new Date()),
  ),
];
