import {
  Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  parseDocument,
  type Tags,
  visit,
} from 'yaml';
import { TendError } from './errors.ts';
import { firstConflictLine } from './git/conflict-markers.ts';
import type { Json } from './json.ts';
import { describePasteError, plural } from './text.ts';

export type Path = readonly PropertyKey[];

export interface Position {
  line: number;
  column: number;
}

export interface YamlFile {
  data: Json;
  /** Returns the position of the value at the path, or of its nearest ancestor that exists. */
  positionOf(path: Path, ofKey?: boolean): Position;
  duplicateKeys: (Position & { key: string })[];
}

const MAX_ALIAS_USES = 10_000;
const MAX_ALIASED_MB = 5;
const MAX_DEPTH = 100;
/** A token is a word, a punctuation mark or a run of spaces. The library needs hundreds of bytes for each. */
const MAX_TOKENS = 300_000;
/** A shorter text cannot use much memory, whatever it holds. */
const SHORT_TEXT_LENGTH = 20_000;

/** The library reads more as numbers and booleans than PyYAML does: `E1` as a float, `n` as false. */
const PYYAML_FORMS: [sample: string, form: RegExp][] = [
  ['Yes', /^(?:[Yy]es|YES|[Tt]rue|TRUE|[Oo]n|ON)$/],
  ['No', /^(?:[Nn]o|NO|[Ff]alse|FALSE|[Oo]ff|OFF)$/],
  ['1.0e+1', /^[-+]?(?:\d[\d_]*\.[\d_]*|\.\d[\d_]*)[eE][-+]\d+$/],
  ['1.5', /^[-+]?(?:\d[\d_]*\.[\d_]*|\.\d[\d_]*)$/],
  ['19', /^[-+]?(?:0|[1-9][\d_]*)$/],
];

/**
 * Adjusts the library's tags to read scalars as PyYAML does. A bare date stays text, because all of tend's date fields
 * are text.
 */
function asPyYaml(tags: Tags): Tags {
  return tags.flatMap((tag): Tags => {
    if (typeof tag === 'string' || tag.collection) return [tag];
    const form = PYYAML_FORMS.find(([sample]) => tag.test?.test(sample))?.[1];
    return tag.tag.endsWith(':timestamp') ? [] : [form ? { ...tag, test: form } : tag];
  });
}

function offsetOf(document: Document, path: Path, ofKey: boolean): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const [depth, step] of path.entries()) {
    const pair = isMap(node)
      ? node.items.findLast(({ key }) => isScalar(key) && String(key.value) === step)
      : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const pointsAtValue = !pair || (isScalar(node) && !(ofKey && depth === path.length - 1));
    const target = pointsAtValue ? node : pair.key;
    if (!isNode(target)) break;
    offset = target.range?.[0] ?? offset;
  }
  return offset;
}

/** Returns the length of the text that the aliases stand for, without expanding them. */
function aliasedLength(document: Document): number {
  const anchors = new Map<string, unknown>();
  const lengths = new Map<unknown, number>();
  let total = 0;
  visit(document, {
    Value(_key, node) {
      const [start = 0, end = 0] = node.range ?? [];
      if (!node.anchor) return;
      anchors.set(node.anchor, node);
      lengths.set(node, end - start);
    },
    Alias(_key, { source }, path) {
      const length = lengths.get(anchors.get(source)) ?? 0;
      total += length;
      for (const above of path) if (lengths.has(above)) lengths.set(above, (lengths.get(above) ?? 0) + length);
    },
  });
  return total;
}

/** Returns the reason why the text is too large to parse, if it is. The check is much cheaper than parsing. */
function sizeProblem(text: string): string | undefined {
  const parser = new Parser();
  let tokens = 0;
  for (const token of text.length > SHORT_TEXT_LENGTH ? new Lexer().lex(text) : []) {
    if (++tokens > MAX_TOKENS) return `it has over ${plural(MAX_TOKENS, 'part')}. Split it.`;
    if (parser.stack.length > MAX_DEPTH) return `it is nested over ${MAX_DEPTH} levels deep.`;
    Array.from(parser.next(token));
  }
  return undefined;
}

export function documentOf(text: string, lineCounter?: LineCounter): Document {
  return parseDocument(text, {
    version: '1.1',
    customTags: asPyYaml,
    uniqueKeys: false,
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
  });
}

/**
 * Writes YAML, and quotes any string that YAML 1.1 would read as another type. Lists of short words stay on one line.
 */
export function writeYaml(value: unknown): string {
  const document = new Document(value, { version: '1.1', aliasDuplicateObjects: false });
  visit(document, {
    Seq(_key, list) {
      list.flow = list.items.every((item) => isScalar(item) && /^[\w-]{1,24}$/.test(String(item.value)));
    },
    Scalar(_key, scalar) {
      // A pattern reads best in single quotes, where a backslash is only a backslash.
      if (typeof scalar.value === 'string' && /^[ -~]*\\[ -~]*$/.test(scalar.value)) scalar.type = 'QUOTE_SINGLE';
    },
  });
  return document.toString({
    lineWidth: 0,
    blockQuote: 'literal',
    flowCollectionPadding: false,
    doubleQuotedAsJSON: true,
  });
}

/** Reads YAML 1.1 as the original Python tools do. If a key is repeated, the last value wins. */
export function readYaml(text: string, file: string): YamlFile {
  const excess = sizeProblem(text);
  if (excess) throw new TendError(`too large: ${excess}`, { rule: 'too-large', place: { file } });
  const lineCounter = new LineCounter();
  const document = documentOf(text, lineCounter);
  const positionAt = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };
  const fail = (reason: string, offset = 0): never => {
    throw new TendError(reason, { rule: 'invalid-yaml', place: { file, ...positionAt(offset) } });
  };
  const [error] = document.errors;
  const conflictLine = error && firstConflictLine(text);
  if (conflictLine)
    fail(
      "not valid YAML: it holds git's conflict markers. Resolve that conflict.",
      lineCounter.lineStarts[conflictLine - 1],
    );
  if (error?.code === 'MULTIPLE_DOCS') fail('a second document starts here. Remove this line of dashes.', error.pos[0]);
  if (error)
    fail(`not valid YAML: ${describePasteError(text, positionAt(error.pos[0]).line) ?? error.message}.`, error.pos[0]);

  const duplicateKeys: YamlFile['duplicateKeys'] = [];
  let data: Json = null;
  try {
    if (aliasedLength(document) > MAX_ALIASED_MB * 2 ** 20) throw new Error(`they stand for over ${MAX_ALIASED_MB} MB`);
    // The round trip through JSON also rejects an alias that contains itself.
    data = JSON.parse(JSON.stringify(document.toJS({ maxAliasCount: MAX_ALIAS_USES }) ?? null)) as Json;
  } catch (cause) {
    fail(`its aliases cannot be expanded (${cause instanceof Error ? cause.message.split('\n')[0] : cause}).`);
  }
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<string>();
      for (const { key } of items) {
        if (!isScalar(key) || typeof key.value === 'symbol') continue;
        if (seen.has(String(key.value)))
          duplicateKeys.push({ key: String(key.value), ...positionAt(key.range?.[0] ?? 0) });
        seen.add(String(key.value));
      }
    },
  });
  return { data, duplicateKeys, positionOf: (path, ofKey = false) => positionAt(offsetOf(document, path, ofKey)) };
}
