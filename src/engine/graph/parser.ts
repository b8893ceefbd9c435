import { readFileSync } from 'node:fs';
import { Language as Grammar, Parser } from 'web-tree-sitter';
import { emptyOutline, type Language, type Outline } from './languages/language.ts';

const MAX_PARSE_MS = 5000;

declare const WebAssembly: { Module: new (bytes: Uint8Array) => Parameters<typeof Grammar.loadSync>[0] };

/** The build puts these beside the bundle. */
const wasm = (name: string): Buffer => readFileSync(new URL(`${name}.wasm`, import.meta.url));

await Parser.init({ wasmBinary: wasm('web-tree-sitter') });
const parser = new Parser();
const grammars = new Map<string, Grammar>();

/** Tree-sitter reads past syntax errors, so a broken file still gives what can be made out. */
export function outlineOf(language: Language, file: string, code: string): Outline {
  const name = language.grammarOf(file);
  const grammar = grammars.get(name) ?? Grammar.loadSync(new WebAssembly.Module(wasm(`tree-sitter-${name}`)));
  grammars.set(name, grammar);
  parser.setLanguage(grammar);
  const deadline = Date.now() + MAX_PARSE_MS;
  const tree = parser.parse(code, null, { progressCallback: () => Date.now() > deadline });
  try {
    // Through JSON, so that no short string keeps the whole source in memory.
    return tree ? (JSON.parse(JSON.stringify(language.outline(tree.rootNode, code))) as Outline) : emptyOutline();
  } finally {
    tree?.delete();
    parser.reset();
  }
}
