import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { commandLineOf } from '../../base/operations/context.ts';
import { field, optionalCount, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { LEVELS, type Level, levelNamed } from '../../ia/matching/messages.ts';
import { choosesAll, type Filters, whyNotRegex } from '../viewer/conditions.ts';
import { nameLogs } from '../viewer/log-names.ts';
import { OpenLog } from '../viewer/open-log.ts';
import { bytePrinter, linePrinter } from '../viewer/printing.ts';
import { depthOf, offsetOf, Selection } from '../viewer/selection.ts';
import { parseTypedTime, TIME_EXAMPLES } from '../viewer/typed-time.ts';
import { findLogs } from './finding-logs.ts';

const POLL_MS = 100;
const DEFAULT_LINES = 1000;

function parseLevel(typed: string): Level {
  const level = levelNamed(typed.trim().replace(/s$/i, ''));
  if (!level) throw new TendError(`"${typed}" is no level. The levels are ${LEVELS.join(', ')}.`);
  return level;
}

/** Returns where each log reaches the time. A time without a date is on the last day of the log that ends last. */
function offsetsSince(logs: OpenLog[], typed: string): number[] {
  const latest = logs.filter((log) => log.lastStamp()).sort((a, b) => b.horizon - a.horizon)[0];
  const near = latest?.lastStamp();
  if (!latest || !near)
    throw new TendError('--since needs time stamps with a date, and this log has none that tend can read.');
  const time = parseTypedTime(typed, latest, near, host().now());
  return logs.map((log) => log.offsetAt(time));
}

async function offsetsOfLast(lines: Selection, wanted: number): Promise<number[]> {
  let offsets = lines.ends;
  for (let count = 0; count < wanted; ) {
    const from = offsets;
    const place = await lines.known(() => lines.lastBefore(from));
    if (!place) return lines.starts;
    offsets = place.offsets;
    if (lines.logs[place.log]?.file.isLineStart(offsetOf(place))) count++;
  }
  return offsets;
}

async function openAll(paths: string[], say: (message: string) => void): Promise<OpenLog[]> {
  const logs = nameLogs(paths).map((named) => new OpenLog(named));
  for (const log of logs) {
    log.refresh();
    const { unpacking } = log.file;
    await unpacking?.finished;
    if (unpacking?.problem) say(`Only a part of ${log.name} is shown: ${unpacking.problem}.`);
    log.refresh();
  }
  return logs;
}

export const tailLog = defineOperation({
  command: 'fault tail',
  summary: "Follow a session's log or any log file, or several merged by time",
  example: 'tend fault tail edge-1.log edge-2.log --grep BGP --since 08:15',
  input: z.object({
    session: textList.describe('sessions or log files; by default, the most urgent session'),
    follow: field(z.boolean().default(true), 'print the current content and exit', { flag: 'no-follow' }),
    lines: field(
      optionalCount,
      `start this many lines from the end; ${DEFAULT_LINES} by default, or all of a session or with a filter`,
      { value: 'count' },
    ),
    include: field(textList, 'print only the messages that match one of these', { flag: 'grep', value: 'pattern' }),
    exclude: field(textList, 'leave out the messages that match', { value: 'pattern' }),
    level: field(optionalText, `print only the messages that are at least this severe: ${LEVELS.join(', ')}`, {
      value: 'level',
      suggestions: LEVELS,
    }),
    since: field(optionalText, `start at a time, such as ${TIME_EXAMPLES}`, { value: 'time' }),
  }),
  positional: ['session...'],
  async run(context, { session, follow, lines: wanted, include, exclude, level, since }) {
    const commandLine = commandLineOf(context);
    const { say } = commandLine;
    const found = await findLogs(context, session);
    for (const pattern of [...include, ...exclude].filter(whyNotRegex))
      say(`"${pattern}" is taken as plain text, since it is no regular expression: ${whyNotRegex(pattern)}.`);
    const logs = await openAll(
      found.map(({ path }) => path),
      say,
    );
    const filters: Filters = { include, exclude, level: level === undefined ? undefined : parseLevel(level) };
    const select = (): Selection => new Selection(logs, filters, { isLazy: true });
    const lines = select();
    const isAllWanted = !choosesAll(filters) || since !== undefined || found.every((log) => log.session);
    const count = wanted ?? (isAllWanted ? undefined : DEFAULT_LINES);
    try {
      const earliest = since === undefined ? lines.starts : offsetsSince(logs, since);
      const last = count === undefined ? earliest : await offsetsOfLast(lines, count);
      const offsets = last.map((offset, at) => Math.max(offset, earliest[at] ?? 0));
      if (count !== wanted && depthOf({ offsets }) > 0)
        say(`Showing the last ${count} lines. Use --lines to see more.`);
      const print =
        logs[0] && logs.length === 1 && choosesAll(filters)
          ? bytePrinter(commandLine, logs[0].file, offsets[0] ?? 0)
          : linePrinter(commandLine, lines, offsets, select);
      for (;;) {
        const isLast = !follow || found.every((log) => log.isComplete());
        for (const log of logs) log.refresh();
        await print(isLast);
        if (isLast) return { result: undefined, summary: '' };
        await sleep(POLL_MS);
      }
    } finally {
      lines.close();
      for (const { file } of logs) file.close();
    }
  },
});
