import { type Command, Option } from 'commander';
import {
  addScreenGroup,
  changingFiles,
  commaList,
  commandsFrom,
  offeringModel,
  STRICT,
  wholeNumber,
  writingCommandsFrom,
  YES,
} from './define.ts';

const mode = (): Option =>
  new Option('--mode <mode>', 'how much is read; standard by default').choices(['quick', 'standard', 'deep']);

function addReading(group: Command): void {
  const reading = commandsFrom(group, () => import('./kb.ts'));
  reading('search [text...]', 'find pages, the best first', 'tend kb search bgp shutdown --type runbook')
    .option('--type <type>', 'only pages of this type')
    .option('--tag <tag>', 'only pages with this tag, or one under it', commaList)
    .option('--folder <folder>', 'only pages in this folder')
    .option('--limit <count>', 'how many; 20 by default', wholeNumber);
  const query = reading(
    'query <text...>',
    'quote the passages that answer a question',
    'tend kb query "what is the response time for SEV-2?"',
  )
    .addOption(mode())
    .option('--save', 'file the answer as a page')
    .option('--with-model', 'have a model write the answer, with citations')
    .option(...YES);
  changingFiles(query, ({ save }) => save);
  reading(
    'context',
    'print the business rules and the history for a fault',
    'tend kb context --alert AD000101 --device edge-1',
  )
    .requiredOption('--alert <id>', "the alert's id")
    .requiredOption('--device <name>', 'the device')
    .option('--at <time>', 'as 2026-05-30T22:00Z; now by default')
    .option('--severity <level>', "a level such as SEV-2, or a signature's severity, in place of the alert's")
    .addOption(mode());
  reading('list', 'list the folders, and the sources that wait', 'tend kb list --json');
  reading('show <page...>', 'print a page; with --json, also its links and backlinks', 'tend kb show edge-1');
  reading('backlinks <page...>', 'list the links to a page', 'tend kb backlinks edge-1');
  const lint = reading('lint', 'check links, front matter and indexes', 'tend kb lint --fix')
    .option('--fix', 'make the safe fixes, as one diff to approve')
    .option('--report', "write the day's report in wiki/meta/")
    .option('--all', 'in a vault with another layout, also find orphans and empty sections')
    .option(...STRICT)
    .option(...YES);
  changingFiles(lint, ({ fix, report }) => fix || report);
}

function addCuration(group: Command): void {
  const writing = writingCommandsFrom(group, () => import('./kb-curation.ts'));
  writing('init', 'make a vault, or add the files that one lacks', 'tend kb init');
  const ingest = writing(
    'ingest [source...]',
    'give files or web pages a source page; by default, those that wait in .raw/',
    'tend kb ingest notes/fan-trays.md',
  )
    .option('--force', 'also if it is unchanged')
    .option('--insight <text>', 'one sentence for the log and the hot cache');
  offeringModel(ingest, 'summarize them into pages');
  writing(
    'save [title...]',
    'file a text as a page',
    'tend kb save "Why we keep two uplinks" --type decision < note.md',
  )
    .addOption(new Option('--text <text>', 'the text; by default, standard input').conflicts('file'))
    .option('--file <file>', 'a file with the text')
    .option('--type <type>', 'synthesis by default')
    .option('--folder <folder>', "by default, the type's")
    .option('--tag <tag>', 'add a tag', commaList)
    .option('--from <text>', 'what it came out of, for the log');
  writing('incident <session>', 'file a finished live session as an incident page', 'tend kb incident edge-1');
  writing('new <type> <title...>', 'make a page from a template', 'tend kb new runbook "Replace a Fan Tray"').option(
    '--folder <folder>',
    "by default, the type's",
  );
  writing('set <page> <key> <value>', "set one key of a page's front matter", 'tend kb set edge-1 status mature');
  writing(
    'rename <page> <name>',
    'rename a page or an attachment, and rewrite the links to it',
    'tend kb rename "Night Desk" "Operations Desk"',
  )
    .option('--folder <folder>', 'also move it there')
    .option('--title', 'also set title in its front matter');
}

export function addKb(program: Command): void {
  const group = addScreenGroup(
    program,
    'kb',
    'search, lint and curate an Obsidian vault',
    'tend kb lint --vault ~/notes',
  );
  group.option('--vault <dir>', "any Obsidian vault; by default, the repository's kb/");
  addReading(group);
  addCuration(group);
}
