import { expect, test } from 'vitest';
import { openRepo } from '../../../src/base/git/repo.ts';
import { hashSource } from '../../../src/engine/graph/hash.ts';
import { openSources } from '../../../src/engine/graph/sources.ts';
import { TestRepo } from '../../support/repo.ts';

const A = 'export const a = 1;\n';

test.each([
  ['', 'e3b0c44298fc1c14'],
  [A, '037ecd1db38c230c'],
  ['export const a = 1;\r\n', 'f8bfa98819f02db4'],
  [`\uFEFF${A}`, '2d44f6258b5f1c7c'],
  ['def greet():\n    return "h\u00e9llo"\n', 'b324e0bdd7504435'],
  [[0x23, 0x20, 0xe9, 0x0a], '682ca30ceadfb7fd'],
])('%j hashes as in repovine', (content, hash) => {
  expect(hashSource(Buffer.from(content))).toBe(hash);
});

test('each kind of id leads to its file', async () => {
  const files = {
    'mod:shop/src/cart/total': 'src/cart/total.ts',
    'export:shop/src/cart/total/sum': 'src/cart/total.ts',
    'mod:shop/src': 'src/index.ts',
    'mod:shop/': 'index.ts',
    'mod:shop/index': 'index.ts',
    'mod:shop/src/App.vue': 'src/App.vue',
    'mod:shop/src/Old': 'src/Old.JS',
    'mod:@acme/ui/src/Button': 'packages/ui/src/Button.tsx',
    'mod:apps-web/main': 'apps/web/main.ts',
    'mod:billing/app': 'svc/app/__init__.py',
    'infra:dockerfile:api/Dockerfile': 'api/Dockerfile',
    'template:templates/a.html': 'templates/a.html',
  };
  const repo = new TestRepo({
    ...Object.fromEntries(Object.values(files).map((file) => [file, A])),
    'src/cart/total/index.ts': '',
    'src/cart/total.js': '',
    'src/clash.ts': '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n',
    'package.json': '\uFEFF{"name":"shop"}',
    'tsconfig.json': '{}',
    'packages/ui/package.json': '{"name":"@acme/ui"}',
    'packages/ui/tsconfig.json': '{}',
    'apps/web/tsconfig.json': '{}',
    'svc/pyproject.toml': "[project]\r\nname = 'billing'\r\n",
  });
  const sources = await openSources(await openRepo(repo.root));
  expect(Object.fromEntries(Object.keys(files).map((id) => [id, sources.fileOf(id)]))).toEqual(files);
  for (const id of ['domain:cart', 'mod:shop/gone', 'template:../outside']) expect(sources.fileOf(id)).toBeUndefined();
  expect(sources.hashOf('mod:shop/src')).toBe('037ecd1db38c230c');
  expect(sources.hashOf('mod:shop/src/clash')).toBeUndefined();
});
