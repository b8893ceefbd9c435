import type { Command } from 'commander';
import { add, addScreenGroup, changingFiles, commandsFrom, STRICT, YES } from './define.ts';

const ROOT = ['--root <dir>', 'the project; by default the top of the work tree, or this folder'] as const;

export function addContext(program: Command): void {
  const group = addScreenGroup(
    program,
    'context',
    'keep the files in .opencode/ that tell agents what this repository is',
    'tend context bootstrap',
  );
  const plain = commandsFrom(group, () => import('./context.ts'));
  const command: typeof plain = (...described) => plain(...described).option(...ROOT);
  add(
    group,
    'status',
    'say whether they are fresh, stale or missing, and why',
    'tend context status',
    async () => (await import('./context-status.ts')).status,
  ).option(...ROOT);
  const writing: typeof plain = (...described) => changingFiles(command(...described));
  writing(
    'bootstrap',
    'write those that are absent, and generated ones that are out of date',
    'tend context bootstrap --root ~/shop',
  ).option('--force', 'the same as refresh');
  writing('refresh', 'write every generated one again', 'tend context refresh --dry-run');
  command(
    'check',
    'find paths, scripts and targets that they name, and that do not exist',
    'tend context check',
  ).option(...STRICT);
  writing('freeze <file>', "remove a file's marker, so that no tool rewrites it", 'tend context freeze conventions');
  writing(
    'confirm <file>',
    'say that a hand-written file still holds after a change',
    'tend context confirm build-and-test',
  );
  writing(
    'enrich <skill>',
    'have a model add to a skill from the code, as a diff to approve',
    'tend context enrich architecture',
  ).option(...YES);
  writing('link', 'add a line to a hand-written AGENTS.md that leads agents to them', 'tend context link');
}
