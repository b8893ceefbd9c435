import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';
import { A, SHOP } from '../support/shop.ts';
import { entry, STORE, storeText } from '../support/stores.ts';

const storeOf = (ids) => ({ [STORE]: storeText(Object.fromEntries(ids.map((id) => [id, entry({})]))) });
const GONE = 'mod:shop/src/gone';

function idsAfterCleanup(repo) {
  expect(repo.tend('annotations', 'refresh', '--cleanup-orphans').status).toBe(0);
  return Object.keys(repo.entries());
}

test('the annotations of a submodule that is not checked out are kept, until it is and shows that they are orphans [soak]', () => {
  const inside = ['infra:dockerfile:src/kit/Dockerfile', 'mod:kit/scale', 'mod:shop/src/kit/old'];
  const kit = new TestRepo({ 'package.json': '{"name":"kit"}', 'tsconfig.json': '{}', 'scale.ts': A });
  const repo = new TestRepo({ ...SHOP, ...storeOf([...inside, GONE]) });
  const local = ['-c', 'protocol.file.allow=always', 'submodule'];
  repo.git(...local, 'add', kit.root, 'src/kit');
  repo.commit({});
  repo.git('submodule', 'deinit', '--all');
  expect(idsAfterCleanup(repo)).toEqual(inside);
  repo.git(...local, 'update', '--init');
  expect(idsAfterCleanup(repo)).toEqual(['mod:kit/scale']);
});

test('the annotations of a package outside a sparse checkout are kept', () => {
  const outside = ['mod:@shop/kit/scale', 'mod:shop/lib/c'];
  const files = { 'tools/package.json': '{"name":"@shop/kit"}', 'tools/scale.ts': A, 'lib/c.ts': A };
  const repo = new TestRepo({ ...SHOP, ...files, ...storeOf([...outside, GONE]) });
  repo.git('sparse-checkout', 'set', 'src');
  expect(idsAfterCleanup(repo)).toEqual(outside);
});
