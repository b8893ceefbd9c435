import { Document, isNode } from 'yaml';
import { attempt, formatPlace, TendError } from '../../base/errors.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import { visible } from '../../base/safe-text.ts';
import { type Page, positionAt } from '../pages/page.ts';
import { HOT } from '../places.ts';
import type { Mode } from '../search/query.ts';
import type { KbSettings } from '../settings.ts';
import { usualTypeIn, wikiFolderOf } from '../vault/layout.ts';
import type { Vault } from '../vault/vault.ts';
import { type Clues, matchesInCache, matchingPages, relatedPages } from './matches.ts';
import { levelKey, preferBusinessRules, readPolicy, type Statement, unreadableRuleReason } from './policy.ts';
import { isWithin } from './windows.ts';

const MAX_RELATED = { quick: 0, standard: 5, deep: 20 };

export interface ContextRequest {
  alert: string;
  device: string;
  at: Date;
  mode: Mode;
  /** The severity is a level such as `SEV-2`, or a signature's severity. It overrides what the alert implies. */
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

/** This is the block that the `kb-reader` agent returns. */
export interface ReaderBlock extends Values {
  pages_read: string[];
  wiki_query_mode: Mode;
}

/** Says where a value came from, or why there is none. */
export interface ValueSource {
  file?: string;
  line?: number;
  reason?: string;
}

export interface Context {
  block: ReaderBlock;
  sources: Record<keyof Values, ValueSource>;
  related: { page: string; file: string; reason: string }[];
}

type Resolved<Value> = Pick<ValueSource, 'reason' | 'file'> & { value: Value | 'unknown'; page?: Page; start?: number };

const unknown = (reason: string): Resolved<never> => ({ value: 'unknown', reason });

function levelOf({ alert, severity, signature, settings }: ContextRequest): Resolved<string> {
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

/** Returns the value on which the statements agree, or `unknown`. Business rules outrank other pages. */
function agreedValue<Value>(statements: Statement<Value>[], missingReason: string): Resolved<Value> {
  const [first, ...others] = preferBusinessRules(statements);
  const other = others.find(({ value }) => value !== first?.value);
  if (first && other)
    return unknown(`${first.page.name} says ${first.value}, and ${other.page.name} says ${other.value}`);
  return first ?? unknown(missingReason);
}

function windowAt(windows: ReturnType<typeof readPolicy>['windows'], at: Date): Resolved<boolean> {
  const statements = preferBusinessRules(windows);
  const unreadable = statements.find(({ value }) => typeof value === 'string');
  if (unreadable) return { ...unreadable, ...unknown(String(unreadable.value)) };
  const active = statements.filter(({ value }) => typeof value !== 'string' && isWithin(value, at));
  // A page may have several windows, and any of them will do.
  const byPage = statements.map((window) => {
    const open = active.find(({ page }) => page === window.page);
    return { ...(open ?? window), value: open !== undefined };
  });
  return agreedValue(byPage, 'no table of Scope and Window has a global row');
}

function matchOf(vault: Vault, type: string, clues: Clues, mode: Mode): Resolved<string> {
  const hot = vault.page(HOT);
  const isQuick = mode === 'quick';
  if (vault.pages.length === 0) return unknown('there is no vault');
  const found = attempt(() => {
    if (!isQuick) return matchingPages(vault, type, clues);
    return hot ? matchesInCache(vault, hot, type, clues) : [];
  });
  if (found instanceof TendError) return unknown(found.reason);
  const [best] = found;
  if (best) return { ...best, value: best.page.name, ...(isQuick && { page: hot }) };
  const unreadablePath = [...vault.parsed.keys()].find(
    (path) => !vault.page(path) && usualTypeIn(wikiFolderOf(path)) === type,
  );
  if (unreadablePath && !isQuick) return unknown(`${vault.fileOf(unreadablePath)} cannot be read`);
  const sought = `names ${clues.alert}${clues.patterns.length > 0 ? ' or has a line that its patterns hit' : ', which has no published signature'}`;
  return isQuick
    ? unknown('a quick query reads only the hot cache')
    : { value: 'none', reason: `no ${type.replace('-', ' ')} ${sought}` };
}

/** Returns the business rules and the history for one fault. A value that the vault does not determine is `unknown`. */
export function contextFor(vault: Vault, request: ContextRequest): Context {
  const { alert, device, at, mode, signature } = request;
  const hot = vault.pages.filter(({ path }) => path === HOT);
  const policy = readPolicy(vault, mode === 'quick' ? hot : vault.pages);
  const clues = { alert, device, patterns: signature?.patterns ?? [], words: signature?.words ?? [] };
  const level = levelOf(request);
  const ofLevel = (statements: typeof policy.responses, what: string): Resolved<string> =>
    level.value === 'unknown'
      ? unknown('the severity is unknown')
      : agreedValue(
          statements.filter((row) => row.level === level.value),
          `no table gives ${what} for ${level.value}`,
        );
  const unreadablePath = mode === 'quick' ? undefined : unreadableRuleReason(vault);
  const unknownPolicy = unreadablePath === undefined ? undefined : unknown(unreadablePath);
  const resolved: { [Key in keyof Values]: Resolved<Values[Key]> } = {
    kb_sev_level: level,
    kb_response_sla: unknownPolicy ?? ofLevel(policy.responses, 'a response time'),
    kb_change_window_active: unknownPolicy ?? windowAt(policy.windows, at),
    kb_change_requires_approval:
      unknownPolicy ?? agreedValue(policy.approvals, 'no table has the columns Type and Approval Required'),
    kb_escalation_path: unknownPolicy ?? ofLevel(policy.escalations, 'an escalation path'),
    kb_known_issue_match: matchOf(vault, 'known-issue', clues, mode),
    kb_incident_match: matchOf(vault, 'incident', clues, mode),
  };
  const entries = Object.entries(resolved);
  const used = new Set([...hot, ...entries.flatMap(([, { page }]) => page ?? [])]);
  const related = relatedPages(vault, clues)
    .filter(({ page }) => !used.has(page))
    .slice(0, MAX_RELATED[mode]);
  const sourceOf = ({ page, start = 0, file, reason }: Resolved<unknown>): ValueSource =>
    page ? { file: vault.fileOf(page.path), line: positionAt(page, start).line, reason } : { file, reason };
  return {
    block: {
      ...(Object.fromEntries(entries.map(([key, { value }]) => [key, value])) as unknown as Values),
      pages_read: [...used, ...related.map(({ page }) => page)].map(({ path }) => vault.fileOf(path)),
      wiki_query_mode: mode,
    },
    sources: Object.fromEntries(entries.map(([key, value]) => [key, sourceOf(value)])) as Context['sources'],
    related: related.map(({ page, reason }) => ({ page: page.name, file: vault.fileOf(page.path), reason })),
  };
}

/**
 * Formats the context as YAML. The block must have exactly the original tool's keys, so sources and related pages are
 * written as comments.
 */
export function contextYaml({ block, sources, related }: Context): string {
  const document = new Document(block, { version: '1.1' });
  const addComment = (node: unknown, text: string): void => {
    if (isNode(node)) node.comment = ` ${visible(text)}`;
  };
  for (const [key, { file, line, reason }] of Object.entries(sources))
    addComment(document.get(key, true), [file && formatPlace({ file, line }), reason].filter(Boolean).join(', '));
  for (const { file, reason } of related)
    addComment(document.getIn(['pages_read', block.pages_read.indexOf(file)], true), `related: ${reason}`);
  return document.toString({ lineWidth: 0 });
}
