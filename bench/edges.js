// Usage: node bench/edges.js go CHECKOUT | rust CHECKOUT | java CHECKOUT CLASSES
// Compares the graph's edges with what the language's own tools say.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { report, TEND } from './measure.js';

const PAGE = 100;

const [language, checkout, classes] = process.argv.slice(2);
const cwd = realpathSync(checkout);
const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 1e9 });

/** Returns the files that each file depends on directly. */
async function readEdges(suffix) {
  const { items } = JSON.parse(
    run(process.execPath, TEND, 'annotations', 'queue', '--limit', '100000', '--json'),
  ).queue;
  const files = new Map(items.filter(({ file }) => file.endsWith(suffix)).map(({ nodeId, file }) => [nodeId, file]));
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [TEND, 'mcp'], cwd }));
  const edges = new Map();
  const upstreamOf = async (scope, offset = 0) => {
    const call = { name: 'analyze_dependencies', arguments: { scope, depth: 1, limit: PAGE, offset } };
    const { upstream } = JSON.parse((await client.callTool(call)).content[0].text).result.analysis;
    return upstream.length < PAGE ? upstream : [...upstream, ...(await upstreamOf(scope, offset + PAGE))];
  };
  for (const [scope, file] of files)
    edges.set(
      file,
      (await upstreamOf(scope)).map(({ id }) => files.get(id)),
    );
  await client.close();
  return edges;
}

const pairsOf = (edges) => [...edges].flatMap(([from, targets]) => targets.map((to) => [from, to]));

function compare(what, ours, truth) {
  const asSet = (pairs) =>
    new Set(pairs.filter(([from, to]) => from && to && from !== to).map((pair) => pair.join(' -> ')));
  const row = (task, all, other) => {
    const absent = [...all].filter((pair) => !other.has(pair));
    const share = (100 * (all.size - absent.length)) / all.size;
    for (const pair of absent) console.error(`${task}: ${pair}`);
    return { task, result: `${share.toFixed(1)}% of ${all.size}`, target: 'at least 95%', met: share >= 95 };
  };
  return [row(`Recall, ${what}`, asSet(truth), asSet(ours)), row(`Precision, ${what}`, asSet(ours), asSet(truth))];
}

async function compareGo() {
  const format = '{{.Dir}}\t{{.ImportPath}}\t{{join .GoFiles " "}}\t{{join .Imports " "}}';
  const packages = run('go', 'list', '-e', '-f', format, './...')
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'));
  const folderOf = new Map(packages.map(([folder, path]) => [path, relative(cwd, folder) || '.']));
  const truth = packages.flatMap(([, path, , imports = '']) =>
    imports.split(' ').map((to) => [folderOf.get(path), folderOf.get(to)]),
  );
  // Build constraints leave some files out of what Go lists.
  const built = new Set(
    packages.flatMap(([, path, files = '']) => files.split(' ').map((file) => join(folderOf.get(path), file))),
  );
  const ours = pairsOf(await readEdges('.go')).filter(([from]) => built.has(from));
  return compare(
    'package to package',
    ours.map((pair) => pair.map(dirname)),
    truth,
  );
}

async function compareRust() {
  const edges = await readEdges('.rs');
  const { packages } = JSON.parse(run('cargo', 'metadata', '--offline', '--no-deps', '--format-version', '1'));
  const members = packages.map(({ manifest_path }) => dirname(manifest_path));
  const nearest = (path) => (existsSync(join(path, 'Cargo.toml')) ? path : nearest(dirname(path)));
  const packageOf = (file) => members.find((folder) => folder === nearest(join(cwd, file)));
  // The compiler lists a crate's files even though it fails for want of the dependencies.
  const filesOf = ({ src_path, edition }) => {
    const folder = mkdtempSync(join(tmpdir(), 'tend-bench-'));
    const list = join(folder, 'files.d');
    spawnSync('rustc', ['--edition', edition, '--crate-type=lib', `--emit=dep-info=${list}`, relative(cwd, src_path)], {
      cwd,
    });
    const [line] = readFileSync(list, 'utf8').split('\n');
    rmSync(folder, { recursive: true });
    return line.split(' ').slice(1);
  };
  // An example uses its package's library, so following its edges would leave the crate.
  const isCompared = ({ src_path, kind }) => edges.has(relative(cwd, src_path)) && !kind.includes('example');
  const crates = packages.flatMap(({ targets }) => targets.filter(isCompared).map(filesOf));
  const reachedFrom = (root) => {
    const reached = new Set([root]);
    for (const file of reached)
      for (const to of edges.get(file)) if (packageOf(to) === packageOf(root)) reached.add(to);
    return [...reached].map((file) => [root, file]);
  };
  const compiled = crates.flatMap((files) =>
    files.filter((file) => file.endsWith('.rs')).map((file) => [files[0], file]),
  );
  const declared = packages.flatMap(({ manifest_path, dependencies }) =>
    dependencies.map(({ path }) => [dirname(manifest_path), path]),
  );
  return [
    ...compare(
      "a crate's files",
      crates.flatMap(([root]) => reachedFrom(root)),
      compiled,
    ),
    ...compare(
      'package to package',
      pairsOf(edges).map((pair) => pair.map(packageOf)),
      declared,
    ),
  ];
}

async function compareJava() {
  const edges = await readEdges('.java');
  const fileOf = (name) =>
    [...edges.keys()].find((file) => file.endsWith(`/${name.split('$')[0].replaceAll('.', '/')}.java`));
  const rows = [...run('jdeps', '-verbose:class', '-filter:none', classes).matchAll(/^ +(\S+) +-> (\S+)/gm)];
  const truth = rows.map(([, from, to]) => [fileOf(from), fileOf(to)]);
  const compiled = new Set(truth.map(([from]) => from));
  return compare(
    'file to file',
    pairsOf(edges).filter(([from]) => compiled.has(from)),
    truth,
  );
}

report(await { go: compareGo, rust: compareRust, java: compareJava }[language]());
