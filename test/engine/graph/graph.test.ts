import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connect } from '../../support/agent.ts';
import { TestRepo } from '../../support/repo.ts';
import { A, SHOP } from '../../support/shop.ts';

// Through the built program, which is where the parser's grammars are.
const idsIn = (repo) =>
  repo
    .json('annotations', 'queue')
    .queue.items.map(({ nodeId }) => nodeId)
    .sort();
const linksOf = (repo, file, relation = 'imports') =>
  repo
    .json('annotations', 'show', file)
    .links.filter((link) => link.relation === relation)
    .map(({ label }) => label)
    .sort();
const exportsOf = (repo, file) =>
  repo.json('annotations', 'show', file).drillDown.map(({ label, symbolKind }) => `${symbolKind} ${label}`);
const filled = (...files) => Object.fromEntries(files.map((file) => [file, A]));

test("files get repovine's ids, and what is never a node gets none", () => {
  const repo = new TestRepo({
    ...filled(
      'index.ts',
      'src/index.ts',
      'src/x.ts',
      'src/x/index.ts',
      'src/x.js',
      'src/plain.mjs',
      'packages/ui/src/Button.tsx',
      'apps/web/main.ts',
    ),
    ...filled(
      'src/a.test.ts',
      'src/types.d.ts',
      'src/__tests__/a.ts',
      'dist/a.js',
      'ignored/a.ts',
      'apps/web/scripts/unlisted.ts',
    ),
    ...filled(
      'svc/app/__init__.py',
      'svc/inner/pyproject.toml',
      'svc/inner/job.py',
      'svc/test_app.py',
      'svc/conftest.py',
    ),
    ...filled('api/Dockerfile', 'compose.yaml', 'svc/templates/page.html'),
    'src/App.vue': '<template><p/></template>\n<script lang="ts">\nexport const a = 1;\n</script>\n',
    'src/Static.vue': '<template><p/></template>\n',
    'src/broken.ts': 'export function ( {{{',
    '.gitignore': 'ignored/\n',
    'package.json': '{"name":"shop"}',
    'tsconfig.json': '{"include":["src","index.ts"], /* a comment */}',
    'packages/ui/package.json': '{"name":"@acme/ui"}',
    'packages/ui/tsconfig.json': '{"extends":"not-installed/tsconfig.json"}',
    'apps/web/tsconfig.json': '{"files":[],"references":[{"path":"./tsconfig.app.json"}]}',
    'apps/web/tsconfig.app.json': '{"include":["*.ts"]}',
    'svc/pyproject.toml': 'name = "billing"\n',
  });
  symlinkSync(new TestRepo(filled('a.ts')).path('a.ts'), repo.path('src/outside.ts'));
  expect(idsIn(repo)).toEqual([
    'infra:docker-compose:compose.yaml',
    'infra:dockerfile:api/Dockerfile',
    'mod:@acme/ui/src/Button',
    'mod:apps-web/main',
    'mod:billing/app',
    'mod:billing/inner/job',
    'mod:shop/',
    'mod:shop/src',
    'mod:shop/src/App.vue',
    'mod:shop/src/broken',
    'mod:shop/src/plain',
    'mod:shop/src/x',
    'template:svc/templates/page.html',
  ]);
  expect(repo.json('annotations', 'show', 'mod:shop/src/x').file).toBe('src/x.ts');
});

test("repovine's scan settings are honoured, and include beats exclude", () => {
  const scan = {
    exclude: ['src/old', { path: '**/Dockerfile', scope: 'source' }],
    include: ['src/old/kept.ts', '**/*.d.ts', 'vendor/**'],
  };
  const repo = new TestRepo({
    ...filled('src/old/gone.ts', 'src/old/kept.ts', 'src/env.d.ts', 'vendor/a.ts', 'Dockerfile'),
    'tsconfig.json': '{}',
    'repovine.config.json': JSON.stringify({ build: { scan } }),
  });
  expect(idsIn(repo)).toEqual(['infra:dockerfile:Dockerfile', 'mod:root/src/env', 'mod:root/src/old/kept']);
  repo.write({ 'repovine.config.json': '{"build":{"scan":{"exclude":"src"}}}' });
  expect(repo.tend('annotations', 'queue')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('build.scan.exclude must be a list'),
  });
});

test('imports follow relative paths, tsconfig paths, workspace names and re-exports', () => {
  const repo = new TestRepo({
    ...SHOP,
    ...filled(
      'src/typed.ts',
      'src/bare.ts',
      'src/lib/aliased.ts',
      'src/lazy.ts',
      'src/passed.ts',
      'src/barrel/unused.ts',
      'packages/ui/src/forms.ts',
    ),
    'tsconfig.json': '{"extends":"./base.json","include":["src"]}',
    'base.json': '{"compilerOptions":{"paths":{"@/*":["./src/lib/*"]}}}',
    'packages/ui/package.json':
      '{"name":"@acme/ui","exports":{".":"./dist/index.js","./forms":{"import":"./dist/forms.js"}}}',
    'packages/ui/src/index.ts': A,
    'src/barrel/index.ts': "export * from './inner';\nexport * from './unused';\nexport * from '.';\n",
    'src/barrel/inner.ts': "export { original as renamed } from './deep';\n",
    'src/barrel/deep.ts': 'export function original() {}\n',
    'src/main.ts': `import type { a } from './typed.js';
import './bare';
import x from '@/aliased';
import * as ui from '@acme/ui';
import forms from '@acme/ui/forms';
import { renamed } from './barrel';
import fs from 'node:fs';
export { a } from './passed';
// import { b } from './b';
const text = "require('./a')";
export const load = () => import('./lazy');`,
  });
  expect(linksOf(repo, 'src/main.ts')).toEqual([
    'packages/ui/src/forms.ts',
    'packages/ui/src/index.ts',
    'src/bare.ts',
    'src/barrel/deep.ts',
    'src/barrel/index.ts',
    'src/lib/aliased.ts',
    'src/typed.ts',
  ]);
  expect(linksOf(repo, 'src/main.ts', 'uses')).toEqual(['src/lazy.ts', 'src/passed.ts']);
  expect(exportsOf(repo, 'src/barrel/index.ts')).toEqual(['re-export renamed', 're-export a']);
});

