import { posix, relative } from 'node:path';
import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal } from '../../base/errors.ts';
import { pathInside, tooLarge } from '../../base/files.ts';
import { type Finding, summarizeCounts } from '../../base/findings.ts';
import { plainText } from '../../base/text.ts';
import { checkGroupFiles } from '../checks/library.ts';
import { groupFolders, type Library, loadGroup } from '../files/library.ts';
import { DRAFTS, RESEARCH } from '../files/places.ts';
import { MAX_ARTIFACT_BYTES, type Reader } from '../files/reader.ts';
import { gitignoreChanges } from './drafts.ts';

/**
 * Returns the real path, and throws unless it is in a draft or research folder. Symbolic links are resolved first, so
 * that none can reach the published files.
 */
export function requireDraftPath({ root }: Reader, path: string): string {
  const real = relative(root, pathInside(root, path));
  const [parent = '', ...rest] = real.split(posix.sep);
  if ([DRAFTS, RESEARCH].includes(parent) && rest.length > 1 && !rest.some((name) => name.startsWith('.'))) return real;
  throw refusal(
    `${path} is not in a folder under ${DRAFTS}/ or ${RESEARCH}/. Only files in those folders can be written.`,
  );
}

export function planWriteFile(
  library: Library,
  path: string,
  content: string,
): Plan<{ file: string; findings: Finding[] }> {
  const file = requireDraftPath(library.reader, path);
  if (Buffer.byteLength(content) > MAX_ARTIFACT_BYTES)
    throw tooLarge(file, Buffer.byteLength(content), MAX_ARTIFACT_BYTES);
  const changes = [
    ...textChanges(library.reader.root, file, plainText(content)),
    ...(file.startsWith(DRAFTS) ? gitignoreChanges(library.reader) : []),
  ];
  const reader = library.reader.after(changes);
  const folder = groupFolders(reader, [DRAFTS]).find((candidate) => file.startsWith(`${candidate}/`));
  const findings = folder ? checkGroupFiles({ ...library, reader }, loadGroup(reader, folder), true) : [];
  return {
    set: { title: `write ${file}`, changes },
    summary: `Wrote ${file}${findings.length > 0 ? `; its group has ${summarizeCounts(findings)}` : ''}.`,
    result: { file, findings },
  };
}
