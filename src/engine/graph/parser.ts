import { readFileSync } from 'node:fs';
import { Language as Grammar, type Node, Parser } from 'web-tree-sitter';
import { assetUrl } from '../../base/assets.ts';
import { processorTimeMs } from '../../base/timers.ts';
import { hashText } from './hash.ts';
import type { Language, Outline } from './languages/language.ts';
import { AT_LOAD, type Meaning } from './meaning.ts';
import { readMeaning } from './tokens.ts';

const MAX_PARSE_MS = 5000;

declare const WebAssembly: { Module: new (bytes: Uint8Array) => Parameters<typeof Grammar.loadSync>[0] };

const wasm = (name: string): Buffer => readFileSync(assetUrl(`${name}.wasm`));

await Parser.init({ wasmBinary: wasm('web-tree-sitter') });
const parser = new Parser();
const grammars = new Map<string, Grammar>();

/** Parses a file and reads its tree. Returns `undefined` if parsing takes too long. */
function readTree<Result>(
  language: Language,
  file: string,
  code: string,
  read: (root: Node) => Result,
): Result | undefined {
  const name = language.grammarOf(file);
  const grammar = grammars.get(name) ?? Grammar.loadSync(new WebAssembly.Module(wasm(`tree-sitter-${name}`)));
  grammars.set(name, grammar);
  parser.setLanguage(grammar);
  const deadline = processorTimeMs() + MAX_PARSE_MS;
  const tree = parser.parse(code, null, { progressCallback: () => processorTimeMs() > deadline });
  try {
    // The result is copied through JSON, so that no substring keeps the whole source in memory.
    return tree ? (JSON.parse(JSON.stringify(read(tree.rootNode))) as Result) : undefined;
  } finally {
    tree?.delete();
    parser.reset();
  }
}

/** Tree-sitter recovers from syntax errors, so a broken file still gets a partial outline. */
export function outlineOf(language: Language, file: string, code: string): Outline | undefined {
  return readTree(language, file, code, (root) => language.outline(root, code));
}

export function meaningOf(language: Language, file: string, text: string): Meaning | undefined {
  const code = language.codeOf ? (language.codeOf(file, text) ?? '') : text;
  const meaning = readTree(language, file, code, (root) => readMeaning(root, code, language.syntax));
  if (!meaning || code === text) return meaning;
  // A component's markup can use anything in its scripts, so the component has no parts that change alone.
  const markup = text.replace(/(<script\b[^>]*>).*?(?=<\/script)/gis, '$1');
  const hash = hashText(meaning.hash + markup);
  return { hash, parts: { [AT_LOAD]: [hash] } };
}
