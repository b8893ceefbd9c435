import { z } from 'zod';
import { tally } from '../base/findings.ts';
import { plural } from '../base/text.ts';
import type { Session } from '../engine/annotations/session.ts';
import { faultContext } from '../inbox/fault-context.ts';
import { contextYaml } from '../kb/context/context.ts';
import { published } from '../kb/lint/finding.ts';
import { lint } from '../kb/lint/lint.ts';
import { DEFAULT_VAULT } from '../kb/places.ts';
import { MODES, query } from '../kb/search/query.ts';
import { parseQuery, searchReport } from '../kb/search/search.ts';
import { loadVault } from '../kb/vault/load.ts';
import { pageInFull, vaultFacts } from '../kb/vault/reports.ts';
import { requireVault, type Vault } from '../kb/vault/vault.ts';
import { defineTool, limit, offset, type Tool } from './tool.ts';

const readings = new WeakMap<Session, Vault>();

/** As it is now. Only the pages that changed since the last call are parsed. */
export async function readVault(session: Session): Promise<Vault> {
  const vault = await loadVault({ root: session.repo.root, folder: DEFAULT_VAULT }, readings.get(session));
  readings.set(session, vault);
  return vault;
}

export const vaultOf = async (session: Session): Promise<Vault> => requireVault(await readVault(session));

const text = z.string().optional();
const mode = z.enum(MODES).optional();
export const pageName = z.string().describe('A name, an alias or a path.');

export const KB_READING_TOOLS: Tool[] = [
  defineTool({
    name: 'kb_context',
    description:
      'Returns the kb-reader block for a fault: severity, response time, change window, escalation, and the known issue and incident that match.',
    input: {
      alert_def_id: z.string(),
      device_hostname: z.string(),
      time: text.describe('As 2026-05-30T22:00Z. Now by default.'),
      severity: text.describe("A level such as SEV-2, or a signature's severity, in place of the configured one."),
      mode,
    },
    async run(session, { alert_def_id: alert, device_hostname: device, time: at, ...rest }) {
      const found = faultContext(await vaultOf(session), session.repo.root, { alert, device, at, ...rest });
      const { block, sources, related } = found;
      return {
        summary: `${block.kb_sev_level}, known issue: ${block.kb_known_issue_match}`,
        result: { ...block, sources, related, yaml: contextYaml(found) },
        gaps: Object.entries(sources).flatMap(([key, { reason }]) =>
          block[key as keyof typeof sources] === 'unknown' ? `${key}: ${reason}` : [],
        ),
      };
    },
  }),
  defineTool({
    name: 'kb_query',
    description:
      'Quotes the passages that answer a question, each with its citation, and names a gap. quick reads only the hot cache and the index.',
    input: { question: z.string(), mode },
    async run(session, args) {
      const answer = query(await vaultOf(session), args.question, args.mode);
      return {
        summary: plural(answer.passages.length, 'passage'),
        result: answer,
        gaps: answer.gap ? [answer.gap] : [],
      };
    },
  }),
  defineTool({
    name: 'kb_search',
    description:
      'Finds the pages that hold every word, the best first, each with a snippet. Without words, it lists the pages that pass the filters.',
    input: { text: z.string().default(''), type: text, tag: text, folder: text, limit },
    async run(session, args) {
      const result = searchReport(
        await vaultOf(session),
        parseQuery(args.text, { ...args, tag: args.tag ? [args.tag] : [] }),
        args.limit,
      );
      return { summary: plural(result.total, 'page'), result };
    },
  }),
  defineTool({
    name: 'kb_read',
    description: "Returns a page's text, properties, links, backlinks and version.",
    input: { page: pageName },
    async run(session, args) {
      const vault = await vaultOf(session);
      const page = vault.pageNamed(args.page);
      return { summary: page.name, result: pageInFull(vault, page) };
    },
  }),
  defineTool({
    name: 'kb_list',
    description: 'Lists the folders with what belongs in each, and the sources with whether they are ingested.',
    input: {},
    async run(session) {
      const result = vaultFacts(await vaultOf(session));
      return { summary: plural(result.pages, 'page'), result };
    },
  }),
  defineTool({
    name: 'kb_lint',
    description: 'Checks links, front matter and indexes. Each finding has a file, a line and a column.',
    input: { rule: text.describe('Only this rule, such as dead-link.'), limit, offset },
    async run(session, { rule, limit: count, offset: start = 0 }) {
      const { findings, counts } = await lint(await vaultOf(session));
      const chosen = findings.filter((finding) => !rule || finding.rule === rule);
      return {
        summary: tally(chosen) || 'No problems found.',
        result: { ...counts, total: chosen.length, findings: chosen.slice(start, start + count).map(published) },
      };
    },
  }),
];
