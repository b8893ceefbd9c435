// esbuild gives code its own chunk for each set of lazy imports that reach it, and Node takes about a millisecond to load
// any file. So each lazy import is made to reach all of the code that a first frame needs, which then fills few chunks.
import { relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const FIRST_FRAME = ['cli/workbench.ts', 'screens/shell/launch.tsx', 'screens/review/screen.tsx'].map((path) =>
  fileURLToPath(new URL(`../src/${path}`, import.meta.url)),
);
const DRAWS = /^src\/(screens\/|ui\/|app\.tsx)/;

/** Returns the source files that the first frame imports at once and that draw nothing, so commands may load them too. */
async function sharedFiles(options) {
  const { metafile } = await build({
    ...options,
    entryPoints: FIRST_FRAME,
    write: false,
    metafile: true,
    minify: false,
  });
  const reached = new Set(
    Object.values(metafile.outputs).flatMap(({ entryPoint }) =>
      entryPoint && FIRST_FRAME.includes(resolve(entryPoint)) ? entryPoint : [],
    ),
  );
  for (const file of reached)
    for (const { path, kind } of metafile.inputs[file].imports)
      if (kind === 'import-statement' && path.startsWith('src/')) reached.add(path);
  return [...reached].filter((file) => !DRAWS.test(file)).map((file) => resolve(file));
}

/** Returns a plugin for the build that has these options. */
export async function joinedChunks(options) {
  const shared = await sharedFiles(options);
  return {
    name: 'joined-chunks',
    setup(bundler) {
      bundler.onResolve({ filter: /\.tsx?$/ }, ({ path, kind, resolveDir }) =>
        kind === 'dynamic-import' || (kind === 'entry-point' && !path.endsWith('main.ts'))
          ? { path: relative('.', resolve(resolveDir, path)), namespace: 'joined' }
          : undefined,
      );
      bundler.onLoad({ filter: /./, namespace: 'joined' }, ({ path }) => {
        const imports = [...shared, ...(path.startsWith('src/screens/') ? FIRST_FRAME : [])];
        const lines = imports.map((file) => `import ${JSON.stringify(file)};`);
        return { contents: [...lines, `export * from ${JSON.stringify(resolve(path))};`].join('\n'), resolveDir: '.' };
      });
    },
  };
}
