import { expect, test } from 'vitest';
import { connect } from '../support/agent.ts';
import { TestRepo } from '../support/repo.ts';
import { A, annotated, B, SHOP } from '../support/shop.ts';
import { entry, STORE, storeText } from '../support/stores.ts';

const SUMMARY = { summary: 'Holds a constant.' };
const NOTES = { 'src/a.ts': { ...SUMMARY, keyExports: { a: 'One' } }, 'src/b.ts': SUMMARY };
const CHANGED = { 'src/a.ts': 'export const a = 2;\n' };
const staleIn = (repo) =>
  repo
    .json('annotations', 'queue')
    .queue.items.flatMap(({ nodeId, staleKind }) => (staleKind ? `${staleKind} ${nodeId.slice(-1)}` : []));

test('a changed module stays stale until every field of its note is submitted [soak]', async () => {
  const repo = annotated({}, NOTES);
  const agent = await connect(repo);
  repo.write(CHANGED);
  expect((await agent.write('src/a.ts', SUMMARY)).warnings[0]).toContain('keyExports');
  expect((await agent.inspect('src/a.ts')).annotationMeta).toMatchObject({ fresh: false, staleReason: 'content' });
  await agent.write('src/a.ts', NOTES['src/a.ts']);
  expect((await agent.inspect('src/a.ts')).annotationMeta).toMatchObject({ fresh: true, pass: 3 });
});

test.each([
  ['main', { 'package.json': '{"name":"shop","main":"dist/b.js"}' }],
  ['bin', { 'package.json': '{"name":"shop","bin":{"shop":"./src/b.ts"}}' }],
  [
    'exports',
    {
      'package.json': '{"name":"shop","exports":{".":{"import":"./dist/index.js"}}}',
      'src/index.ts': "export * from './b';",
    },
  ],
  ['a route', { 'src/app/cart/route.ts': "import '../../b';" }],
])("below an entrypoint named by %s, an import's change makes its importer stale", (_kind, files) => {
  const repo = annotated(files, NOTES);
  repo.write(CHANGED);
  expect(staleIn(repo)).toEqual(['content a', 'propagation b']);
});

test('staleness travels one hop, within the configured reach, and a refreshed baseline clears it [soak]', async () => {
  const files = { 'package.json': '{"name":"shop","main":"src/c.ts"}', 'src/c.ts': "import './b';" };
  const repo = annotated(files, { ...NOTES, 'src/c.ts': SUMMARY });
  const agent = await connect(repo);
  repo.write({ ...CHANGED, 'repovine.config.json': '{"annotations":{"propagation":{"consumerReachMaxDepth":0}}}' });
  expect(staleIn(repo)).toEqual(['content a']);
  repo.write({ 'repovine.config.json': null });
  expect((await agent.call('get_annotation_status', { view: 'derived-review' })).derivedReview.items).toMatchObject([
    { nodeId: 'mod:shop/src/b', context: { upstreamTriggers: ['mod:shop/src/a'] } },
  ]);
  expect(
    (await agent.call('get_annotation_status', { view: 'propagation-preview', from: 'src/a.ts' })).propagationPreview,
  ).toMatchObject({
    derived: ['mod:shop/src/b'],
    entrypoints: ['mod:shop/src/c'],
  });
  await agent.write('src/b.ts', undefined, { refreshImportBaseline: true });
  expect(staleIn(repo)).toEqual(['content a']);
});

test('by exact hashes and away from entrypoints, only a change of exports reaches the importer, until that note is rewritten', () => {
  const repo = annotated({ 'tend.config.yml': 'version: 1\nannotations: {freshness: exact}\n' }, NOTES);
  repo.write(CHANGED);
  expect(staleIn(repo)).toEqual(['content a']);
  repo.write({ 'src/a.ts': `${A}export const z = 1;\n` });
  expect(staleIn(repo)).toEqual(['content a', 'propagation b']);
  repo.tend('annotations', 'confirm', 'src/a.ts');
  expect(staleIn(repo)).toEqual([]);
});

