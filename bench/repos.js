import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { baseEntries, edited, STORE, sentence, sourceOf, storeText } from './stores.js';

const FILES = 1000;
const COMMITS = 2000;

const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
const source = (seed) =>
  Array.from({ length: 60 }, (_, line) => `export const v${line} = '${sentence(seed + line, 9)}';\n`).join('');

function commit(branch, files, from = '') {
  const changes = Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`);
  return `commit refs/heads/${branch}\ncommitter bench <bench@example.invalid> 1772355600 +0000\n${data('Change')}${from}${changes.join('')}\n`;
}

/** 1,000 annotated files and 2,000 commits, stopped in a merge in which `reviews` summaries clash. */
export function stoppedRepo(folder, reviews, env) {
  const base = baseEntries(FILES, 60);
  const reworded = (day, word) => ({
    [STORE]: storeText(
      edited(base, [...base.keys()].sort().slice(0, reviews), day, ({ summary }) => ({
        summary: summary.replace(/(\S+ ){9}/g, `$&${word} `),
      })),
    ),
  });
  const sources = Object.fromEntries(Array.from({ length: FILES }, (_, at) => [`${sourceOf(at)}.ts`, source(at)]));
  const history = [
    commit('main', { ...sources, 'package.json': '{"name":"bench"}', 'tsconfig.json': '{}', [STORE]: storeText(base) }),
    ...Array.from({ length: COMMITS - 3 }, (_, at) =>
      commit('main', { [`${sourceOf(at % FILES)}.ts`]: source(at + 1) }),
    ),
    commit('topic', reworded(3, 'always'), 'from refs/heads/main\n'),
    commit('main', reworded(2, 'seldom')),
  ];
  const options = { cwd: folder, env };
  mkdirSync(folder);
  execFileSync('git', ['init', '--quiet', '--initial-branch=main'], options);
  execFileSync('git', ['fast-import', '--quiet'], { ...options, input: history.join('') });
  execFileSync('git', ['reset', '--quiet', '--hard'], options);
  spawnSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', 'merge', 'topic'], options);
}

/** The same repository with no merge, and with three lines changed in each of its 1,000 files. */
export function changedRepo(folder, env) {
  stoppedRepo(folder, 10, env);
  execFileSync('git', ['merge', '--abort'], { cwd: folder, env });
  for (let at = 0; at < FILES; at++) {
    const path = join(folder, `${sourceOf(at)}.ts`);
    writeFileSync(path, readFileSync(path, 'utf8').replace(/const v[135]0 /g, '$&/* always */ '));
  }
}
