import { Argument, type Command } from 'commander';
import { add, handle } from './define.ts';

export function addCompletion(program: Command, screens: string[]): void {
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
        for (const candidate of (await load()).candidates(program, screens, words))
          process.stdout.write(`${candidate.join('\t')}\n`);
        return 0;
      },
  );
}
