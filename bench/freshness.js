// Usage: node bench/freshness.js CLONE REVISION FOLDER [MOST_STALE]
// Annotates each module under FOLDER as it was at REVISION, and counts what goes stale over the commits that followed.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { interleaved, median, ratioRow, report, TEND, timed } from './measure.js';
import { STORE, storeText, write } from './stores.js';

const COMMITS = 20;
const HOOK_ROUNDS = 31;
const CHARACTERS_PER_TOKEN = 3;
const SUMMARY = 'Stands in for what an agent would write.';

const [clone, revision, scope, mostStale] = process.argv.slice(2);
const cwd = mkdtempSync(join(tmpdir(), 'tend-bench-'));
const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1' };
const gitIn = (folder, ...args) => execFileSync('git', args, { cwd: folder, env, encoding: 'utf8', maxBuffer: 1e9 });
const git = (...args) => gitIn(cwd, ...args);
const tend = (...args) => JSON.parse(timed(process.execPath, [TEND, ...args, '--json'], { cwd, env }).stdout);

function queued() {
  const { queue } = tend('annotations', 'queue', '--scope', scope, '--limit', '100000');
  return queue.items.filter(({ nodeId }) => nodeId.startsWith('mod:'));
}
const staleFiles = () => queued().flatMap(({ staleKind, file }) => (staleKind ? file : []));

/** This is a check that shares nothing with the product: the text without its comments and its white space. */
function codeOf(file, text) {
  const comment = file.endsWith('.py') ? /#.*/ : /\/\/.*|\/\*[\s\S]*?\*\//;
  const pattern = new RegExp(`("(?:\\\\.|[^"\\\\\\n])*"|'(?:\\\\.|[^'\\\\\\n])*')|${comment.source}|\\s+`, 'g');
  return text.replace(pattern, (_all, string) => string ?? '');
}

function annotateAll() {
  const modules = queued();
  const entry = { contentHash: 'unknown', updatedAt: '2026-03-01T09:00:00.000Z', annotation: { summary: SUMMARY } };
  write(cwd, STORE, storeText(new Map(modules.map(({ nodeId }) => [nodeId, entry]))));
  tend('annotations', 'confirm', ...modules.map(({ nodeId }) => nodeId));
  if (modules.length === 0 || queued().length > 0) throw new Error(`The modules under ${scope} were not annotated.`);
  return modules.map(({ file }) => file);
}

function countRow(task, files, limit) {
  const stale = staleFiles().length;
  write(cwd, 'tend.config.yml', 'version: 1\nannotations:\n  freshness: exact\n');
  const exact = staleFiles().length;
  rmSync(join(cwd, 'tend.config.yml'));
  const result = `${stale} of ${files.length} stale, against ${exact} by exact hashes`;
  return { task, result, target: `at most ${limit ?? exact}`, met: stale <= Number(limit ?? exact) };
}

async function hookRow(file) {
  let session = 0;
  const hook = () => {
    const event = { hook_event_name: 'PreToolUse', session_id: session++, cwd, tool_input: { file_path: file } };
    const { ms, stdout } = timed(process.execPath, [TEND, 'hook', 'claude-code'], {
      cwd,
      env,
      input: JSON.stringify(event),
    });
    if (!stdout.includes(SUMMARY)) throw new Error(`The hook did not give the annotation of ${file}.`);
    return ms;
  };
  const samples = await interleaved(HOOK_ROUNDS, {
    hook,
    node: () => timed(process.execPath, ['-e', '0'], { env }).ms,
  });
  return ratioRow('The hook', median(samples.hook), 'node -e 0', median(samples.node), 3);
}

function readingRow(files) {
  const some = files.slice(0, 100);
  const added = tend('annotations', 'read', ...some).text.length / some.length - SUMMARY.length;
  const tokens = Math.ceil(added / CHARACTERS_PER_TOKEN);
  return {
    task: 'Reading adds to each annotation',
    result: `${tokens} tokens`,
    target: 'at most 50',
    met: tokens <= 50,
  };
}

try {
  const start = gitIn(clone, 'rev-parse', `${revision}^{commit}`).trim();
  const later = gitIn(clone, 'rev-list', '--first-parent', '--reverse', `${start}..HEAD`).split('\n')[COMMITS - 1];
  if (!later) throw new Error(`HEAD has fewer than ${COMMITS} commits after ${revision}.`);
  git('clone', '--quiet', '--shared', '--no-checkout', resolve(clone), '.');
  git('checkout', '--quiet', '--detach', start);
  const files = annotateAll();
  const rows = [await hookRow(files[0]), readingRow(files)];

  const importers = (file) => tend('annotations', 'impact', file).dependents.filter(({ depth }) => depth === 1).length;
  const [{ file: hub }] = files.map((file) => ({ file, count: importers(file) })).sort((a, b) => b.count - a.count);
  appendFileSync(join(cwd, hub), hub.endsWith('.py') ? '# A comment.\n' : '// A comment.\n');
  rows.push(countRow(`A comment in ${hub}`, files, 0));

  git('checkout', '--quiet', '--force', '--detach', later);
  rows.push(countRow(`${COMMITS} commits`, files, mostStale));
  const stale = new Set(staleFiles());
  const changed = files.filter(
    (file) =>
      existsSync(join(cwd, file)) &&
      codeOf(file, git('show', `${start}:${file}`)) !== codeOf(file, readFileSync(join(cwd, file), 'utf8')),
  );
  const missed = changed.filter((file) => !stale.has(file));
  const result = `${missed.length} of ${changed.length} ${missed.join(' ')}`.trim();
  rows.push({ task: 'Changed code that reads as fresh', result, target: 'none', met: missed.length === 0 });
  report(rows);
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
