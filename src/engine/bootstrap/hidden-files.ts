import { dirname, join, posix } from 'node:path';
import type { FileChange } from '../../base/changes/change-set.ts';
import { statOf } from '../../base/files.ts';
import { listOf, own } from '../../base/json.ts';
import { readJsonSettings, withEntry } from '../clients/json-settings.ts';
import { BLANK_SETTINGS, CONFIG_FILES } from '../clients/paths.ts';
import { CONTEXT_FOLDER, POINTER } from './context-files.ts';
import { type Tree, textAt } from './tree.ts';

// opencode reads only the first of AGENTS.md, CLAUDE.md and CONTEXT.md that it finds between its folder and the top of the
// work tree. So an AGENTS.md of ours hides hand-written files of the other two names, unless its settings list them.

const FALLBACKS = ['CLAUDE.md', 'CONTEXT.md'];

function foldersUpToTop({ root, isInGit }: Tree): string[] {
  const folders = [root];
  for (let folder = root; isInGit && !statOf(join(folder, '.git')) && folder !== dirname(folder); ) {
    folder = dirname(folder);
    folders.push(folder);
  }
  return folders;
}

/** Returns whether a file has rules of its own. One that only includes AGENTS.md, or links to it, has none. */
function hasOwnRules(folder: string, file: string): boolean {
  const text = textAt(folder, file) ?? '';
  return (
    text !== textAt(folder, posix.join(posix.dirname(file), POINTER)) && text.replace(`@${POINTER}`, '').trim() !== ''
  );
}

/** Returns the name of the hand-written instruction files that opencode would read if there were no AGENTS.md. */
export function fallbackInstructions(tree: Tree): string | undefined {
  return FALLBACKS.find(
    (name) =>
      foldersUpToTop(tree).some((folder) => hasOwnRules(folder, name)) ||
      tree.files.some((file) => file.endsWith(`/${name}`) && !file.startsWith('.') && hasOwnRules(tree.root, file)),
  );
}

/** Returns the name from `fallbackInstructions` if no opencode settings file lists it. Throws if one cannot be read. */
export function hiddenInstructions(tree: Tree): string | undefined {
  const name = fallbackInstructions(tree);
  const lists = (file: string): boolean =>
    listOf(own(readJsonSettings(tree.root, [file], []).data, 'instructions')).some(
      (entry) => entry === name || entry === `./${name}`,
    );
  return name && !CONFIG_FILES.some(lists) ? name : undefined;
}

/** Adds the file to opencode's settings in `.opencode/`, which opencode merges with those at the root. */
export function listingInstructions(root: string, name: string): FileChange {
  const { path, text, data } = readJsonSettings(
    root,
    [`${CONTEXT_FOLDER}/opencode.jsonc`, `${CONTEXT_FOLDER}/opencode.json`],
    [],
  );
  const instructions = [...listOf(own(data, 'instructions')), name];
  return { kind: 'file', path, before: text, after: withEntry(text, BLANK_SETTINGS, ['instructions'], instructions) };
}
