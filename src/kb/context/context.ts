import { Document, isNode } from 'yaml';
import { attempt, formatPlace, TendError } from '../../base/errors.ts';
import { visible } from '../../base/safe-text.ts';
import { SETTINGS_FILE } from '../../base/settings.ts';
import { type Page, positionAt } from '../pages/page.ts';
import { HOT } from '../places.ts';
import type { Mode } from '../search/query.ts';
import type { KbSettings } from '../settings.ts';
import { usualTypeIn, wikiFolderOf } from '../vault/layout.ts';
import type { Vault } from '../vault/vault.ts';
import { type Clues, matchesInCache, matchingPages, relatedPages } from './matches.ts';
import { levelKey, readPolicy, ruling, type Statement, unreadRule } from './policy.ts';
import { isWithin } from './windows.ts';

const RELATED = { quick: 0, standard: 5, deep: 20 };

export interface ContextRequest {
  alert: string;
  device: string;
  at: Date;
  mode: Mode;
  /** A level such as `SEV-2`, or a signature's severity. It overrides what the alert implies. */
  severity?: string;
  signature?: { severity: string; patterns: RegExp[]; words: string[] };
  settings: KbSettings;
}

interface Values {
  kb_sev_level: string;
  kb_response_sla: string;
  kb_change_window_active: boolean | 'unknown';
  kb_change_requires_approval: boolean | 'unknown';
  kb_escalation_path: string;
  kb_known_issue_match: string;
  kb_incident_match: string;
}

/** The block that the `kb-reader` agent returns. */
export interface ReaderBlock extends Values {
  pages_read: string[];
  wiki_query_mode: Mode;
}

/** Where a value came from, or why there is none. */
export interface Basis {
  file?: string;
  line?: number;
  reason?: string;
}

export interface Context {
  block: ReaderBlock;
  sources: Record<keyof Values, Basis>;
  related: { page: string; file: string; reason: string }[];
}

type Settled<Value> = Pick<Basis, 'reason' | 'file'> & { value: Value | 'unknown'; page?: Page; start?: number };

const unknown = (reason: string): Settled<never> => ({ value: 'unknown', reason });

function levelOf({ alert, severity, signature, settings }: ContextRequest): Settled<string> {
  const lookUp = (map: Record<string, string> | undefined, name: string): string | undefined =>
    Object.entries(map ?? {}).find(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];
  if (severity && /\d/.test(severity)) return { value: levelKey(severity), reason: 'as given' };
  const byAlert = severity ? undefined : lookUp(settings?.severity?.alerts, alert);
  if (byAlert) return { value: levelKey(byAlert), file: SETTINGS_FILE, reason: `set for ${alert}` };
  const implied = severity ?? signature?.severity;
  const bySignature = implied && lookUp(settings?.severity?.signatures, implied);
  if (bySignature)
    return { value: levelKey(bySignature), file: SETTINGS_FILE, reason: `set for ${implied} signatures` };
  return unknown(`kb.severity in ${SETTINGS_FILE} has no level for ${[alert, implied].filter(Boolean).join(' or ')}`);
}

/** One value, if those who have the say agree on it. */
function agreed<Value>(statements: Statement<Value>[], lack: string): Settled<Value> {
  const [first, ...others] = ruling(statements);
  const other = others.find(({ value }) => value !== first?.value);
  if (first && other)
    return unknown(`${first.page.name} says ${first.value}, and ${other.page.name} says ${other.value}`);
  return first ?? unknown(lack);
}

function windowAt(windows: ReturnType<typeof readPolicy>['windows'], at: Date): Settled<boolean> {
  const said = ruling(windows);
  const unreadable = said.find(({ value }) => typeof value === 'string');
  if (unreadable) return { ...unreadable, ...unknown(String(unreadable.value)) };
  const active = said.filter(({ value }) => typeof value !== 'string' && isWithin(value, at));
  // A page may have several windows, and any of them will do.
  const byPage = said.map((window) => {
    const open = active.find(({ page }) => page === window.page);
    return { ...(open ?? window), value: open !== undefined };
  });
  return agreed(byPage, 'no table of Scope and Window has a global row');
}

