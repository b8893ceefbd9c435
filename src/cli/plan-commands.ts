import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import {
  DOCUMENTS,
  PHASE_STATUSES,
  RECORD_KINDS,
  REQUIREMENT_STATUSES,
  RESOLUTIONS,
} from '../engine/planning/models.ts';
import {
  addScreenGroup,
  commandsFrom,
  repeated,
  STRICT,
  suggesting,
  wholeNumber,
  writingCommandsFrom,
} from './define.ts';

const choosing = (command: Command): Command =>
  command
    .addOption(new Option('--project <slug>', 'by default, the active one').conflicts('dir'))
    .option('--dir <dir>', 'any folder of such documents, such as .planning');

const positioning = (command: Command): Command =>
  command
    .option('--phase <number>', "for the commit's block; by default, as in the latest")
    .option('--milestone <name>', 'likewise')
    .option('--stage <name>', 'likewise: specify, clarify, research, plan, execute, verify or complete');

function fraction(text: string): number {
  const value = Number(text.replace(',', '.').replace(/%$/, 'e-2'));
  if (text.trim() === '' || !(value >= 0 && value <= 1)) throw new InvalidArgumentError('It must be from 0 to 1.');
  return value;
}

function addReading(group: Command): void {
  const command = commandsFrom(group, () => import('./plan.ts'));
  choosing(command('show', 'print the plan, and where the work stands', 'tend plan show --dir .planning --json'));
  command('list', 'list the projects', 'tend plan list');
  choosing(
    command(
      'log [words...]',
      'list the decisions, escalations and lessons of the whole git log',
      'tend plan log retry --kind decision',
    ),
  )
    .addOption(new Option('--kind <kind>', 'only these').choices(['decision', 'escalation', 'lesson', 'compound']))
    .option('--phase <number>', 'only those of this phase')
    .option('--limit <count>', 'only the latest', wholeNumber);
  choosing(
    command('check', 'check the documents against each other and against the log', 'tend plan check --strict'),
  ).option(...STRICT);
}

function addWriting(group: Command): void {
  const command = writingCommandsFrom(group, () => import('./plan-changes.ts'));
  const reason = ['--reason <text>', "the commit's body"] as const;
  positioning(
    command(
      'init [name...]',
      'add a project with its four documents, and make it the active one',
      'tend plan init Shop --core-value "Pay in under a minute"',
    ),
  )
    .option('--slug <slug>', "its folder's name; by default, made from its name")
    .option('--core-value <text>', 'the one thing that it has to do');
  command('use <slug>', 'make a project the active one', 'tend plan use shop');
  command('migrate', "move flat documents into a project's folder, or copy those of .planning/", 'tend plan migrate')
    .option('--dir <dir>', 'the folder to copy')
    .option('--slug <slug>', "by default, made from PROJECT.md's title");
  positioning(
    choosing(
      command(
        'set',
        "change a phase's or a requirement's status, wherever it is stated",
        'tend plan set phase 2 complete',
      ),
    ),
  )
    .addArgument(new Argument('<what>').choices(['phase', 'requirement']))
    .argument('<id>')
    .addArgument(
      suggesting(
        [...PHASE_STATUSES, ...REQUIREMENT_STATUSES],
        '<status...>',
        'not_started, in_progress, complete or deferred; for a requirement pending, in_progress, complete or blocked',
      ),
    )
    .option(...reason);
  positioning(
    choosing(
      command(
        'edit',
        'change project, roadmap, requirements or architecture',
        'tend plan edit project --reason "Gift cards are in scope"',
      ),
    ),
  )
    .addArgument(suggesting(Object.keys(DOCUMENTS), '<document>'))
    .option(
      '--file <file>',
      'the new text, or as .json the model that `show` prints; - is standard input. By default, the editor opens',
    )
    .option('--reason <text>', "the commit's body, which PROJECT.md needs");
  positioning(
    choosing(
      command(
        'record',
        'commit a decision, an escalation (a question for a person) or a lesson, or settle an escalation',
        'tend plan record resolution E-001 --reason "The euro"',
      ),
    ),
  )
    .addArgument(new Argument('<kind>').choices(RECORD_KINDS))
    .argument('<text...>', "what is recorded; for a resolution the escalation's id, and for coverage the requirements'")
    .option('--rationale <text>', 'of a decision')
    .option('--confidence <share>', 'of a decision, from 0 to 1; a low one is also escalated', fraction)
    .option('--alternative <text>', 'one that was considered; repeatable', repeated)
    .option('--type <type>', 'of an escalation, or the category of a compound')
    .option('--solution <text>', 'of a compound')
    .addOption(new Option('--resolution <by>', 'human by default').choices(RESOLUTIONS))
    .option(...reason);
}

export function addPlan(program: Command): void {
  const group = addScreenGroup(
    program,
    'plan',
    'read and change the planning files in .ciagent/. Each change is committed at once',
    'tend plan show',
  );
  addReading(group);
  addWriting(group);
}
