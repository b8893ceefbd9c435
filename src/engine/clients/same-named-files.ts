import { join } from 'node:path';
import { statOf } from '../../base/files.ts';
import { AGENT_FOLDERS, MODE_FOLDERS, SKILL_FOLDERS } from './paths.ts';

/**
 * opencode reads agents and skills from several folders, and keeps one of each name. Returns the file that creating `path`
 * would compete with, if there is one.
 */
export function findSameNamedFile(root: string, path: string): string | undefined {
  if (statOf(join(root, path))) return undefined;
  for (const folders of [SKILL_FOLDERS, [...AGENT_FOLDERS, ...MODE_FOLDERS]]) {
    const own = folders.find((folder) => path.startsWith(`${folder}/`));
    if (own) return folders.map((folder) => folder + path.slice(own.length)).find((other) => statOf(join(root, other)));
  }
  return undefined;
}
