import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { askGit } from './run.ts';

/** Merges three texts line by line, as git would. Returns nothing if they conflict. */
export async function mergeTexts(texts: { ours: string; base: string; theirs: string }): Promise<string | undefined> {
  const folder = mkdtempSync(join(tmpdir(), 'tend-'));
  try {
    for (const [name, text] of Object.entries(texts)) writeFileSync(join(folder, name), text);
    const { status, stdout } = await askGit(folder, ['merge-file', '--stdout', 'ours', 'base', 'theirs']);
    return status === 0 ? stdout.toString() : undefined;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
