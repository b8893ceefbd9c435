import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { visible } from '../base/safe-text.ts';
import type { Options } from './options.ts';
import type { ExitCode } from './output.ts';

type Handler = (options: Options, ...args: string[]) => Promise<ExitCode>;

const DRY_RUN = ['--dry-run', 'show the change and write nothing'] as const;
const STRICT = ['--strict', 'fail on warnings too'] as const;

/** Handlers are imported when they run, so that each command loads only what it needs. */
function handle(command: Command, example: string, load: () => Promise<Handler>): Command {
  return command.addHelpText('after', `\nExample:\n  ${example}`).action(async () => {
    process.exitCode = await (await load())(command.optsWithGlobals<Options>(), ...command.args);
  });
}

function add(
  parent: Command,
  usage: string,
  description: string,
  example: string,
  load: () => Promise<Handler>,
): Command {
  return handle(parent.command(usage).description(description), example, load);
}

function addAnnotations(program: Command): void {
  const group = program
    .command('annotations')
    .description('merge, review and validate the annotation store')
    .addHelpText('after', '\nExample:\n  tend annotations reviews --json');
  const handlers = () => import('./annotations.ts');

  add(
    group,
    'merge',
    'merge a conflicted store, or rewrite a clean one in canonical form',
    'tend annotations merge --dry-run',
    async () => (await handlers()).merge,
  )
    .option('--from-index', "merge git's index stages again, dropping edits and answers in the file")
    .option(...DRY_RUN);
  add(
    group,
    'reviews',
    'list the open reviews, with the whole text of each side',
    'tend annotations reviews --json',
    async () => (await handlers()).reviews,
  );
  add(
    group,
    'resolve <node> <field>',
    'settle one review',
    'tend annotations resolve mod:shop/src/cart/total summary --theirs',
    async () => (await handlers()).resolve,
  )
    .addOption(
      new Option('--ours', 'keep ours (in a rebase: the branch that you rebase onto)').conflicts(['theirs', 'value']),
    )
    .addOption(new Option('--theirs', 'keep theirs (in a rebase: your commit)').conflicts('value'))
    .option('--value <json>', 'save this value; null removes the field')
    .option(...DRY_RUN);
  add(
    group,
    'validate',
    'check the store, and count what needs review',
    'tend annotations validate --json',
    async () => (await handlers()).validate,
  ).option(...STRICT);
  add(
    group,
    'driver <base> <ours> <theirs> [marker-size] [path]',
    "git's merge driver: merge three files into OURS",
    'tend annotations driver base.json ours.json theirs.json',
    async () => (await import('./driver.ts')).driver,
  ).option(...DRY_RUN);
}

function buildProgram(): Command {
  const program = new Command('tend')
    .description(`${manifest.description}.`)
    .usage('[options] [screen | command]')
    .version(manifest.version)
    .option('-C <dir>', 'work in this folder')
    .option('--json', 'print JSON')
    .option('--read-only', 'disable every key and command that writes')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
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
  const namesUnder = (command: Command): string[] =>
    command.commands.flatMap((child) => [child.name(), ...namesUnder(child).map((name) => `${child.name()} ${name}`)]);
  const workbench = async (): Promise<Handler> => async (options, screen) =>
    (await import('./workbench.ts')).openScreen(options, screen, namesUnder(program));
  const general = () => import('./general.ts');

  program.argument('[screen]', 'inbox or review; by default, review if git stopped on the store');
  handle(program, 'tend demo', workbench);
  add(
    program,
    'demo [dir]',
    'make a sample repository, stopped in a merge, and open it',
    'tend demo ~/tend-demo --no-open',
    async () => (await import('./demo.ts')).demo,
  )
    .option('--no-open', 'only make it, and print its path')
    .option(...DRY_RUN);
  add(program, 'status', 'list what needs a person', 'tend status --json', async () => (await general()).status);
  add(
    program,
    'check',
    "run every system's checks, for CI",
    'tend check --strict',
    async () => (await general()).check,
  ).option(...STRICT);
  add(
    program,
    'setup',
    "register the store's merge driver with git",
    'tend setup --yes',
    async () => (await general()).setup,
  )
    .option('-y, --yes', 'do not ask')
    .option(...DRY_RUN);
  add(
    program,
    'doctor',
    "say what is wrong with this clone's set-up, and the fix",
    'tend doctor',
    async () => (await general()).doctor,
  ).option(...STRICT);
  add(
    program,
    'undo',
    'take back the latest change that tend made',
    'tend undo --dry-run',
    async () => (await general()).undo,
  )
    .addOption(new Option('--list', 'list what can be undone, newest first').conflicts('skip'))
    .option('--skip', 'keep the latest change, and make the one before it the next to undo')
    .option(...DRY_RUN);
  addAnnotations(program);
  return program;
}

export async function run(args: string[]): Promise<void> {
  try {
    await buildProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
