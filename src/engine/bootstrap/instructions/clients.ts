import { posix } from 'node:path';
import { groupBy } from '../../../base/groups.ts';
import { ENTRY } from '../context-files.ts';
import type { InstructionFile, Instructions } from './files.ts';
import { alwaysApplies, scopeOf } from './scope.ts';

/**
 * A client loads a file at the start, for work in the file's folder, for files that match its globs, or when the model
 * or a person asks for it.
 */
export type When = 'always' | 'folder' | 'scope' | 'request';

export interface LoadedFile {
  path: string;
  /** This differs from `path` if a symbolic link leads to the file. */
  realPath: string;
  bytes: number;
  when: When;
}

export interface ClientFiles {
  name: string;
  /** This is the size of the files that the client always loads. */
  bytes: number;
  files: LoadedFile[];
  /** The client would load each of these files, if the other file were not there. */
  hidden: { path: string; by: string }[];
}

interface Load {
  file: InstructionFile;
  when: When;
}

interface Loading {
  loads: Load[];
  hidden?: ClientFiles['hidden'];
}

const CLAUDE_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const CLAUDE_HOPS = 4;
const GEMINI_HOPS = 5;

const inFolder = (file: InstructionFile): Load => ({ file, when: file.folder === '.' ? 'always' : 'folder' });
const matching = ({ files }: Instructions, pattern: RegExp): InstructionFile[] =>
  [...files.values()].filter(({ path }) => pattern.test(path));

/** Returns the files with these names in any folder, in the order of the names. */
const named = ({ files }: Instructions, names: string[]): InstructionFile[] =>
  names.flatMap((name) => [...files.values()].filter(({ path, folder }) => path === posix.join(folder, name)));

/** In each folder, the first of the names that exists hides the others. */
function firstInEachFolder(all: Instructions, names: string[]): Loading {
  const folders = [...groupBy(named(all, names), ({ folder }) => folder).values()];
  return {
    loads: folders.flatMap((files) => files.slice(0, 1).map(inFolder)),
    hidden: folders.flatMap(([first, ...rest]) => rest.map(({ path }) => ({ path, by: first?.path ?? '' }))),
  };
}

function withIncludes(all: Instructions, loads: Load[], hops: number): Load[] {
  const included = loads.flatMap(({ file, when }) =>
    file.includes.flatMap((path) => all.files.get(path) ?? []).map((each) => ({ file: each, when })),
  );
  return hops === 0 || included.length === 0 ? loads : [...loads, ...withIncludes(all, distinct(included), hops - 1)];
}

/** Keeps one load of each text, and prefers one that always happens. */
function distinct(loads: Load[]): Load[] {
  return [...groupBy(loads, ({ file }) => file.realPath).values()].flatMap(
    (same) => same.find(({ when }) => when === 'always') ?? same[0] ?? [],
  );
}

const onRequest = (all: Instructions, pattern: RegExp): Load[] =>
  matching(all, pattern).map((file) => ({ file, when: 'request' }));

/** `folders` is a pattern for the folders at the root, without their dot, in which the client looks for skills. */
const skills = (all: Instructions, folders: string): Load[] =>
  onRequest(all, new RegExp(String.raw`^\.(${folders})/skills?/.+/SKILL\.md$`));

const scoped = (file: InstructionFile, otherwise: Load): Load =>
  scopeOf(file.text).length > 0 ? { file, when: 'scope' } : otherwise;

