import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { readBytes } from '../../base/files.ts';
import { gitAnswer } from '../../base/git/run.ts';
import { plainText } from '../../base/text.ts';

export const MAX_TEXT_BYTES = 20 * 1024 * 1024;
const MAX_WALKED = 200_000;
/** Outside git there are no ignore rules, so these folders are skipped instead. */
const SKIPPED_FOLDERS = /^(\.git|node_modules|target|build|dist|\.venv|venv|__pycache__|\.terraform|\.gradle|obj)$/;

/** A tree lists a project's own files: those that git lists, or all of them outside git. */
export interface Tree {
  root: string;
  files: string[];
  isInGit: boolean;
}

/** Returns a file's text with LF line endings, or undefined if it cannot be read. */
export function textAt(root: string, file: string): string | undefined {
  const bytes = attempt(() => readBytes(join(root, file), file, MAX_TEXT_BYTES));
  return bytes instanceof TendError || !bytes ? undefined : plainText(bytes.toString());
}

function walk(root: string): string[] {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of files.length < MAX_WALKED ? entriesOf(join(root, folder)) : []) {
      if (!entry.isDirectory()) files.push(folder + entry.name);
      else if (!SKIPPED_FOLDERS.test(entry.name)) folders.push(`${folder}${entry.name}/`);
    }
  }
  return files;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export async function readTree(root: string): Promise<Tree> {
  const args = ['ls-files', '-z', '-t', '--cached', '--others', '--deleted', '--exclude-standard'];
  const listed = (await gitAnswer(root, args).catch(() => undefined))?.split('\0').filter(Boolean);
  if (!listed) return { root, files: walk(root).sort(), isInGit: false };
  const deleted = new Set(listed.filter((row) => row.startsWith('R ')).map((row) => row.slice(2)));
  const files = new Set(listed.map((row) => row.slice(2)).filter((file) => !deleted.has(file)));
  return { root, files: [...files].sort(), isInGit: true };
}
