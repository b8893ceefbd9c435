import { join, posix } from 'node:path';
import { TendError } from '../../../base/errors.ts';
import { pathInside, readText } from '../../../base/files.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { own } from '../../../base/json.ts';
import { parseStrictJson } from '../../../base/strict-json.ts';
import { plainText } from '../../../base/text.ts';

export const DEFAULT_STORE = 'repovine.annots.json';
const CONFIG = 'repovine.config.json';

function configuredPath(repo: Repo): string | undefined {
  const text = plainText(readText(join(repo.root, CONFIG), CONFIG) ?? '');
  // A fault elsewhere in repovine's settings, such as a conflict of their own, is no reason to stop.
  if (!text.includes('annotationsFile')) return undefined;
  const path = own(own(parseStrictJson(text, CONFIG), 'workspace'), 'annotationsFile');
  if (path === undefined || typeof path === 'string') return path;
  throw new TendError('workspace.annotationsFile must be a path.', { rule: 'invalid-config', place: { file: CONFIG } });
}

/** Where repovine keeps its notes, from the root. */
export function storePath(repo: Repo): string {
  const configured = process.env.REPOVINE_ANNOTATIONS_FILE || configuredPath(repo) || DEFAULT_STORE;
  const path = posix.normalize(configured.replaceAll('\\', '/'));
  pathInside(repo.root, path);
  return path;
}
