import { groupBy } from '../../../base/groups.ts';
import type { ClientFiles, When } from './clients.ts';

const WHEN: Record<When, string> = {
  always: 'Always',
  folder: 'For work in their folder',
  scope: 'For files that match their globs',
  request: 'On request',
};

export const sizeText = (bytes: number): string => (bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`);

/** Lists a client's files with their sizes, under when it loads them, and then the files that are hidden from it. */
export function loadingLines({ files, hidden }: ClientFiles): string[] {
  return [
    ...[...groupBy(files, ({ when }) => when)].flatMap(([when, same]) => [
      `${WHEN[when]}:`,
      ...same.map(({ path, bytes }) => `${sizeText(bytes).padStart(9)}  ${path}`),
    ]),
    ...(hidden.length > 0 ? ['Never:', ...hidden.map(({ path, by }) => `  ${path}, hidden by ${by}`)] : []),
  ];
}

export const loadingSummary = ({ name, files, bytes }: ClientFiles): string =>
  files.length === 0
    ? `${name} loads nothing from this repository.`
    : `${name} starts each task with ${sizeText(bytes)}.`;
