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
  type Package,
  type Project,
  type Role,
  slugOf,
  symbolAt,
  withDetails,
} from './language.ts';

const MANIFESTS = ['pom.xml', 'build.gradle', 'build.gradle.kts'];
const EFFECTS =
  /(?<![\w.])(System\.(out|err)\.print\w*|System\.exit|Files\.(write\w*|delete\w*|create\w+|copy|move)|(?<=new )File(Writer|OutputStream))(?=\()/g;
const READS = /\bSystem\.getenv\("(\w+)"/g;
const TYPE = /^(class|interface|enum|record|annotation_type)_declaration$/;

const typeNameOf = (statement: Node): string | undefined =>
  TYPE.test(statement.type) ? statement.childForFieldName('name')?.text : undefined;

function aliasOf(statement: Node): NameUse['aliases'][number] {
  const parts = statement.namedChildren.filter(({ type }) => !type.endsWith('comment'));
  const path = parts[0]?.text.replace(/\s/g, '') ?? '';
  return { path, as: parts[1]?.type === 'asterisk' ? '*' : path.slice(path.lastIndexOf('.') + 1) };
}

function outline(root: Node, code: string): Outline {
  const statements = root.namedChildren;
  const types = statements.filter(typeNameOf);
  const bare = blanked(
    code,
    root.descendantsOfType([
      'line_comment',
      'block_comment',
      'string_literal',
      'package_declaration',
      'import_declaration',
    ]),
  );
  const names: NameUse = {
    container: statements.find(({ type }) => type === 'package_declaration')?.lastNamedChild?.text ?? '',
    declared: types.flatMap((node) => typeNameOf(node) ?? []),
    aliases: statements.filter(({ type }) => type === 'import_declaration').map(aliasOf),
    mentioned: [
      ...distinctMatches(bare, /(?<![\w$.])[A-Za-z_$][\w$]*/g),
      ...distinctMatches(bare, /(?<![\w$.])(?:[a-z]\w*\.)+[A-Z][\w$]*/g),
    ],
  };
  const exports = types.map((node) =>
    symbolAt(
      typeNameOf(node) ?? '',
      node.type.replace(/(_type)?_declaration$/, ''),
      node,
      code,
      node.childForFieldName('body'),
    ),
  );
  return withDetails(
    { ...emptyOutline(), exports, effects: callsMatching(EFFECTS, root, code), names },
    root,
    code,
    ['method_declaration'],
    READS,
  );
}

function roleOf(statement: Node): Role {
  if (statement.type === 'import_declaration') {
    const { path, as } = aliasOf(statement);
    return { bindings: [{ name: as === '*' ? '' : as, source: `${path} ${as} ${statement.text.includes('static')}` }] };
  }
  const name = typeNameOf(statement);
  // A class is initialised only once it is used.
  return name ? { declares: [name], runs: false } : { runs: true };
}

function linker(ownerOf: (file: string) => Package | undefined, files: Map<string, NameUse>): (file: string) => Link[] {
  const declarations = [...files].flatMap(([file, { container, declared }]) =>
    declared.map((name) => ({ file, name, full: `${container}.${name}` })),
  );
  const byFullName = groupBy(declarations, ({ full }) => full);
  return (file) => {
    const { container, aliases = [], mentioned = [], declared = [] } = files.get(file) ?? {};
    /** Finds the top-level type that a qualified name starts with. If several modules declare it, the file's own wins. */
    const find = (path: string): Link | undefined => {
      const found = byFullName.get(path);
      const best = found?.find((each) => ownerOf(each.file) === ownerOf(file)) ?? found?.[0];
      if (best) return { file: best.file, names: [best.name] };
      return /\.[A-Z][\w$]*\./.test(path) ? find(path.slice(0, path.lastIndexOf('.'))) : undefined;
    };
    const imported = groupBy(aliases, ({ as }) => as);
    const starred = aliases.filter(({ as }) => as === '*').map(({ path }) => path);
    const resolve = (name: string): (Link | undefined)[] | Link | undefined => {
      if (declared.includes(name)) return undefined;
      // Static methods of one name can be imported from several types.
      if (imported.has(name)) return imported.get(name)?.map(({ path }) => find(path));
      if (name.includes('.')) return find(name);
      return (
        [container, ...starred]
          .map((prefix) => byFullName.has(`${prefix}.${name}`) && find(`${prefix}.${name}`))
          .find(Boolean) || undefined
      );
    };
    // A star after a type brings in its members, whose names are not known here.
    return [...mentioned.flatMap(resolve), ...starred.map(find)].filter((link) => link !== undefined);
  };
}

function open(tree: FileTree): Project {
  const nameIn = (folder: string): string | undefined => {
    const read = (name: string): string => tree.read(posix.join(folder, name)) ?? '';
    const project = read('pom.xml').replace(/<!--.*?-->|<parent>.*?<\/parent>/gs, '');
    const settings = read('settings.gradle') + read('settings.gradle.kts');
    return (/<artifactId>\s*([\w.-]+)/.exec(project) ?? /rootProject\.name\s*=\s*['"]([\w.-]+)/.exec(settings))?.[1];
  };
  const packages = [...new Set([...foldersWith(tree, ...MANIFESTS), '.'])].map((folder) => ({
    name: nameIn(folder) ?? slugOf(folder),
    folder,
  }));
  const ownerOf = innermostOf(packages);
  return {
    packages,
    ownerOf,
    linker: (files) => linker(ownerOf, files),
    isEntrypoint: (file) => /(Main|Application|Controller)\.java$/.test(file),
  };
}

export const java: Language = {
  suffixes: ['.java'],
  tests:
    /(^|\/)src\/(test\w*|\w+Test|it)\/|^(?!(.*\/)?src\/)(.*\/)?(tests?|build|target|out|node_modules)\/|(package|module)-info\.java$/,
  hasOwnFolderRules: true,
  manifests: MANIFESTS,
  open,
  grammarOf: () => 'java',
  // The compiler turns escapes such as \u000a into characters even inside a comment.
  syntax: { directive: () => /\\u000[ad]|^\/\/\s*(NOPMD|NOSONAR|CHECKSTYLE|noinspection)/i, roleOf },
  outline,
};