test('a checkout with other line endings makes nothing stale, and a write there keeps the hashes', () => {
  const repo = annotated({ 'package.json': '{"name":"shop","main":"src/b.ts"}' }, NOTES);
  const before = repo.entries()['mod:shop/src/b'];
  repo.write({ 'src/a.ts': A.replaceAll('\n', '\r\n'), 'src/b.ts': B.replaceAll('\n', '\r\n') });
  expect(staleIn(repo)).toEqual([]);
  repo.tend('annotations', 'write', 'src/b.ts', '--summary', 'Derives b from a.');
  expect(repo.entries()['mod:shop/src/b']).toMatchObject({
    contentHash: before.contentHash,
    importBaseline: before.importBaseline,
  });
});

test('only a note whose file is gone is an orphan, and cleaning up spares the rest [soak]', async () => {
  const kept = [
    'domain:cart',
    'resource:generic:redis',
    'mod:shop/src/old/a',
    'mod:shop/generated/a',
    'mod:api/cmd/serve',
    'infra:k8s:deploy.yaml',
    'export:shop/src/a/a',
    'mod:shop/index',
  ];
  const gone = ['mod:shop/src/gone', 'template:templates/gone.html'];
  const repo = new TestRepo({
    ...SHOP,
    ...Object.fromEntries(
      ['index.ts', 'src/old/a.ts', 'generated/a.ts', 'api/cmd/serve.go', 'deploy.yaml', 'src/gone.css'].map((file) => [
        file,
        A,
      ]),
    ),
    '.gitignore': 'generated\n',
    'repovine.config.json': '{"build":{"scan":{"exclude":["src/old/**"]}}}',
    [STORE]: storeText(Object.fromEntries([...kept, ...gone].map((id) => [id, entry({})]))),
  });
  const agent = await connect(repo);
  expect(
    (await agent.call('get_annotation_status', { view: 'orphans' })).orphans.orphaned.map(({ nodeId }) => nodeId),
  ).toEqual(gone);
  expect(
    (await agent.call('refresh_context', { cleanupOrphans: true, orphanNodeType: 'template' })).cleanup.removedByType,
  ).toEqual({ template: 1 });
  expect(await agent.call('refresh_context', { cleanupOrphans: true })).toMatchObject({
    refresh: { annotations: { orphaned: 1 } },
    cleanup: { removed: 1 },
  });
  expect(Object.keys(repo.entries())).toEqual(kept.toSorted());

  expect(await agent.write('domain:cart', { invariants: ['Cents'] })).toMatchObject({
    contentHash: '0000000000000000',
    pass: 2,
  });
  expect((await agent.inspect('domain:cart')).annotationMeta).not.toHaveProperty('fresh');
  expect((await agent.write('mod:shop/', SUMMARY)).nodeId).toBe('mod:shop/index');
});

test('a claim that the code contradicts is reported, and blocks a bare refresh of the baseline', async () => {
  const repo = new TestRepo({
    ...SHOP,
    'src/log.ts': 'export const log = () => console.log(1); // fetch(x)\nexport default function Main() {}',
  });
  const agent = await connect(repo);
  const note = {
    ...SUMMARY,
    keyExports: { log: '', Main: '', nope: '' },
    sideEffects: [{ kind: 'pure' }],
    envDependencies: { LEVEL: '' },
  };
  expect((await agent.write('src/log.ts', note)).quality.consistency.issues.map(({ detail }) => detail)).toEqual([
    'src/log.ts does not export nope',
    'it is declared pure, but calls console.log',
    'src/log.ts does not mention LEVEL',
  ]);
  expect(
    (await agent.answer('write_annotation', { nodeId: 'src/log.ts', refreshImportBaseline: true })).result.consistency
      .ok,
  ).toBe(false);
  expect(await agent.validate()).toMatchObject({ status: 'clean', counts: { inconsistent: 1 } });
  expect([
    (await agent.validate({ scope: ['shop/src/log'] })).status,
    (await agent.validate({ scope: 'pkg:shop' })).status,
  ]).toEqual(['clean', 'needs-review']);
});

