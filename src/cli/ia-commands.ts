import { Argument, type Command, Option } from 'commander';
import {
  addScreenGroup,
  commaList,
  commandsFrom,
  offeringModel,
  repeated,
  STRICT,
  writingCommandsFrom,
  YES,
} from './define.ts';

function addReading(group: Command): void {
  const reading = commandsFrom(group, () => import('./ia.ts'));
  const matching = commandsFrom(group, () => import('./ia-matching.ts'));
  reading('list', 'list the published groups and the drafts', 'tend ia list --json');
  reading('show <id>', "print a group's signature, workflow, tests and findings", 'tend ia show AD000101').option(
    '--drafts',
    'its revision, if it has one',
  );
  reading('validate [path]', 'check artifacts, and the links between them', 'tend ia validate ia-drafts').option(
    ...STRICT,
  );
  reading(
    'test [path]',
    'run test bundles, by default the published ones, with no device',
    'tend ia test --format junit > report.xml',
  )
    .option('--test <name>', 'run only the test of this name')
    .addOption(new Option('--format <format>', 'the report').choices(['console', 'junit', 'markdown']))
    .addOption(new Option('--revalidate <from>', 'where revalidate starts again').choices(['first-step', 'same-step']));
  matching(
    'match [line...]',
    'find the published group for log lines, or for an id',
    "tend ia match '%LINK-3-UPDOWN: Interface Te0/1, changed state to down'",
  ).option('--id <id>', "any of a group's ids, with or without its zeros");
  matching('scan [logfile]', 'find the faults in a log, or in stdin', 'tend ia scan /var/log/network.log')
    .option('--device <name>', 'the device of lines that name none')
    .option('--drafts', "use the drafts' signatures too");
  reading(
    'schema [kind]',
    'print the JSON Schema of fs, raw or tests, for an editor',
    'tend ia schema raw > raw.schema.json',
  );
}

function addCuration(group: Command): void {
  const writing = writingCommandsFrom(group, () => import('./ia-curation.ts'));
  writing('start', 'write ia-config.yml, and suggest the next stage', "tend ia start --customer 'Example Net'")
    .option('--customer <name>', 'whose network it is; needed the first time')
    .option('--engagement <name>', 'the project')
    .option('--repository <name>', 'where the artifacts are published')
    .option('--description <text>', 'what the work is for')
    .option('--author <name>', 'the author of new signatures')
    .option('--platforms <list>', 'their product ids', commaList)
    .option('--os-types <list>', 'their operating systems', commaList);
  const research = writing(
    'research <issue...>',
    'make a folder for notes on an issue',
    'tend ia research bgp flap asr9000',
  ).option('--line <line>', 'a sample line, to see whether a signature covers it; repeatable', repeated);
  offeringModel(research, 'fill it in');
  const create = writing(
    'new [line...]',
    'draft a signature, workflow, guide and tests from a log line or a guide',
    "tend ia new '%LINK-3-UPDOWN: Interface Te0/1, changed state to down' --name PORT_DOWN",
  )
    .option('--line <line>', 'the log line, if not given as the argument', repeated)
    .option('--guide <file>', 'start from the messages and commands of this guide')
    .option('--name <name>', "the fault's name; by default from the mnemonic or the title")
    .option('--capture <list>', 'the values to capture, as NAME or NEW=OLD, or none; by default all', commaList);
  offeringModel(create, 'draft the guide; or, from a guide, derive the rest');
  writing(
    'derive <draft>',
    "have a model make a draft's signature, workflow and tests follow its guide",
    'tend ia derive port-down',
  ).option(...YES);
  writing('revise <id>', 'copy a published group to a draft that keeps its number', 'tend ia revise AD000101');
  writing(
    'add',
    'add a skeleton to a draft: a step, a branch, or a test for each uncovered branch',
    'tend ia add tests port-down',
  )
    .addArgument(new Argument('<what>').choices(['step', 'branch', 'tests']))
    .argument('<draft>')
    .option('--step <id>', 'the step that gets the branch; by default the last');
  const optimize = writing(
    'optimize <guide>',
    "turn a guide's gaps into a questionnaire, or put its answers in the guide",
    'tend ia optimize port-down',
  );
  offeringModel(optimize, 'answer the questions');
  writing('capture <session>', "add a finished live session to its workflow's tests", 'tend ia capture edge-1').option(
    ...YES,
  );
  writing(
    'accept <draft> <test>',
    'make a test expect the path that the mended workflow now takes',
    'tend ia accept port-down step_1_port_is_down',
  ).option(...YES);
  writing(
    'publish [draft...]',
    'number, check, test, copy and index drafts, by default all of them',
    'tend ia publish port-down --branch',
  )
    .option(...YES)
    .addOption(
      new Option('--bump <part>', "the part of a revision's version to raise; patch by default").choices([
        'patch',
        'minor',
        'major',
      ]),
    )
    .addOption(
      new Option('--missing-tests <action>', 'for a workflow without tests; write by default').choices([
        'write',
        'warn',
        'abort',
      ]),
    )
    .option('--commit', 'commit the published files')
    .option('--branch [name]', 'commit them on a new branch')
    .option('--force', 'replace a group that has changed since its draft was made');
  writing('index', 'write index.json and index.md from the published files', 'tend ia index');
  writing('explore', 'write a page for browsing the published artifacts', 'tend ia explore --output faults.html')
    .option('--output <file>', 'by default docs/index.html')
    .option('--force', 'replace a page that tend did not write');
}

export function addIa(program: Command): void {
  const group = addScreenGroup(
    program,
    'ia',
    'check, test, match, draft and publish fault signatures, repair workflows and guides',
    'tend ia list',
    'artifacts',
  ).alias('artifacts');
  addReading(group);
  addCuration(group);
}
