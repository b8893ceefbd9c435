import { Argument, type Command } from 'commander';
import { host } from '../../base/host.ts';
import { SCREEN_NAMES } from '../../screens/registry.ts';
import { withExample } from '../help.ts';
import type { ExitCode } from '../output.ts';

// These commands are about the program and its fronts, and so are no operations.

export const OWN_COMMANDS = [
  'demo',
  'mcp',
  'hook',
  'faults',
  'completion',
  'complete',
  'annotations driver',
  'annotations textconv',
];

const DRY_RUN = ['--dry-run', 'show the change and write nothing'] as const;

/** `programFor` builds the commands that start with a word, for completion. */
export function addOwnCommands(
  program: Command,
  finish: (exitCode: ExitCode) => void,
  programFor: (word: string) => Promise<Command>,
): void {
  const add = (
    parent: Command,
    usage: string,
    summary: string,
    example: string,
    run: (command: Command) => Promise<ExitCode>,
  ): Command => {
    const command = withExample(parent.command(usage).description(summary), example);
    return command.action(async () => finish(await run(command)));
  };

  add(
    program,
    'demo [dir]',
    'Make a sample repository, stopped in a merge, and open it',
    'tend demo ~/tend-demo --no-open',
    async (command) => (await import('./demo.ts')).demo(command.optsWithGlobals(), command.args[0]),
  )
    .option('--no-open', 'only make it, and print its path')
    .option(...DRY_RUN);

  add(program, 'mcp', "Serve agents' tools over stdio", 'tend mcp --role reader', async (command) =>
    (await import('./mcp.ts')).mcp(command.optsWithGlobals()),
  ).option(
    '--role <name>',
    'general (the default), annotator, planner, reader, troubleshooter, ia-reader, ia-curator, kb-reader or kb-curator',
  );

  add(
    program,
    'hook [client]',
    "Answer an agent client's hook event, which is read from stdin. The client is claude-code or opencode",
    'tend hook claude-code < event.json',
    async (command) => (await import('../shortcuts/hook-call.ts')).hookCall(command.args[0]),
  );

  add(
    program,
    'faults [files...]',
    'Open the Faults screen, or follow log files in it, also outside a repository',
    'tend faults /var/log/syslog',
    async (command) => (await import('./screens.ts')).openFaults(command.optsWithGlobals(), command.args),
  );

  const annotations = program.commands.find((group) => group.name() === 'annotations') ?? program;
  add(
    annotations,
    'textconv <file>',
    'Print a store as prose, for `git diff` and `git log -p`',
    'tend annotations textconv repovine.annots.json',
    async (command) => (await import('./textconv.ts')).textconv(command.optsWithGlobals(), command.args[0] ?? ''),
  );

  add(
    annotations,
    'driver <base> <ours> <theirs> [marker-size] [path]',
    "Merge three files into OURS, as git's merge driver",
    'tend annotations driver base.json ours.json theirs.json',
    async (command) => (await import('./driver.ts')).driver(command.optsWithGlobals(), command.args),
  ).option(...DRY_RUN);

  add(
    program,
    'completion',
    'Print the script that completes commands and flags in your shell',
    'source <(tend completion bash)',
    async ({ args: [shell = ''] }) => {
      host().stdout.write((await import('./completion.ts')).SCRIPTS[shell] ?? '');
      return 0;
    },
  ).addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']));

  withExample(program.command('complete [words...]', { hidden: true }), 'tend complete -- fault a').action(
    async (words: string[]) => {
      const { candidates } = await import('./completion.ts');
      const group = words
        .slice(0, -1)
        .find((word) => program.commands.some((child) => [child.name(), child.alias()].includes(word)));
      for (const candidate of candidates(await programFor(group ?? ''), SCREEN_NAMES, words))
        host().stdout.write(`${candidate.join('\t')}\n`);
    },
  );
}
