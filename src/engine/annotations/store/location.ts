import { posix } from 'node:path';
import { pathInside } from '../../../base/files.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { host } from '../../../base/host.ts';
import { invalidSetting, readSetting } from '../../graph/settings.ts';

export const DEFAULT_STORE = 'repovine.annots.json';
const SETTING = 'workspace.annotationsFile';

function configuredPath(repo: Repo): string | undefined {
  const path = readSetting(repo, SETTING);
  if (path === undefined || typeof path === 'string') return path;
  throw invalidSetting(SETTING, 'a path');
}

/** Returns the path of repovine's store, relative to the repository root. */
export function storePath(repo: Repo): string {
  const configured = host().env.REPOVINE_ANNOTATIONS_FILE || configuredPath(repo) || DEFAULT_STORE;
  const path = posix.normalize(configured.replaceAll('\\', '/'));
  pathInside(repo.root, path);
  return path;
}
