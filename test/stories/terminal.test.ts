import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { RG } from '../support/artifacts.ts';
import { runTend, stopped, TEND, TestRepo, temporaryFolder } from '../support/repo.ts';
import { openTend, start } from '../support/screen.ts';
import { clashes, ID, STORE, summaries } from '../support/stores.ts';
import { eventually } from '../support/waiting.ts';
import { copyDemo } from '../support/workload.ts';

const many = () =>
  clashes(Array.from({ length: 300 }, (_, at) => `mod:shop/${'deep/'.repeat(at % 60)}f${String(at).padStart(3, '0')}`));
const CLEARS = /\[[23]J|\[H.\[J/;

/** tend inside a shell that prints before it and reports the terminal's state after it. */
function inShell(repo, command = '"$0" "$1"', options = {}) {
  const script = `echo earlier output; before=$(stty -g); ${command}; echo "status $?"; [ "$before" = "$(stty -g)" ] && echo restored; sleep 60`;
  return start('sh', ['-c', script, process.execPath, TEND], repo.root, options);
}

test.each([
  [40, 10],
  [80, 24],
  [200, 60],
])('at %ix%i every screen and dialog fits, and nothing is cleared [soak]', async (columns, rows) => {
  const screen = inShell(stopped(many()), undefined, { columns, rows });
  await screen.sees('? help');
  expect(screen.text()).toMatch(/╭ ours .*╮╭ theirs /);
  const keys = [
    'b',
    'c',
    'escape',
    'enter',
    'escape',
    'G',
    'e',
    'escape',
    'g',
    '?',
    'escape',
    ':',
    'escape',
    'O',
    'escape',
    '1',
    '3',
    'v',
    'v',
    'tab',
    'tab',
    'tab',
    'escape',
    '2',
    ...'j'.repeat(200),
  ];
  for (const key of keys) {
    await screen.press(key);
    const lines = screen.text().split('\n');
    expect(lines[0], key).toMatch(/\[\d \w+/);
    expect(lines.at(-1), key).toMatch(/Esc|\? help/);
    for (const line of lines.slice(1, -2))
      expect(line, `${key}\n${screen.text()}`).toMatch(new RegExp(`^[╭│╰].{${columns - 2}}[╮│┃╯]$`));
  }
  expect(screen.output).not.toMatch(CLEARS);
  screen.send('q');
  await screen.sees('restored');
  expect(screen.text()).toMatch(/^earlier output\nstatus 0\nrestored/);
});

/** The demo, with a session to show, and with texts that are too long and too wide for any terminal. */
function overfullDemo() {
  const root = copyDemo();
  const filler = `${'wide '.repeat(60)}${'x'.repeat(300)}\n\n`.repeat(70);
  const phases = Array.from({ length: 70 }, (_, at) => `### Phase ${at + 4}: ${'Wide '.repeat(60)}\n\n`).join('');
  runTend(root, ['fault', 'run', '--alert', 'AD000101', '--device', 'unlisted', '--var', `note=${'x'.repeat(300)}`]);
  const [{ file: log }] = JSON.parse(runTend(root, ['fault', 'list', '--json']).stdout).sessions;
  for (const file of ['AGENTS.md', RG, 'kb/wiki/hot.md', log]) appendFileSync(join(root, file), `\n${filler}`);
  appendFileSync(join(root, 'src/cart/total.ts'), `/*\n${filler}*/\n`);
  appendFileSync(join(root, '.ciagent/shop/ROADMAP.md'), `\n${phases}`);
  return { root };
}

test.each([
  [40, 10],
  [80, 24],
  [200, 60],
])('at %ix%i all nine screens fit with oversized data, and draw no emoji [soak]', async (columns, rows) => {
  const screen = inShell(overfullDemo(), undefined, { columns, rows });
  await screen.sees('? help');
  for (const [tab, loaded, ...keys] of [
    ['1 Inbox', 'items', 'G'],
    ['2 Review', 'To review', 'G'],
    ['3 Annotations', 'invoice.ts', 'tab', 'G'],
    ['4 Context', 'AGENTS.md', 'j', 'tab', 'G'],
    ['5 Artifacts', 'AD000101', 'tab', 'G', 'tab', 'G'],
    ['6 KB', 'Recent', 'tab', 'G'],
    ['7 Faults', 'escalated', 'enter', 'w', 'g'],
    ['8 Plan', 'Prices', 'G', 'l', 'l', 'l', 'l'],
    ['9 Factory', 'Sample issues', 'l', 'l', 'l', 'l'],
  ]) {
    await screen.act(tab[0], loaded);
    for (const key of [undefined, ...keys, '?', 'escape']) {
      if (key) await screen.press(key);
      const text = screen.text();
      const lines = text.split('\n');
      expect(lines[0], text).toContain(`[${tab[0]} `);
      expect(lines.at(-1), text).toMatch(/Esc|\? help/);
      const unclosed = lines.filter((line) => /^[╭│╰]/.test(line) && !/[╮│┃╯]$|╮ .*\[.+\]/.test(line));
      expect(unclosed, text).toEqual([]);
      // A dialog may cover the corners of what is beneath it.
      if (key !== '?') expect(new Set([...'╭╮╰╯'].map((corner) => text.split(corner).length)).size, text).toBe(1);
    }
  }
  expect(screen.output).not.toMatch(CLEARS);
  expect(screen.output).not.toMatch(/\p{Extended_Pictographic}|\p{Emoji_Presentation}/u);
  screen.send('q');
  await screen.sees('restored');
  expect(screen.text()).toMatch(/^earlier output\n/);
});

test('200 updates of a growing log clear nothing [soak]', async () => {
  const repo = new TestRepo({ 'live.log': '' });
  const screen = inShell(repo, '"$0" "$1" faults live.log', { columns: 80, rows: 24 });
  await screen.sees('following');
  for (let at = 0; at < 200; at++) {
    appendFileSync(repo.path('live.log'), `${'a long line\n'.repeat(30)}update ${at}.\n`);
    // The key spares the wait for the next look at the file.
    await screen.act('G', `update ${at}.`);
  }
  expect(screen.output).not.toMatch(CLEARS);
  screen.send('q');
  await screen.sees('restored');
  expect(screen.text()).toMatch(/^earlier output\nstatus 0\nrestored/);
});

test('a screen that is resized while a log streams in ends up as a fresh one [soak]', async () => {
  const repo = new TestRepo({ 'live.log': '' });
  const open = async (rows) => {
    const screen = await openTend(repo, { args: ['faults', 'live.log'], columns: 160, rows });
    await screen.sees('following');
    await screen.press('/', 'half typed');
    return screen;
  };
  const resized = await open(40);
  let count = 0;
  const stream = setInterval(() => appendFileSync(repo.path('live.log'), `line ${count++}. ${'~'.repeat(120)}\n`), 5);
  onTestFinished(() => clearInterval(stream));
  for (const [columns, rows] of [
    [60, 20],
    [160, 45],
    [160, 33],
  ]) {
    resized.resize(columns, rows);
    const from = count;
    await resized.until(() => [...resized.text().matchAll(/line (\d+)\./g)].some(([, at]) => Number(at) > from + 40));
  }
  clearInterval(stream);
  const fresh = await open(33);
  await fresh.sees(`line ${count - 1}.`);
  await resized.until(() => resized.text() === fresh.text());
  expect(resized.text()).toContain('half typed');
});

test('after resizing, the screen equals a fresh one, with the same selection and draft [soak]', async () => {
  const repo = stopped(clashes(['mod:a', 'mod:b', 'mod:c']));
  const [resized, fresh] = [
    await openTend(repo, { columns: 160, rows: 40 }),
    await openTend(repo, { columns: 160, rows: 33 }),
  ];
  for (const screen of [resized, fresh]) {
    await screen.sees('1 Inbox(1)');
    await screen.press('j', 'e', '!');
  }
  resized.resize(60, 20);
  await resized.until(() => /^╭ To review.{48}╮$/m.test(resized.text()));
  resized.resize(160, 33);
  await resized.until(() => resized.text() === fresh.text());
  expect(resized.pane('result')).toBe('Their mod:b!');
});

test('wide, joined and combining characters keep the divider in its column', async () => {
  const mixed = (word) => `${word} 合計を計算します。👩‍👩‍👧‍👦 e\u0301\tタブ 🇫🇷${'漢字'.repeat(15)} `.repeat(3);
  const screen = await openTend(stopped(summaries(mixed('ours'), mixed('theirs'))), { columns: 81, rows: 40 });
  const top = screen
    .text()
    .split('\n')
    .findIndex((line) => line.startsWith('╭ ours'));
  const divider = screen.text().split('\n')[top].indexOf('╮');
  for (const line of screen.lines().slice(top + 1, top + 1 + screen.paneCells('ours').length)) {
    expect([0, divider, divider + 1, 80].map((x) => line.getCell(x).getChars()).join('')).toMatch(/^[│┃]{4}$/);
  }
  expect(screen.pane('theirs').split('👩‍👩‍👧‍👦')).toHaveLength(4);
  expect(screen.pane('theirs').match(/漢/g)).toHaveLength(45);
});

test('control characters in a note are shown and not obeyed', async () => {
  const screen = await openTend(stopped(summaries('a\x1b]0;owned\x07b\x1b[2J', 'pay\u200bment \u202e')));
  expect([screen.pane('ours'), screen.pane('theirs')]).toEqual([
    'a\\x1b]0;owned\\x07b\\x1b[2J',
    'pay\\u{200b}ment \\u{202e}',
  ]);
  expect(screen.output).not.toContain('\x07');
});

test('keys in one read each count, and a paste runs nothing [soak]', async () => {
  const repo = stopped(clashes(['mod:a', 'mod:b', 'mod:c', 'mod:d', 'mod:bgp']));
  const screen = await openTend(repo);
  await screen.act('jjj', '4 of 5');
  await screen.act('\x1b[200~o\rs\ry\rq\x1b[201~', 'Pasted text runs no commands');
  await screen.act('/bgp\r', 'filter: bgp');
  expect(screen.pane('ours')).toBe('Our mod:bgp');
  expect(repo.read()).toContain('<<<<<<<');
  await screen.press('escape');
  await screen.act('got', '3 fields to review');
  expect([repo.note('mod:a'), repo.note('mod:b')]).toEqual([{ summary: 'Our mod:a' }, { summary: 'Their mod:b' }]);
});

test('Ctrl-L repairs a screen that something else wrote on [soak]', async () => {
  const screen = await openTend(stopped(summaries()), { columns: 140 });
  await screen.sees('1 Inbox(1)');
  const whole = screen.text();
  await new Promise((done) => screen.terminal.write('\x1b[5;5Hgraffiti', done));
  await screen.press('\x0c');
  expect(screen.text()).toBe(whole);
});

test('the screen works under CI=true [soak]', async () => {
  const repo = stopped(summaries());
  const screen = await openTend(repo, { env: { CI: 'true' } });
  await screen.act('s', '› Cancel');
  await screen.act('j', '› Stage with 1 review open');
});

test.each(['echo | "$0" "$1"', '"$0" "$1" | cat', 'TERM=dumb "$0" "$1"'])(
  '`%s` prints the status as plain text',
  async (command) => {
    const screen = inShell(stopped(summaries()), command);
    await screen.sees('restored');
    expect(screen.output).toContain(`1 field to review in ${STORE}`);
    expect(screen.output).not.toContain('\x1b');
  },
);

test.each(['echo | "$0" "$1" $name', '"$0" "$1" $name | cat', 'TERM=dumb "$0" "$1" $name'])(
  '`%s` gives plain text in place of every screen [soak]',
  async (command) => {
    const names = 'inbox review annotations context artifacts kb faults plan factory';
    const screen = inShell(stopped(summaries()), `for name in ${names}; do echo "<$name>"; ${command}; done`);
    await screen.until(() => /restored/.test(screen.output) || screen.output.includes('\x1b'));
    expect(screen.output).not.toContain('\x1b');
    expect(screen.output).not.toMatch(/^\s+at |raw mode|>\s+(<|status)/im);
  },
);

const raising = (code) => `"$0" --import 'data:text/javascript,process.stdout.on("resize",()=>{${code}})' "$1"`;

test.each([
  ['Ctrl-C', undefined, 130],
  ['SIGTERM', raising('process.kill(process.pid)'), 143],
  ['a crash', raising('throw new Error("boom")'), 1],
])('the terminal is restored after %s', async (cause, command, status) => {
  const screen = inShell(stopped(summaries()), command);
  await screen.sees(ID.slice(4));
  if (command) screen.resize(120, 40);
  else screen.send('\x03');
  await screen.sees('restored');
  expect(screen.text()).toContain(`status ${status}`);
  expect(screen.text().includes('Error: boom')).toBe(cause === 'a crash');
  expect(screen.terminal.buffer.active.type).toBe('normal');
  expect(screen.terminal.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true });
});

test('closing the terminal ends the program without a crash', async () => {
  const folder = temporaryFolder();
  const script = `trap '' HUP; "$0" "$1"; echo $? > "$2"`;
  const screen = start('sh', ['-c', script, process.execPath, TEND, join(folder, 'status')], stopped(summaries()).root);
  await screen.sees('? help');
  screen.child.destroy();
  await eventually(() => expect(readFileSync(join(folder, 'status'), 'utf8')).toBe('129\n'));
});

test('after Ctrl-Z, a resize and fg, the screen has the new size [soak]', async () => {
  const repo = stopped(summaries());
  const screen = start('bash', ['--norc', '-i'], repo.root, { columns: 120, rows: 40, env: { PS1: 'shell> ' } });
  screen.send(`'${process.execPath}' '${TEND}'\r`);
  await screen.sees('? help');
  screen.send('\x1a');
  await screen.sees('Stopped');
  screen.resize(80, 24);
  screen.send('fg\r');
  const fresh = await openTend(repo, { columns: 80, rows: 24 });
  await screen.until(() => screen.text() === fresh.text(), 'the same screen as a new start');
});
