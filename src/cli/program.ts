import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { visible } from '../base/safe-text.ts';
import { exitCleanlyAfterHangUp } from '../base/signals.ts';
import { addAgents } from './agent-commands.ts';
import { addAnnotations } from './annotation-commands.ts';
import { addCompletion } from './completion-commands.ts';
import { addContext } from './context-commands.ts';
import { add, changingFiles, commandsFrom, DRY_RUN, type Handler, handle, STRICT, YES } from './define.ts';
import { addFactory, REPO } from './factory-commands.ts';
import { addFaults } from './fault-commands.ts';
import { addIa } from './ia-commands.ts';
import { addKb } from './kb-commands.ts';
import { addPlan } from './plan-commands.ts';

const SCREENS = ['inbox', 'review', 'annotations', 'context', 'artifacts', 'kb', 'faults', 'plan', 'factory'];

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
  const general = commandsFrom(program, () => import('./general.ts'));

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
  general('status', 'list what needs a person', 'tend status --json');
  general('check', "run every system's checks, for CI", 'tend check --strict').option(...STRICT);
  const setup = general(
    'setup',
    'register the merge driver with git, and the MCP server with opencode and Claude Code',
    'tend setup --yes',
  )
    .addOption(new Option('--only <part>', 'set up just this').choices(['driver', 'mcp']))
    .option(...YES);
  changingFiles(setup);
  general('doctor', "say what is wrong with this clone's set-up, and the fix", 'tend doctor')
    .option(...REPO)
    .option(...STRICT);
  general('undo', 'take back the latest change that tend made', 'tend undo --dry-run')
    .addOption(new Option('--list', 'list what can be undone, newest first').conflicts('skip'))
    .option('--skip', 'keep the latest change, and make the one before it the next to undo')
    .option(...DRY_RUN);
  add(
    program,
    'recover',
    'finish, roll back or keep a change that was interrupted',
    'tend recover --roll-back --dry-run',
    async () => (await import('./recover.ts')).recover,
  )
    .addOption(new Option('--finish', 'make the rest of the change').conflicts(['rollBack', 'keep']))
    .addOption(new Option('--roll-back', 'give its files their old texts').conflicts('keep'))
    .option('--keep', 'leave the files as they are, and stop reporting it')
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
  addCompletion(program, SCREENS);
  return program;
}

export async function run(args: string[]): Promise<void> {
  exitCleanlyAfterHangUp();
  try {
    await buildProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
