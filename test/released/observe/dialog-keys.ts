import { existsSync } from 'node:fs';
import { TestRepo } from '../../support/repo.ts';
import { openTend } from '../../support/screen.ts';
import { SHOP } from '../../support/shop.ts';

/** Each key is pressed with the cursor in `one tw|o`. An X is then typed, which shows where the cursor went. */
const EDITING_KEYS = {
  'ctrl+a': '\x01',
  'ctrl+b': '\x02',
  'ctrl+d': '\x04',
  'ctrl+e': '\x05',
  'ctrl+f': '\x06',
  'ctrl+k': '\x0b',
  'ctrl+u': '\x15',
  'ctrl+w': '\x17',
  'alt+b': '\x1bb',
  'alt+f': '\x1bf',
  'ctrl+left': '\x1b[1;5D',
  'ctrl+right': '\x1b[1;5C',
  backspace: '\x7f',
  delete: '\x1b[3~',
  home: '\x1b[H',
  end: '\x1b[F',
  left: '\x1b[D',
  right: '\x1b[C',
};

/** Each sequence is pressed in the dialog that asks whether to set the repository up. */
const ANSWERS = [['enter'], ['escape'], ['n'], ['q'], ['j', 'k', 'enter'], ['y'], ['j', 'enter'], ['down', 'enter']];

async function textFieldFacts() {
  const screen = await openTend(new TestRepo(SHOP));
  const facts = [];
  for (const [name, key] of Object.entries(EDITING_KEYS)) {
    await screen.press(':', 'one two', EDITING_KEYS.left, key, 'X');
    const [text] = /(one )?[a-z]*X[a-z]*( two)?/.exec(screen.text()) ?? [];
    facts.push(`text-field ${name} turns "one tw|o" into "${text?.replace('X', '|')}"`);
    await screen.press('escape');
  }
  await screen.press(':', 'q');
  if (!screen.exit) facts.push('text-field q does not quit');
  await screen.press('\x03');
  await screen.until(() => screen.exit, 'the exit');
  return [...facts, 'text-field ctrl+c quits'];
}

async function dialogFacts() {
  const facts = [];
  for (const keys of ANSWERS) {
    const repo = new TestRepo(SHOP);
    const screen = await openTend(repo, { args: ['inbox'] });
    await screen.act('S', '.gitattributes');
    await screen.press(...keys);
    // The workbench quits on this key only if the dialog has closed.
    await screen.quit();
    facts.push(`dialog ${keys.join(' ')} ${existsSync(repo.path('.mcp.json')) ? 'accepts' : 'declines'}`);
  }
  return facts;
}

/** No table lists the keys of text fields and dialogs, so they are pressed in a terminal. */
export const observeDialogKeys = async () => (await Promise.all([textFieldFacts(), dialogFacts()])).flat();
