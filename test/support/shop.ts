import { runTend, TestRepo } from './repo.ts';

export const A = 'export const a = 1;\n';
export const B = 'import { a } from "./a";\nexport const b = a + 1;\n';
export const SHOP = { 'package.json': '{"name":"shop"}', 'tsconfig.json': '{}', 'src/a.ts': A, 'src/b.ts': B };

/** Enough lines for git to recognise the file after a rename and a small edit. */
export const LONG = Array.from({ length: 12 }, (_, at) => `export const value${at} = ${at};\n`).join('');

export function writeNote(repo, node, annotation) {
  const { status, stderr } = runTend(repo.root, ['annotations', 'write', node, '--value', JSON.stringify(annotation)]);
  if (status !== 0) throw new Error(stderr);
}

/** A repository whose notes, by file, are fresh and committed. */
export function annotated(files, notes) {
  const repo = new TestRepo({ ...SHOP, ...files });
  for (const [node, annotation] of Object.entries(notes)) writeNote(repo, node, annotation);
  repo.commit({}, 'Annotate');
  return repo;
}
