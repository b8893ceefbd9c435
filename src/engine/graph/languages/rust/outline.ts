import type { Node } from 'web-tree-sitter';
import {
  blanked,
  callsMatching,
  distinctMatches,
  emptyOutline,
  type NameUse,
  type Outline,
  type Role,
  symbolAt,
  withDetails,
} from '../language.ts';

const EFFECTS =
  /(?<![\w.])(e?println(?=!)|fs::(write|remove_\w+|create_dir\w*|rename|copy)|File::create|process::exit|Command::new)\b/g;
const READS = /\b(?:env::var(?:_os)?\(|(?:option_)?env!\()\s*"(\w+)"/g;
const NOT_CODE = [
  'line_comment',
  'block_comment',
  'string_literal',
  'raw_string_literal',
  'use_declaration',
  'visibility_modifier',
];
const ITEM = /^(function|struct|enum|union|trait|type|const|static)_item$|^macro_definition$/;
const PATH = /(?<![\w.]|::)[A-Za-z_]\w*(?:::[A-Za-z_]\w*)*/g;

/** Joins the names of inline modules, and a name inside them. */
export const scoped = (scope: string, name: string): string => (scope ? `${scope}::${name}` : name);

/** Flattens a `use` tree into one alias for each name. */
function aliasesOf(node: Node | null, prefix = ''): NameUse['aliases'] {
  if (!node || node.type.endsWith('comment')) return [];
  const pathOf = (part: Node | null): string =>
    (part ? scoped(prefix, part.text.replace(/\s|^::/g, '')) : prefix).replace(/::self$/, '');
  if (node.type === 'use_list') return node.namedChildren.flatMap((child) => aliasesOf(child, prefix));
  if (node.type === 'scoped_use_list')
    return aliasesOf(node.childForFieldName('list'), pathOf(node.childForFieldName('path')));
  if (node.type === 'use_wildcard') return [{ path: pathOf(node.firstNamedChild), as: '*' }];
  const path = pathOf(node.type === 'use_as_clause' ? node.childForFieldName('path') : node);
  return [{ path, as: node.childForFieldName('alias')?.text ?? path.split('::').at(-1) ?? '' }];
}

/** Returns the attributes that stand before an item, which the grammar makes its siblings. */
function attributesOf(item: Node): string {
  let text = '';
  for (
    let node = item.previousNamedSibling;
    node && /^attribute_item$|comment$/.test(node.type);
    node = node.previousNamedSibling
  )
    if (node.type === 'attribute_item') text += node.text;
  return text;
}

const typesOf = (impl: Node, field: string): string[] =>
  impl
    .childForFieldName(field)
    ?.descendantsOfType('type_identifier')
    .map(({ text }) => text) ?? [];

function readModule(body: Node, scope: string, bare: string, names: Required<NameUse>): void {
  const modules = body.namedChildren.filter(({ type }) => type === 'mod_item');
  for (const item of body.namedChildren) {
    const name = item.childForFieldName('name')?.text;
    if (name && ITEM.test(item.type)) names.declared.push(scoped(scope, name));
    if (name && item.type === 'macro_definition') names.unscoped.push(name);
    if (item.type === 'impl_item') names.unscoped.push(...typesOf(item, 'type').slice(0, 1));
    if (name && item.type === 'extern_crate_declaration')
      names.aliases.push({ scope, path: name, as: item.childForFieldName('alias')?.text ?? name });
    // A `use` inside a function counts for its whole module.
    const uses = item.type === 'mod_item' ? [] : item.descendantsOfType('use_declaration');
    for (const use of uses)
      names.aliases.push(...aliasesOf(use.childForFieldName('argument')).map((alias) => ({ ...alias, scope })));
  }
  const own = blanked(bare, modules).slice(body.startIndex, body.endIndex);
  names.mentioned.push(...distinctMatches(own, PATH).map((path) => (scope ? `${scope} ${path}` : path)));
  for (const module of modules) {
    const attributes = attributesOf(module);
    if (/cfg\(\s*test\s*\)/.test(attributes)) continue;
    const name = scoped(scope, module.childForFieldName('name')?.text ?? '');
    const inner = module.childForFieldName('body');
    names.submodules.push({
      name,
      path: /\bpath\s*=\s*"([^"]+)"/.exec(attributes)?.[1],
      isInline: inner !== null || undefined,
    });
    if (inner) readModule(inner, name, bare, names);
  }
}

export function outline(root: Node, code: string): Outline {
  const names: Required<NameUse> = {
    container: '',
    declared: [],
    aliases: [],
    mentioned: [],
    submodules: [],
    unscoped: [],
  };
  const bare = blanked(code, root.descendantsOfType(NOT_CODE));
  readModule(root, '', bare, names);
  // Macros such as `cfg_if!` hold declarations of modules, which the grammar leaves as tokens.
  for (const { startIndex, endIndex } of root.namedChildren.filter(({ type }) =>
    /^(macro_invocation|expression_statement)$/.test(type),
  ))
    for (const [, name = ''] of bare.slice(startIndex, endIndex).matchAll(/\bmod (\w+);/g))
      names.submodules.push({ name });
  const exports = root.namedChildren.flatMap((item) => {
    const name = item.childForFieldName('name')?.text;
    if (item.firstNamedChild?.type !== 'visibility_modifier') return [];
    if (item.type === 'use_declaration')
      return aliasesOf(item.childForFieldName('argument')).flatMap(({ as }) =>
        as === '*' ? [] : symbolAt(as, 're-export', item, code),
      );
    return name
      ? symbolAt(
          name,
          item.type.replace('_item', ''),
          item,
          code,
          item.childForFieldName('body') ?? item.childForFieldName('value'),
        )
      : [];
  });
  return withDetails(
    { ...emptyOutline(), exports, effects: callsMatching(EFFECTS, root, code), names },
    root,
    code,
    ['function_item', 'function_signature_item'],
    READS,
  );
}

export function roleOf(statement: Node, code: string): Role {
  if (statement.type === 'attribute_item') {
    let item = statement.nextNamedSibling;
    while (item && /^attribute_item$|comment$/.test(item.type)) item = item.nextNamedSibling;
    const role = item ? roleOf(item, code) : {};
    return role.declares ? role : { runs: true };
  }
  if (statement.type === 'use_declaration' && attributesOf(statement) === '') {
    const visibility = statement.firstNamedChild?.type === 'visibility_modifier' ? statement.firstNamedChild.text : '';
    const aliases = aliasesOf(statement.childForFieldName('argument'));
    // A trait is imported for its methods, and so may be used with no mention of its name.
    const isUnnamed = (name: string): boolean => visibility === '' && code.indexOf(name) === code.lastIndexOf(name);
    return {
      bindings: aliases.map(({ path, as }) => ({
        name: ['*', '_'].includes(as) || isUnnamed(as) ? '' : as,
        source: `${visibility} ${path} ${as}`,
        uses: path.replace(/^self::/, '').split('::')[0],
      })),
    };
  }
  if (statement.type === 'impl_item') {
    const heads = [...typesOf(statement, 'type'), ...typesOf(statement, 'trait')];
    return heads.length > 0 ? { declares: heads, runs: false } : { runs: true };
  }
  const name = statement.childForFieldName('name')?.text;
  return name ? { declares: [name], runs: false } : { runs: true };
}
