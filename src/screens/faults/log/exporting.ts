// Takes lines out of a view, to the clipboard or to a file.
import { open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { TendError } from '../../../base/errors.ts';
import { statOf, withHome } from '../../../base/files.ts';
import { plural } from '../../../base/text.ts';
import { exportedLine, LineStream } from '../../../fault/viewer/line-stream.ts';
import { type Found, isPlace, isSamePlace, type Place, Selection } from '../../../fault/viewer/selection.ts';
import type { Copyable } from '../../workbench.ts';
import type { LogHost } from './host.ts';
import { isInRange } from './marks.ts';
import type { LogView } from './view.ts';

/** This is more than the clipboard takes, so that a longer range is refused and never copied in part. */
const MAX_COPIED_LENGTH = 100_000;

function textOf(log: LogView, places: Iterable<Place>): string {
  let text = '';
  for (const place of places) {
    text += exportedLine(log.logs, place);
    if (text.length > MAX_COPIED_LENGTH) break;
  }
  return text.replace(/\n$/, '');
}

function* placesIn({ shown }: LogView, range: [Place, Place]): Generator<Place> {
  for (let at: Found = shown.around(range[0]); isPlace(at) && isInRange(at, range); at = shown.neighbour(at, 1)) {
    yield at;
    if (isSamePlace(at, range[1])) return;
  }
}

export function logCopyables(log: LogView): Copyable[] {
  const { current, marks } = log;
  const range = marks.rangeTo(current);
  if (range)
    return [{ label: 'Range', text: textOf(log, placesIn(log, range)), isDirect: true, onCopied: () => endRange(log) }];
  return [
    { label: 'Line', text: current && log.textAt(current) },
    { label: 'Marked lines', text: textOf(log, marks.inOrder) },
  ];
}

export function endRange(log: LogView): void {
  log.marks.rangeStart = undefined;
  log.changed();
}

async function writeView(log: LogView, path: string): Promise<number> {
  // The person may change the filters while this is being written.
  const lines = new Selection(log.logs, log.filters);
  const stream = new LineStream(lines, lines.starts);
  const { epoch } = log;
  const file = await open(path, 'wx');
  try {
    for await (const text of stream.untilEnd(true)) await file.writeFile(text);
  } finally {
    lines.close();
    await file.close();
  }
  if (epoch !== log.epoch)
    throw new TendError('it is incomplete, since the log was closed or cut.', { place: { file: path } });
  return stream.count;
}

export async function saveView({ workbench, folder }: LogHost, log: LogView): Promise<void> {
  const path = await workbench.fill({
    title: 'Save the view',
    text: 'The lines that pass the filters are written to a new file.',
    fields: [{ label: 'File', value: 'filtered.log', isSuggestion: true }],
    read([typed = '']) {
      const file = resolve(folder, withHome(typed));
      if (statOf(file)) throw new TendError('that file exists. Choose another name.');
      return file;
    },
  });
  if (!path) return;
  const count = await writeView(log, path);
  workbench.notify(`Saved ${plural(count, 'line')} to ${path}`, 'good');
}
