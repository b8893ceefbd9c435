import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { askGit } from './run.ts';

type Versions<Content> = Record<'ours' | 'base' | 'theirs', Content>;

/** Merges three files line by line, as git would. The result has markers where they conflict. */
export async function mergeFiles(
  files: Versions<string | Buffer>,
  markerSize = 7,
): Promise<{ bytes: Buffer; isClean: boolean }> {
  const folder = mkdtempSync(join(tmpdir(), 'tend-'));
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    const args = ['merge-file', '--stdout', `--marker-size=${markerSize}`, 'ours', 'base', 'theirs'];
    const { status, stdout } = await askGit(folder, args);
    return { bytes: stdout, isClean: status === 0 };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Returns the merged text, or nothing if the texts conflict. */
export async function mergeTexts(texts: Versions<string>): Promise<string | undefined> {
  const { bytes, isClean } = await mergeFiles(texts);
  return isClean ? bytes.toString() : undefined;
}
