import { ANSWER } from '../../../support/opencode.ts';
import { stopped } from '../../../support/repo.ts';
import { entry, ID, markedByRepovine, STORE, storeText, summaries } from '../../../support/stores.ts';
import { cleanDemo, mergingDemo } from '../demo.ts';

const TOTAL = 'mod:shop/src/cart/total';
const MONEY = 'mod:shop/src/money';

async function merging(record) {
  const repo = await mergingDemo();
  const run = record.in(repo);
  await run('annotations validate', 'a conflict');
  await run('annotations merge', 'a dry run', '--dry-run');
  await run('annotations merge', 'reviews are open');
  await run('annotations reviews', 'reviews are open');
  await run('annotations validate', 'under review');
  await run('annotations show', 'under review', TOTAL);
  await run('annotations resolve', 'a side', TOTAL, 'summary', '--theirs');
  await run('annotations resolve', 'no such review', MONEY, 'summary', '--ours');
  const withModel = record.withModel(repo, { [ANSWER]: '{"value": "Both."}' });
  await withModel('annotations resolve', 'a model', 'mod:shop/src/billing/invoice', 'summary', '--with-model', '--yes');

  repo.git('reset', '--hard');
  const marked = markedByRepovine('Long. '.repeat(40), 'Short.');
  marked.annotation.assumptions.push('[merge-review:summary:theirs] From an earlier merge.');
  repo.write({ [STORE]: storeText({ [ID]: marked }) });
  await run('annotations reviews', 'a side is cut');
  const { ours, theirs } = summaries();
  repo.write({ [STORE]: `<<<<<<< ours\n${ours[STORE]}=======\n${theirs[STORE]}>>>>>>> theirs\n` });
  await run('annotations merge', 'no base');
  repo.write({ [STORE]: JSON.stringify(JSON.parse(storeText({ [ID]: entry({}) }))) });
  await run('annotations merge', 'no conflict');
  await run('annotations reviews', 'none is open');
  repo.write({ [STORE]: '{' });
  await run('annotations merge', 'not JSON');
}

function deletion(record) {
  const store = (entries) => ({ [STORE]: storeText(entries) });
  const repo = stopped({
    base: store({ [ID]: entry({}), [MONEY]: entry({}) }),
    ours: store({ [ID]: entry({ summary: 'Adds the cart up.' }, 2), [MONEY]: entry({}) }),
    theirs: store({ [ID]: entry({}) }),
  });
  record.result('annotations merge', 'a note was deleted', repo.tend('annotations', 'merge', '--json'));
}

async function driver(record) {
  const repo = await cleanDemo();
  const { base, ours, theirs } = summaries();
  const merge = (situation, theirText) => {
    repo.write({ base: base[STORE], ours: ours[STORE], theirs: theirText });
    return record.in(repo)('annotations driver', situation, 'base', 'ours', 'theirs');
  };
  await merge('a clean merge', base[STORE]);
  await merge('a side is not JSON', '{');
  await merge('a new review', theirs[STORE]);
  // Git gives five arguments and no flag, which the program handles apart from the rest.
  repo.write({ ours: ours[STORE] });
  const { status } = await repo.run('annotations', 'driver', 'base', 'ours', 'theirs', '7', STORE);
  record.exit('annotations driver', 'a new review, called by git', status);
}

async function notes(record) {
  const repo = await cleanDemo();
  const run = record.in(repo);
  const note = { ...repo.note(MONEY), summary: 'Holds amounts as whole cents.' };
  await run('annotations write', 'every field', MONEY, '--value', JSON.stringify(note));
  await run('annotations write', 'an unknown field', MONEY, '--value', '{"nonsense": "x"}');
  await run('annotations validate', 'a scope that needs no work', '--scope', MONEY);
  repo.write({
    'src/money.ts': `${repo.read('src/money.ts')}export const zero = register(0);\n`,
    'src/billing/payment.ts': null,
  });
  await run('annotations validate', 'a scope that needs work', '--scope', MONEY);
  await run('annotations validate', 'stale and orphaned notes');
  await run('annotations show', 'a stale note', MONEY);
  await run('annotations read', 'a stale note', 'src/money.ts');
  await run('annotations impact', 'a module', MONEY);
  await run('annotations diff', 'two commits', 'HEAD~1..HEAD');
  record.exit('annotations textconv', 'a store', (await repo.run('annotations', 'textconv', STORE)).status);
  await run('annotations confirm', 'a cause', '--caused-by', MONEY, '--dry-run');
  await run('annotations search', 'matches', 'cart', '--limit', '1');
  await run('annotations queue', 'work to do', '--limit', '3');
  await run('annotations coverage', 'the demo');
  await run('annotations orphans', 'an orphan');
  const withModel = record.withModel(repo, { [ANSWER]: JSON.stringify({ [MONEY]: { summary: 'Counts in cents.' } }) });
  await withModel('annotations queue', 'a model', '--scope', MONEY, '--with-model', '--dry-run');
  await run('annotations confirm', 'a stale note', MONEY);
  await run('annotations refresh', 'an orphan', '--cleanup-orphans');
}

export async function annotations(record) {
  deletion(record);
  await Promise.all([merging(record), driver(record), notes(record)]);
}
