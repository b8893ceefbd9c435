import type { Command } from 'commander';
import { changingFiles, commandsFrom, STRICT, YES } from './define.ts';

export function addAgents(program: Command): void {
  const group = program
    .command('agents')
    .description("install opencode agents with enforced limits, and audit any repository's")
    .addHelpText('after', '\nExample:\n  tend agents audit');
  const command = commandsFrom(group, () => import('./agents.ts'));
  const install = command(
    'install',
    'write five agents, their skills and their allow-lists, after a diff',
    'tend agents install',
  ).option(...YES);
  changingFiles(install);
  command('audit', 'say what each agent can really do, without running opencode', 'tend agents audit --strict').option(
    ...STRICT,
  );
}
