import { join, posix } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { pathInside, readText, stampOf } from '../../base/files.ts';
import { type Finding, fileFinding } from '../../base/findings.ts';
import { mapInSlices } from '../../base/slices.ts';
import { plainText } from '../../base/text.ts';
import { isPagePath, parsePage } from '../pages/page.ts';
import type { VaultPlace } from '../places.ts';
import { type FileProblem, listFiles } from './files.ts';
import { Vault } from './vault.ts';

export const MAX_PAGE_BYTES = 5 * 1024 * 1024;

const SEVERITIES: Record<FileProblem['rule'], Finding['severity']> = {
  unreadable: 'error',
  'symlink-loop': 'warning',
  'broken-symlink': 'warning',
  symlink: 'note',
};

export function requireNoBinary(text: string, file: string): string {
  if (!text.includes('\0')) return text;
  throw new TendError('holds binary data, not text.', { rule: 'binary-file', place: { file } });
}

const readPage = (path: string, file: string): string =>
  plainText(requireNoBinary(readText(path, file, MAX_PAGE_BYTES) ?? '', file));

/** Reads a vault. Only the pages that changed since `previous` are parsed again. A missing vault is read as empty. */
export async function loadVault(place: VaultPlace, previous?: Vault): Promise<Vault> {
  const path = pathInside(place.root, place.folder);
  const { files, linked, problems } = listFiles(path);
  const fileOf = (inVault: string): string => posix.join(place.folder, inVault);
  const parsed = await mapInSlices(files.filter(isPagePath), (file) => {
    const stamp = stampOf([join(path, file)]);
    const known = previous?.parsed.get(file);
    if (known?.stamp === stamp) return [file, known] as const;
    return [file, { stamp, page: attempt(() => parsePage(file, readPage(join(path, file), fileOf(file)))) }] as const;
  });
  const findings = problems.map(
    ({ path: at, rule, message }): Finding => fileFinding(SEVERITIES[rule], rule, fileOf(at), message),
  );
  return new Vault(place, path, [...files, ...linked], new Map(parsed), findings);
}
