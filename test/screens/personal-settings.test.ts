import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withHost } from '../../src/base/host.ts';
import { SCREENS } from '../../src/screens/registry.ts';
import { shellKeys } from '../../src/screens/shell/keys.ts';
import { OpenScreens } from '../../src/screens/shell/open-screens.ts';
import { readPersonalSettings } from '../../src/screens/shell/personal-settings.ts';
import { stopped, temporaryFolder } from '../support/repo.ts';
import { summaries } from '../support/stores.ts';
import { renderTend } from '../support/workbench.tsx';

function envWith(text) {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'tend'));
  writeFileSync(join(folder, 'tend/config.yml'), text);
  return { XDG_CONFIG_HOME: folder };
}

const read = (text) => withHost({ env: envWith(text) }, readPersonalSettings);

async function problemsIn(text) {
  const findings = await new OpenScreens(undefined, await read(text)).checkSettings();
  return findings.map(({ line, message }) => `${line}: ${message}`);
}

const CLEAN =
  'version: 1\nmouse: false\ncolors:\n  ours: greenBright\nkeys:\n  review:\n    keep-ours: [ctrl+a, pageup]\n';

test.each([
  ['clean', CLEAN],
  ['with a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  [
    'in other spellings',
    '# Mine\n\nMouse: off\ncolours:\n  Ours: bright green\nKeys:\n  Review:\n    keep_ours: [Ctrl-A, PgUp]\n',
  ],
])('settings that are %s read the same', async (_how, text) => {
  expect(await read(text)).toMatchObject({
    mouse: false,
    colors: { ours: 'greenBright' },
    rebindings: [{ section: 'review', name: 'keep-ours', keys: ['ctrl+a', 'pageup'] }],
    findings: [],
  });
});

test.each([
  ['version: 1\nmose: false', '2: There is no setting "mose". Did you mean "mouse"?'],
  ['version: 2', '1: This release reads version 1.'],
  ['mouse: sometimes', '1: mouse must be true or false.'],
  ['colors:\n  our: red', '2: There is no colour setting "our". Did you mean "ours"?'],
  ['colors:\n\n  ours: gren', '3: There is no colour "gren". Did you mean "green"?'],
  ['colors: red', '1: colors must be lines of "name: value".'],
  ['keys:\n  reviw:\n    accept: A', '2: There is no screen "reviw". Did you mean "review"?'],
  ['keys:\n  review:\n    acept: A', '3: There is no action "acept". Did you mean "accept"?'],
  ['keys:\n  plan:\n    keep-ours: A', '3: There is no action "keep-ours".'],
  ['keys:\n  review:\n    accept: hyper+a', '3: There is no key "hyper+a".'],
  ['keys:\n  review:\n    accept: Ctrl-C', '3: ctrl+c cannot be bound'],
  ['keys:\n  review:\n    accept: t', '3: "t" is already the key of keep-theirs on the review screen.'],
  ['keys:\n  review:\n    accept: q', '3: "q" is already the key of quit on the review screen.'],
  ['keys:\n  everywhere:\n    undo: z', '3: "z" is already the key of zoom on the faults screen.'],
  ['keys:\n  review:\n    accept: Z\n    combine: Z', '4: "Z" is already the key of accept'],
  ['mouse: true\nmouse: false', '2: mouse is set twice.'],
  ['keys:\n  review: [', '2: '],
])('%j is reported with its line', async (text, start) => {
  const problems = await problemsIn(text);
  expect(problems.map((problem) => problem.slice(0, start.length))).toEqual([start]);
});

test.each([
  ['nothing', ''],
  ['two keys that swap places', 'keys:\n  review:\n    keep-ours: t\n    keep-theirs: o'],
  ['an action with no key', 'keys:\n  review:\n    keep-all-ours: []\n    accept: O'],
  ['digits and letters that YAML might take for other things', 'keys:\n  plan:\n    record: [0, Y]'],
])('a file with %s has no finding', async (_what, text) => {
  expect(await problemsIn(text)).toEqual([]);
});

test('no two actions of a screen have the same name', async () => {
  for (const { title, load } of SCREENS) {
    const names = [...(await load()).screen.keys, ...shellKeys].map(({ name }) => name);
    expect(
      names.filter((name, at) => names.indexOf(name) !== at),
      title,
    ).toEqual([]);
  }
});

test('a new key acts, the old one does not, and the footer and the messages name the new one [soak]', async () => {
  const repo = stopped(summaries());
  const tend = await renderTend(repo, { env: envWith('keys:\n  review:\n    keep-ours: h\n    stage: ctrl+s') });
  expect(tend.footer()).toMatch(/^ h ours .* Ctrl-S stage/);
  await tend.press('o');
  expect(repo.read()).toContain('<<<<<<<');
  await tend.press('h');
  expect(tend.text()).toContain('Press Ctrl-S to stage it');
});

test('a line that conflicts is ignored, and the Inbox names it [soak]', async () => {
  const repo = stopped(summaries());
  const tend = await renderTend(repo, { env: envWith('keys:\n  review:\n    keep-ours: t') });
  await tend.sees('Your settings, line 3');
  await tend.press('t');
  expect(repo.note().summary).toBe('Retries with backoff.');
  await tend.press('1');
  expect(tend.pane('Details')).toMatch(/1 line of your settings is ignored.*config.yml:3:5/);
});

test('a shared key that conflicts on one screen is ignored on all [soak]', async () => {
  const env = envWith('keys:\n  everywhere:\n    search: t\n');
  const tend = await renderTend(stopped(summaries()), { screen: 'inbox', env });
  await tend.sees('/ filter');
});
