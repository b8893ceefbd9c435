import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { TEND } from './measure.js';
import { write } from './stores.js';

const SYLLABLES = 'ba re ti lo mu sen ka dor vi pe nu gal so fi chen ta wo li mar ek'.split(' ');
const KINDS = [
  ['entities', 'entity'],
  ['concepts', 'concept'],
  ['runbooks', 'runbook'],
  ['incidents', 'incident'],
  ['known-issues', 'known-issue'],
];
const VOCABULARY = 8000;

/** The lower its rank, the more often a word is used. */
export const wordOf = (rank) => [1, 20, 400].map((place) => SYLLABLES[Math.floor(rank / place) % 20]).join('');

const nameOf = (at) => `${wordOf(at % VOCABULARY).replace(/^./, (letter) => letter.toUpperCase())} ${at}`;

/** About 3 KB, with a table, a callout, code and ten links. One page in 100 has a dead link, and one in 10 an unlinked name. */
function pageText(at, count) {
  let seed = at + 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const words = (length) => Array.from({ length }, () => wordOf(Math.floor(VOCABULARY ** random()))).join(' ');
  const link = (rest = '') => `[[${nameOf(Math.floor(random() * count))}${rest}]]`;
  const [, type] = KINDS[at % KINDS.length];
  return `---
type: ${type}
title: "${nameOf(at)}"
status: mature
created: 2026-01-02
updated: 2026-01-03
tags:
  - ${type}
  - ${words(1)}
related:
  - "${link()}"
  - "${link()}"
---

# ${nameOf(at)}

${words(40)} — ${link()} **${words(3)}** ${words(40)} ${link('#Details')}.${at % 100 === 1 ? ` [[Gone ${at}]]` : ''}

## Details

${words(50)} ${link('|shown')} \`${words(2)}\` ${words(30)}${at % 10 === 1 ? ` ${nameOf(at - 1)}` : ''}.

| Item | Value |
|---|---|
| ${link('\\|item')} | ${words(8)} |
| ${words(2)} | ${words(8)} ${link()} |

> [!note] ${words(3)}
> ${words(30)} ${link()}

## Steps

- ${words(25)} ${link()}
- ${words(25)} ${link()}

\`\`\`
${words(20)}
\`\`\`
`;
}

/** A repository with a vault of this many pages, all listed in its indexes. */
export function writeVault(cwd, count, env) {
  mkdirSync(cwd);
  const run = (program, ...args) => execFileSync(program, args, { cwd, env, stdio: 'ignore' });
  run('git', 'init');
  run(process.execPath, TEND, 'kb', 'init');
  writePages(cwd, count);
}

export function writePages(cwd, count) {
  const listed = KINDS.map(([folder], nth) => {
    const pages = Array.from({ length: count / KINDS.length }, (_, at) => at * KINDS.length + nth);
    for (const at of pages) write(cwd, `kb/wiki/${folder}/${nameOf(at)}.md`, pageText(at, count));
    return [folder, pages.map((at) => `- [[${nameOf(at)}]]\n`).join('')];
  });
  for (const [folder, bullets] of listed) {
    appendFileSync(join(cwd, `kb/wiki/${folder}/_index-${folder}.md`), `\n${bullets}`);
    appendFileSync(join(cwd, 'kb/wiki/index.md'), `\n### ${folder}\n${bullets}`);
  }
}
