import { isPagePath, type Page, propertyOf, withoutComments } from '../pages/page.ts';
import { columnOf, type Table, tablesOf, wordsWithoutStrikethrough } from '../pages/tables.ts';
import { HOT } from '../places.ts';
import { isBookkeeping, isContent, isOfType, usualTypeIn, wikiFolderOf } from '../vault/layout.ts';
import type { Vault } from '../vault/vault.ts';
import { parseWindow, type WeeklyWindow } from './windows.ts';

const UNITS: [RegExp, number][] = [
  [/^m(in(ute)?s?)?$/, 1],
  [/^h((ou)?rs?)?$/, 60],
  [/^d(ays?)?$/, 1440],
];
/** Pages of these types describe the past or quote other pages, so they never state policy. */
const NON_POLICY_TYPES = ['incident', 'source', 'question'];
/** Matches a global scope. "All APAC sites" and "Global, except EMEA" are not global. */
export const GLOBAL_SCOPE =
  /^(?!.*\b(except|excl))(global|everywhere|all( (site|region|device|location|system|network|change)s)?($| \())/i;
/** Recognizes a change freeze, whose table has the same columns as a table of change windows. */
export const FREEZE = /^(?!.*\bmaintenance windows?\b).*\b(freeze|frozen|blackout|moratorium)/im;
const POLICY_KEYWORDS = /^[^\n|]*\|.*(response|window|approval required|bridge call|escalation)|maintenance window/im;

/** A statement is a value that one place in the vault gives. */
export interface Statement<Value> {
  value: Value;
  page: Page;
  start: number;
}

export interface Policy {
  /** Each `level` is normalized by `levelKey`. */
  responses: (Statement<string> & { level: string })[];
  escalations: (Statement<string> & { level: string })[];
  /** These are the global change windows. If one cannot be parsed, its value is a string that says why. */
  windows: Statement<WeeklyWindow | string>[];
  approvals: Statement<true>[];
}

/** Normalizes a severity level, so that `SEV-2`, `Sev 2` and `SEV2 (High)` compare equal. */
export function levelKey(level: string): string {
  const [, letters, number] = /^([a-z]*)\W*(\d+)/i.exec(level) ?? [];
  return number ? `${letters || 'sev'}-${number}`.toUpperCase() : level.toUpperCase();
}

/** Shortens a duration to a form like `15m` or `2h`. Other text, such as "next business day", is returned as it is. */
export function shortDuration(text: string): string {
  const [, lead = '', rest = ''] =
    /^(?:within |[<≤] ?)?((?:\d+(?:\.\d+)? ?[a-z]+ ?)+)(.*)$/.exec(text.toLowerCase()) ?? [];
  const partsOf = (words: string): { count: number; unit: number }[] =>
    [...words.matchAll(/(?<![a-z\d.])([\d.]+) ?([a-z]+)/g)].map(([, count, unit = '']) => ({
      count: Number(count),
      unit: UNITS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN,
    }));
  const parts = partsOf(lead.replace(/[a-z](?=\d)/g, '$& '));
  const minutes = parts.reduce((sum, { count, unit }) => sum + count * unit, 0);
  // "1 hr 30 mins" is one duration, but "15 min 30 min" and "15 min (day), 2 hours (night)" are two.
  const isSingleDuration =
    parts.every(({ unit }, at) => unit < (parts[at - 1]?.unit ?? Infinity)) && !partsOf(rest).some(({ unit }) => unit);
  if (!minutes || !isSingleDuration || !/^([+(,;]|$)/.test(rest)) return text;
  return minutes % 60 === 0 ? `${minutes / 60}h` : `${minutes}m`;
}

function readTable(table: Table, policy: Policy): void {
  const { page, head, rows } = table;
  const column = (header: RegExp): number => columnOf(table, header);
  const level = column(/^sev(erity)?( level)?$/i);
  const response = column(/\bresponse( time| sla)?( \(.*\))?$/i);
  const scope = column(/^(scope|region)$/i);
  const window = column(/\bwindow\b/i);
  const escalation = column(page.path === HOT ? /bridge call|escalation|^notes$/i : /bridge call|escalation/i);
  const unit = /\((\w+)\)$/.exec(head.cells[response] ?? '')?.[1] ?? '';
  if (column(/^approval required/i) >= 0 && column(/\btype\b/i) >= 0)
    policy.approvals.push({ value: true, page, start: head.start });
  const heading = window < 0 ? undefined : page.headings.findLast(({ start }) => start < head.start);
  for (const { cells, start } of rows) {
    const key = cells[level];
    const time = cells[response] ?? '';
    const path = cells[escalation] ?? '';
    const when = cells[window];
    const ofLevel = { page, start, level: levelKey(key ?? '') };
    if (key && /\w/.test(time))
      policy.responses.push({ ...ofLevel, value: shortDuration(/^\d+$/.test(time) ? time + unit : time) });
    if (key && /\w/.test(path)) policy.escalations.push({ ...ofLevel, value: path });
    if (
      when &&
      GLOBAL_SCOPE.test(cells[scope] ?? '') &&
      !FREEZE.test([heading?.text, head.cells[window], cells[scope]].join('\n'))
    )
      policy.windows.push({ page, start, value: parseWindow(when, head.cells[window]) });
  }
}

export function mayStatePolicy(vault: Vault, page: Page): boolean {
  return (
    (page.path === HOT || isContent(vault, page.path)) &&
    !NON_POLICY_TYPES.some((type) => isOfType(page, type)) &&
    !/^(draft|deprecated|superseded|archived|retired)$/i.test(propertyOf(page, 'status') ?? '')
  );
}

/** Collects the policy that the pages state. Tables are found by their headers, whatever their pages are called. */
export function readPolicy(vault: Vault, pages = vault.pages): Policy {
  const policy: Policy = { responses: [], escalations: [], windows: [], approvals: [] };
  for (const page of pages.filter((each) => POLICY_KEYWORDS.test(each.text) && mayStatePolicy(vault, each))) {
    for (const table of tablesOf(page)) readTable(table, policy);
    const line =
      page.path === HOT && /^[-* ]*global (?:maintenance|change) window\W*?:(.+)/im.exec(withoutComments(page));
    if (line)
      policy.windows.push({
        page,
        start: line.index,
        value: parseWindow(wordsWithoutStrikethrough(line[1]?.replaceAll('**', '') ?? '')),
      });
  }
  return policy;
}

/**
 * Returns a reason if a business-rule page cannot be read. The policy is then unknown, because that page could overrule
 * any other, or be a draft.
 */
export function unreadableRuleReason(vault: Vault): string | undefined {
  const isAmongRules = (path: string): boolean =>
    usualTypeIn(wikiFolderOf(path)) === 'business-rule' && !isBookkeeping(path);
  const unread =
    vault.files.find((path) => isPagePath(path) && !vault.page(path) && isAmongRules(path)) ??
    vault.problems
      .flatMap(({ rule, file }) => (rule === 'unreadable' ? vault.pathOf(file) : []))
      .find((path) => isAmongRules(`${path}/`) && !isPagePath(path));
  if (unread) return `${vault.fileOf(unread)} cannot be read`;
  const broken = vault.pages.find(
    ({ problem, path, text }) =>
      problem && isContent(vault, path) && (isAmongRules(path) || /^type:[ "']*business.rule/im.test(text)),
  );
  return broken && `the front matter of ${vault.fileOf(broken.path)} cannot be read`;
}

/** Keeps the statements from business-rule pages, or all statements if those pages have none. */
export function preferBusinessRules<Item extends Statement<unknown>>(statements: Item[]): Item[] {
  const rules = statements.filter(({ page }) => isOfType(page, 'business-rule'));
  return rules.length > 0 ? rules : statements;
}
