import { expect, test } from 'vitest';
import { connect, connectToProcess } from '../support/agent.ts';
import { TestRepo, temporaryFolder } from '../support/repo.ts';
import { A, annotated, SHOP, writeNote } from '../support/shop.ts';
import { markedByRepovine, STORE, storeText } from '../support/stores.ts';

const SUMMARY = { summary: 'Holds the constant a.' };

test("one agent writes, in repovine's bytes, and another reads [soak]", async () => {
  const repo = new TestRepo(SHOP);
  const [producer, consumer] = [await connect(repo), await connect(repo)];
  expect((await consumer.inspect('mod:shop/src/b')).annotation).toBeUndefined();
  const annotation = { sideEffects: [{ kind: 'pure' }], summary: '  Derives b from a. ' };
  expect(await producer.write('mod:shop/src/b', annotation, { durable: true, responseFormat: 'debug' })).toMatchObject({
    status: 'saved',
    pass: 1,
    merged: false,
    contentHash: '5e3bcdcc20926c1b',
    quality: { score: 1, tier: 'minimal', missingFields: ['keyExports', 'assumptions'] },
  });
  expect(
    repo
      .read()
      .split('\n')[3]
      .replace(/\d{4}-[^"]+/, 'NOW'),
  ).toBe(
    '    "mod:shop/src/b": {"contentHash":"5e3bcdcc20926c1b","updatedAt":"NOW","annotation":{"summary":"Derives b from a.",' +
      '"sideEffects":[{"kind":"pure"}]},"importBaseline":{"mod:shop/src/a":"037ecd1db38c230c"}}',
  );
  expect(await consumer.answer('inspect_node', { scope: './src/b.ts' })).toMatchObject({
    resolvedScope: { kind: 'module', id: 'mod:shop/src/b' },
    confidence: 'high',
    result: {
      annotation: { summary: 'Derives b from a.' },
      annotationMeta: { fresh: true },
      links: [{ targetId: 'mod:shop/src/a' }],
    },
  });
  expect(repo.json('undo', '--list').undoable).toEqual([]);
});

test('the queue drains in batches, each module after its imports [soak]', async () => {
  const modules = Array.from({ length: 23 }, (_, at) => [`m${at}.ts`, `import './m${at + 1}';\n`]);
  const agent = await connect(new TestRepo({ ...Object.fromEntries(modules), Dockerfile: 'FROM scratch\n' }));
  const first = await agent.queue();
  expect(first).toMatchObject({ returned: 10, needsWork: 24, byType: { module: 23, infra: 1 } });
  expect((await agent.queue({ offset: first.truncation.items.more.nextOffset })).items[0].nodeId).toBe('mod:root/m12');
  const written = [];
  for (let batch = first; batch.needsWork > 0; batch = await agent.queue()) {
    for (const { nodeId } of batch.items)
      written.push((await agent.write(nodeId, { summary: `Describes ${nodeId}.` })).nodeId);
  }
  expect(written).toEqual([...modules.map((_, at) => `mod:root/m${22 - at}`), 'infra:dockerfile:Dockerfile']);
  expect((await agent.call('get_annotation_status')).coverage.allNodeTypes).toMatchObject({
    total: 24,
    fresh: 24,
    needsWork: 0,
  });
});

test('eight servers and a command line write at once, and nothing is lost [soak]', async () => {
  const repo = new TestRepo({
    ...SHOP,
    ...Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`src/m${at}.ts`, A])),
  });
  writeNote(repo, 'src/a.ts', SUMMARY);
  const agents = await Promise.all(Array.from({ length: 8 }, () => connectToProcess(repo)));
  const writing = agents.map(async (agent, nth) => {
    await agent.write('src/a.ts', { risks: [`From ${nth}`] });
    for (let at = 0; at < 50; at++) await agent.write(`src/m${nth * 50 + at}.ts`, SUMMARY);
  });
  await writing[0];
  writeNote(repo, 'src/a.ts', { invariants: ['From a person'] });
  await Promise.all(writing);
  expect(Object.keys(repo.entries())).toHaveLength(401);
  expect(repo.entries()['mod:shop/src/a']).toMatchObject({ pass: 10, annotation: { invariants: ['From a person'] } });
});

test('a running server does not put back what a branch switch removed', async () => {
  const repo = annotated({}, { 'src/a.ts': SUMMARY });
  const agent = await connect(repo);
  repo.git('checkout', '-b', 'topic');
  await agent.write('src/b.ts', { summary: 'Only on the topic.' });
  repo.commit({});
  repo.git('checkout', 'main');
  await agent.call('refresh_context');
  await agent.write('src/a.ts', { risks: ['R'] });
  expect(Object.keys(repo.entries())).toEqual(['mod:shop/src/a']);
});

