import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { annotatedShop } from '../support/factory.ts';
import { TestRepo, temporaryFolder } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';
import { BUILDING, block, SPEC, standInSite } from '../support/site.ts';
import { eventually } from '../support/waiting.ts';
import { copyDemo } from '../support/workload.ts';

const open = (site, env = {}, args = ['factory']) =>
  openTend(site.repo, { args, columns: 80, rows: 24, env: { ...site.env, ...env } });

test('from the inbox, an owner compares the spec, edits it, approves it, follows the build and reads its diff [soak]', async () => {
  const until = join(temporaryFolder(), 'go');
  const site = await standInSite([{ ...BUILDING, until }]);
  const issue = await site.issue();
  await site.say(issue, block(SPEC.replace('hello', 'bye')), 'bot');
  await site.say(issue, `Better \x1b[2J now.\r\n${block(`${SPEC}\n<!-- unseen -->`)}`, 'bot');
  const screen = await open(site, { EDITOR: stubEditor('sed -i s/Write/Create/ "$1"') }, []);
  await screen.sees('Spec to approve: #1 Greet people');
  await screen.act('enter', '<!-- unseen -->');
  await screen.press('l');
  expect(screen.markedIn('#1')).toMatch(/^bye hello/);
  await screen.act('l', 'Better \\x1b[2J now.');

  await screen.act('e', 'Save the spec of #1?');
  await screen.press('j');
  await screen.act('enter', 'Saved the spec');
  expect((await site.lastReply(issue)).body).toMatch(/^Better .* now\.\r\n<!--.*\n# Spec.*\n\nCreate hello/);
  await screen.act('h', '+ Create hello');
  await screen.act('u', 'Nothing to undo');
  await screen.press('h');
  await screen.sees('Create hello');
  await screen.act('a', 'Build #1 from this spec?');
  await screen.act('y', 'tend factory watch');
  const { sha256 } = await site.json('factory', 'spec', issue);
  expect(site.forge.events.at(-1)).toMatchObject({ user: { login: 'owner' }, body: `@agent build --spec ${sha256}` });

  const watching = site.watchOnce();
  await screen.sees('write hello.txt');
  writeFileSync(until, '');
  await watching;
  await screen.sees('+ hello');
  await screen.sees('in all: $0.0045');
});

test('a spec that changes under an edit or an approval is neither overwritten nor built, and the draft is kept [soak]', async () => {
  const site = await standInSite();
  const issue = await site.issue();
  const { id } = await site.say(issue, block(SPEC), 'bot');
  const change = (text) => site.api('PATCH', `issues/comments/${id}`, { body: block(text) });
  const screen = await open(site, { EDITOR: stubEditor('echo Mine >> "$1"') });
  await screen.sees('Write hello.txt');
  await screen.act('e', 'Save the spec');
  await change('Theirs');
  await screen.act('y', 'The comment has changed meanwhile');
  await screen.act('escape', 'Theirs');
  await screen.act('e', 'began from an older spec');
  expect(screen.pane('Save the spec')).toContain('+ Mine + Mine');
  await screen.press('escape');

  await screen.act('a', 'Your draft is not saved');
  await change('Changed again');
  await screen.act('y', 'changed since it was shown');
  expect(site.forge.events.map(({ body }) => body)).toEqual([block('Changed again')]);
});

test('a forge that hangs holds up no key, and one that fails is named [soak]', async () => {
  const site = await standInSite();
  await site.issue();
  let fail = (_answer) => {};
  const failure = new Promise((resolve) => {
    fail = resolve;
  });
  site.forge.before = () => failure;
  const screen = await open(site);
  await screen.sees('Asking the forge');
  await screen.act('1', 'Nothing needs you');
  fail([401]);
  await screen.sees('does not accept TEND_FORGE_TOKEN');
  site.forge.before = () => undefined;
  await screen.press('9');
  await screen.act('r', 'not started');
  await screen.act('p', 'Plan #1?');
  await screen.press('y');
  await eventually(() => expect(site.forge.events.at(-1)?.body).toBe('@agent plan'));
});

test('with no forge the screen says how to set one, and the demo shows samples that cannot be acted on [soak]', async () => {
  await (await openTend(new TestRepo(), { args: ['factory'] })).sees('TEND_FORGE_URL');
  const root = copyDemo();
  const screen = await openTend({ root }, { args: ['factory'] });
  await screen.sees('Sample issues');
  await screen.sees('src/billing/receipt.ts');
  await screen.act('a', 'This is a sample');
});

test('a reviewer sees what is wrong with a pull request, requests a change to a line, and reads the step log [soak]', async () => {
  const site = await standInSite([BUILDING, { write: { 'hello.txt': 'bonjour\n' } }], {
    'tend.config.yml': 'factory: {verify: ["true"]}\n',
  });
  site.forge.statuses = [{ context: 'ci/lint', status: 'failure', description: '2 problems' }];
  await site.tend('factory', 'build', await site.issue(), '--allow-host');
  const screen = await open(site, { EDITOR: stubEditor('echo "hello.txt:1: In French." >> "$1"') });
  await screen.sees('✗ ci/lint failure · 2 problems');
  expect(screen.text()).toMatch(/needs work.*Verification passed.*│ 1 \+ hello/s);
  await screen.act('x', 'This starts a paid run');
  await screen.act('y', 'Requested changes');
  expect(site.forge.reviews).toMatchObject([
    { user: { login: 'owner' }, lines: [{ path: 'hello.txt', position: 1, body: 'In French.' }] },
  ]);
  await site.watchOnce();
  await screen.sees('hello.txt:1 In French.');
  await screen.act('l', 'revision · ok · verified');
  await screen.sees('true passed');
});

test('an issue is opened from a requirement of the plan, and from the Factory screen [soak]', async () => {
  const site = await annotatedShop(await standInSite());
  const screen = await open(site, { EDITOR: stubEditor('echo Soon >> "$1"') }, ['plan']);
  await screen.act('l', 'Totals are rounded');
  await screen.act('o', 'Opening it starts no run');
  await screen.act('y', 'Opened #1');
  await screen.act('o', '#1 has the same title');
  await screen.press('escape');
  await screen.act('9', 'not started');
  await screen.act('o', 'Open this issue');
  await screen.act('y', '2 issues');
  expect(site.forge.issues).toMatchObject([
    { user: { login: 'owner' }, title: 'PAY-01: Totals are rounded', body: expect.stringMatching(/PAY-01.*\n\nSoon$/) },
    { title: 'Soon' },
  ]);
});