function opencode(all: Instructions): Loading {
  const { loads, hidden } = firstInEachFolder(all, ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md']);
  const listed = all.settings.opencodeFiles.flatMap((path) => all.files.get(path) ?? []);
  return {
    loads: [
      ...loads,
      ...listed.map((file): Load => ({ file, when: 'always' })),
      ...skills(all, 'opencode|claude|agents'),
      ...onRequest(all, /^\.opencode\/(command|agent)s?\//),
    ],
    hidden,
  };
}

function claudeCode(all: Instructions): Loading {
  const own = named(all, CLAUDE_NAMES);
  const hiderOf = ({ folder }: InstructionFile): InstructionFile | undefined =>
    own.find((file) => file.folder === folder) ?? own.find((file) => file.folder === '.');
  const fallbacks = named(all, ['AGENTS.md']);
  const guides = [...own, ...fallbacks.filter((file) => !hiderOf(file))].map(inFolder);
  const rules = matching(all, /\.claude\/rules\//).map((file) => scoped(file, inFolder(file)));
  const ownSkills = onRequest(all, /\.claude\/(skills\/.+\/SKILL|(commands|agents)\/.+)\.md$/);
  return {
    loads: [...withIncludes(all, [...guides, ...rules], CLAUDE_HOPS), ...ownSkills],
    hidden: fallbacks.flatMap((file) => {
      const hider = hiderOf(file);
      return hider ? { path: file.path, by: hider.path } : [];
    }),
  };
}

function codex(all: Instructions): Loading {
  const { loads, hidden } = firstInEachFolder(all, ['AGENTS.override.md', 'AGENTS.md', ...all.settings.codexNames]);
  return { loads: [...loads, ...skills(all, 'agents')], hidden };
}

function cursor(all: Instructions): Loading {
  const rules = matching(all, /\.cursor\/rules\/.+\.mdc$/).map((file) =>
    alwaysApplies(file.text) ? inFolder(file) : scoped(file, { file, when: 'request' }),
  );
  const guides = [...named(all, ['AGENTS.md', '.cursorrules']), ...matching(all, /^CLAUDE\.md$/)].map(inFolder);
  return {
    loads: [
      ...guides,
      ...withIncludes(all, rules, 1),
      ...skills(all, 'cursor|agents|claude|codex'),
      ...onRequest(all, /^\.cursor\/commands\//),
    ],
  };
}

function copilot(all: Instructions): Loading {
  const guides = named(all, ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md']);
  const rules = matching(all, /^\.github\/instructions\//).map((file) => scoped(file, { file, when: 'request' }));
  const loads = [...withIncludes(all, guides.map(inFolder), CLAUDE_HOPS), ...named(all, ['GEMINI.md']).map(inFolder)];
  // Copilot drops a file that is an exact copy of another.
  const originals = [...groupBy(loads, ({ file }) => `${file.folder}\0${file.text}`).values()];
  return {
    loads: [
      ...originals.flatMap((same) => same.slice(0, 1)),
      ...rules,
      ...skills(all, 'github|claude|agents'),
      ...onRequest(all, /^\.github\/(prompts|agents)\//),
    ],
  };
}

function gemini(all: Instructions): Loading {
  const guides = named(all, all.settings.geminiNames).map(inFolder);
  return { loads: [...withIncludes(all, guides, GEMINI_HOPS), ...skills(all, 'agents|gemini')] };
}

const CLIENTS = {
  'Claude Code': claudeCode,
  Codex: codex,
  Copilot: copilot,
  Cursor: cursor,
  'Gemini CLI': gemini,
  opencode,
};
const ORDER: When[] = ['always', 'folder', 'scope', 'request'];

/** Returns which of the repository's files each client loads when it is started at the root. */
export function filesOfClients(all: Instructions): ClientFiles[] {
  return Object.entries(CLIENTS).map(([name, load]) => {
    const { loads, hidden = [] } = load(all);
    const files = distinct(loads)
      .map(({ file: { path, realPath, bytes }, when }) => ({ path, realPath, bytes, when }))
      .sort((a, b) => ORDER.indexOf(a.when) - ORDER.indexOf(b.when));
    const texts = new Set(loads.map(({ file }) => file.text));
    return {
      name,
      bytes: files.reduce((sum, { bytes, when }) => sum + (when === 'always' ? bytes : 0), 0),
      files,
      hidden: hidden.filter(({ path }) => path !== ENTRY && !texts.has(all.files.get(path)?.text ?? '')),
    };
  });
}
