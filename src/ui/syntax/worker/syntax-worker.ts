import { parentPort } from 'node:worker_threads';
import bash from 'highlight.js/lib/languages/bash';
import c from 'highlight.js/lib/languages/c';
import cpp from 'highlight.js/lib/languages/cpp';
import css from 'highlight.js/lib/languages/css';
import diff from 'highlight.js/lib/languages/diff';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import makefile from 'highlight.js/lib/languages/makefile';
import markdown from 'highlight.js/lib/languages/markdown';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import sql from 'highlight.js/lib/languages/sql';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { createLowlight } from 'lowlight';
import type { Code } from '../../text/line.ts';
import type { LANGUAGES } from '../languages.ts';
import { type Runs, SYNTAX_TONES } from '../runs.ts';

// This runs on a thread of its own, so that neither loading the grammars nor a large file can hold up a key.

const lowlight = createLowlight({
  typescript,
  javascript,
  python,
  go,
  rust,
  java,
  c,
  cpp,
  ruby,
  bash,
  json,
  yaml,
  ini,
  markdown,
  xml,
  css,
  sql,
  diff,
  dockerfile,
  makefile,
} satisfies Record<keyof typeof LANGUAGES, unknown>);

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

/** Lists the classes of highlight.js that each tone stands for. */
const CLASSES: Record<(typeof SYNTAX_TONES)[number], string> = {
  plain: 'subst',
  dim: 'comment meta quote',
  strong: 'title section strong',
  keyword: 'keyword name selector-tag bullet',
  string: 'string regexp code',
  literal: 'number literal symbol',
  good: 'addition',
  bad: 'deletion',
};
const TONE_INDEXES = new Map(
  SYNTAX_TONES.flatMap((tone, index) => CLASSES[tone].split(' ').map((name) => [`hljs-${name}`, index])),
);

/** In data files the keys carry the structure, and unquoted values are ordinary text. */
function toneOf(className: string, language: string): number | undefined {
  if (className === 'hljs-attr' && ['yaml', 'json', 'ini'].includes(language)) return SYNTAX_TONES.indexOf('keyword');
  if (className === 'hljs-string' && language === 'yaml') return SYNTAX_TONES.indexOf('plain');
  return TONE_INDEXES.get(className);
}

function runsOf({ text, language }: Code): Runs {
  const runs: number[] = [];
  const lineStarts = [0];
  const visit = (node: Node, tone: number): void => {
    if (node.type === 'element') {
      const [className] = [node.properties.className].flat();
      for (const child of node.children) visit(child, toneOf(String(className), language) ?? tone);
    } else if (node.type === 'text') {
      for (const [index, piece] of node.value.split('\n').entries()) {
        if (index > 0) lineStarts.push(runs.length);
        if (piece) runs.push(piece.length, tone);
      }
    }
  };
  for (const node of lowlight.highlight(language, text).children) visit(node, 0);
  return { runs: Uint32Array.from(runs), lineStarts: Uint32Array.from(lineStarts) };
}

parentPort?.on('message', (batch: Code[]) => parentPort?.postMessage(batch.map(runsOf)));
