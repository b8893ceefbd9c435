import { posix } from 'node:path';
import type { Node } from 'web-tree-sitter';
import {
  callsMatching,
  emptyOutline,
  type FileTree,
  foldersAbove,
  foldersWith,
  type Language,
  type Outline,
  type Project,
  slugOf,
  symbolAt,
  withDetails,
} from '../language.ts';
import { bindingsOf, syntax } from './syntax.ts';

const IN_ROUTE_FOLDER = /(routes|routers|handlers|pages)\/.*/.source;
const ENTRYPOINT_NAME = /__main__|views|routes|(\w+_)?handlers?|lambda_function/.source;
const ENTRYPOINT = new RegExp(String.raw`(^|/)(${IN_ROUTE_FOLDER}|${ENTRYPOINT_NAME})\.py$`);
const EFFECT_CALLS = [
  /open|print/,
  /(requests|httpx)\.(get|post|put|patch|delete)/,
  /subprocess\.\w+/,
  /sys\.exit|time\.sleep/,
  /os\.(system|remove|unlink|rename|replace|makedirs|mkdir)|shutil\.\w+/,
];
const PATH_METHODS = /(?<=\.)(write_text|write_bytes|open|unlink|mkdir|rmdir)/.source;
const EFFECTS = new RegExp(
  String.raw`((?<![\w.])(${EFFECT_CALLS.map(({ source }) => source).join('|')})|${PATH_METHODS})(?=\()`,
  'g',
);
const READS = /\b(?:os\.)?(?:environ(?:\.get\(|\[)|getenv\()\s*['"](\w+)['"](?!\]\s*=[^=])/g;
const COMPOUND = /^((if|try|with)_statement|(elif|else|except|finally)_clause|block)$/;
const KINDS: Record<string, string> = {
  function_definition: 'function',
  class_definition: 'class',
  assignment: 'variable',
};

function open(tree: FileTree): Project {
  const manifestIn = (folder: string): string => tree.read(posix.join(folder, 'pyproject.toml')) ?? '';
  const marked = foldersWith(tree, 'pyproject.toml', 'setup.py');
  const packages = [...new Set([...marked, '.'])].map((folder) => ({
    name: /^[ \t]*name[ \t]*=[ \t]*["']([^"'\n]+)["']/m.exec(manifestIn(folder))?.[1] ?? slugOf(folder),
    folder,
  }));
  const roots = packages.flatMap(({ folder }) => [folder, posix.join(folder, 'src')]);
  const moduleAt = (path: string): string | undefined => [`${path}.py`, posix.join(path, '__init__.py')].find(tree.has);

  const resolve = (specifier: string, from: string): string | undefined => {
    const dots = specifier.length - specifier.replace(/^\.+/, '').length;
    const path = specifier.slice(dots).replaceAll('.', '/');
    const above = foldersAbove(from);
    // An absolute import starts outside the importer's own package.
    const bases =
      dots > 0
        ? above.slice(dots - 1, dots)
        : [...above.filter((folder) => !tree.has(`${folder}/__init__.py`)), ...roots];
    for (const base of bases) {
      const file = moduleAt(posix.join(base, path));
      if (file) return file;
    }
    return undefined;
  };
  const scripts = marked.flatMap((folder) =>
    [...manifestIn(folder).matchAll(/=\s*["']([\w.]+):[\w.]+["']/g)].map(([, name = '']) =>
      resolve(name, posix.join(folder, 'setup.py')),
    ),
  );
  return {
    packages,
    ownerOf(file) {
      const outermost = foldersAbove(file).findLast((folder) => marked.includes(folder)) ?? '.';
      return packages.find(({ folder }) => folder === outermost);
    },
    resolve,
    isEntrypoint: (file) => scripts.includes(file) || ENTRYPOINT.test(file),
  };
}

function readImport(statement: Node, result: Outline): void {
  const { imports: atTop, reexports, loads } = result;
  const named = bindingsOf(statement);
  const from = statement.childForFieldName('module_name')?.text;
  const imports: Outline['imports'] =
    from === undefined
      ? named.map(({ name }) => ({ from: name, names: [], isWhole: true }))
      : [{ from, names: named.map(({ name }) => name), isWhole: named.length === 0 || undefined }];
  if (statement.parent?.type === 'module') atTop.push(...imports);
  else {
    loads.push(...imports.flatMap((each) => [each.from, ...each.names.map((name) => submodule(each.from, name))]));
    result.lateImports ??= [];
    result.lateImports.push(...imports);
  }
  // In Python, any name that a module imports can also be imported from it.
  if (from !== undefined && !isInFunction(statement))
    reexports.push(...(named.length > 0 ? named : [{ name: '*', as: '*' }]).map((binding) => ({ from, ...binding })));
}

function isInFunction({ parent }: Node): boolean {
  return parent !== null && (/^(function|class)_definition$/.test(parent.type) || isInFunction(parent));
}

const submodule = (specifier: string, name: string): string =>
  specifier.endsWith('.') ? specifier + name : `${specifier}.${name}`;

/** Returns the statements that run when the module loads, including those under `if`, `try` and `with`. */
function statementsIn(node: Node): Node[] {
  return node.namedChildren.flatMap((child) => (COMPOUND.test(child.type) ? statementsIn(child) : [child]));
}

function outline(root: Node, code: string): Outline {
  const result = { ...emptyOutline(), effects: callsMatching(EFFECTS, root, code) };
  for (const statement of root.descendantsOfType(['import_statement', 'import_from_statement']))
    readImport(statement, result);
  let listed: string[] | undefined;
  for (const statement of statementsIn(root)) {
    // Code under `if __name__ == '__main__'` runs only as a script, so it exports nothing.
    if (statement.parent?.parent?.childForFieldName('condition')?.text.includes('__name__')) continue;
    const node =
      statement.type === 'expression_statement'
        ? statement.firstNamedChild
        : (statement.childForFieldName('definition') ?? statement);
    const kind = KINDS[node?.type ?? ''];
    const target = kind && (node?.childForFieldName('name') ?? node?.childForFieldName('left'));
    if (!node || !kind || !target) continue;
    const body = node.childForFieldName('body') ?? node.childForFieldName('right');
    const names = (target.type.includes('pattern') ? target.namedChildren : [target]).filter(
      ({ type }) => type === 'identifier',
    );
    if (target.text === '__all__') listed = body?.descendantsOfType('string_content').map(({ text }) => text);
    else result.exports.push(...names.map(({ text }) => symbolAt(text, kind, node, code, body)));
  }
  result.exports = result.exports.filter(({ name }) => listed?.includes(name) ?? !name.startsWith('_'));
  for (const name of listed ?? []) {
    if (!result.exports.some((symbol) => symbol.name === name))
      result.exports.push({ name, kind: 're-export', lineRange: [1, 1] });
  }
  return withDetails(result, root, code, ['function_definition'], READS);
}

export const python: Language = {
  suffixes: ['.py'],
  indexName: '__init__',
  tests: /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/,
  open,
  grammarOf: () => 'python',
  submodule,
  manifests: ['pyproject.toml', 'setup.py'],
  syntax,
  outline,
};
