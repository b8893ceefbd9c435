import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const STORE = 'repovine.annots.json';
const WORDS = 'reads writes the a cart order price cache queue retries once never before after tax invoice stock'.split(
  ' ',
);

export const sourceOf = (at) => `src/area${String(at % 40).padStart(2, '0')}/file${String(at).padStart(5, '0')}`;
export const idOf = (at) => `mod:bench/${sourceOf(at)}`;

export function sentence(seed, length) {
  return `${Array.from({ length }, (_, at) => WORDS[(seed * 7 + at * at * 3 + at) % WORDS.length]).join(' ')}.`;
}

export function baseEntries(count, summaryWords = 12) {
  const entry = (at) => ({
    contentHash: at.toString(16).padStart(16, '0'),
    updatedAt: '2026-03-01T09:00:00.000Z',
    annotation: {
      summary: sentence(at, summaryWords),
      keyExports: { run: sentence(at + 1, 3) },
      risks: [sentence(at + 2, 4)],
    },
  });
  return new Map(Array.from({ length: count }, (_, at) => [idOf(at), entry(at)]));
}

export function edited(entries, ids, day, edit) {
  const copy = new Map(entries);
  for (const id of ids) {
    const { contentHash, annotation } = entries.get(id);
    copy.set(id, {
      contentHash,
      pass: 2,
      updatedAt: `2026-03-0${day}T09:00:00.000Z`,
      annotation: { ...annotation, ...edit(annotation) },
    });
  }
  return copy;
}

export function storeText(entries) {
  const lines = [...entries.keys()].sort().map((id) => `    "${id}": ${JSON.stringify(entries.get(id))}`);
  return `{\n  "version": 1,\n  "annotations": {\n${lines.join(',\n')}\n  }\n}\n`;
}

export function write(folder, path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}