test('after a merge, the usual order leads from a conflict to clean notes [soak]', async () => {
  const repo = annotated({}, { 'src/a.ts': { ...SUMMARY, keyExports: { a: 'One' } } });
  const long = 'Holds a value that others build on. '.repeat(6);
  for (const [branch, value] of [
    ['topic', 2],
    ['main', 3],
  ]) {
    repo.git('checkout', '-B', branch, 'main');
    repo.write({ 'src/a.ts': `export const a = ${value};\n` });
    writeNote(repo, 'src/a.ts', { summary: `${long}On ${branch}.`, keyExports: { a: `Is ${value}` } });
    repo.commit({});
  }
  repo.git('merge', 'topic');
  const agent = await connect(repo);
  expect(await agent.call('get_annotation_merge_status')).toMatchObject({
    file: { hasConflictMarkers: true, parseOk: false },
    nextActions: [{ tool: 'merge_annotations' }],
  });
  await expect(agent.write('src/a.ts', SUMMARY)).rejects.toThrow(/merge conflict.*merge_annotations/);
  expect((await agent.call('merge_annotations', { dryRun: true })).merge).toMatchObject({
    status: 'dry-run',
    wroteFile: false,
  });

  repo.write({ 'src/a.ts': 'export const a = 5;\n' });
  expect((await agent.call('merge_annotations')).merge).toMatchObject({
    status: 'merged',
    annotationConflicts: [{}, {}],
  });
  await agent.write('src/a.ts', { keyExports: { a: 'Is 5' } });
  expect((await agent.call('merge_annotations', { fromIndex: true })).merge.status).toBe('no-conflict');
  repo.git('add', '--all');
  await agent.call('refresh_context');
  expect(await agent.validate()).toMatchObject({ status: 'needs-review', counts: { mergeReview: 1, staleContent: 1 } });
  expect((await agent.inspect('src/a.ts')).reviews).toMatchObject([
    { field: 'summary', ours: `${long}On main.`, theirs: `${long}On topic.` },
  ]);
  await agent.write('src/a.ts', { summary: 'Holds the sum of both.', keyExports: { a: 'Is 5' } });
  expect((await agent.validate()).status).toBe('clean');
  expect(repo.note('mod:shop/src/a')).toEqual({ summary: 'Holds the sum of both.', keyExports: { a: 'Is 5' } });
});

test("repovine's cut markers come back whole, fail every scope, and outlast a write of the lists that hold them [soak]", async () => {
  const lost = 'A text that the merge cut short. '.repeat(8).trim();
  const repo = annotated({}, { 'src/a.ts': { summary: lost }, 'src/b.ts': SUMMARY });
  repo.rewrite((entries) => Object.assign(entries, { 'mod:shop/src/a': markedByRepovine(lost, 'The newer text.') }));
  const agent = await connect(repo);
  expect((await agent.inspect('src/a.ts')).annotation.assumptions[0]).toBe(`[merge-review:summary:ours] ${lost}`);
  expect(await agent.validate({ scope: 'src/b.ts' })).toMatchObject({ status: 'needs-review', needsWorkInScope: 0 });
  expect((await agent.write('src/a.ts', { patterns: [], assumptions: ['Mine'] })).warnings.join()).toContain(
    'Still marked for review: summary',
  );
});

test('search finds nodes by id, export and note', async () => {
  const repo = annotated(
    { 'src/cart.ts': 'export function applyCoupon() {}\n' },
    { 'src/a.ts': { ...SUMMARY, risks: ['Retries forever'] } },
  );
  const agent = await connect(repo);
  const found = async (query) => (await agent.call('search_context', { query })).matches.map(({ nodeId }) => nodeId);
  expect([await found('coupon'), await found('RETRIES'), await found('cart'), await found('zebra')]).toEqual([
    ['mod:shop/src/cart'],
    ['mod:shop/src/a'],
    ['mod:shop/src/cart'],
    [],
  ]);
});

test('the source is paged and searched, and a runaway pattern is stopped [soak]', async () => {
  const agent = await connect(new TestRepo({ ...SHOP, 'src/c.ts': `// ${'a'.repeat(40)}!\n` }));
  expect(
    await agent.inspect('src/b.ts', { includeBody: true, bodyOffset: 7, bodyLimit: 5, grepBody: '\\+ 1' }),
  ).toMatchObject({
    body: '{ a }',
    truncation: { body: { more: { nextOffset: 12 } } },
    grepMatches: [
      { line: 1, isMatch: false },
      { line: 2, isMatch: true },
      { line: 3, isMatch: false },
    ],
  });
  expect((await agent.inspect('src/c.ts', { grepBody: '(a+)+$' })).grepError).toContain('took more than');
  expect((await agent.inspect('pkg:shop')).drillDown).toHaveLength(3);
});

test('a role limits the tools, and the instructions follow it', async () => {
  const repo = new TestRepo(SHOP);
  const [full, reader] = [await connect(repo, '--role', 'annotator'), await connect(repo, '--role', 'reader')];
  const namesOf = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name).sort();
  const reading = [
    'analyze_dependencies',
    'get_annotation_merge_status',
    'get_annotation_status',
    'get_config_surface',
    'inspect_node',
    'map_context',
    'read_annotations',
    'search_context',
    'validate_annotations',
  ];
  expect(await namesOf(reader)).toEqual(
    [...reading, 'context_check', 'context_status', 'plan_check', 'plan_log', 'plan_show'].sort(),
  );
  expect(await namesOf(await connect(repo, '--role', 'annotator', '--read-only'))).toEqual(reading);
  expect(await namesOf(full)).toEqual([...reading, 'merge_annotations', 'refresh_context', 'write_annotation'].sort());
  await expect(reader.write('src/a.ts', SUMMARY)).rejects.toThrow('no tool "write_annotation"');
  expect([full, reader].map(({ client }) => client.getInstructions().includes('write_annotation'))).toEqual([
    true,
    false,
  ]);
  expect(repo.tend('mcp', '--role', 'boss')).toMatchObject({ status: 2, stdout: '' });
});

test('a broken store, or no repository, is an answer and not a crash', async () => {
  const agent = await connect(new TestRepo({ ...SHOP, [STORE]: storeText({}).slice(0, -3) }));
  expect((await agent.call('get_annotation_merge_status')).file).toMatchObject({
    parseOk: false,
    error: expect.stringContaining('not valid JSON'),
  });
  expect((await agent.validate()).status).toBe('needs-review');
  expect((await agent.call('merge_annotations')).merge.status).toBe('error');
  await expect((await connect({ root: temporaryFolder() })).queue()).rejects.toThrow('not a git repository');
});
