import { resolve } from 'node:path';
import { refusal, TendError } from '../../../base/errors.ts';
import { statOf, withHome } from '../../../base/files.ts';
import { escapeRegExp } from '../../../base/text.ts';
import { NO_FILTERS, whyNotRegex } from '../../../fault/viewer/conditions.ts';
import { MAX_MERGED } from '../../../fault/viewer/log-names.ts';
import { offsetOf, type Place } from '../../../fault/viewer/selection.ts';
import { parseTypedTime, TIME_EXAMPLES } from '../../../fault/viewer/typed-time.ts';
import { parseJsonLine } from '../../../ia/matching/json-lines.ts';
import { messageOf } from '../../../ia/matching/log-line.ts';
import type { LogHost } from './host.ts';
import { describeFilters } from './texts.ts';
import type { LogView } from './view.ts';

const MAX_SUGGESTED_LENGTH = 160;
const NEXT_LEVEL = { debug: 'info', info: 'warning', warning: 'error', error: undefined } as const;

/** Returns a pattern for the messages that are like this one: the same words, with any numbers. */
function patternLike(line: string): string {
  const message = parseJsonLine(line)?.message ?? messageOf(line.replace(/^## /, '')).replace(/^— /, '');
  const words = message.slice(0, MAX_SUGGESTED_LENGTH + 1).split(/\s+/);
  return (message.length > MAX_SUGGESTED_LENGTH && words.length > 1 ? words.slice(0, -1) : words)
    .map((word) => (/\d/.test(word) && !/^%[A-Z]/.test(word) ? String.raw`\S+` : escapeRegExp(word)))
    .join(' +')
    .replace(/^(\\S\+ \+)+/, '');
}

export async function addFilter({ workbench }: LogHost, log: LogView, kind: 'include' | 'exclude'): Promise<void> {
  const { current, query } = log;
  const pattern = await workbench.fill({
    title: kind === 'include' ? 'Show only messages that match' : 'Hide messages that match',
    text: 'Type a text or a regular expression. Case is ignored.',
    fields: [{ label: 'Pattern', value: query || (current && patternLike(log.textAt(current))), isSuggestion: true }],
    read: ([typed]) => typed,
  });
  if (!pattern) return;
  log.setFilters({ ...log.filters, [kind]: [...new Set([...log.filters[kind], pattern])] });
  const mistake = whyNotRegex(pattern);
  if (mistake) workbench.notify(`Taken as plain text, since it is no regular expression: ${mistake}`);
}

export function raiseLevel(log: LogView): void {
  const { filters } = log;
  log.setFilters({ ...filters, level: NEXT_LEVEL[filters.level ?? 'info'] });
}

export async function removeFilter({ workbench }: LogHost, log: LogView): Promise<void> {
  const each = describeFilters(log.filters);
  const options = [{ text: 'All of them', rest: NO_FILTERS }, ...each];
  const choices: [string, ...string[]] = ['Cancel', ...options.map(({ text }) => text)];
  const at =
    each.length > 1 ? await workbench.choose({ title: 'Remove a filter', text: [], choices, isHarmless: true }) : 1;
  const chosen = options[at - 1];
  if (chosen) log.setFilters(chosen.rest);
}

function placeOfNumber({ all, logs }: LogView, at: number, number: number): Place {
  const [file, index] = [logs[at]?.file, all.indexes[at]];
  if (!file || !index || all.progress < 1) throw new TendError('the lines are still being counted.');
  let [low, high] = [file.parts.at(-1)?.start ?? 0, file.end - 1];
  const wanted = (index.countBefore(low) ?? 0) + number - 1;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((index.countBefore(middle) ?? wanted) >= wanted) high = middle;
    else low = middle + 1;
  }
  return all.placeOf(at, file.startOf(low));
}

function placeOfTime({ logs }: LogView, current: Place | undefined, typed: string): Place {
  const own = logs[current?.log ?? 0];
  const near = (current && own?.stampAt(offsetOf(current))) ?? own?.lastStamp();
  if (!own || !near) throw refusal('this log has no time stamps with a date. Give a line number.');
  const time = parseTypedTime(typed, own, near, Date.now());
  const offsets = logs.map((log) => log.offsetAt(time));
  if (logs.every(({ file }, at) => offsets[at] === file.end)) throw new TendError('the log ends before that time.');
  return { log: -1, offsets };
}

export async function goToTime({ workbench }: LogHost, log: LogView): Promise<void> {
  const { current } = log;
  const place = await workbench.fill({
    title: 'Go to',
    text: `Give a time, such as ${TIME_EXAMPLES} (ago), or a line number.`,
    fields: [{ label: 'Time or line' }],
    read: ([typed = '']) =>
      /^\d[\d,]{0,8}$/.test(typed)
        ? placeOfNumber(log, current?.log ?? 0, Number(typed.replaceAll(',', '')))
        : placeOfTime(log, current, typed),
  });
  if (place) log.show(place);
}

export async function goToError({ workbench }: LogHost, log: LogView, step: 1 | -1): Promise<void> {
  if (!(await log.findError(step))) workbench.notify(`There is no error ${step > 0 ? 'below' : 'above'}`);
}

function pathsIn(host: LogHost, typed: string): string[] {
  const fileNamed = (name: string): string | undefined =>
    [resolve(host.folder, withHome(name))].find((path) => statOf(path)?.isFile());
  return (fileNamed(typed) ? [typed] : typed.split(/[\s,]+/)).map((name) => {
    const path =
      fileNamed(name) ?? (/^[^/]+$/.test(name) && !/\.(log|gz|txt)$/.test(name) && host.logOfSession?.(name));
    if (!path) throw new TendError(`there is no such file: ${name}`);
    return path;
  });
}

/** Asks for logs, and shows them together with those that are given. */
export async function openLogs(host: LogHost, alongside: string[] = []): Promise<void> {
  const earlier = alongside.length > 0 ? host.log : undefined;
  const current = earlier?.window.isFollowing ? undefined : earlier?.current;
  const paths = await host.workbench.fill({
    title: alongside.length > 0 ? 'Merge by time' : 'Follow a log file',
    text: `Name one or more files${host.logOfSession ? ' or sessions' : ''}.`,
    fields: [{ label: 'File' }],
    read([typed = '']) {
      const all = [...new Set([...alongside, ...pathsIn(host, typed)])];
      if (all.length > MAX_MERGED) throw new TendError(`at most ${MAX_MERGED} logs can be merged.`);
      return all;
    },
  });
  if (paths) host.showFiles(paths);
  if (paths && earlier && host.log !== earlier) host.log?.continueFrom(earlier, current);
}
