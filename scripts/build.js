import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { joinedChunks } from './joined-chunks.js';

const GRAMMARS = ['typescript', 'tsx', 'python', 'go', 'rust', 'java'];

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Ink imports its developer tools when DEV=true, a variable that users set for their own reasons. */
const withoutDevtools = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: '' }));
  },
};

/** With DEBUG=*, simple-git's logger would print git's whole environment, tokens included. */
const withoutDebugLog = {
  name: 'without-debug-log',
  setup(bundler) {
    bundler.onLoad({ filter: /node_modules[\\/]debug[\\/]src[\\/]index\.js$/ }, () => ({
      contents: `const create = () => Object.assign(() => {}, { namespace: '', extend: create });
        module.exports = Object.assign(create, { formatters: {} });`,
    }));
  },
};

/** Yoga would decode its embedded WebAssembly with `fetch`, and loading that adds a tenth to the time to the first frame. */
const yogaWithoutFetch = {
  name: 'yoga-without-fetch',
  setup(bundler) {
    bundler.onLoad({ filter: /yoga-wasm-base64-esm\.js$/ }, ({ path }) => ({
      contents: `const fetch = undefined;${readFileSync(path, 'utf8')}`,
    }));
  },
};

/** Programs call these all the time, so each is one file and loads no shared chunks. */
const ALONE = ['status-check', 'driver-call', 'hook-call'];

const withoutAlone = {
  name: 'without-alone',
  setup(bundler) {
    for (const name of ALONE)
      bundler.onResolve({ filter: new RegExp(`/${name}\\.ts$`) }, () => ({ path: `./${name}.js`, external: true }));
  },
};

/** An import of one of Node's modules is hoisted and runs all of its getters, where `require` waits and runs none. */
const builtinsOnFirstUse = {
  name: 'builtins-on-first-use',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'require-call' ? undefined : { path, namespace: 'builtin' },
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

/** Results in the cache count only for the source and the libraries that made them. */
function sourceHash() {
  const files = readdirSync('src', { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  const hash = createHash('sha256').update(readFileSync('package.json'));
  for (const name of files.sort()) hash.update(name).update(readFileSync(`src/${name}`));
  return hash.digest('hex');
}

const FOR_NODE = {
  absWorkingDir: process.cwd(),
  outdir: 'dist',
  bundle: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Its build for Node looks at the environment for every token, and prints them if LOG_STREAM or LOG_TOKENS is set.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  define: { SOURCE_HASH: JSON.stringify(sourceHash()) },
  logLevel: 'warning',
};

const PROGRAM = {
  ...FOR_NODE,
  // The tests run commands through `program.js`, without starting a process for each.
  entryPoints: { main: 'src/main.ts', index: 'src/index.ts', program: 'src/cli/program.ts' },
  splitting: true,
  alias: { ...FOR_NODE.alias, 'string-width': './scripts/quick-string-width.js' },
  // ssh2 asks for __dirname only to find a Windows helper, and works without its native parts.
  define: {
    'process.env.NODE_ENV': '"production"',
    'process.env.DEV': '"false"',
    __dirname: '"."',
    ...FOR_NODE.define,
  },
  external: ['*.node', 'cpu-features', 'bufferutil', 'utf-8-validate', './string-width.cjs'],
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [withoutDevtools, withoutDebugLog, yogaWithoutFetch, withoutAlone],
};

rmSync('dist', { recursive: true, force: true });
await build({ ...PROGRAM, plugins: [...PROGRAM.plugins, await joinedChunks(PROGRAM)] });
await build({
  ...FOR_NODE,
  entryPoints: ALONE.map((name) => `src/cli/shortcuts/${name}.ts`),
  // They make no commit.
  external: ['simple-git'],
  banner: PROGRAM.banner,
  plugins: [builtinsOnFirstUse],
});
await build({
  ...FOR_NODE,
  entryPoints: { 'string-width': 'string-width' },
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
});
for (const worker of ['src/ui/syntax/worker/syntax-worker.ts', 'src/fault/viewer/scan-worker.ts'])
  await build({ ...FOR_NODE, entryPoints: [worker] });
await build({
  absWorkingDir: process.cwd(),
  entryPoints: { explorer: 'src/ia/explorer/browser/main.ts' },
  outdir: 'dist',
  bundle: true,
  target: 'es2022',
  logLevel: 'warning',
});
copyFileSync('node_modules/web-tree-sitter/web-tree-sitter.wasm', 'dist/web-tree-sitter.wasm');
for (const name of GRAMMARS) {
  copyFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`, `dist/tree-sitter-${name}.wasm`);
}
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.library.json'], {
  stdio: ['ignore', 2, 2],
});
chmodSync('dist/main.js', 0o755);
