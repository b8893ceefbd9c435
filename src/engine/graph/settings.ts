import { join } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import type { Repo } from '../../base/git/repo.ts';
import { type MaybeJson, ownAt } from '../../base/json.ts';
import { parseStrictJson } from '../../base/strict-json.ts';
import { plainText } from '../../base/text.ts';

export const SETTINGS_FILE = 'repovine.config.json';

/** Reads one of repovine's settings by its dotted path. */
export function readSetting(repo: Repo, path: string): MaybeJson {
  const keys = path.split('.');
  const text = plainText(readText(join(repo.root, SETTINGS_FILE), SETTINGS_FILE) ?? '');
  // If the file does not mention the setting, an error in it, such as a merge conflict, is no reason to stop.
  if (!text.includes(`"${keys.at(-1)}"`)) return undefined;
  return ownAt(parseStrictJson(text, SETTINGS_FILE), ...keys);
}

export function invalidSetting(path: string, expected: string): TendError {
  return new TendError(`${path} must be ${expected}.`, { rule: 'invalid-config', place: { file: SETTINGS_FILE } });
}
