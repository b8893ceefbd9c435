import * as z from 'zod';
import { readRemote } from '../../base/git/remote.ts';
import { pathInRepo } from '../../base/operations/context.ts';
import { field, optionalSwitch, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { planExplorer, planIndex } from '../curation/indexes.ts';
import { NotPublishable } from '../curation/move.ts';
import { planPublish } from '../curation/publish.ts';
import { libraryOf } from './shared.ts';

export const publishDrafts = defineOperation({
  command: 'ia publish',
  tool: {
    name: 'ia_publish',
    description:
      'Numbers, validates, tests, copies and indexes drafts: all files or none. It commits nothing. Show the person a dry run first.',
  },
  summary: 'Number, check, test, copy and index drafts, by default all of them',
  example: 'tend ia publish port-down --branch',
  input: z.object({
    drafts: field(textList, 'the names, ids or folders of the drafts', {
      value: 'draft',
      forTools: z.array(z.string()).min(1),
    }),
    bump: field(
      z.enum(['patch', 'minor', 'major']).optional(),
      "the part of a revision's version to raise; patch by default",
      { value: 'part' },
    ),
    missingTests: field(
      z.enum(['write', 'warn', 'abort']).optional(),
      'what to do if a workflow has no tests; write by default',
      { value: 'action' },
    ),
    commit: field(optionalSwitch, 'commit the published files', { only: 'command' }),
    branch: field(z.union([z.string(), z.boolean()]).optional(), 'commit them on a new branch', {
      only: 'command',
      value: 'name',
    }),
    force: field(optionalSwitch, 'replace a group that has changed since its draft was made', { only: 'command' }),
  }),
  positional: ['drafts...'],
  asksFirst: true,
  failure: (error) => (error instanceof NotPublishable ? { published: [], findings: error.findings } : undefined),
  plan: async (context, input) =>
    planPublish(await libraryOf(context), input, await readRemote(await context.repo()), context.now()),
});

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
