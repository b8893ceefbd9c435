import { expect, test } from 'vitest';
import { openRepo } from '../../../src/base/git/repo.ts';
import { FileCache } from '../../../src/engine/graph/cache.ts';
import { LANGUAGES } from '../../../src/engine/graph/languages/index.ts';
import { AT_LOAD, hasPartChanged } from '../../../src/engine/graph/meaning.ts';
import { TestRepo } from '../../support/repo.ts';

async function reader() {
  const parser = await new FileCache(await openRepo(new TestRepo().root)).loadParser();
  return (suffix, text) =>
    parser.meaningOf(
      LANGUAGES.find(({ suffixes }) => suffixes.includes(suffix)),
      `a${suffix}`,
      text,
    );
}

const SAME = [
  ['.ts', 'export const a = 1;', '// One.\nexport const a /* is */ = 1'],
  ['.ts', "const a = f('x', [1, 2]);", 'const a = f(\n  "x",\n  [1, 2,],\n)'],
  ['.ts', "import { a, b } from './x';", "import { b, a } from './x';"],
  ['.ts', "import { a } from './x';\nimport { b } from './y';", "import { b } from './y';\nimport { a } from './x';"],
  ['.ts', 'const f = (a) => (a + 1);', 'const f = (a) =>\n  a + 1;'],
  ['.ts', 'type A = { a: 1; b: 2 };', 'type A = {\n  a: 1,\n  b: 2,\n};'],
  ['.tsx', 'const a = <p>\n  <b />\n</p>;', 'const a = (<p><b /></p>);'],
  ['.py', 'def f(a, b):\n    return a\n', 'def f(\n  a,\n  b,\n):  # Two.\n  return a\n'],
  ['.py', "from x import a, b\nc = 'c'\n", 'from x import (\n    b,\n    a,\n)\nc = "c"\n'],
  [
    '.go',
    'package a\nfunc F() int { return 1 }\n',
    '// Package a.\npackage a\n\n// F is one.\nfunc F() int {\n\treturn 1\n}\n',
  ],
  ['.go', 'package a\nimport ("fmt"\n"os")\n', 'package a\nimport "os"\nimport "fmt"\n'],
  ['.rs', 'use x::{a, b};\npub fn f() -> u8 { 1 }', 'use x::{b, a};\n/// One.\npub fn f() -> u8 {\n    1\n}'],
  [
    '.java',
    'import x.A;\nimport x.B;\nclass C { int a = 1; }',
    'import x.B;\nimport x.A;\n/** C. */\nclass C {\n  int a = 1;\n}',
  ],
];

const DIFFERENT = [
  ['.ts', "import './x';\nimport './y';", "import './y';\nimport './x';"],
  ['.ts', 'f();', '// @ts-expect-error\nf();'],
  ['.ts', "const a = 'x y';", "const a = 'x  y';"],
  ['.ts', "const a = '// x';", "const a = '// y';"],
  ['.ts', 'const a = `x\ny`;', 'const a = `x\n y`;'],
  ['.ts', 'const a = /x y/;', 'const a = /xy/;'],
  ['.ts', 'function f() { return a; }', 'function f() { return\na; }'],
  ['.ts', 'const a = (b + c) * d;', 'const a = b + c * d;'],
  ['.ts', 'const a = (b?.c).d;', 'const a = b?.c.d;'],
  ['.ts', 'const a = [1, , ];', 'const a = [1, ];'],
  ['.ts', 'for (a; ; ) f();', 'for (; a; ) f();'],
  ['.ts', 'if (a) ; else f();', 'if (a) f();'],
  ['.ts', "import { a as b } from './x';", "import { b } from './x';"],
  ['.ts', "import type { a } from './x';", "import { a } from './x';"],
  ['.ts', 'const a = {{ 1', 'const a = {{ 2'],
  ['.tsx', 'const a = <p><b /> <i /></p>;', 'const a = <p><b /><i /></p>;'],
  ['.py', 'if a:\n    f()\n    g()\n', 'if a:\n    f()\ng()\n'],
  ['.tsx', 'const a = <p>\n\u00a0b</p>;', 'const a = <p>\nb</p>;'],
  ['.py', 'a = (1,)\n', 'a = (1)\n'],
  ['.py', 'a = b[1,]\n', 'a = b[1]\n'],
  ['.py', "a = 'x'\n", "a = b'x'\n"],
  ['.py', "a = f'{x}'\n", "a = f'{x!r}'\n"],
  ['.py', 'a = f()\n', 'a = f()  # type: ignore\n'],
  ['.go', 'package a\n', '//go:build linux\n\npackage a\n'],
  ['.go', 'package a\n// int f();\nimport "C"\n', 'package a\n// long f();\nimport "C"\n'],
  ['.go', 'package a\ntype A struct { B int `json:"b"` }\n', 'package a\ntype A struct { B int `json:"c"` }\n'],
  ['.rs', 'fn f() -> u8 { g() }', 'fn f() -> u8 { g(); }'],
  ['.rs', 'fn f(s: S) { (s.g)(); }', 'fn f(s: S) { s.g(); }'],
  ['.rs', 'fn f() {}', '#[cfg(test)]\nfn f() {}'],
  ['.rs', 'fn f() { m!(a,); }', 'fn f() { m!(a); }'],
  ['.java', 'class C { String a = "x y"; }', 'class C { String a = "xy"; }'],
  ['.java', 'import x.A;\nclass C {}', 'import y.A;\nclass C {}'],
];

