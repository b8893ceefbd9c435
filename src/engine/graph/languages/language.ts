import { posix } from 'node:path';
import type { Node } from 'web-tree-sitter';

/** A repository's files, as git lists them. */
export interface FileTree {
  root: string;
  files: string[];
  has(path: string): boolean;
  read(path: string): string | undefined;
}

export interface Package {
  name: string;
  /** From the root; `.` for the root itself. */
  folder: string;
  /** Other folders that its modules' paths may start from. */
  outsideBases?: string[];
}

export interface ExportedSymbol {
  name: string;
  kind: string;
  signature?: string;
  lineRange: [first: number, last: number];
  /** What a default export is called inside its module. */
  localName?: string;
}

/** All that the graph needs from one file's text. It is cached, so it must not depend on other files. */
export interface Outline {
  /** Top-level static imports, which are the only ones that repovine's baseline counts. */
  imports: { from: string; names: string[] }[];
  /** `name` is `*` for all of the other module's names. */
  reexports: { from: string; name: string; as: string }[];
  /** Modules that it loads in any other way. */
  loads: string[];
  exports: ExportedSymbol[];
  /** Calls that are certainly side effects. */
  effects: string[];
}

/** One language's view of a repository. */
export interface Project {
  packages: Package[];
  /** The package that makes the file a module. `isIncluded`: the scan settings ask for it by name. */
  ownerOf(file: string, isIncluded: boolean): Package | undefined;
  resolve(specifier: string, from: string): string | undefined;
  isEntrypoint(file: string): boolean;
}

export interface Language {
  /** In order of precedence, when two files would get one id. */
  suffixes: string[];
  /** Suffixes that stay in the id. */
  keptSuffixes?: string[];
  indexName: string;
  tests: RegExp;
  open(tree: FileTree): Project;
  /** The name of a tree-sitter grammar that `scripts/build.js` copies. */
  grammarOf(file: string): string;
  /** The code in a file that also holds other things, on its own lines. Nothing if the file is no module. */
  codeOf?(file: string, text: string): string | undefined;
  /** Joins a package and a name that may be one of its modules, in languages that import them alike. */
  submodule?(specifier: string, name: string): string;
  outline(root: Node, code: string): Outline;
}

const MAX_SIGNATURE = 160;

export function emptyOutline(): Outline {
  return { imports: [], reexports: [], loads: [], exports: [], effects: [] };
}

export function slugOf(folder: string): string {
  return folder === '.' ? 'root' : folder.replaceAll('/', '-');
}

export function foldersWith({ files }: FileTree, ...markers: string[]): string[] {
  return [
    ...new Set(files.filter((file) => markers.includes(file.slice(file.lastIndexOf('/') + 1))).map(posix.dirname)),
  ];
}

/** The folders that hold a path, innermost first, down to `.`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) folders.push(path.slice(0, end));
  return [...folders, '.'];
}

/** A declaration, whose signature is its text up to its body. */
export function symbolAt(name: string, kind: string, node: Node, code: string, body?: Node | null): ExportedSymbol {
  const head = code.slice(
    node.startIndex,
    Math.min(body?.startIndex ?? node.endIndex, node.startIndex + MAX_SIGNATURE),
  );
  const signature = head.replace(/\s+/g, ' ').replace(/ ?(=>|[=:;])? ?$/, '');
  return { name, kind, signature, lineRange: [node.startPosition.row + 1, node.endPosition.row + 1] };
}

/** The calls that match, where the match is code and not a comment or a string. */
export function callsMatching(pattern: RegExp, root: Node, code: string): string[] {
  const found = new Set<string>();
  for (const { 0: call, index } of code.matchAll(pattern)) {
    if (!found.has(call) && root.descendantForIndex(index)?.type === 'identifier') found.add(call);
  }
  return [...found];
}
