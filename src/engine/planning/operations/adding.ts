import * as z from 'zod';
import { TendError } from '../../../base/errors.ts';
import { field, optionalText } from '../../../base/operations/fields.ts';
import { defineOperation } from '../../../base/operations/operation.ts';
import { planNewPhase, planNewRequirement } from '../additions.ts';
import { changeProject, reason } from './committing.ts';
import { phaseNumber, projectFields } from './shared.ts';

const PHASE_FIELDS = ['goal', 'dependsOn'] as const;
const REQUIREMENT_FIELDS = ['category', 'phase'] as const;

export const addToPlan = defineOperation({
  command: 'plan add',
  summary: 'Add a phase to the roadmap, or a requirement',
  example: 'tend plan add requirement "A card can be charged" --category Payment --phase 2',
  input: z.object({
    what: z.enum(['phase', 'requirement']),
    text: z.string().describe("the phase's name, or what the requirement asks for"),
    id: field(optionalText, "the phase's number, or the requirement's id; by default, the next one", { value: 'id' }),
    goal: field(optionalText, 'what a phase achieves', { value: 'text' }),
    dependsOn: field(z.array(phaseNumber).optional(), 'a phase that the new one needs', { value: 'number' }),
    category: field(
      optionalText,
      "the heading that a requirement goes under; by default, that of its id's prefix, or the last",
      {
        value: 'name',
      },
    ),
    phase: field(phaseNumber.optional(), 'the phase that a requirement belongs to', { value: 'number' }),
    ...projectFields,
    reason,
  }),
  positional: ['what', 'text...'],
  check(input) {
    const others = input.what === 'phase' ? REQUIREMENT_FIELDS : PHASE_FIELDS;
    const stray = others.find((key) => [input[key] ?? []].flat().length > 0);
    if (stray) throw new TendError(`${stray} does not go with a ${input.what}.`);
  },
  plan: (context, input) =>
    changeProject(context, input, (planning) =>
      (input.what === 'phase' ? planNewPhase : planNewRequirement)(planning, input),
    ),
  tool: [
    {
      name: 'plan_add_phase',
      description: 'Adds a phase to the roadmap, and commits that.',
      fixed: { what: 'phase' },
      without: [...REQUIREMENT_FIELDS],
      names: { text: 'name', id: 'number' },
      schemas: { id: phaseNumber.optional() },
    },
    {
      name: 'plan_add_requirement',
      description: 'Adds a requirement, names it in its phase of the roadmap, and commits that.',
      fixed: { what: 'requirement' },
      without: [...PHASE_FIELDS],
    },
  ],
});
