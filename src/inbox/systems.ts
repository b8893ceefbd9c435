import { join } from 'node:path';
import { statOf } from '../base/files.ts';
import { CONFIG, DRAFTS, PUBLISHED } from '../ia/files/places.ts';
import { DEFAULT_VAULT, RAW } from '../kb/places.ts';
import type { ArtifactsReading } from './artifacts.ts';
import type { InboxItem } from './inbox.ts';
import type { KbReading } from './kb.ts';

export interface SystemReading {
  items: InboxItem[];
}

/** A system that lives in a few files and folders. Its code is loaded only once it is read. */
interface System<Reading extends SystemReading> {
  paths(root: string): string[];
  read(root: string, previous?: Reading): Promise<Reading>;
}

export const ARTIFACTS: System<ArtifactsReading> = {
  paths: (root) => [PUBLISHED, DRAFTS, CONFIG].map((path) => join(root, path)),
  read: async (root, previous) => (await import('./artifacts.ts')).readArtifacts(root, previous),
};

export const kbIn = (folder = DEFAULT_VAULT): System<KbReading> => ({
  paths: (root) => ['.', RAW].map((path) => join(root, folder, path)),
  read: async (root, previous) => (await import('./kb.ts')).readKb({ root, folder }, previous),
});

/** Of the systems that this repository has. */
export async function readSystemItems(root: string): Promise<InboxItem[]> {
  const present = [ARTIFACTS, kbIn()].filter(({ paths }) => paths(root).some((path) => statOf(path)));
  return (await Promise.all(present.map(({ read }) => read(root)))).flatMap(({ items }) => items);
}
