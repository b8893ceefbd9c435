import { join, posix, relative } from 'node:path';
import { orUndefined } from '../../../base/errors.ts';
import { pathInside, statOf } from '../../../base/files.ts';
import { markdownUnder } from '../../clients/markdown-files.ts';
import { folderOf, type ProjectFiles } from '../project-files.ts';
import { SAMPLES, VENDORED } from '../samples.ts';
import { includesIn } from './includes.ts';
import { ALWAYS_READ_FILES, ALWAYS_READ_FOLDERS } from './places.ts';
import { type ClientSettings, readClientSettings } from './settings.ts';

const CLIENT_FOLDER = String.raw`(^|/)\.(agents|claude|codex|cursor|gemini|github|opencode)`;
const IN_CLIENT_FOLDER = new RegExp(`${CLIENT_FOLDER}/.*`);
/** People share one set of skills or rules between clients by making these paths symbolic links. */
const LINKED_FOLDER = new RegExp(`${CLIENT_FOLDER}(/(skills?|rules|instructions)(/[^/]+)?)?$`);
/** This matches what is loaded on request: a skill with the pages beside it, a command, a prompt or an agent. */
export const ON_REQUEST = new RegExp(String.raw`${CLIENT_FOLDER}/(skills?/[^/]+|commands?|prompts|agents?)/.+\.md$`);
/** A project keeps the skills that it offers to its users here. They are about those users' projects. */
export const PUBLISHED_SKILL = /^(plugins\/[^/]+\/)?skills\/[^/]+\/SKILL\.md$/;
const KNOWN_FILES = [
  /(^|\/)((AGENTS(\.override)?|CLAUDE(\.local)?|GEMINI)\.md|\.cursorrules)$/,
  /(^|\/)\.(cursor\/rules\/.+\.mdc?|claude\/rules\/.+\.md)$/,
  /^\.github\/(copilot-instructions|instructions\/.+\.instructions)\.md$/,
  ON_REQUEST,
  PUBLISHED_SKILL,
];
const KNOWN_FILE = new RegExp(KNOWN_FILES.map(({ source }) => source).join('|'));

/** An instruction file is a file that an agent client gives to its model. */
export interface InstructionFile {
  path: string;
  /** This differs from `path` if a symbolic link leads to the file. */
  realPath: string;
  /** The file is about this folder and everything below it. */
  folder: string;
  text: string;
  bytes: number;
  /** These are the existing files that it includes with `@path`. */
  includes: string[];
}

export interface Instructions {
  /** The files are keyed by path. */
  files: Map<string, InstructionFile>;
  settings: ClientSettings;
  /** Nothing was read from these paths, although a client would look there. */
  unread: string[];
}

const realPathOf = (root: string, path: string): string | undefined =>
  orUndefined(() => relative(root, pathInside(root, path)));

/** Returns the paths that exist only through a link to a folder. */
function linkedPaths({ tree }: ProjectFiles): string[] {
  return tree.files
    .filter((file) => LINKED_FOLDER.test(file))
    .flatMap((link) => {
      const target = realPathOf(tree.root, link) ?? link;
      return tree.files.flatMap((file) => (file.startsWith(`${target}/`) ? link + file.slice(target.length) : []));
    });
}

function readFile(project: ProjectFiles, path: string): InstructionFile | undefined {
  const { root } = project.tree;
  const realPath = realPathOf(root, path);
  const stats = statOf(join(root, path));
  if (!realPath || !stats?.isFile()) return undefined;
  const text = project.text(realPath);
  const includes = includesIn(text).flatMap(({ target }) => {
    const paths = [posix.join(folderOf(path), target), posix.normalize(target)];
    return paths.find((each) => realPathOf(root, each) && statOf(join(root, each))?.isFile()) ?? [];
  });
  const isForOwnFolder = !IN_CLIENT_FOLDER.test(path) || /(AGENTS|GEMINI|(?<!\.claude\/)CLAUDE)\.md$/.test(path);
  const folder = isForOwnFolder ? folderOf(path) : path.replace(IN_CLIENT_FOLDER, '') || '.';
  return { path, realPath, folder, text, bytes: stats.size, includes };
}

/** Reads every file that some client may load, except those in samples and in vendored code. */
export function readInstructions(project: ProjectFiles): Instructions {
  const settings = readClientSettings(project);
  const names = [...settings.geminiNames, ...settings.codexNames];
  const listed = [
    ...project.tree.files,
    ...linkedPaths(project),
    ...ALWAYS_READ_FOLDERS.flatMap((folder) => markdownUnder(project.tree.root, [folder])),
  ];
  const hasRootGuide = project.has('.', 'AGENTS.md') || project.has('.', 'CLAUDE.md');
  const paths = new Set([
    ...ALWAYS_READ_FILES,
    ...(hasRootGuide ? [] : ['CONTEXT.md']),
    ...listed.filter((path) => {
      const isKnown = KNOWN_FILE.test(path) || names.some((name) => path === name || path.endsWith(`/${name}`));
      return isKnown && !SAMPLES.test(path.replace(IN_CLIENT_FOLDER, '/')) && !VENDORED.test(path);
    }),
    ...settings.opencodeFiles,
  ]);
  const files = new Map<string, InstructionFile>();
  for (const path of paths) {
    const file = readFile(project, path);
    if (!file) continue;
    files.set(path, file);
    for (const included of file.includes) paths.add(included);
  }
  const unread = [...paths].filter((path) => !files.has(path));
  return { files, settings, unread };
}

/** Returns each text once, at its real path where that is one of the files. */
export function distinctFiles({ files }: Instructions): InstructionFile[] {
  const byRealPath = new Map<string, InstructionFile>();
  for (const file of files.values())
    if (file.path === file.realPath || !byRealPath.has(file.realPath)) byRealPath.set(file.realPath, file);
  return [...byRealPath.values()];
}
