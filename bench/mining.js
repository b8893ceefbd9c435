// Measures mining and drafting on checkouts of public data: node bench/mining.js LOGHUB NAPALM_LOGS
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';

const [loghub, napalm] = process.argv.slice(2);
/** In napalm-logs' models, the keys under one of these name what a message is about. */
const LISTS = ['interface', 'neighbor', 'user', 'adjacency', 'member', 'session'];

async function loadSource() {
  const folder = mkdtempSync(join(tmpdir(), 'tend-bench-'));
  const contents =
    "export { Miner } from './ia/mining/miner.ts'; export { readSample } from './ia/curation/captures.ts';";
  const stdin = { contents, resolveDir: new URL('../src', import.meta.url).pathname };
  await build({ stdin, bundle: true, format: 'esm', platform: 'node', outfile: join(folder, 'source.mjs') });
  return import(join(folder, 'source.mjs')).finally(() => rmSync(folder, { recursive: true }));
}

function rowsOf(csv) {
  const cellsOf = (line) =>
    Array.from(
      line.matchAll(/(?:^|,)(?:"((?:[^"]|"")*)"|([^,]*))/g),
      ([, quoted, plain]) => quoted?.replaceAll('""', '"') ?? plain,
    );
  const [names, ...rows] = csv.trim().split(/\r?\n/).map(cellsOf);
  return rows.map((cells) => Object.fromEntries(names.map((name, at) => [name, cells[at]])));
}

/** A line counts if its template has exactly the lines that people gave its label. */
function groupingAccuracy(Miner, rows) {
  const miner = new Miner();
  const shapes = rows.map(({ Content }) => miner.add(Content, Content));
  const right = miner.templates().filter((template) => {
    const own = rows.filter((_, at) => template.shapes.includes(shapes[at]));
    const labelled = rows.filter(({ EventId }) => EventId === own[0].EventId);
    return labelled.length === own.length && own.every(({ EventId }) => EventId === own[0].EventId);
  });
  return right.reduce((sum, { count }) => sum + count, 0) / rows.length;
}

const subjectsIn = (node, parent) =>
  Object.entries(node && typeof node === 'object' ? node : {}).flatMap(([key, inner]) => [
    ...(LISTS.includes(parent) ? [key] : []),
    ...subjectsIn(inner, key),
  ]);

const { Miner, readSample } = await loadSource();
const accuracies = readdirSync(loghub).flatMap((name) => {
  const file = join(loghub, name, `${name}_2k.log_structured.csv`);
  return existsSync(file) ? [[name, groupingAccuracy(Miner, rowsOf(readFileSync(file, 'utf8')))]] : [];
});
console.log(accuracies.map(([name, accuracy]) => `${name} ${accuracy.toFixed(3)}`).join(', '));
console.log(
  `Mean of ${accuracies.length}: ${(accuracies.reduce((sum, [, each]) => sum + each, 0) / accuracies.length).toFixed(3)}`,
);

const cases = readdirSync(join(napalm, 'tests/config'), { recursive: true })
  .filter((path) => path.endsWith('yang.json'))
  .flatMap((path) => {
    const read = (name) => readFileSync(join(napalm, 'tests/config', path.replace('yang.json', name)), 'utf8');
    const [line] = read('syslog.msg').trim().split('\n');
    const subjects = subjectsIn(JSON.parse(read('yang.json')).yang_message).filter((each) => line.includes(each));
    const captured = subjects.length > 0 ? readSample(line).captures.filter(({ isSubject }) => isSubject) : [];
    return subjects.length > 0
      ? { line, subjects, isRight: subjects.every((each) => captured.some(({ value }) => value === each)) }
      : [];
  });
for (const { line, subjects } of cases.filter(({ isRight }) => !isRight)) console.log(`Missed ${subjects}: ${line}`);
console.log(`Subjects captured: ${cases.filter(({ isRight }) => isRight).length} of ${cases.length} lines`);
