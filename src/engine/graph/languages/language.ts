import { posix } from 'node:path';
import type { Node } from 'web-tree-sitter';

/** Gives access to the files that git lists in a repository. */
export interface FileTree {
  root: string;
  files: string[];
  has(path: string): boolean;
  read(path: string): string | undefined;
}

export interface Package {
  name: string;
  /** The folder is relative to the repository root, and is `.` for the root itself. */
  folder: string;
  /** The paths of the package's modules may also be relative to these folders. */
  outsideBases?: string[];
}

export interface ExportedSymbol {
  name: string;
  kind: string;
  signature?: string;
  lineRange: [first: number, last: number];
  /** A default export has this name inside its module. */
  localName?: string;
}

/** An outline is everything that the graph needs from one file. It is cached, so it must not depend on other files. */
export interface Outline {
  /** These are the top-level static imports, which are the only ones that repovine's baseline counts. */
  imports: { from: string; names: string[] }[];
  /** `name` is `*` if all of the other module's names are re-exported. */
  reexports: { from: string; name: string; as: string }[];
  /** These modules are loaded in some other way, such as `require` or `import()`. */
  loads: string[];
  exports: ExportedSymbol[];
  /** These calls are certain to have side effects. */
  effects: string[];
}

/** A project is one language's view of a repository. */
export interface Project {
  packages: Package[];
  /**
   * Returns the package that the file is a module of. `isIncluded` means that the scan settings include the file
   * explicitly.
   */
  ownerOf(file: string, isIncluded: boolean): Package | undefined;
  resolve(specifier: string, from: string): string | undefined;
  isEntrypoint(file: string): boolean;
}

export interface Language {
  /** If two files would get the same id, the one whose suffix is listed first wins. */
  suffixes: string[];
  /** These suffixes stay in the id. */
  keptSuffixes?: string[];
  indexName: string;
  tests: RegExp;
  open(tree: FileTree): Project;
  /** Returns the name of a tree-sitter grammar that `scripts/build.js` copies. */
  grammarOf(file: string): string;
  /**
   * Extracts the code from a file that also holds other content, keeping its line numbers. Returns `undefined` if the
   * file is not a module.
   */
  codeOf?(file: string, text: string): string | undefined;
  /** Joins a package and a name into a specifier, for languages that import a submodule in the same way as a name. */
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

/** Returns the folders that contain a path, from the innermost to `.`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) folders.push(path.slice(0, end));
  return [...folders, '.'];
}

/** Returns the symbol for a declaration. Its signature is the text before its body. */
export function symbolAt(name: string, kind: string, node: Node, code: string, body?: Node | null): ExportedSymbol {
  const head = code.slice(
    node.startIndex,
    Math.min(body?.startIndex ?? node.endIndex, node.startIndex + MAX_SIGNATURE),
  );
  const signature = head.replace(/\s+/g, ' ').replace(/ ?(=>|[=:;])? ?$/, '');
  return { name, kind, signature, lineRange: [node.startPosition.row + 1, node.endPosition.row + 1] };
}

/** Returns the calls that match the pattern, ignoring matches in comments and strings. */
export function callsMatching(pattern: RegExp, root: Node, code: string): string[] {
  const found = new Set<string>();
  for (const { 0: call, index } of code.matchAll(pattern)) {
    if (!found.has(call) && root.descendantForIndex(index)?.type === 'identifier') found.add(call);
  }
  return [...found];
}
