import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, isSeq, type Node } from 'yaml';
import { refusal } from './errors.ts';
import type { Json, JsonObject } from './json.ts';
import { withValueAt } from './json.ts';
import { documentOf, type Path, readYaml, writeYaml } from './yaml.ts';

// Edits splice the text. Printing the document again would move comments and change quotes and indentation.

const lineStart = (text: string, offset: number): number => text.slice(0, offset).lastIndexOf('\n') + 1;
const indented = (block: string, column: number): string => block.replace(/^(?=.)/gm, ' '.repeat(column));
const splice = (text: string, start: number, end: number, inserted: string): string =>
  text.slice(0, start) + inserted + text.slice(end);

function rangeOf(text: string, node: Node): { start: number; end: number; column: number } {
  const [start = 0, end = 0] = node.range ?? [];
  return { start, end: Math.max(start, text.slice(0, end).trimEnd().length), column: start - lineStart(text, start) };
}

/** Puts a block below the line on which `node` ends, and below the comments that are indented under it. */
function insertBelow(text: string, node: Node, column: number, block: string): string {
  const { end } = rangeOf(text, node);
  const rest = new RegExp(`^.*(\\n {${column + 1},}#.*)*`).exec(text.slice(end))?.[0] ?? '';
  return splice(text, end + rest.length, end + rest.length, `\n${indented(block, column).replace(/\n$/, '')}`);
}

/** Returns the edited text if it parses to the expected data, and throws if it does not. */
function verifyEdit(edited: string | undefined, file: string, expected: unknown): string {
  const document = documentOf(edited ?? '');
  if (edited !== undefined && document.errors.length === 0 && isDeepStrictEqual(document.toJS(), expected))
    return edited;
  throw refusal(`${file}: this part uses anchors or a layout that tend cannot edit safely. Edit it by hand.`);
}

type Writer = (value: unknown) => string;

function inline(value: Json, like: Node, write: Writer): string {
  const type = isScalar(like) ? like.type : undefined;
  if (Array.isArray(value)) return `[${value.map((item) => JSON.stringify(item)).join(', ')}]`;
  if (typeof value !== 'string' || type === 'QUOTE_DOUBLE' || value.includes('\n')) return JSON.stringify(value);
  return type === 'QUOTE_SINGLE' ? `'${value.replaceAll("'", "''")}'` : write(value).trimEnd();
}

function setIn(text: string, path: (string | number)[], value: Json, write: Writer): string | undefined {
  const document = documentOf(text);
  const depth =
    [...path.keys(), path.length].findLast((length) => isNode(document.getIn(path.slice(0, length), true))) ?? 0;
  const node = document.getIn(path.slice(0, depth), true);
  const missing = path.slice(depth).reduceRight<Json>((inner, key) => ({ [key]: inner }), value);
  if (!isNode(node)) return `${text.replace(/[^\n]$/, '$&\n')}${write(missing)}`;
  const { start, end, column } = rangeOf(text, node);
  if (depth === path.length || (isScalar(node) && node.value === null)) {
    const gap = (side: string | undefined): string => (start === end && /\S/.test(side ?? '') ? ' ' : '');
    return splice(text, start, end, gap(text[start - 1]) + inline(missing, node, write) + gap(text[end]));
  }
  if (!isMap(node)) return undefined;
  return node.flow
    ? splice(text, start + 1, start + 1, JSON.stringify(missing).slice(1, -1) + (node.items.length > 0 ? ', ' : ''))
    : insertBelow(text, node, column, write(missing));
}

/** Returns the text with a new value at the path. The value keeps the quoting style of the old one. */
export function withValue(
  text: string,
  file: string,
  path: (string | number)[],
  value: Json,
  write: Writer = writeYaml,
): string {
  return verifyEdit(setIn(text, path, value, write), file, withValueAt(readYaml(text, file).data, path, value));
}

/** Returns the text with items inserted into the list at the path, at index `at` or else at its end. */
export function withItems(text: string, file: string, path: Path, items: object[], at?: number): string {
  const { data } = readYaml(text, file);
  const list = documentOf(text).getIn(path, true);
  if (!isSeq(list)) return verifyEdit(undefined, file, data);
  const position = at ?? list.items.length;
  const plain = JSON.parse(JSON.stringify(items)) as Json[];
  (path.reduce<unknown>((inner, key) => (inner as Record<PropertyKey, unknown>)[key], data) as Json[]).splice(
    position,
    0,
    ...plain,
  );

  const { start, column } = rangeOf(text, list);
  const previous = list.items[position - 1];
  if (list.flow) {
    const offset = isNode(previous) ? rangeOf(text, previous).end : start + 1;
    const json = JSON.stringify(plain).slice(1, -1);
    return verifyEdit(splice(text, offset, offset, previous ? `, ${json}` : `${json}, `), file, data);
  }
  const blocks = plain.map((item) => writeYaml([item]));
  // New items are spaced like the existing ones. A list of one item does not show its spacing, so it gets blank lines.
  const gap = list.items.length > 1 && !text.slice(start, rangeOf(text, list).end).includes('\n\n') ? '' : '\n';
  const edited = isNode(previous)
    ? insertBelow(text, previous, column, blocks.map((block) => gap + block).join(''))
    : splice(text, start - column, start - column, indented(blocks.join(''), column));
  return verifyEdit(edited, file, data);
}

/** Returns the text without a key of the mapping at the path. The comments above the key stay. */
export function withoutKey(text: string, file: string, path: string[], key: string): string {
  const { data } = readYaml(text, file);
  const parent = path.reduce<Json | undefined>(
    (inner, step) => (inner as JsonObject | null)?.[step],
    data,
  ) as JsonObject;
  const map = documentOf(text).getIn(path, true);
  const at = isMap(map) ? map.items.findIndex((pair) => isScalar(pair.key) && String(pair.key.value) === key) : -1;
  const { key: name, value } = (isMap(map) && map.items[at]) || {};
  if (!isMap(map) || !isNode(name) || !isNode(value)) return verifyEdit(undefined, file, data);
  delete parent[key];
  const { start } = rangeOf(text, name);
  const { end } = rangeOf(text, value);
  if (map.flow) return verifyEdit(text.slice(0, start) + text.slice(end).replace(/^\s*,\s*/, ''), file, data);
  const lineEnd = end + (/^.*\n?/.exec(text.slice(end))?.[0].length ?? 0);
  // A block mapping with no keys left reads as null.
  const expected = map.items.length === 1 ? withValueAt(data, path, null) : data;
  return verifyEdit(splice(text, lineStart(text, start), lineEnd, ''), file, expected);
}