test('every form of export is found, with or without a tsconfig', () => {
  const repo = new TestRepo({
    'forms.ts': `export function f(a: string): void;
export function f(a) {}
export const g = async (x: number) => x, { h = fallback, i: [j] } = source;
export abstract class K {}
export interface L {}
export type M = <T>(x: T) => T;
export declare enum N {}
function hidden() {}
export { hidden as shown };
export default function Page() {}`,
    'view.jsx': 'export const View = () => <p>export const no = 1</p>;',
    'old.cjs': "const view = require('./view');\nmodule.exports = { view, run() {} };\nexports.extra = function () {};",
  });
  expect(exportsOf(repo, 'forms.ts')).toEqual([
    'function f',
    'function g',
    'variable h',
    'variable j',
    'class K',
    'interface L',
    'type M',
    'enum N',
    'function default',
    'function shown',
  ]);
  expect(repo.json('annotations', 'show', 'forms.ts').drillDown[1]).toMatchObject({
    id: 'export:root/forms/g',
    signature: 'g = async (x: number)',
    lineRange: [3, 3],
  });
  expect(exportsOf(repo, 'view.jsx')).toEqual(['function View']);
  expect(exportsOf(repo, 'old.cjs')).toEqual(['variable view', 'variable run', 'function extra']);
  expect(linksOf(repo, 'old.cjs', 'uses')).toEqual(['view.jsx']);
});

test('Python imports follow packages, relative dots and a package that passes names on', () => {
  const repo = new TestRepo({
    'pyproject.toml': '[project]\nname = "billing"\n',
    'src/billing/__init__.py': 'from .tax import rate\n__all__ = ["rate"]\n',
    'src/billing/tax.py':
      'LIMIT: int = 3\n_hidden = 1\n@cache\ndef rate(region):\n    return 1\nclass Region: pass\n' +
      'A, B = 1, 2\ntry:\n    from . import db\nexcept ImportError:\n    def slow(): pass\nif __name__ == "__main__":\n    args = 1\n',
    'src/billing/json.py': '',
    'src/billing/db.py': '',
    'src/billing/jobs/__init__.py': '',
    'src/billing/jobs/mail.py': '',
    'src/billing/jobs/run.py': 'import json\nimport billing.db as db\nfrom .. import rate\nfrom . import mail\n',
  });
  expect(linksOf(repo, 'src/billing/jobs/run.py').map((file) => file.slice('src/billing/'.length))).toEqual([
    '__init__.py',
    'db.py',
    'jobs/__init__.py',
    'jobs/mail.py',
    'tax.py',
  ]);
  expect(exportsOf(repo, 'src/billing/tax.py')).toEqual([
    'variable LIMIT',
    'function rate',
    'class Region',
    'variable A',
    'variable B',
    'function slow',
  ]);
  expect(linksOf(repo, 'src/billing/tax.py')).toEqual([]);
  expect(exportsOf(repo, 'mod:billing/src/billing')).toEqual(['re-export rate']);
});

test('a refresh parses only what changed, in one process or the next, and survives a damaged cache', async () => {
  const repo = new TestRepo(SHOP);
  const parsed = () => repo.json('annotations', 'refresh').refresh.filesParsed;
  expect([parsed(), parsed()]).toEqual([2, 0]);
  const agent = await connect(repo);
  await agent.call('refresh_context');
  repo.write({ 'src/a.ts': A.replace('a =', 'z =') });
  expect((await agent.call('refresh_context')).refresh.filesParsed).toBe(1);
  expect((await agent.inspect('src/a.ts')).drillDown[0].label).toBe('z');
  for (const damaged of ['{"version":1,"fi', '{"version":1,"files":[1,["src/a.ts",{}]]}']) {
    repo.write({ '.git/tend/cache/graph.json': damaged });
    expect(parsed()).toBe(2);
  }
});

test('a chain of 3,000 imports is queued from its end [soak]', () => {
  const chain = Array.from({ length: 3000 }, (_, at) => [`m${at}.js`, `import './m${at + 1}.js';\n`]);
  const { items } = new TestRepo(Object.fromEntries(chain)).json('annotations', 'queue', '--limit', '2').queue;
  expect(items.map(({ nodeId }) => nodeId)).toEqual(['mod:root/m2999', 'mod:root/m2998']);
});
