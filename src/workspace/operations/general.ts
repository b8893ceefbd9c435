import * as z from 'zod';
import { changesOf } from '../../base/changes/change-set.ts';
import { field, optionalText } from '../../base/operations/fields.ts';
import { defineOperation, foundProblems } from '../../base/operations/operation.ts';
import { plural } from '../../base/text.ts';
import { sessionOf } from '../../engine/annotations/session.ts';
import { REPO_FLAG } from '../../factory/places.ts';
import { planSetup, SETUP_PARTS } from '../changes.ts';
import { checkAll, diagnose } from '../checks.ts';
import { gatherInbox, readSystemItems } from '../inbox.ts';
import { hasStoreWithoutConflicts, readFreshness, takeSnapshot } from '../snapshot.ts';

export const showStatus = defineOperation({
  command: 'status',
  summary: 'List what needs a person',
  example: 'tend status --json',
  input: z.object({}),
  async run(context) {
    const { repo, builder } = await sessionOf(context);
    const snapshot = await takeSnapshot(repo);
    const freshness = hasStoreWithoutConflicts(snapshot) ? await readFreshness(snapshot, builder) : undefined;
    const systemItems = await readSystemItems(repo, context.isReadOnly);
    const inbox = await gatherInbox(snapshot, freshness, () => systemItems);
    const items = inbox.map(({ system, title, urgency, command }) => ({ system, title, urgency, command }));
    return {
      result: { items },
      summary: items.length > 0 ? `${plural(items.length, 'item')}.` : 'Nothing needs you.',
      needsPerson: items.some(({ urgency }) => urgency !== 'low'),
    };
  },
});

export const checkEverything = defineOperation({
  command: 'check',
  summary: "Run every system's checks, for CI",
  example: 'tend check --strict',
  input: z.object({}),
  hasFindings: true,
  run: async (context) => foundProblems(await checkAll(context)),
});

export const diagnoseClone = defineOperation({
  command: 'doctor',
  summary: "Say what is wrong with this clone's set-up, and how to fix it",
  example: 'tend doctor',
  input: z.object({ repo: field(optionalText, REPO_FLAG.description, { value: 'owner/name' }) }),
  hasFindings: true,
  run: async (context, { repo }) => foundProblems(await diagnose(await context.repo(), repo)),
});

export const setUp = defineOperation({
  command: 'setup',
  summary: 'Register the merge driver with git, and the MCP server with opencode and Claude Code',
  example: 'tend setup --yes',
  input: z.object({
    only: field(
      z.enum(SETUP_PARTS).optional(),
      'set up just this part. Only this way come diff (the store as prose in git diff), hooks (annotations for agents as they read), codex and cursor (the server for those)',
      { value: 'part' },
    ),
  }),
  asksFirst: true,
  async plan(context, { only }) {
    const set = await planSetup(await context.repo(), only);
    const files = changesOf(set, 'file').map(({ path }) => path);
    const isPerClone = set.changes.some(({ kind }) => kind === 'config');
    const perClone = isPerClone ? `; each clone runs \`tend setup${only === 'diff' ? ' --only diff' : ''}\` once` : '';
    const advice = files.length > 0 ? ` Commit ${files.join(', ')}${perClone}.` : '';
    return { set, result: {}, summary: set.changes.length > 0 ? `Set up.${advice}` : 'Everything is set up already.' };
  },
});
