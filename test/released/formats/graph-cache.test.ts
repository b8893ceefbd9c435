import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connect } from '../../support/agent.ts';
import { Fixture, RELEASES } from './fixture.ts';

const FILES = ['src/index.ts', 'src/price.ts', 'src/total.ts', 'tools/rates.py', 'tools/report.py'];

async function nodesIn(repo) {
  const agent = await connect(repo);
  const nodes = [];
  for (const file of FILES) nodes.push(await agent.inspect(file));
  return nodes;
}

// A later release may use the old cache or build a new one, but it must not misread it.
test.each(RELEASES)('the graph cache of %s gives the same graph as no cache', async (release) => {
  const uncached = new Fixture(release, 'graph-cache');
  rmSync(uncached.path('.git/tend/cache'), { recursive: true });
  const expected = await nodesIn(uncached);
  expect(expected[2].links).toContainEqual(expect.objectContaining({ targetId: 'mod:shop/src/price' }));
  expect(await nodesIn(new Fixture(release, 'graph-cache'))).toEqual(expected);
});
