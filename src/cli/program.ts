import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { type Host, host, withHost } from '../base/host.ts';
import type { Operation } from '../base/operations/operation.ts';
import { visible } from '../base/safe-text.ts';
import type { CommandGroup } from '../base/system.ts';
import { SCREEN_NAMES } from '../screens/registry.ts';
import { allOperations, systemsFor } from '../workspace/catalog.ts';
import { SYSTEMS } from '../workspace/systems.ts';
import { addOwnCommands, OWN_COMMANDS } from './commands/index.ts';
import { withExample } from './help.ts';
import { type ExitCode, reportFailure } from './output.ts';

/** Takes the exit code of the command that ran. */
export type Finish = (exitCode: ExitCode) => void;

const GROUPS = SYSTEMS.flatMap(({ group }) => group ?? []);
const FLAGS_WITH_VALUES = ['-C', ...GROUPS.flatMap(({ flag }) => flag?.usage.split(' ')[0] ?? [])];

const screens = (): Promise<typeof import('./commands/screens.ts')> => import('./commands/screens.ts');

const namesUnder = (command: Command): string[] =>
  command.commands.flatMap((child) => [child.name(), ...namesUnder(child).map((name) => `${child.name()} ${name}`)]);

function addGroup(
  program: Command,
  { name, alias, summary, example, screen, flag, subgroups = [] }: CommandGroup,
  finish: Finish,
): void {
  const group = withExample(program.command(name).description(summary), example);
  if (alias) group.alias(alias);
  if (flag) group.option(flag.usage, flag.description);
  for (const subgroup of subgroups)
    withExample(group.command(subgroup.name).description(subgroup.summary), subgroup.example);
  if (!screen) return;
  group.usage('[options] [command]').argument('[command...]', 'without one, it opens the screen');
  group.action(async ([unknown]: string[]) => {
    const { openScreen, unknownCommand } = await screens();
    if (unknown !== undefined)
      throw unknownCommand(
        unknown,
        group.commands.map((command) => `${name} ${command.name()}`),
      );
    finish(await openScreen(group.optsWithGlobals(), screen));
  });
}

async function addOperations(program: Command, operations: Operation[], finish: Finish): Promise<void> {
  if (operations.length === 0) return;
  const { addOperation, typedInput } = await import('./adapter/command.ts');
  for (const operation of operations.filter(({ command }) => command)) {
    const groupNames = operation.command?.split(' ').slice(0, -1) ?? [];
    const group = groupNames.reduce(
      (parent, name) => parent.commands.find((child) => child.name() === name) ?? parent,
      program,
    );
    const command = addOperation(group, operation);
    command.action(async () =>
      finish(
        await (await import('./adapter/run.ts')).runOperation(
          operation,
          typedInput(command, operation),
          command.optsWithGlobals(),
        ),
      ),
    );
  }
}

/** Builds the commands of these operations, by default all of them, beside the groups and the program's own commands. */
export async function buildProgram(operations?: Operation[], finish: Finish = () => {}): Promise<Command> {
  const program = new Command('tend')
    .description(`${manifest.description}.`)
    .usage('[options] [screen | command]')
    .version(manifest.version)
    .option('-C <dir>', 'work in this folder')
    .option('--json', 'print JSON')
    .option('--read-only', 'disable every key and command that writes')
    .configureHelp({ showGlobalOptions: true, sortSubcommands: true })
    .configureOutput({
      writeOut: (text) => host().stdout.write(text),
      writeErr: (text) => host().stderr.write(text),
      outputError: (text, write) =>
        write(
          `${visible(
            text
              .trim()
              .replace(/^error/, 'tend')
              .replace('\n', ' '),
          )}\n`,
        ),
    })
    .helpCommand(true)
    .exitOverride();
  program.argument('[screen]', `${SCREEN_NAMES.join(', ')}; by default, review if git has stopped`);
  withExample(program, 'tend demo').action(async (screen?: string) => {
    const { openScreen, unknownCommand } = await screens();
    if (screen !== undefined && !SCREEN_NAMES.includes(screen))
      throw unknownCommand(screen, [...SCREEN_NAMES, ...namesUnder(program)]);
    finish(await openScreen(program.opts(), screen));
  });
  for (const group of GROUPS) addGroup(program, group, finish);
  addOwnCommands(program, finish, async (word) => buildProgram(await operationsUnder(word)));
  await addOperations(program, operations ?? (await allOperations()), finish);
  return program;
}

async function operationsUnder(word: string): Promise<Operation[]> {
  return (await Promise.all(systemsFor(word).map((system) => system.operations()))).flat();
}

/** Returns the operations that commander needs for these arguments: none for a screen, one for a command, and all for anything unclear. */
async function operationsFor(args: string[]): Promise<Operation[]> {
  const [first, ...rest] = args.filter(
    (word, at) => !word.startsWith('-') && !FLAGS_WITH_VALUES.includes(args[at - 1] ?? ''),
  );
  const group = GROUPS.find(({ name, alias }) => first === name || first === alias);
  const words = `${[group?.name ?? first, ...rest].join(' ')} `;
  const opensScreen = first === undefined || (rest.length === 0 && (SCREEN_NAMES.includes(first) || group?.screen));
  if (opensScreen) return args.includes('--help') || args.includes('-h') ? allOperations() : [];
  if (OWN_COMMANDS.some((name) => words.startsWith(`${name} `))) return [];
  for (const system of systemsFor(first)) {
    const found = (await system.operations(`${group?.name} ${rest[0]}`)).find(
      ({ command }) => command && words.startsWith(`${command} `),
    );
    if (found) return [found];
  }
  return allOperations();
}

/** Runs one command, and returns its exit code. With a host of its own, it uses nothing of this process but its disk. */
export function runCommand(args: string[], on: Host = host()): Promise<ExitCode> {
  const run = async (): Promise<ExitCode> => {
    let exitCode: ExitCode = 0;
    const finish: Finish = (code) => {
      exitCode = code;
    };
    try {
      await (await buildProgram(await operationsFor(args), finish)).parseAsync(args, { from: 'user' });
      return exitCode;
    } catch (error) {
      if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
      return reportFailure(error);
    }
  };
  // Following a host through asynchronous calls slows every promise, so the usual one is spared that.
  return on === host() ? run() : withHost(on, run);
}
