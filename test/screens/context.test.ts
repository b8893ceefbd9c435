import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';
import { renderTend } from '../support/workbench.tsx';

const project = () => new TestRepo({ 'package.json': JSON.stringify({ scripts: { test: 'jest' } }) });

function bootstrapped() {
  const repo = project();
  repo.tend('context', 'bootstrap');
  return repo;
}

test('with no context it offers one, file by file and side by side, and Esc writes nothing', async () => {
  const repo = project();
  const tend = await renderTend(repo, { screen: 'context' });
  expect(tend.pane('Context')).toContain('There are none yet. Press I');
  await tend.press('I');
  expect(tend.paneRows('AGENTS.md · 1 of 6')[0]).toMatch(/^no file yet +│ from the repository$/);
  await tend.press('y', 'escape');
  expect([tend.pane('Context'), repo.status()]).toEqual([expect.stringContaining('There are none yet'), '']);
});

test('the status takes its own rows, and what agents read first fills the rest', async () => {
  const tend = await renderTend(bootstrapped(), { screen: 'context', columns: 160, rows: 48 });
  expect(tend.paneRows('Why')).toEqual([expect.stringMatching(/^Fresh: /)]);
  expect(tend.pane('What agents read first')).toContain('npm');
});

test('the filter looks in the text of each file', async () => {
  const tend = await renderTend(bootstrapped(), { screen: 'context' });
  await tend.press('/', 'jest', 'enter');
  expect(tend.pane('Context')).toContain('build-and-test');
  expect(tend.pane('Context')).not.toContain('Status');
});
