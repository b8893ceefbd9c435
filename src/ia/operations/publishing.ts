import * as z from 'zod';
import { readRemote } from '../../base/git/remote.ts';
import { pathInRepo } from '../../base/operations/context.ts';
import { field, optionalSwitch, optionalText } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { planExplorer, planIndex } from '../curation/indexes.ts';
import { libraryOf } from './shared.ts';

export const writeIndexes = defineOperation({
  command: 'ia index',
  tool: 'ia_index',
  summary: 'Write index.json and index.md from the published files',
  example: 'tend ia index',
  input: z.object({}),
  plan: async (context) => planIndex(await libraryOf(context), await readRemote(await context.repo()), context.now()),
});

export const writeExplorer = defineOperation({
  command: 'ia explore',
  tool: { name: 'ia_explore', description: 'Writes docs/index.html, a page for browsing the published artifacts.' },
  summary: 'Write a page for browsing the published artifacts',
  example: 'tend ia explore --output faults.html',
  input: z.object({
    output: field(optionalText, 'the file to write; docs/index.html by default', { only: 'command', value: 'file' }),
    force: field(optionalSwitch, 'replace a page that tend did not write', { only: 'command' }),
  }),
  async plan(context, { output, force }) {
    const repo = await context.repo();
    return planExplorer(
      await libraryOf(context),
      await readRemote(repo),
      output && pathInRepo(context, repo.root, output),
      force,
    );
  },
});
