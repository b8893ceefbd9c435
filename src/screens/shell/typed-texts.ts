import { writeSync } from 'node:fs';
import type { Drafts } from '../../base/drafts.ts';
import { visible } from '../../base/safe-text.ts';

/** Runs as the program ends, for whatever reason. It saves what was typed on a screen, and says where every draft is. */
export function keepTypedTexts(drafts: Drafts, texts: string[]): void {
  const typed = texts.filter(Boolean).join('\n\n');
  try {
    const paths = [...drafts.paths, ...(typed ? [drafts.create('typed.txt', `${typed}\n`)] : [])];
    for (const path of paths) writeSync(process.stderr.fd, `Your unsaved text is kept in ${visible(path)}\n`);
  } catch {
    // After a hang-up there is no terminal to tell, and the files are written by then.
  }
}
