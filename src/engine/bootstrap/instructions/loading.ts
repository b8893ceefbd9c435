import { posix } from 'node:path';
import { type Finding, fileFinding } from '../../../base/findings.ts';
import { groupBy } from '../../../base/groups.ts';
import { escapeRegExp, listed, withCommas } from '../../../base/text.ts';
import { isMarked } from '../markers.ts';
import { foldersUpFrom } from '../project-files.ts';
import type { ClientFiles } from './clients.ts';
import type { InstructionFile, Instructions } from './files.ts';

export const BROKEN_SYMLINK = 'broken-symlink';
const CLAUDE_LIMIT = 4 * 1024 * 1024;
const REMEDIES: Record<string, string> = {
  'Claude Code': 'Beside each AGENTS.md, keep a CLAUDE.md with the line @AGENTS.md.',
  Codex: 'Move the text into the file that it loads.',
  opencode: 'Move the text into AGENTS.md, or list the file under "instructions" in opencode.json.',
};

/**
 * Returns whether hiding loses nothing. That is so if the loaded file sends the reader to the hidden one, or if the
 * hidden one is written around the loaded one.
 */
function isHarmless(hidden: InstructionFile, by: InstructionFile): boolean {
  const mentions = ({ text }: InstructionFile, other: InstructionFile): boolean =>
    new RegExp(`(?<![\\w/]|edit |change )(\\./)?${escapeRegExp(posix.basename(other.path))}`).test(
      text.replaceAll('`', ''),
    );
  const leadsToIt = by.folder === hidden.folder ? mentions(by, hidden) : by.text.includes(hidden.path);
  const isAddition = by.path.endsWith('AGENTS.md') && mentions(hidden, by);
  // What a generated file hides, or loses by being hidden, is the bootstrap's business.
  return leadsToIt || isAddition || hidden.text.trim() === '' || isMarked(hidden.text) || isMarked(by.text);
}

function hiddenFiles({ files }: Instructions, { name, hidden }: ClientFiles): Finding[] {
  const lost = hidden.filter(({ path, by }) => {
    const file = files.get(path);
    const hider = files.get(by);
    return file && hider && !isHarmless(file, hider);
  });
  return [...groupBy(lost, ({ by }) => by)].map(([by, each]) => {
    const paths = listed(each.map(({ path }) => path));
    return fileFinding('warning', 'hidden-instructions', by, `it hides ${paths} from ${name}. ${REMEDIES[name]}`);
  });
}

function ignoredRules({ files }: Instructions): Finding[] {
  const message = 'Cursor ignores a rule whose name ends in .md. Rename it to .mdc.';
  return [...files.keys()]
    .filter((path) => /\.cursor\/rules\/.+\.md$/.test(path) && !/\/readme\.md$/i.test(path))
    .map((path) => fileFinding('warning', 'hidden-instructions', path, message));
}

/** Codex joins the files from the root down to the working folder, and cuts the result off at its limit. */
function pastCodexLimit({ files, settings }: Instructions, codex: ClientFiles): Finding[] {
  const guides = codex.files.flatMap(({ path, when }) => (when === 'request' ? [] : (files.get(path) ?? [])));
  const sizes = new Map(guides.map(({ folder, bytes }) => [folder, bytes]));
  return guides.flatMap(({ realPath, folder, text, bytes }) => {
    const above = foldersUpFrom(folder)
      .slice(1)
      .reduce((sum, each) => sum + (sizes.get(each) ?? 0), 0);
    const room = settings.codexLimit - above;
    // If a file above has used up all the room, the finding is on that file.
    if (bytes <= room || room < 0) return [];
    const line = Buffer.from(text).subarray(0, room).toString().split('\n').length;
    const what = above > 0 ? 'this file and those above it' : 'this file';
    const message = `Codex reads only the first ${withCommas(settings.codexLimit)} bytes of ${what}, so it loses the ${withCommas(bytes - room)} bytes from here on.`;
    return { ...fileFinding('warning', 'oversized-instructions', realPath, message), line };
  });
}

function pastClaudeLimit({ files }: ClientFiles): Finding[] {
  const message = 'Claude Code skips this file, because it is larger than 4 MiB.';
  return files
    .filter(({ bytes }) => bytes > CLAUDE_LIMIT)
    .map(({ path }) => fileFinding('warning', 'oversized-instructions', path, message));
}

/** Returns findings for text that was written for a client, and that the client does not load. */
export function loadingProblems(all: Instructions, clients: ClientFiles[]): Finding[] {
  return [
    ...ignoredRules(all),
    ...clients.flatMap((client) => [
      ...hiddenFiles(all, client),
      ...(client.name === 'Codex' ? pastCodexLimit(all, client) : []),
      ...(client.name === 'Claude Code' ? pastClaudeLimit(client) : []),
    ]),
  ];
}

/** Returns whether a finding is about how a file is loaded, and not about a claim in it. */
export const isAboutLoading = ({ rule }: Finding): boolean =>
  ['hidden-instructions', 'oversized-instructions', BROKEN_SYMLINK].includes(rule);
