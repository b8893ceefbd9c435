import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import type { Models } from './documents/documents.ts';
import { type DocumentName, PHASE_STATUSES, REQUIREMENT_STATUSES, WHOLE_PHASE_NUMBER } from './models.ts';

const text = z.string();
const texts = z.array(text);
const groups = z.array(z.object({ category: text, items: z.array(z.object({ id: text, description: text })) }));

const SCHEMAS: { [Name in DocumentName]: z.ZodType<Models[Name]> } = {
  project: z.object({
    name: text,
    coreValue: text,
    requirements: z.object({ validated: texts, active: texts, outOfScope: texts }),
    constraints: texts,
    context: text,
    keyDecisions: z.array(z.object({ decision: text, rationale: text, outcome: text })),
  }),
  roadmap: z.object({
    overview: text,
    phases: z.array(
      z.object({
        number: z.number().min(0),
        label: text.regex(WHOLE_PHASE_NUMBER).optional(),
        name: text,
        description: text,
        status: z.enum(PHASE_STATUSES),
        dependsOn: z.array(z.number()),
        requirements: texts,
        successCriteria: texts,
      }),
    ),
  }),
  requirements: z.object({
    v1: groups,
    v2: groups,
    outOfScope: z.array(z.object({ feature: text, reason: text })),
    traceability: z.array(
      z.object({ requirement: text, phase: z.number().nullable(), status: z.enum(REQUIREMENT_STATUSES) }),
    ),
  }),
  architecture: z.object({
    overview: text,
    components: z.array(z.object({ name: text, description: text, boundaries: text, dependsOn: texts })),
    dataFlow: text,
    buildOrder: texts,
  }),
};

/** Validates a document's model. Every field is required, because an omitted one would be treated as emptied. */
export function modelFrom<Name extends DocumentName>(name: Name, given: unknown): Models[Name] {
  const { data, error } = SCHEMAS[name].safeParse(given);
  if (data) return data;
  const [issue] = error?.issues ?? [];
  throw new TendError(
    `this is not a valid ${name} model: ${[issue?.path.join('.'), issue?.message].filter(Boolean).join(': ')}.`,
  );
}
