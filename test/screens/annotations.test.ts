import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';
import { annotated, SHOP } from '../support/shop.ts';
import { renderTend } from '../support/workbench.tsx';

const WIDE = { screen: 'annotations', columns: 160, rows: 48 };
const withRisk = () =>
  annotated(
    {},
    {
      'src/a.ts': { summary: 'Holds a constant.' },
      'src/b.ts': { summary: 'Uses the constant.', risks: ['Overflows at midnight'] },
    },
  );

test('without a store, it says what it is for and which key starts it', async () => {
  const tend = await renderTend(new TestRepo(SHOP), WIDE);
  expect(tend.pane('Annotations')).toMatch(/^Agents keep an annotation.*Press I to start.$/);
});

test('it says that it is reading the code, and then shows the tree, the annotation, the source and the links', async () => {
  const tend = await renderTend(withRisk(), WIDE);
  expect(tend.pane('Annotations')).toContain('Reading the code');
  await tend.sees('2 fresh');
  await tend.until(() => expect(tend.pane('src/a.ts')).toBe('1 export const a = 1;'));
  expect(tend.pane('shop/src/a · fresh')).toBe('Holds a constant.');
  expect(tend.paneRows('0 imports · 1 importer')).toEqual([expect.stringContaining('imported by  ✓ src/b.ts')]);
});

test('the filter looks in every field, and n keeps its own meaning outside a search [soak]', async () => {
  const tend = await renderTend(withRisk(), WIDE);
  await tend.sees('2 fresh');
  await tend.press('/', 'midnight', 'enter');
  expect(tend.pane('Modules')).toBe('- src/ 1/1 › ✓ b.ts');
  await tend.press('tab', '/', 'overflows', 'enter', 'n');
  expect(tend.text()).toContain('search: overflows (1 of 1)');
  await tend.press('escape', 'n');
  expect(tend.text()).toContain('Nothing in this list needs work');
});

test('stale annotations are grouped by cause under one diff, and one key confirms them as one change [soak]', async () => {
  const repo = withRisk();
  repo.write({ 'src/a.ts': 'export const a = 2;\n' });
  const before = repo.read();
  const tend = await renderTend(repo, WIDE);
  await tend.sees('2 stale');
  await tend.press('w');
  await tend.sees('export const a = 1;');
  expect(tend.text()).toContain('src/b.ts');
  await tend.press('c');
  await tend.sees('Confirmed 2 annotations');
  expect(repo.json('annotations', 'queue').queue.items).toEqual([]);
  await tend.press('u');
  await tend.until(() => expect(repo.read()).toBe(before));
});

test('i lists what depends on one export', async () => {
  const files = { 'src/c.ts': "import { b } from './b';\nexport const c = b;\n" };
  const tend = await renderTend(annotated(files, { 'src/a.ts': { summary: 'Holds a constant.' } }), WIDE);
  await tend.sees('export const a = 1;');
  await tend.press('i', 'down', 'enter');
  await tend.sees('src/c.ts');
});
