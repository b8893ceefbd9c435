import { columns } from '../../base/columns.ts';
import type { Outcome } from '../../base/operations/operation.ts';
import { plural } from '../../base/text.ts';
import {
  askVault,
  createPage,
  ingestSources,
  lintVault,
  listBacklinks,
  listFolders,
  saveText,
  searchPages,
  showPage,
} from '../../kb/operations/index.ts';
import { NO_HIT } from '../../kb/search/search.ts';
import { print, say } from '../output.ts';
import { linesOf, printFindings, sayDone, textFor } from './shared.ts';

function printFile(outcome: Outcome<{ file: string }>, { isDryRun }: { isDryRun: boolean }): void {
  sayDone(outcome, isDryRun);
  if (!isDryRun) print([outcome.result.file]);
}

export const TEXT = [
  textFor(searchPages, ({ result: { total, results } }) => {
    print(results.map(({ file, line, snippet }) => `${file}:${line}: ${snippet}`));
    if (total === 0) say(NO_HIT);
    else if (total > results.length) say(`${results.length} of ${plural(total, 'page')}. --limit shows more.`);
  }),

  textFor(askVault, (outcome, { isDryRun }) => {
    const { passages, gap, pages_read: read, mode } = outcome.result;
    const quoted = passages.flatMap(({ text, citation, file, line }) => [
      ...text.split('\n'),
      `${citation} ${file}:${line}`,
      '',
    ]);
    print([...quoted, ...(gap ? [`Gap: ${gap}`, ''] : []), `Pages read (${mode}): ${read.join(', ') || 'none'}`]);
    if (outcome.set) sayDone(outcome, isDryRun);
    else if (outcome.isWorthSaving) say('Add --save to keep this answer as a page.');
  }),

  textFor(listFolders, ({ result: { folders, sources }, summary }) => {
    print(columns(folders.map(({ folder, pages, purpose }) => [folder, String(pages), purpose])));
    print(
      sources.flatMap(({ file, state }) => (state === 'ingested' ? [] : `${file} waits to be ingested (${state})`)),
    );
    say(`${summary}.`);
  }),

  textFor(showPage, ({ text }) => print(linesOf(text))),

  textFor(listBacklinks, ({ result: { backlinks }, summary }) => {
    print(backlinks.map(({ file, line, column, text }) => `${file}:${line}:${column}: ${text}`));
    if (backlinks.length === 0) say(summary);
  }),

  textFor(lintVault, (outcome, { isDryRun }) => {
    if (outcome.set) sayDone(outcome, isDryRun);
    printFindings(outcome.result.findings);
    if (outcome.fixableCount > 0) say(`--fix corrects ${outcome.fixableCount} of them.`);
  }),

  textFor(ingestSources, (outcome, { isDryRun }) => {
    sayDone(outcome, isDryRun);
    if (!isDryRun) print(outcome.result.ingested.map(({ page }) => page));
  }),

  textFor(saveText, printFile),
  textFor(createPage, printFile),
];
