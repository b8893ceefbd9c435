import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const GRAMMARS = ['typescript', 'tsx', 'python'];

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Ink imports its developer tools when DEV=true, a variable that users set for their own reasons. */
const withoutDevtools = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: '' }));
  },
};

rmSync('dist', { recursive: true, force: true });
await build({
  absWorkingDir: process.cwd(),
  entryPoints: ['src/main.ts', 'src/index.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // ssh2 asks for __dirname only to find a Windows helper, and works without its native parts.
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"', __dirname: '"."' },
  external: ['*.node', 'cpu-features', 'bufferutil', 'utf-8-validate'],
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  plugins: [withoutDevtools],
  logLevel: 'warning',
});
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
