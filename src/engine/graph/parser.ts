import { readFileSync } from 'node:fs';
import { Language as Grammar, Parser } from 'web-tree-sitter';
import { assetUrl } from '../../base/assets.ts';
import { processorTimeMs } from '../../base/timers.ts';
import type { Language, Outline } from './languages/language.ts';

const MAX_PARSE_MS = 5000;

declare const WebAssembly: { Module: new (bytes: Uint8Array) => Parameters<typeof Grammar.loadSync>[0] };

const wasm = (name: string): Buffer => readFileSync(assetUrl(`${name}.wasm`));

await Parser.init({ wasmBinary: wasm('web-tree-sitter') });
const parser = new Parser();
const grammars = new Map<string, Grammar>();

/**
 * Parses a file and returns its outline, or `undefined` if parsing takes too long. Tree-sitter recovers from syntax
 * errors, so a broken file still gets a partial outline.
 */
export function outlineOf(language: Language, file: string, code: string): Outline | undefined {
  const name = language.grammarOf(file);
  const grammar = grammars.get(name) ?? Grammar.loadSync(new WebAssembly.Module(wasm(`tree-sitter-${name}`)));
  grammars.set(name, grammar);
  parser.setLanguage(grammar);
  const deadline = processorTimeMs() + MAX_PARSE_MS;
  const tree = parser.parse(code, null, { progressCallback: () => processorTimeMs() > deadline });
  try {
    // The outline is copied through JSON, so that no substring keeps the whole source in memory.
    return tree ? (JSON.parse(JSON.stringify(language.outline(tree.rootNode, code))) as Outline) : undefined;
  } finally {
    tree?.delete();
    parser.reset();
  }
}
