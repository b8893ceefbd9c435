import * as z from 'zod';
import { date, description, idOf, seconds, semver, texts } from './common.ts';

export const SEVERITIES = ['CRITICAL', 'MAJOR', 'WARNING', 'MINOR', 'UNKNOWN'] as const;
export const COMPONENTS = [
  'FAN',
  'PSU',
  'CHASSIS',
  'OPTICS',
  'CPU',
  'MEMORY',
  'LINECARD',
  'FABRIC',
  'ROUTE_PROCESSOR',
  'CONTROLLER',
  'INTERFACE',
  'TEMPERATURE',
  'VOLTAGE',
  'NP',
  'ASIC',
  'BGP',
  'UNKNOWN',
] as const;
const NEEDED_BY_TYPE: Record<string, string[]> = {
  regex: ['value'],
  'exact-match': ['value'],
  threshold: ['operator', 'threshold_value'],
};

/**
 * Makes keys required for certain values of `type`. The rule is repeated in the JSON Schema, because editors cannot see
 * a Zod refinement.
 */
function requiring<Schema extends z.ZodType<{ type: string }>>(
  needed: Record<string, string[]>,
  schema: Schema,
): Schema {
  const allOf = Object.entries(needed).map(([type, required]) => ({
    if: { properties: { type: { const: type } }, required: ['type'] },
    // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword
    then: { required },
  }));
  return schema
    .superRefine((value, context) => {
      for (const key of needed[value.type] ?? []) {
        if (!(key in value))
          context.addIssue({ code: 'custom', path: [key], message: `is required when type is ${value.type}` });
      }
    })
    .meta({ allOf });
}

const evaluation = requiring(
  NEEDED_BY_TYPE,
  z.strictObject({
    type: z.enum(['regex', 'exact-match', 'threshold', 'range', 'state-change']),
    value: z.string().optional(),
    operator: z.enum(['gt', 'gte', 'lt', 'lte', 'eq', 'ne']).optional(),
    threshold_value: z.unknown().optional(),
    parameters: z
      .array(
        z.strictObject({
          type: z.literal('extract_to_variable'),
          name: z.string(),
          source: z.string(),
          description: z.string().optional(),
        }),
      )
      .optional(),
  }),
);

const event = requiring(
  { syslog: ['message_type', 'message_sample'] },
  z.strictObject({
    id: z.string().regex(/^E\d+$/, 'must be E and a number, such as "E1"'),
    type: z.enum(['syslog', 'alarm', 'telemetry-counter', 'telemetry-gauge', 'telemetry-state', 'snmp-trap', 'yang']),
    path: z.string(),
    message_type: z.string().optional(),
    message_sample: z.string().optional(),
    match_count: z.int().min(1),
    match_period: seconds,
    description: z.string().optional(),
    evaluation,
    clear_event: z
      .strictObject({ pattern: z.string(), lookback_period: seconds, correlation_variables: texts.optional() })
      .optional(),
  }),
);

export const signatureSchema = z.strictObject({
  schema_version: semver,
  metadata: z.strictObject({
    name: z.string().regex(/^[A-Z][A-Z0-9_]+$/, 'must be in UPPER_SNAKE_CASE'),
    id: idOf('FS'),
    alert_def_id: idOf('AD'),
    version: semver,
    description,
    severity: z.enum(SEVERITIES),
    component: z.enum(COMPONENTS),
    created_date: date,
    modified_date: date,
    author: z.string(),
    tags: z.array(z.string().regex(/^[a-z][a-z0-9-]*$/, 'must be in kebab-case')).min(1),
    product_ids: texts.min(1).optional(),
    os_versions: texts.min(1).optional(),
    priority: z.int().min(1).max(10).optional(),
    symptom: z.string().optional(),
    repair_action_workflow_ref: z.string().optional(),
    fault_signature_ref: z.string().optional(),
  }),
  conditions: z.strictObject({
    logic: z.string(),
    logic_lookback_time: seconds.optional(),
    events: z.array(z.strictObject({ event })).min(1),
  }),
});

export type Signature = z.infer<typeof signatureSchema>;
export type SignatureEvent = z.infer<typeof event>;

export function extractedBy({ conditions }: Signature): string[] {
  return conditions.events.flatMap((item) => item.event.evaluation.parameters?.map(({ name }) => name) ?? []);
}
