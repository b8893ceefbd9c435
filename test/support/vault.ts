import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { lint } from '../../src/kb/lint/lint.ts';
import { loadVault } from '../../src/kb/vault/load.ts';
import { TestRepo, temporaryFolder } from './repo.ts';

const NETWORK = fileURLToPath(new URL('../../examples/network', import.meta.url));

export function folderWith(files) {
  const root = temporaryFolder();
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  return root;
}

export const vaultWith = (files) => loadVault({ root: folderWith(files), folder: '' });

/** As `rule file:line:column`. */
export const placed = (findings) => findings.map(({ rule, file, line, column }) => `${rule} ${file}:${line}:${column}`);

export async function findingsIn(files, all = false) {
  return placed((await lint(await vaultWith(files), all)).findings);
}

/** A page that has all the keys that lint asks for. */
export function page(type, body, more = '') {
  return `---\ntype: ${type}\nstatus: mature\ncreated: 2026-01-02\nupdated: 2026-01-03\ntags: [${type}]\n${more}---\n${body}\n`;
}

/** A repository with a new vault, and these pages under `kb/wiki/`, listed in its indexes. */
export function vaultRepo(pages = {}) {
  const repo = new TestRepo();
  repo.tend('kb', 'init');
  repo.write(Object.fromEntries(Object.entries(pages).map(([path, text]) => [`kb/wiki/${path}`, text])));
  repo.commit({}, 'Add the vault');
  return repo;
}

/** The demo's network, with its artifacts, its settings and its vault. */
export function networkRepo() {
  const repo = new TestRepo();
  cpSync(NETWORK, repo.root, { recursive: true });
  repo.tend('kb', 'init');
  repo.commit({}, 'Add the network');
  return repo;
}

/** The lines that differ from HEAD, file by file. */
export function changedLines(repo) {
  repo.git('add', '--all');
  const lines = repo.git('-c', 'core.quotePath=false', 'diff', '--cached', '--unified=0', '--find-renames').split('\n');
  const files = {};
  let current = [];
  for (const line of lines) {
    const name = /^diff --git .* b\/(?:kb\/)?(?:wiki\/)?(.*)$/.exec(line)?.[1];
    if (name) current = files[name] = [];
    else if (/^[-+](?!(--|\+\+) (a\/|b\/|\/dev))/.test(line)) current.push(line);
  }
  return files;
}
