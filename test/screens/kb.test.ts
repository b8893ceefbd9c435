import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';
import { renderTend } from '../support/workbench.tsx';

const filler = Array.from({ length: 80 }, (_, at) => `Paragraph ${at}.`).join('\n\n');
const vault = () =>
  new TestRepo({
    'kb/Home.md': `See [[Router]].\n\n${filler}\n\nThe spare fan.`,
    'kb/Router.md': 'It has two power supplies.',
  });

test('with no vault, it says which key makes one', async () => {
  const tend = await renderTend(new TestRepo(), { screen: 'kb' });
  expect(tend.pane('KB')).toContain('Press I to make one');
});

test('in the list / searches the vault, and a click on either row of a result selects it', async () => {
  const tend = await renderTend(vault(), { screen: 'kb' });
  await tend.press('/', 'router', 'enter');
  expect(tend.pane('Search · 2 pages')).toMatch(/^› Router/);
  await tend.mouse('click', '    See');
  expect(tend.pane('Search')).toContain('› Home');
  await tend.press('/', 'clearLine', 'absent');
  expect(tend.pane('Search · 0 pages')).toBe('Nothing matches "absent".');
});

test('in a page / searches that page, and n makes no new page until the search has ended', async () => {
  const tend = await renderTend(vault(), { screen: 'kb' });
  await tend.press('enter', '/', 'spare fan', 'enter', 'n');
  expect(tend.pane('Home.md')).toContain('The spare fan.');
  expect(tend.text()).not.toContain('New page');
  await tend.press('escape', 'n');
  expect(tend.text()).toContain('New page');
});

test('a link is followed, the backlinks take only their own rows, and the path is copied', async () => {
  const tend = await renderTend(vault(), { screen: 'kb' });
  await tend.press('enter', 'l', 'enter');
  expect(tend.paneRows('Linked from 1 page')).toEqual([expect.stringContaining('Home')]);
  await tend.press('y', 'jj', 'enter');
  expect(tend.clipboard()).toBe('kb/Router.md');
});