test('comments, formatting and the order of named imports are not part of the meaning', async () => {
  const read = await reader();
  expect(SAME.filter(([suffix, a, b]) => read(suffix, a).hash !== read(suffix, b).hash)).toEqual([]);
});

test('everything that can change what the code does is', async () => {
  const read = await reader();
  expect(DIFFERENT.filter(([suffix, a, b]) => read(suffix, a).hash === read(suffix, b).hash)).toEqual([]);
});

test.each([
  [
    '.ts',
    'const rate = N;\nconst inner = () => rate;\nexport const tax = () => inner();\nexport const name = 1;',
    'tax',
    'name',
  ],
  ['.ts', "import { f } from './xN';\nexport function tax() { return f(); }\nexport function name() {}", 'tax', 'name'],
  ['.ts', 'function f() { return N; }\nexport { f as tax };\nexport default 1;', 'tax', 'default'],
  ['.ts', 'export default function () { return N; }\nexport const name = 1;', 'default', 'name'],
  [
    '.ts',
    'let rate = 0;\nexport function set() { rate = N; }\nexport const tax = () => rate;\nexport const name = 1;',
    'tax',
    'name',
  ],
  [
    '.ts',
    'const rates = new Map();\nexport function init() { rates.set(0, N); }\nexport const tax = () => rates.get(0);\nexport const name = 1;',
    'tax',
    'name',
  ],
  ['.py', 'a = 0\ntax = 0\nname = 0\ndef init():\n    global a, tax\n    a, tax = name, N\n', 'tax', 'name'],
  ['.py', 'RATE = N\ndef tax():\n    return RATE\ndef name():\n    pass\n', 'tax', 'name'],
  ['.go', 'package a\nconst rate = N\nfunc Tax() int { return rate }\nfunc Name() {}\n', 'Tax', 'Name'],
  ['.go', 'package a\ntype Tax struct{}\nfunc (Tax) Of() int { return N }\nfunc Name() {}\n', 'Tax', 'Name'],
  ['.rs', 'pub struct Tax;\nimpl Tax { pub fn of() -> u8 { N } }\npub fn name() {}', 'Tax', 'name'],
])('in %s, a change reaches the names that use it, and no others: %j', async (suffix, text, changed, same) => {
  const read = await reader();
  const [before, after] = ['1', '2'].map((value) => read(suffix, text.replace(/(?<![A-Z])N\b/, value)));
  expect([changed, same, AT_LOAD].map((name) => hasPartChanged(before, after, name))).toEqual([true, false, false]);
});

test.each([
  ['.ts', "const { a } = JSON.parse(readFileSync(new URL('N', base)).toString());", false],
  ['.ts', 'const a = Object.freeze(N).register();', true],
  ['.ts', 'const a = items.map((item) => register(item, N));', true],
  ['.py', '@lru_cache(N)\ndef a():\n    pass\n', false],
  ['.py', "@app.route('N')\ndef a():\n    pass\n", true],
  ['.go', 'package a\nvar A = register(N)\n', true],
])('in %s, whether a change to %j may be a side effect of loading is %s', async (suffix, text, expected) => {
  const read = await reader();
  const [before, after] = ['1', '2'].map((value) => read(suffix, text.replace(/\bN\b/, value)));
  expect(hasPartChanged(before, after, AT_LOAD)).toBe(expected);
});
