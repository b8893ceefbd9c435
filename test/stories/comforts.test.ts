import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stopped, temporaryFolder } from '../support/repo.ts';
import { openTend, stubEditor } from '../support/screen.ts';
import { clashes, summaries } from '../support/stores.ts';

test('the mouse selects and chooses, the clipboard is reached, and the mouse is given back to an editor and the shell [soak]', async () => {
  const repo = stopped(clashes(['mod:first', 'mod:second']));
  const screen = await openTend(repo, { env: { EDITOR: stubEditor('echo editing; read line') } });
  const copied = [];
  screen.terminal.parser.registerOscHandler(52, (data) => copied.push(atob(data.slice(2))) > 0);
  await screen.mouse('click', 'second');
  await screen.press('y');
  await screen.mouse('click', 'Ours ');
  await screen.mouse('click', 'Ours ');
  expect(copied).toEqual(['Our mod:second']);

  screen.send('E');
  await screen.sees('editing');
  expect(screen.terminal.modes.mouseTrackingMode).toBe('none');
  await screen.act('enter', 'You changed nothing');
  expect(screen.terminal.modes.mouseTrackingMode).toBe('vt200');
  await screen.quit();
  expect(screen.terminal.modes.mouseTrackingMode).toBe('none');
});

test('personal settings turn the mouse off and change a colour, and Ctrl-C quits in an extended keyboard mode [soak]', async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'tend'));
  writeFileSync(join(folder, 'tend/config.yml'), 'version: 1\nmouse: false\ncolors:\n  theirs: yellow\n');
  const screen = await openTend(stopped(summaries()), { env: { XDG_CONFIG_HOME: folder } });
  expect(screen.terminal.modes.mouseTrackingMode).toBe('none');
  expect(screen.pane('theirs', (cell) => cell.getFgColor() === 3)).toBe('with backoff');
  await screen.press('\x1b[99;5u');
  await screen.until(() => screen.exit);
  expect(screen.exit.exitCode).toBe(130);
});
