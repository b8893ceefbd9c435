import { choosesAll } from '../../../fault/viewer/conditions.ts';
import type { Place } from '../../../fault/viewer/selection.ts';
import { type Binding, unless } from '../../../ui/input/bindings.ts';
import { addFilter, goToError, goToTime, openLogs, raiseLevel, removeFilter } from './actions.ts';
import { endRange, saveView } from './exporting.ts';
import type { LogHost } from './host.ts';
import type { LogView } from './view.ts';

export const needsLog = ({ log }: LogHost): string | undefined => unless(log, 'No log is shown');
const needsLogFocus = (host: LogHost): string | undefined =>
  needsLog(host) ?? unless(host.isLogFocused, 'The log does not have the focus');
export const inLog =
  (hint: string) =>
  ({ isLogFocused }: LogHost): string | undefined =>
    isLogFocused ? hint : undefined;

type Action = Pick<Binding<LogHost>, 'whyNot' | 'run'>;

const onLog = (act: (log: LogView, host: LogHost) => unknown, whyNot = needsLogFocus): Action => ({
  whyNot,
  run: (host) => host.log && act(host.log, host),
});

/** The view stops following, so that the line stays under the cursor. */
const onLine = (act: (log: LogView, place: Place) => void): Action =>
  onLog((log) => {
    log.window.pause();
    if (log.current) act(log, log.current);
    log.changed();
  });

const toggling = (change: (log: LogView) => void, whyNot = needsLog): Action =>
  onLog((log, host) => {
    change(log);
    log.refresh();
    log.changed();
    host.changed();
  }, whyNot);

function foldHint({ log, options }: LogHost): string | undefined {
  const current = log?.current;
  const folds = log?.looks.some(({ session }) => session) || (current && log?.textAt(current).startsWith('{'));
  if (!folds) return undefined;
  return options.isFolded ? 'unfold' : 'fold';
}

export const logKeys: Binding<LogHost>[] = [
  {
    name: 'follow',
    keys: ['G', 'end'],
    label: 'in the log: follow its end again',
    hint: ({ log }) => (log?.window.isFollowing ? undefined : 'follow'),
    moves: true,
    ...onLog((log) => log.move('last')),
  },
  {
    name: 'fold',
    keys: ['o'],
    label: "unfold or fold a session's output and details, or a JSON line's other fields",
    hint: foldHint,
    ...toggling(({ options }) => Object.assign(options, { isFolded: !options.isFolded })),
  },
  {
    name: 'include',
    keys: ['i'],
    label: 'in the log: show only the messages that match a pattern',
    hint: 'only',
    ...onLog((log, host) => addFilter(host, log, 'include')),
  },
  {
    name: 'exclude',
    keys: ['I'],
    label: 'in the log: hide the messages that match a pattern, at first those like this one',
    hint: 'hide',
    ...onLog((log, host) => addFilter(host, log, 'exclude')),
  },
  {
    name: 'remove-filter',
    keys: ['F'],
    label: 'in the log: remove a filter',
    hint: 'unfilter',
    ...onLog(
      (log, host) => removeFilter(host, log),
      (host) => needsLogFocus(host) ?? unless(host.log && !choosesAll(host.log.filters), 'There is no filter'),
    ),
  },
  {
    name: 'next-error',
    keys: [']'],
    label: 'in the log: go to the next error',
    hint: 'error',
    ...onLog((log, host) => goToError(host, log, 1)),
  },
  {
    name: 'previous-error',
    keys: ['['],
    label: 'in the log: go to the error before',
    ...onLog((log, host) => goToError(host, log, -1)),
  },
  {
    name: 'go-to-time',
    keys: ['T'],
    label: 'in the log: go to a time or a line number',
    hint: 'time',
    ...onLog((log, host) => goToTime(host, log)),
  },
  {
    name: 'level',
    keys: ['L'],
    label: 'in the log: show warnings and errors, then errors, then all levels',
    hint: 'level',
    ...onLog(raiseLevel),
  },
  {
    name: 'range',
    keys: ['v'],
    label: 'in the log: start a range to copy, or drop it',
    hint: 'range',
    ...onLine(({ marks }, place) => Object.assign(marks, { rangeStart: marks.rangeStart ? undefined : place })),
  },
  {
    name: 'drop-range',
    keys: ['escape'],
    label: 'while choosing a range: drop it',
    moves: true,
    overrides: true,
    ...onLog(
      endRange,
      (host) => needsLogFocus(host) ?? unless(host.log?.marks.rangeStart, 'There is nothing to cancel'),
    ),
  },
  {
    name: 'mark',
    keys: ['m'],
    label: 'in the log: mark the line, or unmark it',
    hint: 'mark',
    ...onLine(({ marks }, place) => marks.toggle(place)),
  },
  {
    name: 'next-mark',
    keys: ["'"],
    label: 'in the log: go to the next mark',
    ...onLine((log, place) => log.show(log.marks.after(place) ?? place)),
    whyNot: (host) => needsLogFocus(host) ?? unless(host.log?.marks.inOrder.length, 'No line is marked'),
  },
  {
    name: 'merge',
    keys: ['M'],
    label: 'merge other files or sessions into the log, by time',
    hint: inLog('merge'),
    ...onLog((log, host) => openLogs(host, log.paths), needsLog),
  },
  {
    name: 'save-view',
    keys: ['W'],
    label: 'in the log: write the lines that pass the filters to a file',
    writes: true,
    ...onLog((log, host) => saveView(host, log)),
  },
  {
    name: 'wrap',
    keys: ['w'],
    label: 'wrap long lines, or cut them',
    hint: inLog('wrap'),
    ...toggling(({ options }) => Object.assign(options, { wraps: !options.wraps })),
  },
  {
    name: 'line-numbers',
    keys: ['#'],
    label: 'show or hide the line numbers',
    ...toggling(({ options, showsNumbers }) => Object.assign(options, { hasNumbers: !showsNumbers })),
  },
  {
    name: 'follow-file',
    keys: ['f'],
    label: 'follow any log file, or several merged by time',
    hint: ({ log }) => (log ? undefined : 'follow a file'),
    run: (host) => openLogs(host),
  },
  {
    name: 'scroll-right',
    keys: ['l', 'right'],
    label: 'scroll the log to the right',
    moves: true,
    run: ({ log }) => log?.moveSideways(1),
  },
  {
    name: 'scroll-left',
    keys: ['h', 'left'],
    label: 'scroll the log to the left',
    moves: true,
    run: ({ log }) => log?.moveSideways(-1),
  },
];
