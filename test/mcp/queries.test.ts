import { expect, test } from 'vitest';
import { connect } from '../support/agent.ts';
import { TestRepo, temporaryFolder } from '../support/repo.ts';
import { annotated } from '../support/shop.ts';

const SUMMARY = { summary: 'Does one small thing.' };
const WORKSPACE = {
  'money/package.json': '{"name":"money","main":"src/index.ts"}',
  'money/src/index.ts': "export { tax } from './tax';\n",
  'money/src/tax.ts':
    'export const tax = (cents: number) => cents * Number(process.env.TAX_RATE);\nexport const zero = 0;\n' +
    'class Ledger { reconcile() { return process.env.BANK_API_KEY; } }\n',
  'app/package.json': '{"name":"app"}',
  'app/cart.ts': "import { tax } from 'money';\nexport const total = tax(1);\n",
  'app/free.ts': "import { zero } from '../money/src/tax';\nexport const free = zero;\n",
  'app/page.ts': "import { total } from './cart';\nexport const page = total;\n",
  'repovine.domains.json': '{"domains":{"checkout":{"paths":["^app/(cart|page)"]}}}',
};
const idsOf = (items) => items.map(({ id, depth }) => `${depth} ${id}`).sort();

test('read_annotations is short text with the boundary risks first, and an unknown path does not fail the others', async () => {
  const risks = ['Overflows at midnight', { text: 'It is generated', scope: 'boundary' }];
  const agent = await connect(annotated({}, { 'src/a.ts': { ...SUMMARY, risks } }));
  const { text } = await agent.call('read_annotations', { paths: ['src/a.ts', 'src/b.ts', 'src/gone.ts'] });
  expect(text.split('\n\n')).toEqual([
    '## src/a.ts (fresh)\nBoundary risk: It is generated\nDoes one small thing.\nrisks: Overflows at midnight',
    '## src/b.ts: no annotation',
    expect.stringMatching(/^## src\/gone.ts: /),
  ]);
  expect(/\w+_\w+/.exec(agent.client.getInstructions())[0]).toBe('read_annotations');
});

test('the impact of a module, and of one export', async () => {
  const repo = new TestRepo(WORKSPACE);
  const agent = await connect(repo);
  const impact = async (more) =>
    (await agent.call('analyze_dependencies', { scope: 'money/src/tax.ts', ...more })).analysis;
  expect(idsOf((await impact()).downstream)).toEqual([
    '1 mod:app/cart',
    '1 mod:app/free',
    '1 mod:money/src',
    '2 mod:app/page',
  ]);
  expect(idsOf((await impact({ exportName: 'zero' })).downstream)).toEqual(['1 mod:app/free']);
  await expect(impact({ exportName: 'zer' })).rejects.toThrow('The nearest is zero');
  expect((await agent.answer('analyze_dependencies', { mode: 'callgraph' })).gaps).toHaveLength(1);
  expect(repo.tend('annotations', 'impact', 'money/src/tax.ts', '--export', 'tax').stdout).toMatch(
    /app\/cart.ts[\s\S]*app\/page.ts/,
  );
});

test("an import that goes around a package's index is a violation, with its fix", async () => {
  const { analysis } = await (await connect(new TestRepo(WORKSPACE))).call('analyze_dependencies');
  expect(analysis.edges).toMatchObject([{ from: 'app', to: 'money' }]);
  expect(analysis.boundaryViolations).toMatchObject([
    { importedBy: ['mod:app/free'], suggestedFix: { exportStatement: "export { zero } from './tax';" } },
  ]);
});

test('a declared domain is on the map, and is a scope', async () => {
  const agent = await connect(new TestRepo(WORKSPACE));
  expect((await agent.call('map_context')).domains).toEqual([
    { id: 'domain:checkout', label: 'checkout', moduleCount: 2 },
  ]);
  expect((await agent.queue({ scope: 'domain:checkout' })).items.map(({ file }) => file)).toEqual([
    'app/cart.ts',
    'app/page.ts',
  ]);
  expect((await agent.call('map_context', { scope: 'checkout' })).topModules).toHaveLength(2);
});

test('environment reads, methods and single lines are found without reading the source', async () => {
  const agent = await connect(new TestRepo(WORKSPACE));
  expect((await agent.call('get_config_surface')).items.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    'secret BANK_API_KEY',
    'env TAX_RATE',
  ]);
  expect((await agent.call('search_context', { query: 'reconcile' })).matches).toMatchObject([
    { file: 'money/src/tax.ts' },
  ]);
  const found = await agent.inspect('money/src/tax.ts', { grepBody: 'zero' });
  expect(JSON.stringify(found.grepMatches)).toContain('export const zero = 0;');
  expect(JSON.stringify(found).length).toBeLessThan(600);
});

test("an export is shown with its signature, its users and its module's annotation", async () => {
  const agent = await connect(new TestRepo(WORKSPACE));
  await agent.write('money/src/tax.ts', SUMMARY);
  const shown = JSON.stringify(await agent.inspect('export:money/src/tax/tax'));
  for (const part of ['cents: number', 'mod:app/cart', SUMMARY.summary]) expect(shown).toContain(part);
  expect(shown).not.toContain('mod:app/free');
});

test('an absolute path decides the worktree that is read and written', async () => {
  const repo = annotated({}, { 'src/a.ts': SUMMARY });
  const other = temporaryFolder();
  repo.git('worktree', 'add', '--detach', other);
  const agent = await connect(repo);
  await agent.write(`${other}/src/b.ts`, SUMMARY);
  expect([repo.status(), repo.git('-C', other, 'status', '--porcelain')]).toEqual(['', 'M repovine.annots.json']);
  expect((await agent.inspect('src/b.ts', { worktree: other })).annotation).toEqual(SUMMARY);
  expect((await agent.inspect('src/b.ts')).annotation).toBeUndefined();
  await expect(agent.call('read_annotations', { paths: [repo.path('src/a.ts'), `${other}/src/a.ts`] })).rejects.toThrow(
    'two worktrees',
  );
});
