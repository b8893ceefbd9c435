import { type Command, Option } from 'commander';
import {
  add,
  addScreenGroup,
  changingFiles,
  commandsFrom,
  DRY_RUN,
  offeringModel,
  STRICT,
  wholeNumber,
} from './define.ts';

const SCOPE = ['--scope <scope>', 'only this folder, package (pkg:NAME) or id'] as const;

function paged(command: Command): Command {
  return command
    .option('--limit <n>', 'list at most this many', wholeNumber)
    .option('--offset <n>', 'start after this many', wholeNumber);
}

function addNoteCommands(group: Command): void {
  const command = commandsFrom(group, () => import('./notes.ts'));
  command(
    'show <node>',
    'show a note, its neighbours, and what changed in the code since',
    'tend annotations show src/cart/total.ts',
  );
  paged(
    command('search <words...>', 'find nodes by id, export or note', 'tend annotations search retry timeout'),
  ).option(...SCOPE);
  const write = command(
    'write <node>',
    'save fields of a note, given as JSON or as "## field" sections',
    `tend annotations write src/money.ts --value '{"summary": "Money as whole cents."}'`,
  )
    .addOption(new Option('--value <json>', 'the fields; by default they are read from stdin').conflicts('file'))
    .option('--file <path>', 'read the fields from this file')
    .option('--summary <text>', 'the summary')
    .option('--refresh-import-baseline', 'the note still holds although its imports changed');
  changingFiles(write);
  changingFiles(
    command('confirm <node>', 'say that a stale note still holds', 'tend annotations confirm src/money.ts'),
  );
  const refresh = command(
    'refresh',
    'read the code again, and move the notes of renamed files',
    'tend annotations refresh --cleanup-orphans --dry-run',
  ).option('--cleanup-orphans', 'remove the notes whose files are gone');
  changingFiles(refresh);
  const queue = paged(
    command(
      'queue',
      'list stale and unannotated nodes, in the order to write them',
      'tend annotations queue --limit 10',
    ),
  )
    .option(...SCOPE)
    .addOption(new Option('--stale-kind <kind>', 'only stale notes of this kind').choices(['content', 'propagation']));
  changingFiles(offeringModel(queue, 'draft the notes that are listed'), ({ withModel }) => withModel);
  command('coverage', 'count fresh, stale and unannotated nodes', 'tend annotations coverage --scope src/cart').option(
    ...SCOPE,
  );
  paged(command('orphans', 'list the notes whose files are gone', 'tend annotations orphans'));
  command(
    'validate',
    'check that no note is in conflict, under review, stale or orphaned',
    'tend annotations validate --json',
  )
    .option(...SCOPE)
    .option(...STRICT);
}

export function addAnnotations(program: Command): void {
  const group = addScreenGroup(
    program,
    'annotations',
    'read, write, merge and validate the notes on modules',
    'tend annotations queue --limit 10',
  ).alias('notes');
  const command = commandsFrom(group, () => import('./annotations.ts'));
  addNoteCommands(group);

  const merge = command(
    'merge',
    'merge a conflicted store, or rewrite a clean one in canonical form',
    'tend annotations merge --dry-run',
  ).option('--from-index', "merge git's index stages again, dropping edits and answers in the file");
  changingFiles(merge);
  command('reviews', 'list the open reviews, with the whole text of each side', 'tend annotations reviews --json');
  const resolve = command(
    'resolve <node> <field>',
    'settle one review',
    'tend annotations resolve mod:shop/src/cart/total summary --theirs',
  )
    .addOption(
      new Option('--ours', 'keep ours (in a rebase: the branch that you rebase onto)').conflicts(['theirs', 'value']),
    )
    .addOption(new Option('--theirs', 'keep theirs (in a rebase: your commit)').conflicts('value'))
    .option('--value <json>', 'save this value; null removes the field');
  offeringModel(changingFiles(resolve), 'merge the two sides');
  add(
    group,
    'driver <base> <ours> <theirs> [marker-size] [path]',
    "git's merge driver: merge three files into OURS",
    'tend annotations driver base.json ours.json theirs.json',
    async () => (await import('./driver.ts')).driver,
  ).option(...DRY_RUN);
}
