import type { Command } from 'commander';
import { add, DRY_RUN, STRICT, YES } from './define.ts';

export function addAgents(program: Command): void {
  const group = program
    .command('agents')
    .description("install opencode agents with enforced limits, and audit any repository's")
    .addHelpText('after', '\nExample:\n  tend agents audit');
  const load = () => import('./agents.ts');
  add(
    group,
    'install',
    'write five agents, their skills and their allow-lists, after a diff',
    'tend agents install',
    async () => (await load()).install,
  )
    .option(...YES)
    .option(...DRY_RUN);
  add(
    group,
    'audit',
    'say what each agent can really do, without running opencode',
    'tend agents audit --strict',
    async () => (await load()).audit,
  ).option(...STRICT);
}
