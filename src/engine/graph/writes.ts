import type { Node } from 'web-tree-sitter';

// Finds where code changes a variable, by node types that the grammars share.

const ASSIGNMENT = /assignment(_expression|_statement|_expr)?$|^(update_expression|(inc|dec|delete)_statement)$/;
/** A call of any other method may change its object. */
const READING_METHOD =
  /^(get|has|test|exec|match|search|sub|includes|indexOf|join|map|filter|find|some|every|slice|concat|keys|values|items|entries|format|replace|split|startsWith|endsWith|toString|debug|info|warn|warning|error|MatchString|Len|len|iter|contains)$/;
const NAMED_FUNCTION = /^(function|method)_(declaration|definition|item)$/;

export function calleeOf(call: Node): string {
  const inner = call.type === 'decorator' ? (call.firstNamedChild ?? call) : call;
  const callee = inner.childForFieldName('function') ?? inner.childForFieldName('constructor');
  return (callee ?? (inner === call ? undefined : inner))?.text ?? '';
}

/** Returns the variables that the target of an assignment starts from: `a` for `a.b[c]`, and both for `[a, b]`. */
function variablesIn(target: Node | null | undefined): string[] {
  if (!target) return [];
  if (target.type.includes('identifier')) return [target.text];
  return /pattern|list|tuple/.test(target.type)
    ? target.namedChildren.flatMap(variablesIn)
    : variablesIn(target.firstNamedChild);
}

/** Returns the variables that a node assigns to, deletes from or calls a method of. */
export function changedBy(node: Node, type: string): string[] {
  if (ASSIGNMENT.test(type) || (type === 'unary_expression' && node.firstChild?.type === 'delete'))
    return variablesIn(node.childForFieldName('left') ?? node.firstNamedChild);
  if (type !== 'call' && type !== 'call_expression') return [];
  const [object = '', ...members] = /^[\w$]+(\??\.[\w$]+)+/.exec(calleeOf(node))?.[0].split(/\??\./) ?? [];
  if (object === 'Object' && members[0] === 'assign')
    return variablesIn(node.childForFieldName('arguments')?.firstNamedChild);
  return members.length === 0 || READING_METHOD.test(members.at(-1) ?? '') ? [] : [object];
}

/** Returns the nearest named function around a node, or else its top-level statement. */
export function writerAround(node: Node): Node {
  let writer = node;
  while (!NAMED_FUNCTION.test(writer.type) && writer.parent?.parent) writer = writer.parent;
  return writer;
}
