import { posix } from 'node:path';
import { refusal, TendError } from '../../base/errors.ts';
import { collapseSpace } from '../../base/text.ts';
import { WIKI } from '../places.ts';
import { contentFolders, FOLDER_OF_TYPE, slugOf } from '../vault/layout.ts';
import type { Vault } from '../vault/vault.ts';

const MAX_NAME_BYTES = 200;
/** Matches the characters that are not allowed in a link or on some file system. */
const FORBIDDEN = /[/\\:#|^[\]*?"<>\p{Cc}\p{Bidi_Control}]|%%/gu;

/** Returns the file name for a title. Forbidden characters are dropped, so the result is never a path. */
export function nameFor(title: string): string {
  const words = collapseSpace(
    title
      .normalize('NFC')
      .replace(/\.md$/i, '')
      .replace(/[?"*]/g, '')
      .replace(FORBIDDEN, ' ')
      .replace(/^[.\s]+/, ''),
  );
  const name = new TextDecoder()
    .decode(Buffer.from(words).subarray(0, MAX_NAME_BYTES), { stream: true })
    .replace(/[. ]+$/, '');
  if (name === '' || /^(con|prn|aux|nul|com\d|lpt\d|_index-.*)$/i.test(name))
    throw new TendError(`"${title}" cannot be the name of a page.`);
  return name;
}

/** Returns a warning if the file name differs from the title by more than its final punctuation. */
export function nameWarnings(title: string): string[] {
  const name = nameFor(title);
  const typed = collapseSpace(title.normalize('NFC')).replace(/(\.md|[?.])$/i, '');
  return name === typed ? [] : [`"${title}" cannot be a file's name, so "${name}" is used.`];
}

/** Validates a file name that someone typed. Unlike a title, it is refused instead of being changed silently. */
export function requireName(typed: string): string {
  const name = nameFor(typed);
  if (name === collapseSpace(typed.normalize('NFC')).replace(/\.md$/i, '')) return name;
  throw new TendError(
    `a name cannot contain / \\ : # | ^ [ ] * ? " < > or %%, start or end with a dot, or be longer than 200 bytes. Try "${name}".`,
  );
}

export function requireUnusedName(vault: Vault, name: string): void {
  const [taken] = vault.resolver.named(`${name}.md`);
  if (taken) throw refusal(`${vault.fileOf(taken)} has that name already. Choose another.`);
}

/** Returns the path of an existing folder from the vault's root, and throws if there is no such folder. */
export function folderNamed(vault: Vault, typed: string): string {
  const wanted = posix.normalize(typed).replace(/^\.?\/|\/$|^\.$/g, '');
  const names = contentFolders(vault).map(({ name }) => name);
  const known = names.find((name) =>
    [name, `${WIKI}/${name}`, vault.fileOf(`${WIKI}/${name}`)].some((form) => slugOf(form) === slugOf(wanted)),
  );
  if (known && !wanted.startsWith('..')) return `${WIKI}/${known}`;
  if ((wanted === '' && !vault.hasLayout) || vault.files.some((file) => file.startsWith(`${wanted}/`))) return wanted;
  throw new TendError(`the vault has no folder "${typed}".${names.length > 0 ? ` It has ${names.join(', ')}.` : ''}`);
}

/** Returns the folder for a page of this type, unless `typed` names another. */
export function folderFor(vault: Vault, type: string, typed?: string): string {
  if (typed || !vault.hasLayout) return folderNamed(vault, typed ?? '');
  const folder =
    contentFolders(vault).find(({ name }) => name === type || name === `${type}s`)?.name ?? FOLDER_OF_TYPE.get(type);
  if (folder) return `${WIKI}/${folder}`;
  throw new TendError(
    `no folder is known for the type "${type}". Use ${[...FOLDER_OF_TYPE.keys()].join(', ')}, or the command line's --folder.`,
  );
}
