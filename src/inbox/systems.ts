import { join } from 'node:path';
import { stampOfTrees, statOf } from '../base/files.ts';
import type { Repo } from '../base/git/repo.ts';
import { LOGS, STATE } from '../fault/places.ts';
import { CONFIG, DRAFTS, PUBLISHED } from '../ia/files/places.ts';
import { DEFAULT_VAULT, RAW } from '../kb/places.ts';
import type { ArtifactsReading } from './artifacts.ts';
import type { FaultsReading } from './faults.ts';
import type { InboxItem } from './inbox.ts';
import type { KbReading } from './kb.ts';

export interface SystemReading {
  items: InboxItem[];
}

/** A system that lives in a few files and folders. Its code is loaded only once it is read. */
export interface System<Reading extends SystemReading> {
  paths(repo: Repo): string[];
  /** Changes whenever a new reading may differ, and is empty while none of the paths exists. */
  stamp(paths: string[]): string;
  read(repo: Repo, previous?: Reading): Promise<Reading>;
}

export const ARTIFACTS: System<ArtifactsReading> = {
  paths: ({ root }) => [PUBLISHED, DRAFTS, CONFIG].map((path) => join(root, path)),
  stamp: stampOfTrees,
  read: async ({ root }, previous) => (await import('./artifacts.ts')).readArtifacts(root, previous),
};

export const kbIn = (folder = DEFAULT_VAULT): System<KbReading> => ({
  paths: ({ root }) => ['.', RAW].map((path) => join(root, folder, path)),
  stamp: stampOfTrees,
  read: async ({ root }, previous) => (await import('./kb.ts')).readKb({ root, folder }, previous),
});

export const FAULTS: System<FaultsReading> = {
  paths: ({ root, stateDir }) => [join(root, LOGS), join(stateDir, STATE)],
  // A request expires, and a runner dies, with no file changing.
  stamp: (paths) => (paths.some((path) => statOf(path)) ? String(performance.now()) : ''),
  read: async (repo, previous) => (await import('./faults.ts')).readFaults(repo, previous),
};

/** Of the systems that this repository has. */
export async function readSystemItems(repo: Repo): Promise<InboxItem[]> {
  const present = [FAULTS, ARTIFACTS, kbIn()].filter(({ paths }) => paths(repo).some((path) => statOf(path)));
  return (await Promise.all(present.map(({ read }) => read(repo)))).flatMap(({ items }) => items);
}
