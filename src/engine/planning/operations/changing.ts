import { basename, join } from 'node:path';
import * as z from 'zod';
import type { Plan } from '../../../base/changes/change-set.ts';
import { TendError } from '../../../base/errors.ts';
import { field, optionalText } from '../../../base/operations/fields.ts';
import { defineOperation } from '../../../base/operations/operation.ts';
import { planPhaseStatus, planRequirementStatus } from '../changes.ts';
import { readHistory } from '../history.ts';
import { PHASE_STATUSES, RECORD_KINDS, REQUIREMENT_STATUSES, RESOLUTIONS } from '../models.ts';
import { planInit, planMigration, planUse } from '../projects.ts';
import type { Planning } from '../reading.ts';
import { planRecord } from '../records.ts';
import { readRegistry } from '../registry.ts';
import { changeProject, planCommit, positionFields, reason } from './committing.ts';
import { phaseNumber, projectFields } from './shared.ts';

export const addProject = defineOperation({
  command: 'plan init',
  tool: {
    name: 'plan_init',
    description: 'Adds a project with its four documents, and commits it.',
    required: ['name'],
  },
  summary: 'Add a project with its four documents, and make it the active one',
  example: 'tend plan init Shop --core-value "Pay in under a minute"',
  input: z.object({
    name: optionalText.describe("the project's name"),
    ...positionFields,
    slug: optionalText.describe("its folder's name; by default, made from its name"),
    coreValue: field(optionalText, 'the one thing that it has to do', { value: 'text' }),
  }),
  positional: ['name...'],
  plan: async (context, input) =>
    planCommit(context, await context.repo(), async ({ root }) =>
      planInit(readRegistry(root), await readHistory(root), { ...input, name: input.name ?? basename(root) }),
    ),
});

export const useProject = defineOperation({
  command: 'plan use',
  summary: 'Make a project the active one',
  example: 'tend plan use shop',
  input: z.object({ slug: z.string() }),
  positional: ['slug'],
  plan: async (context, { slug }) =>
    planCommit(context, await context.repo(), async ({ root }) =>
      planUse(readRegistry(root), await readHistory(root), slug),
    ),
});

export const migrateProject = defineOperation({
  command: 'plan migrate',
  summary: "Move flat documents into a project's folder, or copy those of .planning/",
  example: 'tend plan migrate',
  input: z.object({
    dir: field(optionalText, 'the folder to copy', { isWorkFolder: true }),
    slug: optionalText.describe("by default, made from PROJECT.md's title"),
  }),
  async plan(context, { dir, slug }) {
    const plan = (planning: Planning): Plan => planMigration(planning, slug);
    if (dir !== undefined) return changeProject(context, { dir }, plan);
    const { root } = await context.repo();
    const [first] = readRegistry(root).projects;
    return changeProject(
      context,
      first?.kind === 'flat' ? { dir: join(root, first.folder) } : { project: first?.slug },
      plan,
    );
  },
});

export const setStatus = defineOperation({
  command: 'plan set',
  summary: "Change a phase's or a requirement's status, wherever it is stated",
  example: 'tend plan set phase 2 complete',
  input: z.object({
    what: z.enum(['phase', 'requirement']),
    id: z.string(),
    status: field(
      z.string(),
      'not_started, in_progress, complete or deferred; for a requirement pending, in_progress, complete or blocked',
      {
        suggestions: [...PHASE_STATUSES, ...REQUIREMENT_STATUSES],
      },
    ),
    ...projectFields,
    ...positionFields,
    reason,
  }),
  positional: ['what', 'id', 'status...'],
  plan: (context, input) =>
    changeProject(context, input, (planning) =>
      (input.what === 'phase' ? planPhaseStatus : planRequirementStatus)(planning, input.id, input.status, input),
    ),
  tool: [
    {
      name: 'plan_set_phase',
      description: "Changes a phase's status wherever the roadmap states it, and commits that.",
      fixed: { what: 'phase' },
      without: ['phase'],
      names: { id: 'number' },
      schemas: { id: phaseNumber, status: z.enum(PHASE_STATUSES) },
    },
    {
      name: 'plan_set_requirement',
      description: "Changes a requirement's status wherever it is stated, and commits that.",
      fixed: { what: 'requirement' },
      schemas: { status: z.enum(REQUIREMENT_STATUSES) },
    },
  ],
});

function parseFraction(text: string): number {
  const value = Number(text.replace(',', '.').replace(/%$/, 'e-2'));
  if (text.trim() === '' || !(value >= 0 && value <= 1)) throw new TendError('It must be from 0 to 1.');
  return value;
}

/** Each field belongs only to these kinds of record. Any other kind would silently drop its value. */
const KINDS_BY_FIELD = [
  ['rationale', ['decision']],
  ['confidence', ['decision']],
  ['alternatives', ['decision']],
  ['supersedes', ['decision']],
  ['type', ['escalation', 'compound']],
  ['solution', ['compound']],
  ['resolution', ['resolution']],
] as const;

export const recordInLog = defineOperation({
  command: 'plan record',
  tool: {
    name: 'plan_record',
    description:
      'Commits a decision, an escalation, a lesson, coverage, a new stage or the rejection of a decision. A decision of low confidence is also escalated.',
  },
  summary:
    'Commit a decision, an escalation (a question for a person) or a lesson, resolve an escalation, or reject a decision',
  example: 'tend plan record resolution E-001 --reason "The euro"',
  input: z.object({
    kind: z.enum(RECORD_KINDS),
    text: z
      .string()
      .describe(
        "what is recorded; for a resolution the escalation's id, for a rejection the decision's id, and for coverage the requirements' ids",
      ),
    ...projectFields,
    ...positionFields,
    rationale: field(optionalText, 'why a decision was made', { value: 'text' }),
    confidence: field(
      z.number().min(0).max(1).optional(),
      'the confidence in a decision, from 0 to 1; a low one is also escalated',
      {
        value: 'share',
        parse: parseFraction,
      },
    ),
    alternatives: field(z.array(z.string()).optional(), 'what else was considered for a decision', {
      flag: 'alternative',
      value: 'text',
    }),
    supersedes: field(optionalText, 'the decision that a new one replaces', { value: 'id' }),
    type: optionalText.describe('the type of an escalation, or the category of a compound'),
    solution: field(optionalText, 'the solution of a compound', { value: 'text' }),
    // An agent cannot say that a person answered.
    resolution: field(z.enum(RESOLUTIONS).optional(), 'who resolved the escalation; by default, human', {
      only: 'command',
      value: 'by',
    }),
    reason,
  }),
  positional: ['kind', 'text...'],
  check(input) {
    for (const [key, kinds] of KINDS_BY_FIELD) {
      const isGiven = [input[key] ?? []].flat().length > 0;
      if (isGiven && !kinds.some((kind) => kind === input.kind))
        throw new TendError(
          `${key} goes only with ${kinds.join(' or ')}. ${input.kind === 'resolution' ? 'The answer' : 'Any other text'} goes in --reason.`,
        );
    }
  },
  plan: (context, input) =>
    changeProject(context, input, (planning) =>
      planRecord(planning, context.caller === 'agent' ? { ...input, resolution: 'auto' } : input),
    ),
});