function matchOf(vault: Vault, type: string, clues: Clues, mode: Mode): Settled<string> {
  const hot = vault.page(HOT);
  const isQuick = mode === 'quick';
  if (vault.pages.length === 0) return unknown('there is no vault');
  const found = attempt(() =>
    isQuick ? (hot ? matchesInCache(vault, hot, type, clues) : []) : matchingPages(vault, type, clues),
  );
  if (found instanceof TendError) return unknown(found.reason);
  const [best] = found;
  if (best) return { ...best, value: best.page.name, ...(isQuick && { page: hot }) };
  const unread = [...vault.parsed.keys()].find((path) => !vault.page(path) && usualTypeIn(wikiFolderOf(path)) === type);
  if (unread && !isQuick) return unknown(`${vault.fileOf(unread)} cannot be read`);
  const sought = `names ${clues.alert}${clues.patterns.length > 0 ? ' or has a line that its patterns hit' : ', which has no published signature'}`;
  return isQuick
    ? unknown('a quick query reads only the hot cache')
    : { value: 'none', reason: `no ${type.replace('-', ' ')} ${sought}` };
}

/** The business rules and the history for one fault. What the vault does not settle is `unknown`. */
export function contextFor(vault: Vault, request: ContextRequest): Context {
  const { alert, device, at, mode, signature } = request;
  const hot = vault.pages.filter(({ path }) => path === HOT);
  const policy = readPolicy(vault, mode === 'quick' ? hot : vault.pages);
  const clues = { alert, device, patterns: signature?.patterns ?? [], words: signature?.words ?? [] };
  const level = levelOf(request);
  const ofLevel = (statements: typeof policy.responses, what: string): Settled<string> =>
    level.value === 'unknown'
      ? unknown('the severity is unknown')
      : agreed(
          statements.filter((row) => row.level === level.value),
          `no table gives ${what} for ${level.value}`,
        );
  const unread = mode === 'quick' ? undefined : unreadRule(vault);
  const doubt = unread === undefined ? undefined : unknown(unread);
  const settled: { [Key in keyof Values]: Settled<Values[Key]> } = {
    kb_sev_level: level,
    kb_response_sla: doubt ?? ofLevel(policy.responses, 'a response time'),
    kb_change_window_active: doubt ?? windowAt(policy.windows, at),
    kb_change_requires_approval:
      doubt ?? agreed(policy.approvals, 'no table has the columns Type and Approval Required'),
    kb_escalation_path: doubt ?? ofLevel(policy.escalations, 'an escalation path'),
    kb_known_issue_match: matchOf(vault, 'known-issue', clues, mode),
    kb_incident_match: matchOf(vault, 'incident', clues, mode),
  };
  const entries = Object.entries(settled);
  const used = new Set([...hot, ...entries.flatMap(([, { page }]) => page ?? [])]);
  const related = relatedPages(vault, clues)
    .filter(({ page }) => !used.has(page))
    .slice(0, RELATED[mode]);
  const basisOf = ({ page, start = 0, file, reason }: Settled<unknown>): Basis =>
    page ? { file: vault.fileOf(page.path), line: positionAt(page, start).line, reason } : { file, reason };
  return {
    block: {
      ...(Object.fromEntries(entries.map(([key, { value }]) => [key, value])) as unknown as Values),
      pages_read: [...used, ...related.map(({ page }) => page)].map(({ path }) => vault.fileOf(path)),
      wiki_query_mode: mode,
    },
    sources: Object.fromEntries(entries.map(([key, value]) => [key, basisOf(value)])) as Context['sources'],
    related: related.map(({ page, reason }) => ({ page: page.name, file: vault.fileOf(page.path), reason })),
  };
}

/** The block has exactly the original's keys, so sources and related pages are comments. */
export function contextYaml({ block, sources, related }: Context): string {
  const document = new Document(block, { version: '1.1' });
  const remark = (node: unknown, text: string): void => {
    if (isNode(node)) node.comment = ` ${visible(text)}`;
  };
  for (const [key, { file, line, reason }] of Object.entries(sources))
    remark(document.get(key, true), [file && formatPlace({ file, line }), reason].filter(Boolean).join(', '));
  for (const { file, reason } of related)
    remark(document.getIn(['pages_read', block.pages_read.indexOf(file)], true), `related: ${reason}`);
  return document.toString({ lineWidth: 0 });
}
