import * as z from 'zod';
import type { Test } from './bundle.ts';
import { texts } from './common.ts';

/** IOS XE has the shortest limit of the platforms with a timed commit. */
const MAX_TIMER_SECONDS = 7200;

const change = z.strictObject({
  rollback: z.array(z.string().trim().min(1)).min(1).optional().describe('the lines that undo the change'),
  no_rollback: z.string().trim().min(1).optional().describe('why leaving the change is better than undoing it'),
  confirm_within: z
    .int()
    .min(1)
    .max(MAX_TIMER_SECONDS)
    .optional()
    .describe('seconds until the device undoes the change by itself, unless the workflow has resolved'),
});

const test = z.strictObject({
  commands: texts.optional().describe('every changing line that is sent, in order, with those of a rollback'),
  refused: z
    .strictObject({
      step_id: z.string(),
      command: z.string().optional().describe('leave it out to mean the log'),
      altered: z.boolean().optional().describe('the refused change left the configuration altered'),
    })
    .optional()
    .describe('the command that the device refuses'),
});

const example = z.union([
  z.string(),
  z.strictObject({ line: z.string(), captures: z.record(z.string(), z.union([z.string(), z.number()])).optional() }),
]);

/** This describes a group's `tend.yml`, which holds what the original's schemas have no keys for. */
export const groupSettingsSchema = z.strictObject({
  version: z.literal(1).optional(),
  signature: z.strictObject({ must_match: z.array(example).optional(), must_not_match: texts.optional() }).nullish(),
  changes: z.record(z.string(), change).nullish().describe('by action id'),
  tests: z.record(z.string(), test).nullish().describe('by test name'),
});

export type GroupSettings = z.infer<typeof groupSettingsSchema>;
export type ChangeSettings = z.infer<typeof change>;
export type TestSettings = z.infer<typeof test>;

/** A test that was recorded from a session may need a refusal, which only `tend.yml` can state. */
export interface CapturedTest {
  test: Test;
  refused: TestSettings['refused'];
}

/** Looks up a user's key, which may be a word such as `constructor`. */
export const entryOf = <Value>(entries: Record<string, Value> | null | undefined, key: string): Value | undefined =>
  entries && Object.hasOwn(entries, key) ? entries[key] : undefined;
