import { stripVTControlCharacters } from 'node:util';
import { Box } from 'ink';
import { expect, test } from 'vitest';
import { TendError } from '../../src/base/errors.ts';
import { AreaContext } from '../../src/ui/components/contexts.ts';
import { FormDialog } from '../../src/ui/dialogs/form.tsx';
import { FormStore } from '../../src/ui/dialogs/form-store.ts';
import { QuestionDialog } from '../../src/ui/dialogs/question.tsx';
import { QuestionStore } from '../../src/ui/dialogs/question-store.ts';
import { KeyDecoder } from '../../src/ui/input/keys.ts';
import { MouseContext, MouseTargets } from '../../src/ui/input/mouse.ts';
import { rendered } from '../../src/ui/stores/store.ts';
import { span } from '../../src/ui/text/line.ts';
import { KEYS, mouseReport } from '../support/screen.ts';
import { renderAt } from '../support/workbench.tsx';

async function open(Component, store, area = { width: 60, height: 14 }) {
  const mouse = new MouseTargets();
  const { lastFrame } = renderAt(
    area.width,
    <MouseContext value={mouse}>
      <AreaContext value={area}>
        <Box {...area}>
          <Component store={store} />
        </Box>
      </AreaContext>
    </MouseContext>,
  );
  const text = () => stripVTControlCharacters(lastFrame());
  const press = async (...reads) => {
    for (const read of reads) {
      const decoder = new KeyDecoder();
      for (const key of [...decoder.feed(KEYS[read] ?? read), ...decoder.flush()])
        await (key.at ? mouse.dispatch(key) : store.press(key));
      await rendered();
    }
  };
  await rendered();
  return { store, text, press, click: (word) => press(mouseReport('click', text(), word)) };
}

const ask = (choices, area = undefined, text = 'Really?') =>
  open(QuestionDialog, new QuestionStore({ title: 'Sure', text: [span(text)], choices }), area);
const FOUR = ['Cancel', 'First', 'Second', 'Third'];

test('a menu opens on its harmless choice', async () => {
  expect((await ask(FOUR)).text()).toMatch(/╭ Sure ─.*\n.*Really\?.*\n.*\n.*› Cancel.*\n.* {3}First/);
});

test.each([
  ['Enter', ['enter'], 0],
  ['two arrows', ['down', 'down', 'enter'], 2],
  ['a burst', ['jjj', 'enter'], 3],
  ['a burst that turns round', ['jjk', 'enter'], 1],
  ['up from the first choice', ['k', 'enter'], 0],
  ['down from the last choice', ['jjjjj', 'enter'], 3],
  ['Esc', ['j', 'escape'], 0],
  ['n', ['j', 'n'], 0],
])('%s chooses what it should', async (_keys, reads, chosen) => {
  const { store, press } = await ask(FOUR);
  await press(...reads);
  expect([store.isDone, store.chosen]).toEqual([true, chosen]);
});

test.each([
  ['an Enter in a burst', 'j\r', FOUR],
  ['a pasted Enter', '\x1b[200~j\r\x1b[201~', FOUR],
  ['a digit', '2', FOUR],
  ['y among several choices', 'y', FOUR],
  ['y in a burst', 'ky', ['No', 'Yes']],
])('%s chooses nothing', async (_keys, read, choices) => {
  const { store, press } = await ask(choices);
  await press(read);
  expect(store.isDone).toBe(false);
});

test('one click selects a choice, and a second one takes it', async () => {
  const { store, text, click } = await ask(FOUR);
  await click('Third');
  expect([text().includes('› Third'), store.isDone]).toEqual([true, false]);
  await click('Third');
  expect([store.isDone, store.chosen]).toEqual([true, 3]);
});

test('in a low terminal the menu scrolls, and its last choice can be taken', async () => {
  const { store, text, press } = await ask(FOUR, { width: 40, height: 6 });
  await press('jjj');
  expect(text()).toMatch(/Really\?[\s\S]*Second.*\n.*› Third/);
  await press('enter');
  expect(store.chosen).toBe(3);
});

test('a long text scrolls above its menu, and its control characters are spelled out', async () => {
  const { text, press } = await ask(['No', 'Yes\x1b]0;x\x07'], undefined, `${'line\n'.repeat(50)}the end\x1b[2J`);
  await press('G');
  expect(text()).toMatch(/the end\\x1b\[2J[\s\S]*› No[\s\S]*Yes\\x1b\]0;x\\x07/);
});

function fill(fields, area = undefined) {
  const read = (answers) => {
    if (answers[0] === '') throw new TendError('the name is missing.');
    return answers;
  };
  return open(FormDialog, new FormStore({ title: 'New', text: 'Say who.', fields, read }), area);
}

test('a form shows its problem, and gives its trimmed answers once they are right', async () => {
  const { store, text, press } = await fill([{ label: 'Name' }, { label: 'Town', value: 'Lyon' }]);
  await press('enter');
  expect(text()).toMatch(/Say who\.[\s\S]*Town {2}Lyon[\s\S]*The name is missing\./);
  await press(' Desk ', 'tab', '!', 'enter');
  expect(store.result).toEqual(['Desk', 'Lyon!']);
});

test('typing replaces a suggestion, a click goes to a field, and an Enter in a burst submits nothing', async () => {
  const { store, press, click } = await fill([
    { label: 'Name', value: 'a' },
    { label: 'Town', value: 'Lyon', isSuggestion: true },
  ]);
  await click('Town');
  await press('Oslo\r');
  expect([store.isDone, store.typedText()]).toEqual([false, 'Town: Oslo']);
});

test('a form that is too tall keeps the current field in view', async () => {
  const { text, press } = await fill(
    Array.from({ length: 20 }, (_, at) => ({ label: `Field ${at}.` })),
    { width: 40, height: 7 },
  );
  await press('\x1b[Z', 'last');
  expect(text()).toMatch(/Field 19\. +last/);
});

test('a menu keeps its selection when it is drawn again in a lower terminal', async () => {
  const { store, press } = await ask(FOUR);
  await press('jjj');
  const lower = await open(QuestionDialog, store, { width: 60, height: 6 });
  expect(lower.text()).toContain('› Third');
  await lower.press('k', 'enter');
  expect(store.chosen).toBe(2);
});
