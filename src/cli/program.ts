import { Argument, Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { visible } from '../base/safe-text.ts';
import { addAgents } from './agent-commands.ts';
import { addAnnotations } from './annotation-commands.ts';
import { addContext } from './context-commands.ts';
import { add, DRY_RUN, type Handler, handle, STRICT, YES } from './define.ts';
import { addFactory, REPO } from './factory-commands.ts';
import { addFaults } from './fault-commands.ts';
import { addIa } from './ia-commands.ts';
import { addKb } from './kb-commands.ts';
import { addPlan } from './plan-commands.ts';

const SCREENS = ['inbox', 'review', 'annotations', 'context', 'artifacts', 'kb', 'faults', 'plan', 'factory'];

function addCompletion(program: Command): void {
  const load = () => import('./completion.ts');
  add(
    program,
    'completion',
    'print the script that completes commands and flags in your shell',
    'source <(tend completion bash)',
    async () =>
      async (_options, shell = '') => {
        process.stdout.write((await load()).SCRIPTS[shell] ?? '');
        return 0;
      },
  ).addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']));
  handle(
    program.command('complete [words...]', { hidden: true }),
    'tend complete -- fault a',
    async () =>
      async (_options, ...words) => {
        for (const candidate of (await load()).candidates(program, SCREENS, words))
          process.stdout.write(`${candidate.join('\t')}\n`);
        return 0;
      },
  );
}

export function buildProgram(): Command {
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

  program.argument('[screen]', `${SCREENS.join(', ')}; by default, review if git has stopped`);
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
    'register the merge driver with git, and the MCP server with opencode and Claude Code',
    'tend setup --yes',
    async () => (await general()).setup,
  )
    .addOption(new Option('--only <part>', 'set up just this').choices(['driver', 'mcp']))
    .option(...YES)
    .option(...DRY_RUN);
  add(
    program,
    'doctor',
    "say what is wrong with this clone's set-up, and the fix",
    'tend doctor',
    async () => (await general()).doctor,
  )
    .option(...REPO)
    .option(...STRICT);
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
  add(
    program,
    'mcp',
    "serve agents' tools over stdio",
    'tend mcp --role reader',
    async () => (await import('./mcp.ts')).mcp,
  ).option(
    '--role <name>',
    'general (the default), annotator, planner, reader, ia-reader, ia-curator, kb-reader or kb-curator',
  );
  addAnnotations(program);
  addContext(program);
  addIa(program);
  addKb(program);
  addFaults(program);
  addPlan(program);
  addFactory(program);
  addAgents(program);
  addCompletion(program);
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
