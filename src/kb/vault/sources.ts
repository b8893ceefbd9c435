import { createHash } from 'node:crypto';
import { attempt, orUndefined, TendError } from '../../base/errors.ts';
import { pathInside, readBytes, readText } from '../../base/files.ts';
import { isObject, type JsonObject, own, parseOrUndefined } from '../../base/json.ts';
import { parseStrictJson } from '../../base/strict-json.ts';
import { plainText } from '../../base/text.ts';
import { MANIFEST, RAW } from '../places.ts';
import { listFiles } from './files.ts';
import type { Vault } from './vault.ts';

export interface Manifest {
  whole: JsonObject;
  /** The keys are the sources' paths in the vault. */
  sources: JsonObject;
}

export interface Source {
  path: string;
  state: 'new' | 'changed' | 'ingested';
}

export function readManifest(vault: Vault): Manifest {
  const file = vault.fileOf(MANIFEST);
  const text = plainText(readText(pathInside(vault.path, MANIFEST), file) ?? '');
  const whole = parseOrUndefined(text.trim() || '{}');
  const sources = own(whole, 'sources') ?? {};
  if (isObject(whole) && isObject(sources)) return { whole, sources };
  // The slower parser runs only now, to find the position of the syntax error.
  const syntaxError = attempt(() => parseStrictJson(text, file));
  if (syntaxError instanceof TendError)
    throw new TendError(syntaxError.reason, { rule: 'invalid-manifest', place: syntaxError.place });
  throw new TendError('not JSON of the form {"sources": {…}}. Fix it, or restore it from git.', {
    rule: 'invalid-manifest',
    place: { file },
  });
}

export function hashOf(bytes: Buffer, algorithm = 'md5'): string {
  return createHash(algorithm).update(bytes).digest('hex').toUpperCase();
}

export function stateOf({ sources }: Manifest, path: string, readSource: () => Buffer): Source['state'] {
  const recorded = own(own(sources, path), 'hash');
  if (typeof recorded !== 'string') return 'new';
  const bytes = readSource();
  const isRecorded = (content: Buffer): boolean =>
    hashOf(content, recorded.length === 64 ? 'sha256' : 'md5') === recorded.toUpperCase();
  // git may check the same text out with other line endings than it was ingested with.
  const withEndings = (ending: string): Buffer =>
    Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, ending), 'latin1');
  return isRecorded(bytes) || isRecorded(withEndings('\n')) || isRecorded(withEndings('\r\n')) ? 'ingested' : 'changed';
}

export function sourceBytes(vault: Vault, path: string): Buffer {
  const bytes = readBytes(pathInside(vault.path, path), vault.fileOf(path));
  if (bytes) return bytes;
  throw new TendError('no such file.', { place: { file: vault.fileOf(path) } });
}

/** Lists the files under `.raw/`, and says whether each has been ingested. */
export function listSources(vault: Vault, manifest = readManifest(vault)): Source[] {
  return listFiles(vault.path, RAW)
    .files.filter((path) => !/\/readme\.md$/i.test(path))
    .map((path) => ({
      path,
      state: orUndefined(() => stateOf(manifest, path, () => sourceBytes(vault, path))) ?? 'changed',
    }));
}
