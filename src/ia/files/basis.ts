import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { attempt, type TendError } from '../../base/errors.ts';
import { own } from '../../base/json.ts';
import { PUBLISHED } from './places.ts';
import type { Reader } from './reader.ts';

const FORMAT_VERSION = 1;

/** What a numbered draft knows of its published group, so that publishing cannot undo someone else's change. */
export interface Basis {
  /** Of the published files, when the draft was copied from them or to them. */
  digest: string;
  state: 'revising' | 'published';
  /** Of the files that publishing replaced, which are back if that publication never lands. */
  replaced?: string;
}

export const basisFile = (draft: string): string => `${draft}/.based-on.json`;
export const basisText = (basis: Basis): string => `${JSON.stringify({ version: FORMAT_VERSION, ...basis })}\n`;

export function readBasis(reader: Reader, draft: string): Basis | undefined {
  const stored = reader.json(basisFile(draft));
  const [digest, replaced] = [own(stored, 'digest'), own(stored, 'replaced')];
  return typeof digest === 'string'
    ? {
        digest,
        state: own(stored, 'state') === 'published' ? 'published' : 'revising',
        ...(typeof replaced === 'string' && { replaced }),
      }
    : undefined;
}

/** Files by their paths within a group. */
export type Files = Map<string, Buffer>;

export function filesOf(reader: Reader, folder: string): Files {
  return new Map(reader.walk(folder).map((file) => [file.slice(folder.length + 1), reader.bytes(file)]));
}

/** Line endings do not count, since git may change them at a checkout. */
export function digestOfFiles(files: Files): string {
  const hash = createHash('sha256');
  for (const name of [...files.keys()].sort())
    hash.update(JSON.stringify([name, files.get(name)?.toString('latin1').replaceAll('\r\n', '\n')]));
  return hash.digest('hex');
}

const digestOf = (reader: Reader, folder: string): string | TendError =>
  attempt(() => digestOfFiles(filesOf(reader, folder)));

/** Whether the published folder holds just what the draft last knew of it. */
export function isBasedOn(reader: Reader, draft: string, published: string): boolean {
  const basis = readBasis(reader, draft);
  const digest = basis && digestOf(reader, published);
  return basis !== undefined && (digest === basis.digest || digest === basis.replaced);
}

/** A draft that holds nothing but what is published. After a reset or on another branch, it may be the only copy. */
export function isLeftOver(reader: Reader, draft: string): boolean {
  const basis = readBasis(reader, draft);
  const copies = [draft, `${PUBLISHED}/${posix.basename(draft)}`];
  return basis?.state === 'published' && copies.every((folder) => digestOf(reader, folder) === basis.digest);
}