test('bad writes are named, and write nothing [soak]', async () => {
  const repo = new TestRepo({ ...SHOP, 'lib/a.ts': A });
  const agent = await connect(repo);
  const cases = [
    [{ nodeId: 'mod:shop/scr/b', annotation: SUMMARY }, /Nearest ids: mod:shop\/src\/b/],
    [{ nodeId: 'a.ts', annotation: SUMMARY }, /matches several nodes/],
    [{ nodeId: 'pkg:shop', annotation: SUMMARY }, /Unknown node/],
    [{ annotation: SUMMARY }, /^nodeId: /],
    [{ nodeId: 'src/a.ts' }, /no field was submitted/],
    [{ nodeId: 'src/a.ts', refreshImportBaseline: true }, /has no annotation/],
    [{ nodeId: 'src/a.ts', annotation: { risks: ['R'] } }, /summary is missing/],
    [{ nodeId: 'src/a.ts', annotation: { summary: ' Too short ' } }, /at least 12/],
    [{ nodeId: 'src/a.ts', annotation: { ...SUMMARY, risk: [] } }, /no field "risk". Use "risks"/],
    [{ nodeId: 'src/a.ts', annotation: { ...SUMMARY, patterns: 'one' } }, /patterns must be a list/],
    [
      { nodeId: 'src/a.ts', annotation: { ...SUMMARY, sideEffects: [{ kind: 'network' }] } },
      /sideEffects must be .*io-read/,
    ],
  ];
  for (const [input, message] of cases) await expect(agent.call('write_annotation', input)).rejects.toThrow(message);
  for (const text of [
    `ghp_${'a'.repeat(20)}`,
    `AKIA${'A'.repeat(16)}`,
    'API key = "abcd1234"',
    'token: refreshed hourly',
  ]) {
    const { isError, result } = await agent.answer('write_annotation', {
      nodeId: 'src/a.ts',
      annotation: { ...SUMMARY, risks: [{ text }] },
    });
    expect([isError, result.fieldPaths]).toEqual([true, ['annotation.risks[0].text']]);
  }
  expect(repo.git('status', '--short')).toBe('');
});

test('a running server sees changes to a file that is no node, and to the base of a tsconfig', async () => {
  const repo = new TestRepo({
    ...SHOP,
    'main.tf': 'old',
    'tsconfig.json': '{"extends":"./base.json"}',
    'base.json': '{}',
    'src/c.ts': "import '~/a';",
  });
  const agent = await connect(repo);
  await agent.write('infra:terraform:main.tf', SUMMARY);
  expect((await agent.inspect('infra:terraform:main.tf')).state).toBe('fresh');
  repo.write({ 'main.tf': 'newer', 'base.json': '{"compilerOptions":{"paths":{"~/*":["./src/*"]}}}' });
  expect((await agent.inspect('infra:terraform:main.tf')).state).toBe('stale');
  await agent.call('refresh_context', { reloadConfig: true });
  expect((await agent.inspect('src/c.ts')).links).toMatchObject([{ targetId: 'mod:shop/src/a' }]);
});

test('a note is not stamped with code that changed after the agent looked, until it refreshes', async () => {
  const repo = new TestRepo(SHOP);
  const agent = await connect(repo);
  await agent.inspect('src/a.ts');
  repo.write(CHANGED);
  expect(await agent.write('src/a.ts', SUMMARY)).toMatchObject({
    contentHash: '037ecd1db38c230c',
    warnings: [expect.stringContaining('refresh_context')],
  });
  await agent.call('refresh_context');
  await agent.write('src/a.ts', SUMMARY);
  expect(staleIn(repo)).toEqual([]);
  expect((await agent.answer('validate_annotations', { scope: 'scr' })).gaps[0]).toContain('covers no node');
});
