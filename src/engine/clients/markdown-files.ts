import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../../base/files.ts';
import { compareText } from '../../base/text.ts';

const MAX_DEPTH = 8;

/** Lists the Markdown files under these folders, following symbolic links. */
export function markdownUnder(root: string, folders: string[], depth = 0): string[] {
  return folders
    .filter((folder) => depth < MAX_DEPTH && statOf(join(root, folder))?.isDirectory())
    .flatMap((folder) => {
      const paths = readdirSync(join(root, folder))
        .filter((name) => name !== 'node_modules')
        .sort(compareText)
        .map((name) => `${folder}/${name}`);
      return [...paths.filter((path) => /\.mdc?$/i.test(path)), ...markdownUnder(root, paths, depth + 1)];
    });
}
