import * as z from 'zod';
import { idOf, texts } from './common.ts';

const decision = z.enum(['APPROVED', 'DENIED']);
const mode = z.enum(['strict', 'hybrid-reasoning']);
const mapping = z.record(z.string(), z.json());
const nonEmptyText = z.string().min(1);
const overrides = z.array(z.strictObject({ step_id: z.string(), command: z.string(), decision }));
const olderOverrides = z.record(
  z.string(),
  z.union([decision, z.strictObject({ command: z.string().optional(), decision })]),
);

const expected = z
  .strictObject({
    outcome: z.enum(['resolution', 'escalation', 'failure', 'denial']),
    step_path: texts.optional(),
    action_ids: texts.optional(),
    must_visit: texts.optional(),
    must_not_visit: texts.optional(),
    variables: mapping.optional(),
    webex_events: texts.optional(),
  })
  .refine(
    (value) => value.step_path ?? value.action_ids ?? value.must_visit,
    'must have step_path, action_ids or must_visit',
  )
  .meta({ anyOf: ['step_path', 'action_ids', 'must_visit'].map((key) => ({ required: [key] })) });

function bundleWith<StepId extends z.ZodType, Overrides extends z.ZodType>(
  stepId: StepId,
  overrideList: Overrides,
  minResponses: number,
) {
  const approvals = z.strictObject({ default: decision, overrides: overrideList.optional() }).optional();
  const test = z.strictObject({
    name: z.string().regex(/^[a-z][a-z0-9_]*$/, 'must be in snake_case'),
    description: z.string().optional(),
    source: z.enum(['synthetic', 'captured']).optional(),
    mode: mode.optional(),
    agent_only: z.boolean().optional(),
    webex_notify: z.boolean().optional(),
    alert_payload: z.looseObject({
      mode,
      alert_vars: mapping,
      alert_def_id: idOf('AD').optional(),
      device_hostname: z.string().optional(),
      incident_id: z.json().optional(),
    }),
    responses: z
      .array(z.strictObject({ step_id: stepId, command: nonEmptyText, output: z.string() }))
      .min(minResponses),
    approvals,
    log_entries: z
      .array(z.union([z.string(), z.strictObject({ message: z.string(), timestamp: z.string().optional() })]))
      .optional(),
    kb_context_override: mapping.nullish(),
    ia_artifacts_override: mapping.nullish(),
    expected,
  });
  return z.strictObject({
    schema_version: z.literal('1.0.0'),
    raw_id: idOf('RAW'),
    raw_path: z.string(),
    fs_path: z.string(),
    default_approvals: approvals,
    tests: z.array(test).min(1),
  });
}

export const bundleSchema = bundleWith(nonEmptyText, overrides, 1);

/** This schema also accepts the older forms, which fail validation but have always run. */
export const runnableBundleSchema = bundleWith(nonEmptyText.optional(), z.union([overrides, olderOverrides]), 0);

export type Bundle = z.infer<typeof runnableBundleSchema>;
export type Test = Bundle['tests'][number];

/** Adds a dummy response to an empty list, because the format requires one even if no command is run. */
export const withAtLeastOneResponse = (responses: Test['responses'], stepId: string | undefined): Test['responses'] =>
  responses.length > 0 ? responses : [{ step_id: stepId, command: 'show clock', output: '' }];
