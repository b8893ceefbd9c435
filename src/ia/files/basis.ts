import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { attempt, type TendError } from '../../base/errors.ts';
import { own } from '../../base/json.ts';
import { PUBLISHED } from './places.ts';
import type { Reader } from './reader.ts';

const FORMAT_VERSION = 1;

/** Records which published files a numbered draft is based on, so that publishing cannot undo someone else's change. */
export interface Basis {
  /** This is the digest of the published files at the time when the draft was copied from them or to them. */
  digest: string;
  state: 'revising' | 'published';
  /** This is the digest of the files that publishing replaced. They come back if the publication is never merged. */
  replaced?: string;
}

export const basisFile = (draft: string): string => `${draft}/.based-on.json`;
export const basisText = (basis: Basis): string => `${JSON.stringify({ version: FORMAT_VERSION, ...basis })}\n`;

export function readBasis(reader: Reader, draft: string): Basis | undefined {
  const stored = reader.json(basisFile(draft));
  const digest = own(stored, 'digest');
  const replaced = own(stored, 'replaced');
  return typeof digest === 'string'
    ? {
        digest,
        state: own(stored, 'state') === 'published' ? 'published' : 'revising',
        ...(typeof replaced === 'string' && { replaced }),
      }
    : undefined;
}

/** Maps each path within a group to the content of the file. */
export type Files = Map<string, Buffer>;

export function filesOf(reader: Reader, folder: string): Files {
  return new Map(reader.walk(folder).map((file) => [file.slice(folder.length + 1), reader.bytes(file)]));
}

/** Hashes the names and contents of files. Line endings are ignored, because git may change them at a checkout. */
export function digestOfFiles(files: Files): string {
  const hash = createHash('sha256');
  for (const name of [...files.keys()].sort())
    hash.update(JSON.stringify([name, files.get(name)?.toString('latin1').replaceAll('\r\n', '\n')]));
  return hash.digest('hex');
}

const digestOf = (reader: Reader, folder: string): string | TendError =>
  attempt(() => digestOfFiles(filesOf(reader, folder)));

/** Returns whether the published folder still holds exactly the files that the draft is based on. */
export function isBasedOn(reader: Reader, draft: string, published: string): boolean {
  const basis = readBasis(reader, draft);
  const digest = basis && digestOf(reader, published);
  return basis !== undefined && (digest === basis.digest || digest === basis.replaced);
}

/**
 * Returns whether a draft is identical to what it published. The published folder is compared too, because after a
 * reset or on another branch the draft may be the only copy.
 */
export function isLeftOver(reader: Reader, draft: string): boolean {
  const basis = readBasis(reader, draft);
  const copies = [draft, `${PUBLISHED}/${posix.basename(draft)}`];
  return basis?.state === 'published' && copies.every((folder) => digestOf(reader, folder) === basis.digest);
}
