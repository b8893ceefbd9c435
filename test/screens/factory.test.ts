import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';
import { block, SPEC, standInSite } from '../support/site.ts';
import { renderTend } from '../support/workbench.tsx';

test('with no forge, it says how to connect one', async () => {
  const tend = await renderTend(new TestRepo(), { screen: 'factory' });
  await tend.sees('TEND_FORGE_URL');
});

test('it says that it is asking the forge, and then why that failed', async () => {
  const site = await standInSite();
  let answer = (_reply) => {};
  const answered = new Promise((resolve) => {
    answer = resolve;
  });
  site.forge.before = () => answered;
  const tend = await renderTend(site.repo, { screen: 'factory', env: site.env });
  expect(tend.pane('Factory')).toContain('Asking the forge');
  answer([401]);
  await tend.sees('does not accept TEND_FORGE_TOKEN');
});

test('the filter looks in the comments, and each view says when it has nothing to show', async () => {
  const site = await standInSite();
  await site.issue();
  await site.say(await site.issue(), `A penguin is needed.\n${block(SPEC)}`, 'bot');
  const tend = await renderTend(site.repo, { screen: 'factory', env: site.env });
  await tend.sees('2 issues');
  await tend.press('/', 'penguin', 'enter');
  expect(tend.pane('#2')).toContain('Write hello.txt');
  for (const [view, text] of Object.entries({
    Changes: 'no earlier spec',
    'Pull request': 'Nothing has been built',
    Runs: 'No run yet',
  })) {
    await tend.mouse('click', view);
    expect(tend.pane('#2')).toContain(text);
  }
});
