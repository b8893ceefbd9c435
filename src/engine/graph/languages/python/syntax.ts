import type { Node } from 'web-tree-sitter';
import type { Role, Syntax } from '../language.ts';

const DIRECTIVE = /^#(!|.*\bcoding[:=]|\s*(type:|noqa|pragma|pylint:|pyright:|mypy:|ruff:|fmt:|cython:|\/\/\/))/;
const PURE_CALL =
  /^(\w+\.)*(staticmethod|classmethod|property|setter|cached_property|abstractmethod|overload|final|dataclass|field|lru_cache|cache|contextmanager|TypeVar|ParamSpec|NewType|compile|getLogger|object|set|frozenset|dict|list|tuple)$/;
const IMPORT = /^import(_from)?_statement$/;

/** Returns the `name as alias` pairs of an import. */
export function bindingsOf(statement: Node): { name: string; as: string }[] {
  return statement.childrenForFieldName('name').map((node) => {
    const name = (node.childForFieldName('name') ?? node).text;
    return { name, as: node.childForFieldName('alias')?.text ?? name };
  });
}

/** Returns the imports under `if TYPE_CHECKING`, if the statement holds nothing else. */
function importsForTypes(statement: Node): Node[] | undefined {
  if (
    !statement.childForFieldName('condition')?.text.endsWith('TYPE_CHECKING') ||
    statement.childForFieldName('alternative')
  )
    return undefined;
  const inner = statement.childForFieldName('consequence')?.namedChildren;
  return inner?.every(({ type }) => IMPORT.test(type) || type === 'comment') ? inner : undefined;
}

function roleOfImport(statement: Node, code: string): Role {
  const from = statement.childForFieldName('module_name')?.text;
  const named = bindingsOf(statement);
  if (named.length === 0) return { isStar: true, runs: true };
  const bindings = named.map(({ name, as }) => ({
    name: as.split('.')[0] ?? as,
    source: `${statement.parent?.type} ${from} ${name} ${as}`,
  }));
  const rest = code.slice(0, statement.startIndex) + code.slice(statement.endIndex);
  // A module whose name is never used is imported for its side effects.
  return from === undefined && bindings.some(({ name }) => !rest.includes(`${name}.`)) ? { runs: true } : { bindings };
}

function roleOf(statement: Node, code: string): Role {
  if (IMPORT.test(statement.type)) return roleOfImport(statement, code);
  if (
    /^__name__\s*==/.test(statement.childForFieldName('condition')?.text ?? '') &&
    !statement.childForFieldName('alternative')
  )
    return { declares: [], runs: false };
  const node =
    statement.type === 'expression_statement'
      ? statement.firstNamedChild
      : (statement.childForFieldName('definition') ?? statement);
  if (node?.type === 'string') return { declares: ['__doc__'] };
  const isChained = node?.childForFieldName('right')?.type === 'assignment';
  const target =
    node?.type === 'assignment' && !isChained ? node.childForFieldName('left') : node?.childForFieldName('name');
  return target?.type === 'identifier' ? { declares: [target.text] } : { runs: true };
}

export const syntax: Syntax = {
  directive: () => DIRECTIVE,
  pureCall: PURE_CALL,
  namesInStrings: true,
  statementsOf: (root) => root.namedChildren.flatMap((statement) => importsForTypes(statement) ?? statement),
  roleOf,
  spell(node) {
    if (node.type !== 'string') return undefined;
    const [, prefix = '', , content] = /^(\w*)("{3}|'{3}|"|')(.*)\2$/s.exec(node.text) ?? [];
    return content === undefined ? undefined : `${prefix.toLowerCase()}"${content}"`;
  },
};
