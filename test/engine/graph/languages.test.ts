import { expect, test } from 'vitest';
import { openRepo } from '../../../src/base/git/repo.ts';
import { GraphBuilder } from '../../../src/engine/graph/builder.ts';
import { TestRepo } from '../../support/repo.ts';

/** Describes each node as its exports, and then the files that it depends on with the names that it takes. */
async function describeGraph(files) {
  const graph = await new GraphBuilder(await openRepo(new TestRepo(files).root)).build();
  const describe = (node) => {
    const taken = [...graph.dependenciesOf(node)].map(([{ file }, names]) => `${file}(${names ? [...names] : '*'})`);
    return [
      graph
        .exportsOf(node)
        .map(({ name }) => name)
        .join(),
      ...taken.sort(),
      ...node.uses.map(({ file }) => file),
    ];
  };
  return Object.fromEntries([...graph.nodes.values()].map((node) => [node.id, describe(node)]));
}

test('Go: a file depends on the files that declare what it names, in its package, its module and a replaced module', async () => {
  expect(
    await describeGraph({
      'go.mod': 'module example.org/shop/v2\nreplace example.org/kit => ./tools\n',
      'main.go':
        'package main\nimport (\n"fmt"\nm "example.org/shop/v2/money"\n"example.org/kit"\n_ "example.org/shop/v2/driver"\n)\n' +
        '// Unused is only mentioned here.\nfunc main() { fmt.Println(m.Tax(), kit.Run, helper()) }\n',
      'helper.go': 'package main\nfunc helper() int { return 1 }\n',
      'printer.go': 'package main\ntype printer int\nfunc (printer) Println() {}\n',
      'money/tax.go': 'package money\nfunc Tax() int { return 1 }\n',
      'money/unused.go': 'package money\nconst (\nUnused = 1\nhidden = 2\n)\n',
      'money/tax_test.go': 'package money\n',
      'driver/driver.go': 'package driver\nfunc init() {}\n',
      'tools/go.mod': 'module example.org/kit\n',
      'tools/run.go': 'package kit\nvar Run = 1\n',
    }),
  ).toEqual({
    'mod:shop/main': ['', 'driver/driver.go(*)', 'helper.go(helper)', 'money/tax.go(Tax)', 'tools/run.go(Run)'],
    'mod:shop/helper': [''],
    'mod:shop/printer': [''],
    'mod:shop/money/tax': ['Tax'],
    'mod:shop/money/unused': ['Unused'],
    'mod:shop/driver/driver': [''],
    'mod:kit/run': ['Run'],
  });
});

test("Rust: paths are followed through modules, re-exports and a workspace's dependencies", async () => {
  const graph = await describeGraph({
    'Cargo.toml':
      '[workspace]\nmembers = ["app", "money"]\n[workspace.dependencies]\nshop-money = { path = "money" }\n',
    'app/Cargo.toml': '[package]\nname = "app"\n[dependencies]\nshop-money.workspace = true\n',
    'app/src/main.rs': 'mod cart;\nfn main() { cart::total(); }\n',
    'app/src/cart/mod.rs': 'mod line;\nuse shop_money::Tax;\npub fn total() -> Tax { Tax }\n',
    'app/src/cart/line.rs': 'use super::total;\nfn f() { total(); }\n',
    'money/Cargo.toml': '[package]\nname = "shop-money"\n',
    'money/src/lib.rs': '#[path = "rates.rs"]\nmod tax;\npub use tax::Tax;\n',
    'money/src/rates.rs': 'pub struct Tax;\nstruct Hidden;\n',
  });
  expect(graph['mod:app/src/main']).toContain('app/src/cart/mod.rs(total)');
  expect(graph['mod:app/src/cart']).toEqual(
    expect.arrayContaining(['total', 'money/src/rates.rs(Tax)', 'app/src/cart/line.rs']),
  );
  expect(graph['mod:app/src/cart/line']).toEqual(['', 'app/src/cart/mod.rs(total)']);
  expect(graph['mod:shop-money/src/rates']).toEqual(['Tax']);
});

test('Java: a type is found by its import, a star, its full name or its package, in any module of the build', async () => {
  const source = (module, name) => `${module}/src/main/java/shop/${name}.java`;
  const graph = await describeGraph({
    'app/pom.xml': '<project><parent><artifactId>all</artifactId></parent><artifactId>app</artifactId></project>',
    [source('app', 'Cart')]:
      'package shop;\nimport static shop.money.Tax.RATE;\nimport shop.money.*;\n' +
      '/** Unused */ public class Cart { Line line; Price price; shop.ship.Box box; int rate = RATE; }\n',
    [source('app', 'Line')]: 'package shop;\nrecord Line() {}\n',
    'app/src/test/java/shop/CartTest.java': 'package shop;\nclass CartTest {}\n',
    'money/build.gradle': '',
    ...Object.fromEntries(
      ['money/Tax', 'money/Price', 'money/Unused', 'ship/Box'].map((path) => [
        source('money', path),
        `package shop.${path.replace('/', ';\npublic class ')} {}\n`,
      ]),
    ),
  });
  expect(Object.keys(graph)).toHaveLength(6);
  expect(graph['mod:app/src/main/java/shop/Cart']).toEqual([
    'Cart',
    `${source('app', 'Line')}(Line)`,
    `${source('money', 'money/Price')}(Price)`,
    `${source('money', 'money/Tax')}(Tax)`,
    `${source('money', 'ship/Box')}(Box)`,
  ]);
});

test.each([
  [
    'a tsconfig that extends a package which is not installed',
    { 'tsconfig.json': '{"extends":"@base/tsconfig","compilerOptions":{"paths":{"~/*":["./src/*"]}}}' },
    '~/lib/a',
  ],
  [
    "SvelteKit's $lib before the first build",
    { 'tsconfig.json': '{"extends":"./.svelte-kit/tsconfig.json"}', 'svelte.config.js': '' },
    '$lib/a',
  ],
  [
    "an alias in SvelteKit's settings",
    { 'svelte.config.js': "export default { kit: { alias: { '@x/*': 'x/*', $ui: 'src/lib' } } }" },
    '$ui/a',
  ],
  [
    'a # import that names a workspace package',
    {
      'package.json': '{"name":"shop","imports":{"#a":"lib"}}',
      'src/lib/package.json': '{"name":"lib","main":"a.ts"}',
    },
    '#a',
  ],
])('an edge needs no install and no build: %s', async (_case, files, specifier) => {
  const graph = await describeGraph({
    'package.json': '{"name":"shop"}',
    'src/lib/a.ts': 'export const a = 1;\n',
    'src/b.ts': `import { a } from '${specifier}';\n`,
    ...files,
  });
  expect(graph['mod:shop/src/b']).toEqual(['', 'src/lib/a.ts(a)']);
});

test('a Python import inside a function is an edge', async () => {
  const graph = await describeGraph({
    'pyproject.toml': '[project]\nname = "shop"\n',
    'shop/a.py': 'a = 1\n',
    'shop/b.py': 'def f():\n    from .a import a\n',
  });
  expect(graph['mod:shop/shop/b'].join()).toContain('shop/a.py');
});
