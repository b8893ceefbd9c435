import * as z from 'zod';
import { description, idOf, oneOf, seconds, semver, texts } from './common.ts';
import type { GroupSettings } from './group-settings.ts';

const valueType = z.enum(['string', 'integer', 'float', 'boolean']);
const optionalText = z.string().optional();
const outputs = z
  .array(z.strictObject({ name: z.string(), source: z.string(), type: valueType, description: optionalText }))
  .optional();

const checks = {
  eval_cli: z.strictObject({ commands: texts.min(1), pattern: z.string(), negate: z.boolean().optional(), outputs }),
  eval_logs: z.strictObject({ lookback_time: seconds, pattern: z.string(), outputs }),
  eval_var: z.strictObject({
    var_name: z.string(),
    operator: z.enum(['eq', 'ne', 'lt', 'le', 'ge', 'gt']),
    value: z.json(),
  }),
};

export type Validation = { [Key in keyof typeof checks]?: z.infer<(typeof checks)[Key]> } & {
  and?: Validation[];
  or?: Validation[];
};

const validations = z.lazy((): z.ZodType<Validation[]> => z.array(validation).min(1));
const validation: z.ZodType<Validation> = oneOf({ ...checks, and: validations, or: validations });

const action = oneOf({
  exec_cli: z.strictObject({ command: z.string() }),
  config_cli: z.strictObject({ commands: texts.min(1) }),
  wait: z.strictObject({ duration: seconds }),
  goto: z.strictObject({ step_id: z.string() }),
  revalidate: z.strictObject({ reason: optionalText }),
  custom_action: z.strictObject({
    handler: z.string(),
    inputs: z.looseObject({}).optional(),
    outputs: z.array(z.strictObject({ name: z.string(), type: valueType })).optional(),
  }),
  resolve: z.strictObject({ message: optionalText }),
  escalate: z.strictObject({
    type: z.enum(['open_support_case', 'rma']),
    message: z.string(),
    component: optionalText,
    data: z
      .strictObject({ commands: texts.min(1).optional(), vars: texts.min(1).optional() })
      .refine((data) => Object.keys(data).length > 0, 'must have commands or vars')
      .meta({ minProperties: 1 })
      .optional(),
  }),
  fail: z.strictObject({ reason: optionalText, message: optionalText }),
});
const actions = z.array(action).min(1);

const branch = z.strictObject({
  action_id: z.string(),
  name: z.string(),
  description: optionalText,
  conditions: z.array(z.strictObject({ condition: z.string() })).min(1),
  action_groups: z.array(z.union([z.string(), z.strictObject({ actions })])).min(1),
});

const step = z.strictObject({
  step_id: z.string(),
  name: z.string(),
  description: optionalText,
  validation,
  action_select: z.array(branch).min(1),
});

export const workflowSchema = z.strictObject({
  workflow: z.strictObject({
    metadata: z.strictObject({
      name: z.string().regex(/^[A-Z][A-Z0-9_]+_REPAIR$/, 'must be in UPPER_SNAKE_CASE and end in _REPAIR'),
      version: semver,
      id: idOf('RAW').optional(),
      alert_def_id: idOf('AD').optional(),
      description: description.optional(),
    }),
    inputs: z
      .array(z.strictObject({ name: z.string(), type: valueType, source: optionalText, description: optionalText }))
      .optional(),
    action_groups: z.array(z.strictObject({ name: z.string(), actions })).optional(),
    steps: z.array(step).min(1),
  }),
});

export type WorkflowFile = z.infer<typeof workflowSchema>;
/** `settings` is the content of the `tend.yml` beside the workflow's file. */
export type Workflow = WorkflowFile['workflow'] & { settings?: GroupSettings };
export type Step = z.infer<typeof step>;
export type Branch = z.infer<typeof branch>;
export type Action = z.infer<typeof action>;
export type Output = NonNullable<z.infer<typeof outputs>>[number];
export type ValueType = z.infer<typeof valueType>;

export const stepWithId = ({ steps }: Pick<Workflow, 'steps'>, id: string | undefined): Step | undefined =>
  steps.find(({ step_id }) => step_id === id);

/** Returns the actions of one of a branch's action groups, or undefined if it names one that the workflow lacks. */
export function actionsOf(
  workflow: Workflow,
  group: Branch['action_groups'][number] | undefined,
): Action[] | undefined {
  return typeof group === 'string'
    ? workflow.action_groups?.find(({ name }) => name === group)?.actions
    : group?.actions;
}

/** Returns the checks of a validation with `and` and `or` flattened. Each has its path within the validation. */
export function checksIn(
  root: Validation,
  path: (string | number)[] = [],
): { check: Validation; path: (string | number)[] }[] {
  const key = root.and ? 'and' : 'or';
  return root[key]?.flatMap((child, at) => checksIn(child, [...path, key, at])) ?? [{ check: root, path }];
}

export function patternsIn(root: Validation): string[] {
  return checksIn(root).flatMap(({ check }) => (check.eval_cli ?? check.eval_logs)?.pattern ?? []);
}

export function outputsIn(root: Validation): Output[] {
  return checksIn(root).flatMap(({ check }) => (check.eval_cli ?? check.eval_logs)?.outputs ?? []);
}
