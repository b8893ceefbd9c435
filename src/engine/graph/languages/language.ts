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

export interface Import {
  from: string;
  /** These are the names as repovine looks them up, which in JavaScript are the local ones. */
  names: string[];
  /** These are the names as the other module exports them, if they differ from `names`. */
  taken?: string[];
  /** The module is imported as a whole, or for its side effects. */
  isWhole?: boolean;
}

/** An outline is everything that the graph needs from one file. It is cached, so it must not depend on other files. */
export interface Outline {
  /** These are the top-level static imports, which are the only ones that repovine's baseline counts. */
  imports: Import[];
  /** `name` is `*` if all of the other module's names are re-exported. */
  reexports: { from: string; name: string; as: string }[];
  /** These modules are loaded in some other way, such as `require` or `import()`. */
  loads: string[];
  /** These say which names are taken from the modules that are loaded at run time. */
  lateImports?: Outline['imports'];
  exports: ExportedSymbol[];
  /** These calls are certain to have side effects. */
  effects: string[];
  /** These exports are a default import or, without a `name`, a whole other module. */
  forwards?: { from: string; name?: string; as: string }[];
  /** These are the names of the methods, and of the functions that are not exported. */
  functions?: string[];
  /** The module reads these environment variables. */
  variables?: string[];
  names?: NameUse;
}

/** This is what a linker needs, in a language whose imports do not name files. */
export interface NameUse {
  /** This is the package that the file says it belongs to. */
  container?: string;
  declared: string[];
  /** Each alias brings a name into scope. An `as` of `*` brings in all names under the path. */
  aliases: { path: string; as: string; scope?: string }[];
  /** These are the names and the qualified names that the code mentions. */
  mentioned: string[];
  /** These modules are declared here. One that has no `isInline` is a file of its own. */
  submodules?: { name: string; path?: string; isInline?: boolean }[];
  /** In Rust, these macros, and the methods of these types, can be used without a path to this file. */
  unscoped?: string[];
}

/** A link leads to a file. It takes these names from there, or everything if it has none. */
export interface Link {
  file: string;
  names?: string[];
  /** The file is only loaded, so a change in it makes no annotation stale. */
  isLoad?: boolean;
}

/** A statement's role says how a change to it can reach an importer. */
export interface Role {
  declares?: string[];
  /** The statement runs when the module is loaded. Without this, that is decided by the calls in it. */
  runs?: boolean;
  /** The statement only imports or exports these names, and their order does not matter. */
  bindings?: { name: string; source: string; uses?: string }[];
  /** The statement passes on all names of another module. */
  isStar?: boolean;
}

/** Tells a change of a language's code from a change of its comments or its formatting. */
export interface Syntax {
  /** A comment that matches this is read by a compiler or another tool, so it counts as code. */
  directive(code: string): RegExp;
  /** In this language a semicolon changes the meaning. */
  keepsSemicolons?: boolean;
  /** A string that `spell` returns can mention top-level names, as a format string does. */
  namesInStrings?: boolean;
  /** A call or a decorator has no side effect if what it calls matches this. */
  pureCall?: RegExp;
  statementsOf?(root: Node): Node[];
  roleOf(statement: Node, code: string): Role;
  /** Returns one spelling for a node that formatters write in several ways. */
  spell?(node: Node): string | undefined;
}

/** A project is one language's view of a repository. */
export interface Project {
  packages: Package[];
  /**
   * Returns the package that the file is a module of. `isIncluded` means that the scan settings include the file
   * explicitly.
   */
  ownerOf(file: string, isIncluded: boolean): Package | undefined;
  resolve?(specifier: string, from: string): string | undefined;
  /** A language has this in place of `resolve` if an import can be followed only by knowing what each file declares. */
  linker?(files: Map<string, NameUse>): (file: string) => Link[];
  isEntrypoint(file: string): boolean;
}

export interface Language {
  /** If two files would get the same id, the one whose suffix is listed first wins. */
  suffixes: string[];
  /** These suffixes stay in the id. */
  keptSuffixes?: string[];
  indexName?: string;
  /** Files that match this are not nodes. */
  tests: RegExp;
  /** `tests` covers the folders of builds too, and a name such as `build` or `env` can be a package in this language. */
  hasOwnFolderRules?: boolean;
  /** These files, in a folder above a module, decide its id. */
  manifests: string[];
  syntax: Syntax;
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
    if (!found.has(call) && root.descendantForIndex(index)?.type.endsWith('identifier')) found.add(call);
  }
  return [...found];
}

/** Adds the names that search and `get_config_surface` need. Each pattern captures a variable's name, or a list of names. */
export function withDetails(
  outline: Outline,
  root: Node,
  code: string,
  functionTypes: string[],
  reads: RegExp,
): Outline {
  const exported = new Set(outline.exports.map(({ name, localName }) => localName ?? name));
  const names = root
    .descendantsOfType(functionTypes)
    .flatMap((node) => (node.childForFieldName('name') ?? node.parent?.childForFieldName('name'))?.text ?? []);
  const functions = [...new Set(names)].filter((name) => !exported.has(name) && /^[#$\w]+$/.test(name));
  const variables = [...code.matchAll(reads)].flatMap((match) => {
    if (/comment|string/.test(root.descendantForIndex(match.index)?.type ?? '')) return [];
    return (match.slice(1).find(Boolean) ?? '').split(',').flatMap((item) => /^\s*(\w+)/.exec(item)?.[1] ?? []);
  });
  return {
    ...outline,
    ...(functions.length > 0 && { functions }),
    ...(variables.length > 0 && { variables: [...new Set(variables)] }),
  };
}

/** Returns the code with spaces in place of these nodes, such as comments and strings. */
export function blanked(code: string, nodes: Node[]): string {
  let result = '';
  for (const { startIndex, endIndex } of nodes.toSorted((a, b) => a.startIndex - b.startIndex)) {
    if (endIndex <= result.length) continue;
    result += code.slice(result.length, startIndex);
    result += ' '.repeat(endIndex - result.length);
  }
  return result + code.slice(result.length);
}

export const distinctMatches = (text: string, pattern: RegExp): string[] => [...new Set(text.match(pattern))];

/** Returns the innermost of the packages that holds the file. */
export function innermostOf<Owner extends Package>(packages: Owner[]): (file: string) => Owner | undefined {
  const byFolder = new Map(packages.map((owner) => [owner.folder, owner]));
  return (file) => foldersAbove(file).flatMap((folder) => byFolder.get(folder) ?? [])[0];
}
