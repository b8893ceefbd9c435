import * as z from 'zod';
import { readRemote } from '../../base/git/remote.ts';
import { field, optionalSwitch, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { NotPublishable } from '../../ia/curation/not-publishable.ts';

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
  async plan(context, input) {
    const [repo, { planReplayedPublish }, { libraryOf }] = await Promise.all([
      context.repo(),
      import('../publishing.ts'),
      import('../../ia/operations/shared.ts'),
    ]);
    return planReplayedPublish(repo, await libraryOf(context), input, await readRemote(repo), context.now());
  },
});
