import { posix } from 'node:path';
import type { Node } from 'web-tree-sitter';
import { groupBy } from '../../../base/groups.ts';
import {
  blanked,
  callsMatching,
  distinctMatches,
  emptyOutline,
  type FileTree,
  foldersWith,
  innermostOf,
  type Language,
  type Link,
  type NameUse,
  type Outline,
  type Project,
  type Role,
  slugOf,
  symbolAt,
  withDetails,
} from './language.ts';

const EFFECTS =
  /(?<![\w.])(os\.(WriteFile|ReadFile|Create|OpenFile|Remove|RemoveAll|Mkdir|MkdirAll|Exit)|fmt\.Print\w*|exec\.Command|http\.(Get|Post))(?=\()/g;
const READS = /\bos\.(?:Getenv|LookupEnv)\("(\w+)"/g;
const DIRECTIVE = /^\/\/(go:|line |export |nolint|\s*\+build)|^\/\*line /;
const KINDS: Record<string, string> = {
  type_spec: 'type',
  type_alias: 'type',
  const_spec: 'constant',
  var_spec: 'variable',
};

/** Returns the name by which code refers to a module or a package: the last part of its path that is not a version. */
const lastName = (path: string): string => posix.basename(path.replace(/\/v\d+$/, ''));

/** Returns what a top-level statement declares. A method is declared as `.Name`, since a call does not say whose it is. */
function declaredBy(statement: Node): { name: string; kind: string; node: Node }[] {
  const name = statement.childForFieldName('name')?.text;
  if (statement.type === 'function_declaration' && name) return [{ name, kind: 'function', node: statement }];
  if (statement.type === 'method_declaration' && name) return [{ name: `.${name}`, kind: 'method', node: statement }];
  const specs = statement.namedChildren.flatMap((child) =>
    child.type === 'var_spec_list' ? child.namedChildren : child,
  );
  return specs.flatMap((node) => {
    const kind = KINDS[node.type];
    return kind
      ? node.childrenForFieldName('name').flatMap(({ text, isNamed }) => (isNamed ? { name: text, kind, node } : []))
      : [];
  });
}

function aliasesOf(node: Node): NameUse['aliases'] {
  return node.descendantsOfType('import_spec').map((spec) => ({
    path: spec.childForFieldName('path')?.text.slice(1, -1) ?? '',
    as: spec.childForFieldName('name')?.text ?? '',
  }));
}

function outline(root: Node, code: string): Outline {
  const declared = root.namedChildren.flatMap(declaredBy);
  const bare = blanked(
    code,
    root.descendantsOfType([
      'comment',
      'interpreted_string_literal',
      'raw_string_literal',
      'package_clause',
      'import_declaration',
    ]),
  );
  const aliases = aliasesOf(root);
  // What follows a package's name, as in `http.File`, is no call of a method.
  const packages = new Set(aliases.map(({ path, as }) => as || lastName(path)));
  const unqualified = bare.replace(/(?<![\w.])(\w+)\.[A-Z]\w*/g, (whole, name: string) =>
    packages.has(name) ? name : whole,
  );
  const names: NameUse = {
    container: root.namedChildren.find(({ type }) => type === 'package_clause')?.lastChild?.text,
    declared: declared.map(({ name }) => name).filter((name) => name !== '_'),
    aliases,
    mentioned: [
      ...distinctMatches(unqualified, /(?<![\w.])[A-Za-z_]\w*|(?<=\.\.\.)\w+|\.[A-Za-z_]\w*/g),
      ...distinctMatches(bare, /\b[a-z_]\w*\.[A-Z]\w*/g),
    ],
  };
  const exports = declared
    .filter(({ name }) => /^[A-Z]/.test(name))
    .map(({ name, kind, node }) =>
      symbolAt(name, kind, node, code, node.childForFieldName('body') ?? node.childForFieldName('value')),
    );
  const effects = callsMatching(EFFECTS, root, code);
  return withDetails(
    { ...emptyOutline(), exports, effects, names },
    root,
    code,
    ['function_declaration', 'method_declaration'],
    READS,
  );
}

function roleOf(statement: Node): Role {
  if (statement.type === 'import_declaration') {
    const aliases = aliasesOf(statement);
    // A package's name need not be the end of its path, so a declaration cannot always be tied to the imports that it uses.
    const nameOf = ({ path, as }: NameUse['aliases'][number]): string =>
      ['_', '.'].includes(as) || !/^\w+$/.test(as || lastName(path)) ? '' : as || lastName(path);
    return { bindings: aliases.map((alias) => ({ name: nameOf(alias), source: `${alias.path} ${alias.as}` })) };
  }
  const declares = declaredBy(statement).map(({ name }) => name);
  const receiver = statement.childForFieldName('receiver')?.descendantsOfType('type_identifier')[0]?.text;
  if (declares.length === 0 || declares.includes('init')) return { declares, runs: true };
  return { declares: receiver ? [...declares, receiver] : declares };
}

function linker(
  folderOf: (path: string, from: string) => string | undefined,
  files: Map<string, NameUse>,
): (file: string) => Link[] {
  const byFolder = groupBy(files, ([file]) => posix.dirname(file));
  const linksTo = (members: [string, NameUse][], isUsed: (name: string, file: NameUse) => boolean): Link[] =>
    members.flatMap(([file, use]) => {
      const names = use.declared.filter((name) => isUsed(name, use));
      return names.length > 0 ? { file, names } : [];
    });
  return (file) => {
    const { container, aliases = [], mentioned = [], declared = [] } = files.get(file) ?? {};
    const words = new Set(mentioned);
    const own = new Set(declared);
    const siblings = (byFolder.get(posix.dirname(file)) ?? []).filter(([, use]) => use.container === container);
    const imported = aliases.flatMap(({ path, as }) => {
      const members = (byFolder.get(folderOf(path, file) ?? '') ?? []).filter(([, use]) => use.container !== 'main');
      // Importing a package runs each of its `init` functions.
      const links = linksTo(
        members,
        (name, use) =>
          name === 'init' || words.has(as === '.' || name.startsWith('.') ? name : `${as || use.container}.${name}`),
      );
      return as === '_' || links.length === 0 ? members.map(([member]) => ({ file: member })) : links;
    });
    return [...linksTo(siblings, (name) => words.has(name) && !own.has(name) && name !== 'init'), ...imported];
  };
}

function open(tree: FileTree): Project {
  const modules = foldersWith(tree, 'go.mod').map((folder) => {
    const manifest = tree.read(posix.join(folder, 'go.mod')) ?? '';
    const path = /^\s*module\s+"?([^\s"]+)/m.exec(manifest)?.[1] ?? '';
    const replaced = [...manifest.matchAll(/^\s*(?:replace\s+)?(\S+)(?:\s+v\S+)?\s+=>\s+(\.\S*)/gm)];
    const replacements = replaced.map(([, from = '', target = '']) => ({
      path: from,
      folder: posix.join(folder, target),
    }));
    return { name: lastName(path) || slugOf(folder), folder, path, replacements };
  });
  // Two modules can end in the same word, and their files must not share ids.
  const packages = modules.map((module) =>
    modules.some(({ name, folder }) => name === module.name && folder.length < module.folder.length) ||
    modules.find(({ name }) => name === module.name) !== module
      ? { ...module, name: slugOf(module.folder) }
      : module,
  );
  const moduleOf = innermostOf(packages);
  const outside = { name: 'root', folder: '.' };
  const folderOf = (path: string, from: string): string | undefined => {
    const own = moduleOf(from);
    const candidates = [...(own ? [...own.replacements, own] : []), ...packages];
    const [best] = candidates
      .filter((module) => `${path}/`.startsWith(`${module.path}/`))
      .sort((a, b) => b.path.length - a.path.length);
    return best && posix.join(best.folder, `.${path.slice(best.path.length)}`);
  };
  return {
    packages: [...packages, outside],
    ownerOf: (file) => moduleOf(file) ?? outside,
    linker: (files) => linker(folderOf, files),
    isEntrypoint: (file) => !/(^|\/)internal\//.test(file),
  };
}

export const go: Language = {
  suffixes: ['.go'],
  tests: /_test\.go$|(^|\/)(vendor|testdata|node_modules|[._][^/]*)\//,
  hasOwnFolderRules: true,
  manifests: ['go.mod'],
  open,
  grammarOf: () => 'go',
  syntax: {
    // With cgo, a comment holds C code.
    directive: (code) => (/^\s*(import\s+)?"C"/m.test(code) ? /^/ : DIRECTIVE),
    pureCall: /^(errors\.New|fmt\.Errorf|regexp\.MustCompile|make|new|len|\(\*[\w.]+\))$/,
    roleOf,
  },
  outline,
};
