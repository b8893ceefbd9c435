import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runTend, TestRepo, temporaryFolder } from '../support/repo.ts';
import { annotated, writeNote } from '../support/shop.ts';

const SUMMARY = { summary: 'Does one small thing.' };
const money = (rate = 1, name = 'EUR') =>
  `const rate = ${rate};\nexport const tax = () => rate;\nexport const currency = '${name}';\n`;
const FILES = {
  'src/money.ts': money(),
  'src/index.ts': "export * from './money';\n",
  'src/cart.ts': "import { tax } from './index';\nexport const total = () => tax();\n",
  'src/label.ts': "import { currency } from './money';\nexport const label = currency;\n",
  'src/all.ts': "import * as money from './money';\nexport const all = Object.keys(money);\n",
};
const shop = () =>
  annotated(FILES, Object.fromEntries(['money', 'cart', 'label', 'all'].map((name) => [`src/${name}.ts`, SUMMARY])));
const staleIn = (repo) =>
  repo
    .json('annotations', 'queue')
    .queue.items.flatMap(({ file, staleKind }) => (staleKind ? file.replace(/^src\/|\.ts$/g, '') : []))
    .sort();

test('a comment leaves everything fresh and is still mentioned, unless the setting asks for exact hashes [soak]', () => {
  const repo = shop();
  repo.commit({ 'src/money.ts': `// Money.\n${money().replaceAll(';', '')}` });
  expect(staleIn(repo)).toEqual([]);
  expect(repo.tend('annotations', 'read', 'src/money.ts').stdout).toContain('only comments or formatting differ');
  repo.write({ 'tend.config.yml': 'version: 1\nannotations:\n  freshness: exact\n' });
  expect(staleIn(repo)).toContain('money');
});

