import { createHash } from 'node:crypto';
import { attempt, TendError } from '../../base/errors.ts';
import { own, parseOrUndefined } from '../../base/json.ts';
import type { Reader } from './reader.ts';

const FORMAT_VERSION = 1;

/** What a numbered draft knows of its published group, so that publishing cannot undo someone else's change. */
export interface Basis {
  /** Of the published files, when the draft was copied from them or to them. */
  digest: string;
  state: 'revising' | 'published';
}

export const basisFile = (draft: string): string => `${draft}/.based-on.json`;
export const basisText = (basis: Basis): string => `${JSON.stringify({ version: FORMAT_VERSION, ...basis })}\n`;

export function readBasis(reader: Reader, draft: string): Basis | undefined {
  const text = attempt(() => reader.text(basisFile(draft)));
  const stored = text instanceof TendError ? undefined : parseOrUndefined(text);
  const digest = own(stored, 'digest');
  return typeof digest === 'string'
    ? { digest, state: own(stored, 'state') === 'published' ? 'published' : 'revising' }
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

/** A draft that was published, and has not been edited since. */
export function isLeftOver(reader: Reader, draft: string): boolean {
  const basis = readBasis(reader, draft);
  return basis?.state === 'published' && attempt(() => digestOfFiles(filesOf(reader, draft))) === basis.digest;
}
