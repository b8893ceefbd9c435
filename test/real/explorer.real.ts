import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { edit, FS, networkRepo } from '../support/artifacts.ts';

const HOSTILE = '</script><img src=x onerror="document.title=1"><!--';
const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

async function explore(repo) {
  expect(repo.tend('ia', 'explore').status).toBe(0);
  const executablePath =
    process.env.CHROMIUM ?? spawnSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).stdout.trim();
  const browser = await chromium.launch({ executablePath, args: OFFLINE });
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error)).on('console', (message) => faults.push(message.text()));
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.goto(pathToFileURL(repo.path('docs/index.html')).href);
  const shows = (ids) =>
    expect.poll(() => page.locator('summary b').allTextContents(), { timeout: 20_000 }).toEqual(ids);
  return { page, shows };
}

test('the page finds faults by line, keyword, id and filter, and shows the gaps', async () => {
  const repo = networkRepo();
  repo.git('remote', 'add', 'origin', 'git@forge.example:net/faults.git');
  const { page, shows } = await explore(repo);
  await page.getByLabel('Log lines').fill('x %ADJCHANGE: neighbor 192.0.2.1 in vrf red Down Admin. shutdown');
  await shows(['AD000101']);
  await page.getByText('RAW000101 Repair Action Workflow').click();
  await page.getByText('name: remove_shutdown').waitFor();
  await page.getByLabel('Type').selectOption('Fault Signature');
  await shows(['FS000101']);
  expect(await page.getByRole('link', { name: FS }).getAttribute('href')).toBe(
    `https://forge.example/net/faults/blob/main/${FS}`,
  );
  await page.getByLabel('Type').selectOption('');
  await page.getByLabel('Log lines').fill('');
  await page.getByLabel('Search').fill('rx_power');
  await shows(['AD000102']);
  await page.getByLabel('Severity').selectOption('MAJOR');
  await shows([]);
  expect(await page.locator('td').allTextContents()).toEqual(['gap', '1', '1', 'gap', 'gap', '1']);
  await page.locator('td button').first().click();
  await shows(['AD000102']);
});

test('an id needs no zeros, and a group without products is in the grid', async () => {
  const repo = networkRepo();
  edit(repo, FS, / {2}product_ids: .*\n/, '');
  const { page, shows } = await explore(repo);
  await page.getByLabel('Search').fill('ad102');
  await shows(['AD000102']);
  await page.getByRole('row', { name: '(none named)' }).getByRole('button').click();
  await shows(['AD000101']);
});

test('markup in an artifact stays text, and a runaway pattern is skipped by name', async () => {
  const repo = networkRepo();
  edit(repo, FS, /description: .*/, `description: '${HOSTILE}'`);
  edit(repo, FS, /value: '.*'/, () => "value: '(a+)+$'");
  const { page, shows } = await explore(repo);
  await page.getByLabel('Search').fill('fs000101');
  await page.getByLabel('Type').selectOption('Fault Signature');
  await shows(['FS000101']);
  expect([
    await page.locator('dd').first().textContent(),
    await page.locator('img').count(),
    await page.title(),
  ]).toEqual([HOSTILE, 0, 'Fault intelligence']);
  await page.getByLabel('Log lines').fill(`${'a'.repeat(60)}!`);
  await page.getByText('A pattern of AD000101 was skipped').waitFor();
});

test('a product id that is a pattern covers the products that it matches', async () => {
  const repo = networkRepo();
  edit(repo, FS, /product_ids: .*/, 'product_ids: ["NCS 5[57]00.*"]');
  edit(
    repo,
    FS.replace(/AD000101.*/, 'AD000102-port-flap-low-light/FS000102-PORT_FLAP_LOW_LIGHT.yml'),
    /product_ids: .*/,
    'product_ids: [NCS 5500]',
  );
  const { page, shows } = await explore(repo);
  const cells = await page.getByRole('row', { name: 'NCS 5500' }).getByRole('cell').allTextContents();
  expect(cells).toEqual(['1', '1']);
  await page.getByLabel('Platform').selectOption('NCS 5500');
  await shows(['AD000101', 'AD000102']);
});