test('a change reaches those who import what changed, through a re-export too, and everyone when it runs at load [soak]', () => {
  const repo = shop();
  repo.write({ 'src/money.ts': money(2) });
  expect(staleIn(repo)).toEqual(['all', 'cart', 'money']);
  const { stdout } = repo.tend('annotations', 'read', 'src/cart.ts', 'src/all.ts');
  expect(stdout).toMatch(/cart.ts \(stale: .*tax from src\/money.ts[\s\S]*-const rate = 1;\n\+const rate = 2;/);
  expect(stdout).toContain('it is imported as a whole');
  repo.write({ 'src/money.ts': money(1, 'USD') });
  expect(staleIn(repo)).toEqual(['all', 'label', 'money']);
  repo.write({ 'src/money.ts': `${money()}register();\n` });
  expect(staleIn(repo)).toEqual(['all', 'cart', 'label', 'money']);
});

test('a re-export that leads elsewhere makes its importer stale', () => {
  const repo = shop();
  repo.write({ 'src/other.ts': money(2), 'src/index.ts': "export * from './other';\n" });
  expect(staleIn(repo)).toEqual(['cart']);
});

test('code that git does not have is stale, and a shallow clone says so until it has the history [soak]', () => {
  const repo = shop();
  repo.commit({ 'src/label.ts': `// A label.\n${FILES['src/label.ts']}` });
  const clone = temporaryFolder();
  repo.git('clone', '--depth=1', `file://${repo.root}`, clone);
  const worktree = `${temporaryFolder()}/second`;
  repo.git('-C', clone, 'worktree', 'add', '--detach', worktree);
  const read = () => runTend(worktree, ['annotations', 'read', 'src/label.ts']).stdout;
  expect(read()).toMatch(/stale.*shallow clone/);
  repo.git('-C', clone, 'fetch', '--unshallow');
  expect(read()).toContain('(fresh');

  repo.write({ 'src/label.ts': 'export const label = 1;\n' });
  repo.tend('annotations', 'confirm', 'src/label.ts');
  rmSync(repo.path('.git/tend/cache'), { recursive: true });
  repo.write({ 'src/label.ts': 'export const label = 1; // One.\n' });
  expect(repo.tend('annotations', 'read', 'src/label.ts').stdout).toMatch(/stale.*not found in git/);
});

test('confirming by cause vouches for that change only, and one undo takes it back', () => {
  const repo = shop();
  repo.write({ 'src/money.ts': money(2), 'src/cart.ts': `${FILES['src/cart.ts']}export const more = 1;\n` });
  const before = repo.read();
  expect(repo.json('annotations', 'confirm', '--caused-by', 'src/money.ts')).toMatchObject({
    confirmed: ['mod:shop/src/money', 'mod:shop/src/all', 'mod:shop/src/cart'],
    stillStale: ['mod:shop/src/cart'],
  });
  expect(staleIn(repo)).toEqual(['cart']);
  repo.tend('undo');
  expect(repo.read()).toBe(before);
  expect(repo.tend('annotations', 'confirm', 'src/cart.ts', 'src/nothing.ts').status).toBe(2);
  expect(repo.read()).toBe(before);
  repo.tend('annotations', 'confirm', 'src/cart.ts', 'src/all.ts');
  expect(staleIn(repo)).toEqual(['money']);
});

test('any text file can have an annotation, and is queued only once it has one', () => {
  const repo = new TestRepo({ 'db/schema.sql': 'select 1;\n', 'main.rb': 'puts 1\n', 'logo.png': '\0\0PNG' });
  writeNote(repo, 'db/schema.sql', SUMMARY);
  expect(repo.json('annotations', 'queue').queue.items).toEqual([]);
  repo.write({ 'db/schema.sql': 'select 2;\n', 'main.rb': 'puts 2\n' });
  expect(staleIn(repo)).toEqual(['db/schema.sql']);
  expect(() => writeNote(repo, 'logo.png', SUMMARY)).toThrow('logo.png');
});

test.each([
  [
    'src/a.ts',
    "import { writeFileSync } from 'node:fs';\nexport const a = () => writeFileSync('x', '');\n",
    'writeFileSync',
  ],
  ['a.py', 'from pathlib import Path\ndef save(): Path("a").write_text("x")\n', 'write_text'],
  ['A.java', 'class A { void save() { new FileWriter("a").write("x"); } }\n', 'FileWriter'],
])('an annotation that %s contradicts says so wherever its state is shown', (file, code, call) => {
  const repo = annotated({ [file]: code }, { [file]: { ...SUMMARY, sideEffects: [{ kind: 'pure' }] } });
  for (const command of ['show', 'read'])
    expect(repo.tend('annotations', command, file).stdout).toMatch(new RegExp(`pure.*${call}`));
});

test("the queue starts with what the packages' entry points reach", () => {
  const repo = new TestRepo({
    'a-playground/package.json': '{"name":"play","private":true}',
    'a-playground/fixture.js': 'export const a = 1;\n',
    'lib/package.json': '{"name":"lib","main":"src/index.js"}',
    'lib/src/index.js': "import './utils.js';\n",
    'lib/src/utils.js': 'export const a = 1;\n',
  });
  expect(repo.json('annotations', 'queue').queue.items.map(({ file }) => file)).toEqual([
    'lib/src/utils.js',
    'lib/src/index.js',
    'a-playground/fixture.js',
  ]);
});

const GO = {
  'go.mod': 'module shop\n',
  'user.go': 'package shop\nimport "shop/a"\nfunc G() { a.F(); a.H(); helper() }\n',
  'helper.go': 'package shop\nfunc helper() {}\n',
  'a/a.go': 'package a\nfunc F() {}\nfunc H() {}\n',
  'a/init.go': 'package a\nfunc init() { println(1) }\n',
};
const RUST = {
  'Cargo.toml': '[package]\nname = "shop"\n',
  'src/lib.rs': '#[macro_use]\nmod m;\nmod s;\nmod i;\nmod user;\n',
  'src/m.rs': 'macro_rules! one { () => { 1 } }\n',
  'src/s.rs': 'pub struct S;\n',
  'src/i.rs': 'use crate::s::S;\nimpl S { pub fn f() -> u8 { 1 } }\n',
  'src/user.rs': 'use crate::s::S;\nfn g() -> u8 { S::f() + one!() }\n',
};
const CHAIN = {
  'package.json': '{}',
  'user.ts': "import { f } from './a';\n",
  'a.ts': "export * from './b';\n",
  'b.ts': "export { f } from './c';\n",
  'c.ts': 'export const f = 1;\nexport const h = 2;\n',
};
const LATE = {
  'package.json': '{}',
  'user.js': "const { f } = require('./a');\n",
  'a.js': 'function f() { return 1; }\nmodule.exports = { f };\n',
};
const PYTHON = { 'setup.py': '', 'p/user.py': 'def g():\n    from .a import f\n', 'p/a.py': 'f = 1\n' };

test.each([
  ['an imported file is deleted', CHAIN, 'c.ts'],
  ['a re-export on the way names something else', CHAIN, 'b.ts', '{ f }', '{ h as f }'],
  ['a required function changes', LATE, 'a.js', '1', '2'],
  ['what a Python function imports changes', PYTHON, 'p/a.py', '1', '2'],
  ['one of two Go functions is renamed', GO, 'a/a.go', 'F()', 'E()'],
  ["a function in the Go file's own package is renamed", GO, 'helper.go', 'helper', 'other'],
  ["an imported Go package's init changes", GO, 'a/init.go', '1', '2'],
  ['a Rust macro changes', RUST, 'src/m.rs', '1', '2'],
  ['a Rust impl in another file changes', RUST, 'src/i.rs', '1', '2'],
])('an importer is stale until that cause is confirmed, when %s [soak]', (_case, files, file, before, after) => {
  const repo = new TestRepo(files);
  const user = Object.keys(files).find((path) => path.includes('user.'));
  writeNote(repo, user, SUMMARY);
  expect(staleIn(repo)).toEqual([]);
  repo.write({ [file]: before ? files[file].replace(before, after) : null });
  expect(staleIn(repo)).toHaveLength(1);
  repo.tend('annotations', 'confirm', '--caused-by', before ? file : 'mod:root/c');
  expect(staleIn(repo)).toEqual([]);
});
