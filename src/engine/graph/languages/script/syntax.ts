import type { Node } from 'web-tree-sitter';
import type { Role, Syntax } from '../language.ts';
import { bindingsOf, declaredBy, unquoted, wholeBindingsOf } from './outline.ts';

const DIRECTIVE =
  /^\/\/\/\s*<|^\/[/*]+[\s*]*(@ts-|eslint-|biome-ignore|prettier-ignore|(istanbul|[cv]8) ignore|webpack[A-Z]|[#@]\s*source)|@(jsx|flow|vite-ignore)|[#@]__[A-Z_]+__/;
/** These are standard functions and methods that change nothing, and take no callback that could. */
const PURE_CALL = new RegExp(
  [
    /^(Map|Set|WeakMap|WeakSet|RegExp|URL|TextEncoder|TextDecoder|Symbol|Symbol\.for|String|String\.raw|Number|Boolean)$/,
    /^(Object\.(freeze|create|keys|values|entries|fromEntries)|JSON\.(parse|stringify)|Math\.\w+|path\.\w+)$/,
    /^((fs\.)?(readFileSync|existsSync)|fileURLToPath|pathToFileURL|createRequire)$/,
    /\.(toString|join|concat|slice|split|trim|toLowerCase|toUpperCase|startsWith|endsWith|includes)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

function roleOfImport(statement: Node): Role {
  const { byDefault, namespace } = wholeBindingsOf(statement);
  const isForTypes = (node: Node): boolean => node.children.some(({ type }) => type === 'type');
  const attributes = statement.namedChildren.find(({ type }) => type === 'import_attribute')?.text.replace(/\s/g, '');
  const from = `${unquoted(statement.childForFieldName('source'))} ${isForTypes(statement)} ${attributes}`;
  const typeOnly = statement.descendantsOfType('import_specifier').map(isForTypes);
  const bindings = [
    ...bindingsOf(statement, 'import_specifier').map(({ name, as }, at) => ({
      name: as,
      source: `${from} ${name} ${typeOnly[at]}`,
    })),
    ...(byDefault ? [{ name: byDefault, source: `${from} default false` }] : []),
    ...(namespace ? [{ name: namespace, source: `${from} *` }] : []),
  ];
  return bindings.length > 0 ? { bindings } : { runs: true };
}

function roleOfExport(statement: Node, code: string): Role {
  const declaration = statement.childForFieldName('declaration') ?? statement.childForFieldName('value');
  if (declaration) {
    const names = declaredBy(declaration, code).map(({ name }) => name);
    const declares = statement.children.some(({ type }) => type === 'default') ? [...names, 'default'] : names;
    return declares.length > 0 ? { declares } : { runs: true };
  }
  const from = unquoted(statement.childForFieldName('source'));
  const namespace = statement.namedChildren.find(({ type }) => type === 'namespace_export')?.lastChild?.text;
  if (namespace) return { declares: [namespace] };
  if (statement.children.some(({ type }) => type === '*')) return { isStar: true };
  const typeOnly = statement
    .descendantsOfType('export_specifier')
    .map((node) => [node, statement].some(({ children }) => children.some(({ type }) => type === 'type')));
  const bindings = bindingsOf(statement, 'export_specifier').map(({ name, as }, at) => ({
    name: as,
    source: `export ${from} ${name} ${typeOnly[at]}`,
    uses: from === undefined ? name : undefined,
  }));
  return bindings.length > 0 ? { bindings } : { runs: true };
}

function roleOf(statement: Node, code: string): Role {
  if (statement.type === 'import_statement') return roleOfImport(statement);
  if (statement.type === 'export_statement') return roleOfExport(statement, code);
  const declares = declaredBy(statement, code).map(({ name }) => name);
  return declares.length > 0 ? { declares } : { runs: true };
}

export const syntax: Syntax = {
  directive: () => DIRECTIVE,
  pureCall: PURE_CALL,
  roleOf,
  spell(node) {
    const { type } = node;
    if (type === 'string' && node.isNamed)
      return `"${node.text.slice(1, -1).replace(/\\(.)/gs, (whole, sign) => (`'"`.includes(sign) ? sign : whole))}"`;
    // JSX drops the white space around a line break.
    if (type === 'jsx_text')
      return node.text
        .replace(/[ \t]*\n[ \t\n]*/g, '\n')
        .replace(/^\n|\n$/g, '')
        .replaceAll('\n', ' ');
    const isOneParameter = type === 'formal_parameters' && node.parent?.type === 'arrow_function';
    return isOneParameter ? /^\(\s*([\w$]+)\s*,?\s*\)$/.exec(node.text)?.[1] : undefined;
  },
};
