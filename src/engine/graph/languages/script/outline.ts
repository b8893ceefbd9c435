import type { Node } from 'web-tree-sitter';
import { callsMatching, type ExportedSymbol, emptyOutline, type Outline, symbolAt, withDetails } from '../language.ts';

const EFFECT_CALLS = [
  /fetch|setTimeout|setInterval/,
  /console\.\w+/,
  /process\.(exit|kill|on)/,
  /((fs|fsp|fs\.promises)\.)?((read|write|append|copy)File(Sync)?|(mkdir|rm|unlink|rename)Sync|createWriteStream)/,
  /(fs|fsp|fs\.promises)\.(mkdir|rm|unlink|rename)/,
  /(exec|spawn)Sync|spawn/,
  /localStorage\.\w+/,
];
const EFFECTS = new RegExp(String.raw`(?<![\w.$])(${EFFECT_CALLS.map(({ source }) => source).join('|')})(?=\()`, 'g');
const ENVIRONMENT = String.raw`(?:process|import\.meta)\.env`;
const READS = new RegExp(
  String.raw`\b${ENVIRONMENT}(?:\??\.(\w+)\b|\[['"](\w+)['"]\])(?!\s*=[^=])|\{([^{}]{1,2000})\}\s*=\s*${ENVIRONMENT}\b(?![.[?])|\bDeno\.env\.get\(['"](\w+)`,
  'g',
);
const FUNCTION_TYPES = [
  'function_declaration',
  'generator_function_declaration',
  'method_definition',
  'arrow_function',
  'function_expression',
];
const LOAD = /\b(?:require|import)\s*\(\s*['"]/g;
const KINDS: Record<string, string> = {
  function_declaration: 'function',
  generator_function_declaration: 'function',
  function_signature: 'function',
  function_expression: 'function',
  arrow_function: 'function',
  class_declaration: 'class',
  abstract_class_declaration: 'class',
  class: 'class',
  interface_declaration: 'interface',
  type_alias_declaration: 'type',
  enum_declaration: 'enum',
  internal_module: 'namespace',
};

export const unquoted = (node: Node | null | undefined): string | undefined => node?.text.replace(/^['"]|['"]$/g, '');

/** Returns the `name as alias` pairs of an import or export clause. */
export function bindingsOf(statement: Node, type: string): { name: string; as: string }[] {
  return statement.descendantsOfType(type).map((specifier) => {
    const name = unquoted(specifier.childForFieldName('name')) ?? '';
    return { name, as: unquoted(specifier.childForFieldName('alias')) ?? name };
  });
}

/** Returns the names that a destructuring pattern declares, ignoring those in its defaults and keys. */
function namesBoundBy(pattern: Node): Node[] {
  if (pattern.type === 'identifier' || pattern.type === 'shorthand_property_identifier_pattern') return [pattern];
  const inner = pattern.childForFieldName('left') ?? pattern.childForFieldName('value');
  return (inner ? [inner] : pattern.namedChildren).flatMap(namesBoundBy);
}

export function declaredBy(declaration: Node, code: string): ExportedSymbol[] {
  const { type } = declaration;
  if (type === 'ambient_declaration') return declaration.namedChildren.flatMap((inner) => declaredBy(inner, code));
  const kind = KINDS[type];
  if (kind) {
    const name = declaration.childForFieldName('name')?.text ?? 'default';
    return [symbolAt(name, kind, declaration, code, declaration.childForFieldName('body'))];
  }
  if (type !== 'lexical_declaration' && type !== 'variable_declaration') return [];
  return declaration.namedChildren.flatMap((declarator) => {
    const pattern = declarator.childForFieldName('name');
    const value = declarator.childForFieldName('value');
    const names = pattern ? namesBoundBy(pattern) : [];
    const valueKind = KINDS[value?.type ?? ''];
    const body = valueKind ? value?.childForFieldName('body') : value;
    return names.map(({ text }) => symbolAt(text, valueKind ?? 'variable', declarator, code, body));
  });
}

interface OutlineState extends Outline {
  code: string;
  /** These names come from `export { name as alias }`, and are looked up once the whole file has been read. */
  listed: { name: string; as: string; statement: Node }[];
  /** Maps each imported name to its source. */
  imported: Map<string, { from: string; name: string }>;
  /** Maps each default and namespace import to its source. */
  importedWhole: Map<string, { from: string; name?: string }>;
  forwards: NonNullable<Outline['forwards']>;
}

/** Returns the local names of a statement's default import and of its namespace import. */
export function wholeBindingsOf(statement: Node): { byDefault: string | undefined; namespace: string | undefined } {
  const parts = statement.firstNamedChild?.type === 'import_clause' ? statement.firstNamedChild.namedChildren : [];
  return {
    byDefault: parts.find(({ type }) => type === 'identifier')?.text,
    namespace: parts.find(({ type }) => type === 'namespace_import')?.lastChild?.text,
  };
}

function readImport(statement: Node, { imports, imported, importedWhole }: OutlineState): void {
  const from = unquoted(statement.childForFieldName('source'));
  if (from === undefined) return;
  const bindings = bindingsOf(statement, 'import_specifier');
  // repovine looks up the local name, and a baseline has to hold the same modules for both programs.
  const names = bindings.map((binding) => binding.as);
  const { byDefault, namespace } = wholeBindingsOf(statement);
  const taken = [...(byDefault ? ['default'] : []), ...bindings.map(({ name }) => name)];
  const isWhole = namespace !== undefined || taken.length === 0 || undefined;
  imports.push({ from, names, taken: taken.join() === names.join() ? undefined : taken, isWhole });
  if (byDefault) importedWhole.set(byDefault, { from, name: 'default' });
  if (namespace) importedWhole.set(namespace, { from });
  for (const { name, as } of bindings) imported.set(as, { from, name });
}

/** Returns the names that are taken at once from a `require` or an `import()`, or nothing if the whole module is kept. */
function namesTakenFrom(call: Node | null | undefined): string[] | undefined {
  const parent = call?.parent;
  if (parent?.type === 'await_expression' || parent?.type === 'parenthesized_expression') return namesTakenFrom(parent);
  if (parent?.type === 'expression_statement') return [];
  if (parent?.type === 'member_expression') {
    const name = parent.childForFieldName('property')?.text;
    return name && !['then', 'catch', 'finally'].includes(name) ? [name] : undefined;
  }
  const pattern = parent?.type === 'variable_declarator' ? parent.childForFieldName('name') : undefined;
  const names = pattern?.namedChildren.map((item) => (item.childForFieldName('key') ?? item).text);
  return pattern?.type === 'object_pattern' && names?.every((name) => /^[\w$]+$/.test(name)) ? names : undefined;
}

function readExport(statement: Node, { code, exports, reexports, loads, listed, forwards }: OutlineState): void {
  const declaration = statement.childForFieldName('declaration') ?? statement.childForFieldName('value');
  if (declaration) {
    const symbols = declaredBy(declaration, code);
    const isDefault = statement.children.some(({ type }) => type === 'default');
    const { name = declaration.text.slice(0, 80), ...symbol } = symbols[0] ?? {
      ...symbolAt('', 'variable', statement, code),
      name: undefined,
    };
    exports.push(...(isDefault ? [{ ...symbol, name: 'default', localName: name }] : symbols));
    return;
  }
  const from = unquoted(statement.childForFieldName('source'));
  const bindings = bindingsOf(statement, 'export_specifier');
  const namespace = statement.namedChildren.find(({ type }) => type === 'namespace_export')?.lastChild?.text;
  if (from === undefined) listed.push(...bindings.map((binding) => ({ ...binding, statement })));
  else if (namespace) {
    loads.push(from);
    forwards.push({ from, as: namespace });
    exports.push(symbolAt(namespace, 'namespace', statement, code));
  } else if (statement.children.some(({ type }) => type === '*')) reexports.push({ from, name: '*', as: '*' });
  else {
    reexports.push(...bindings.map((binding) => ({ from, ...binding })));
    exports.push(...bindings.map((binding) => symbolAt(binding.as, 're-export', statement, code)));
  }
}

function readCommonJsExport(statement: Node, { code, exports }: OutlineState): void {
  const assignment = statement.firstNamedChild;
  const [target, value] = ['left', 'right'].map((field) => assignment?.childForFieldName(field));
  const [isExport, name] = /^(?:module\.exports|exports(?=\.))(?:\.([\w$]+))?$/.exec(target?.text ?? '') ?? [];
  if (!isExport || !value) return;
  const members = name === undefined && value.type === 'object' ? value.namedChildren : undefined;
  if (!members)
    exports.push(
      symbolAt(name ?? 'default', KINDS[value.type] ?? 'variable', statement, code, value.childForFieldName('body')),
    );
  for (const member of members ?? []) {
    const key =
      member.type === 'shorthand_property_identifier'
        ? member
        : (member.childForFieldName('key') ?? member.childForFieldName('name'));
    if (key) exports.push(symbolAt(unquoted(key) ?? '', 'variable', member, code, member.childForFieldName('body')));
  }
}

const READERS: Record<string, (statement: Node, state: OutlineState) => void> = {
  import_statement: readImport,
  export_statement: readExport,
  expression_statement: readCommonJsExport,
};

export function outline(root: Node, code: string): Outline {
  const result = { ...emptyOutline(), effects: callsMatching(EFFECTS, root, code) };
  const state: OutlineState = {
    ...result,
    code,
    listed: [],
    imported: new Map(),
    importedWhole: new Map(),
    forwards: [],
  };
  const statements = root.namedChildren;
  for (const statement of statements) READERS[statement.type]?.(statement, state);

  const locals = new Map(
    state.listed.length > 0
      ? statements.flatMap((node) => declaredBy(node, code)).map((symbol) => [symbol.name, symbol])
      : [],
  );
  for (const { name, as, statement } of state.listed) {
    const origin = state.imported.get(name);
    const whole = state.importedWhole.get(name);
    if (origin) result.reexports.push({ ...origin, as });
    if (whole) state.forwards.push({ ...whole, as });
    result.exports.push({ ...(locals.get(name) ?? symbolAt(as, 're-export', statement, code)), name: as });
  }
  for (const { 0: start, index } of code.matchAll(LOAD)) {
    const literal = root.descendantForIndex(index + start.length - 1)?.parent;
    if (literal?.type !== 'string' || literal.startIndex <= index) continue;
    const from = unquoted(literal) ?? '';
    const names = namesTakenFrom(literal.parent?.parent);
    result.loads.push(from);
    result.lateImports ??= [];
    result.lateImports.push({ from, names: names ?? [], isWhole: !names || undefined });
  }
  return withDetails(
    { ...result, ...(state.forwards.length > 0 && { forwards: state.forwards }) },
    root,
    code,
    FUNCTION_TYPES,
    READS,
  );
}
