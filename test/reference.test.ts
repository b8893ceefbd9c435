import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { buildProgram } from '../src/cli/program.ts';
import { SCREENS } from '../src/screens/registry.ts';
import { shellKeys } from '../src/screens/shell/keys.ts';
import { keyName } from '../src/ui/input/bindings.ts';

const INTRODUCTION = `# Keys

<!-- Generated from the key tables: run \`npx vitest run reference --update\`. -->

\`?\` shows these on the screen, and \`:\` finds one by name. \`--read-only\` disables those that write.
In a text field only Esc and Ctrl-C are global, and the usual line-editing keys work (Ctrl-A, Ctrl-E, Ctrl-W, Ctrl-U, Ctrl-K).
A dialog opens on its harmless choice; Enter takes the selected one, and \`y\` the other of two, unless it arrived together with other keys.
Your [personal settings](workbench.md#personal-settings) can give any name in these tables other keys.
`;

function section(title, table) {
  const rows = table.map(
    ({ name, keys, label, writes }) =>
      `| ${keys.map((key) => `\`${keyName(key)}\``).join(' ')} | ${label} | ${writes ? 'yes' : ''} | \`${name}\` |`,
  );
  return `\n## ${title}\n\n| Key | Does | Writes | Name |\n|---|---|---|---|\n${rows.join('\n')}\n`;
}

test('docs/keys.md matches the key tables', async () => {
  const screens = await Promise.all(SCREENS.map(async ({ title, load }) => section(title, (await load()).screen.keys)));
  const page = INTRODUCTION + section('Everywhere', shellKeys) + screens.join('');
  await expect(page).toMatchFileSnapshot('../docs/keys.md');
});

const program = await buildProgram();
const cell = (text) => text.replaceAll('|', '\\|').replace(/\s+/g, ' ');
const under = (command) =>
  command
    .createHelp()
    .visibleCommands(command)
    .filter((child) => child.name() !== 'help')
    .flatMap((child) => [child, ...under(child)]);
const pathOf = (command) => (command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name());
const choicesOf = ({ argChoices }) => (argChoices ? ` (${argChoices.join(', ')})` : '');
const COMMON = ['--dry-run', '--yes', '--strict'];

function commandRow(command) {
  const given = command.commands.length > 0 ? [] : command.registeredArguments;
  const words = given.map(
    (each) =>
      `${each.required ? '<' : '['}${each.argChoices?.join('|') ?? each.name()}${each.variadic ? '...' : ''}${each.required ? '>' : ']'}`,
  );
  const flags = command.options.map(
    (flag) => `\`${flag.flags}\`${COMMON.includes(flag.long) ? '' : ` ${flag.description}${choicesOf(flag)}`}`,
  );
  return `| ${[`\`${[pathOf(command), ...words].join(' ')}\``, command.description(), flags.join('<br>')].map(cell).join(' | ')} |`;
}

test('docs/commands.md matches the commands', async () => {
  const table = (title, commands) =>
    `\n## ${title}\n\n| Command | Does | Flags |\n|---|---|---|\n${commands.map(commandRow).join('\n')}\n`;
  const top = under(program).filter(({ parent }) => parent === program);
  const page = `# Commands

<!-- Generated from the commands: run \`npx vitest run reference --update\`. -->

\`tend [SCREEN]\` opens the workbench, and so does a group's name alone. Every command takes \`-C DIR\`, \`--json\`, \`--read-only\` and
\`--help\`, which has an example. \`--dry-run\` shows the change and writes nothing, \`--yes\` does not ask, and \`--strict\` fails on
warnings too. [Scripting](scripting.md) has the exit codes and the JSON.
${table(
  'General',
  top.filter(({ commands }) => commands.length === 0),
)}${top
  .filter(({ commands }) => commands.length > 0)
  .map((group) => table(group.name(), [group, ...under(group)]))
  .join('')}`;
  await expect(page).toMatchFileSnapshot('../docs/commands.md');
});

const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true }).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (file) => readFileSync(file, 'utf8');

test.each(PAGES)('%s links only to what exists, and shows only commands and flags that do', (page) => {
  const anchorsIn = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const [link, path, anchor] of read(page)
    .replace(/`.*?`/g, '')
    .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
    const file = path ? join(dirname(page), path) : page;
    expect(existsSync(file) && (!anchor || anchorsIn(file).includes(anchor)), link).toBe(true);
  }
  for (const [line] of read(page).matchAll(/^tend(?: -C \S+)? [a-z][^#|\n]*/gm)) {
    const words = line
      .replace(/ -C \S+|"[^"]*"|'[^']*'/g, '')
      .trim()
      .split(/\s+/);
    const command = under(program).findLast((each) => `${words.join(' ')} `.startsWith(`${pathOf(each)} `));
    const flags = [command, command?.parent, program].flatMap((each) => each?.options.map(({ long }) => long));
    expect(command, line).toBeDefined();
    expect(
      words.filter((word, at) =>
        word.startsWith('--') ? !flags.includes(word) : command.commands.length > 0 && at === 2,
      ),
      line,
    ).toEqual([]);
  }
});
