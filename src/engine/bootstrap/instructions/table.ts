import type { ClientFiles, When } from './clients.ts';

const WHEN: Record<When, string> = {
  always: 'always',
  folder: 'in its folder',
  scope: 'by its globs',
  request: 'on request',
};

export const sizeText = (bytes: number): string => (bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`);

/** Returns a row for each file that a client loads or that is hidden from it: when, its size and its path. */
export function loadingTable({ files, hidden }: ClientFiles): string[][] {
  return [
    ...files.map(({ path, bytes, when }) => [WHEN[when], sizeText(bytes).padStart(8), path]),
    ...hidden.map(({ path, by }) => ['never', '', `${path}, hidden by ${by}`]),
  ];
}

export const loadingSummary = ({ name, files, bytes }: ClientFiles): string =>
  files.length === 0
    ? `${name} loads nothing from this repository.`
    : `${name} starts each task with ${sizeText(bytes)}.`;
