import { Argument, type Command, InvalidArgumentError } from 'commander';
import type { Options } from './options.ts';
import type { ExitCode } from './output.ts';

export type Handler = (options: Options, ...args: string[]) => Promise<ExitCode>;

export const DRY_RUN = ['--dry-run', 'show the change and write nothing'] as const;
export const YES = ['-y, --yes', 'do not ask'] as const;
export const STRICT = ['--strict', 'fail on warnings too'] as const;

/** `what` reads after "have a model". */
export const offeringModel = (command: Command, what: string): Command =>
  command.option('--with-model', `have a model ${what}, as a diff to approve`).option(...YES);

/** Words that completion offers for an argument which also takes other spellings. */
export const SUGGESTED = new WeakMap<Argument, readonly string[]>();

export function suggesting(words: readonly string[], name: string, description?: string): Argument {
  const argument = new Argument(name, description);
  SUGGESTED.set(argument, words);
  return argument;
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
export const commaList = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean),
];

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const CHANGES_FILES = new WeakMap<Command, (options: Options) => unknown>();

/** Marks a command that plans a change set, always or only with some flags. It takes `--dry-run`, and it recovers first. */
export function changingFiles(command: Command, when: (options: Options) => unknown = () => true): Command {
  CHANGES_FILES.set(command, when);
  return command.option(...DRY_RUN);
}

/** Handlers are imported when they run, so that each command loads only what it needs. */
export function handle(command: Command, example: string, load: () => Promise<Handler>): Command {
  return command.addHelpText('after', `\nExample:\n  ${example}`).action(async () => {
    const options = command.optsWithGlobals<Options>();
    if (CHANGES_FILES.get(command)?.(options)) await (await import('./recover-first.ts')).recoverBeforeCommand(options);
    process.exitCode = await (await load())(options, ...command.args);
  });
}

export function add(
  parent: Command,
  usage: string,
  description: string,
  example: string,
  load: () => Promise<Handler>,
): Command {
  return handle(parent.command(usage).description(description), example, load);
}

type HandlerIn<Module> = { [Name in keyof Module & string]: Module[Name] extends Handler ? Name : never }[keyof Module &
  string];

/** Adds commands whose handlers are one module's exports of the same names. */
export function commandsFrom<Module>(
  parent: Command,
  load: () => Promise<Module>,
): (usage: HandlerIn<Module> | `${HandlerIn<Module>} ${string}`, description: string, example: string) => Command {
  return (usage, description, example) =>
    add(
      parent,
      usage,
      description,
      example,
      async () => (await load())[usage.split(' ')[0] as keyof Module] as Handler,
    );
}

/** The same for commands that write, each of which takes `--dry-run`. */
export function writingCommandsFrom<Module>(
  parent: Command,
  load: () => Promise<Module>,
): ReturnType<typeof commandsFrom<Module>> {
  return (...described) => changingFiles(commandsFrom(parent, load)(...described));
}

/** A group of commands that, named alone, opens its screen. */
export function addScreenGroup(
  program: Command,
  name: string,
  description: string,
  example: string,
  screen = name,
): Command {
  const group = program
    .command(name)
    .description(description)
    .usage('[options] [command]')
    .argument('[command...]', 'without one, it opens the screen');
  return handle(group, example, async () => async (options, unknown) => {
    const { openScreen, unknownCommand } = await import('./workbench.ts');
    if (unknown === undefined) return openScreen(options, screen);
    throw unknownCommand(
      unknown,
      group.commands.map((command) => `${name} ${command.name()}`),
    );
  });
}
