import { type Command, InvalidArgumentError, Option } from 'commander';
import { add, addScreenGroup, changingFiles, commandsFrom, DRY_RUN, wholeNumber } from './define.ts';

export const REPO = ['--repo <owner/name>', "the forge's repository; by default, that of the origin"] as const;
const ALLOW_HOST = ['--allow-host', "let builds run a model's commands outside a container, with your rights"] as const;
const TAKE_OVER = ['--take-over', 'go ahead although the issue is marked as being worked on elsewhere'] as const;
const DRY = [DRY_RUN[0], 'say what would run, and run nothing'] as const;

function positive(text: string): number {
  const value = Number(text.replace(/s$/, ''));
  if (!(value > 0 && value <= 86_400)) throw new InvalidArgumentError('It must be above 0, and at most 86400.');
  return value;
}

export function addFactory(program: Command): void {
  const group = addScreenGroup(
    program,
    'factory',
    'settle a spec in a forge issue, and get a pull request',
    'tend factory watch --allow-host',
  ).option(...REPO);
  const reading = commandsFrom(group, () => import('./factory.ts'));
  const running = commandsFrom(group, () => import('./factory-runs.ts'));
  const init = reading(
    'init',
    'write the workflow and the Dockerfile, and create the labels',
    'tend factory init --provider-key OPENAI_API_KEY',
  )
    .addOption(
      new Option('--forge <kind>', 'by default, the forge is asked; with this, no forge need be set').choices([
        'forgejo',
        'gitea',
      ]),
    )
    .option('--image <name>', "the workflow's container image")
    .option(
      '--provider-key <variable>',
      "the secret that holds your model provider's key; by default, ANTHROPIC_API_KEY",
    )
    .option('--reusable', 'write a reusable workflow and a thin caller')
    .option('--force', 'replace files that differ');
  changingFiles(init);
  reading('list', 'list the issues by stage', 'tend factory list --json');
  add(
    group,
    'show <issue>',
    'open an issue on the screen, or print where it stands',
    'tend factory show 12',
    async () => (await import('./workbench.ts')).openIssue,
  );
  reading('spec <issue>', 'print the spec that a build would take', 'tend factory spec 12');
  reading('cost [issue]', 'add up the runs, for each issue and in all', 'tend factory cost --json');
  running('watch', 'poll the forge, and answer every request as the bot', 'tend factory watch --allow-host')
    .option('--interval <seconds>', 'between polls; by default, 10', positive)
    .option('--jobs <count>', 'issues at a time; by default, 2', wholeNumber)
    .option('--once', 'answer what is pending, then end')
    .option(...ALLOW_HOST)
    .option(...DRY);
  running('event <file>', "answer a forge's event, from a workflow", 'tend factory event "$GITHUB_EVENT_PATH"')
    .option(...ALLOW_HOST)
    .option(...DRY);
  running('plan <issue>', 'have the read-only agent reply with a spec', 'tend factory plan 12')
    .option(...TAKE_OVER)
    .option(...DRY);
  running('build <issue>', 'implement the current spec, and open a pull request', 'tend factory build 12 --allow-host')
    .option('--spec <sha256>', 'only if this is the current spec')
    .option('--force', "also if that drops a person's commits from the branch")
    .option(...ALLOW_HOST)
    .option(...TAKE_OVER)
    .option(...DRY);
}
