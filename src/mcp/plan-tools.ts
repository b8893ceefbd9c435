import { z } from 'zod';
import type { Plan } from '../base/changes/change-set.ts';
import { tally } from '../base/findings.ts';
import type { Repo } from '../base/git/repo.ts';
import { plural } from '../base/text.ts';
import { planModel, planPhaseStatus, planRequirementStatus, planText } from '../engine/planning/changes.ts';
import { requireFreeToCommit, withUncommittedNoted } from '../engine/planning/commits.ts';
import { readHistory } from '../engine/planning/history.ts';
import { modelFrom } from '../engine/planning/model-input.ts';
import { PHASE_STATUSES, RECORD_KINDS, REQUIREMENT_STATUSES } from '../engine/planning/models.ts';
import { planInit } from '../engine/planning/projects.ts';
import { DOCUMENT_NAMES, type Planning, planReport, readPlanning } from '../engine/planning/reading.ts';
import { planRecord } from '../engine/planning/records.ts';
import { readRegistry } from '../engine/planning/registry.ts';
import { EVENT_KINDS, filteredTimeline, standingText } from '../engine/planning/timeline.ts';
import { readPlan } from '../inbox/plan.ts';
import { planningTools } from './planning.ts';
import { defineTool, limit, type Tool } from './tool.ts';

const RECENT = 20;
const text = z.string().optional();
const project = text.describe('Its slug. By default, the active one.');
const phase = z.union([z.string(), z.number()]).transform(String);
const note = { project, reason: text.describe("The commit's body."), milestone: text, stage: text };

const committing = planningTools(async ({ repo }) => {
  await requireFreeToCommit(repo);
  return repo;
});
const onProject = async (
  repo: Repo,
  { project: slug }: { project?: string },
  plan: (planning: Planning) => Plan,
): Promise<Plan> => withUncommittedNoted(repo, plan(await readPlanning(repo.root, { project: slug })));

export const PLAN_TOOLS: Tool[] = [
  defineTool({
    name: 'plan_show',
    description:
      "A project's four documents as models, and its state from the git log with the latest decisions and lessons.",
    input: { project },
    async run({ repo }, args) {
      const { state, ...documents } = planReport(await readPlanning(repo.root, args));
      const recent = {
        decisions: state.decisions.slice(0, RECENT),
        lessons: state.lessons.slice(0, RECENT),
        compounds: state.compounds.slice(0, RECENT),
      };
      return { summary: `${standingText(state)}.`, result: { ...documents, state: { ...state, ...recent } } };
    },
  }),
  defineTool({
    name: 'plan_log',
    description: 'Searches the decisions, escalations and lessons of the whole git log, the latest first.',
    input: { project, words: text, kind: z.enum(EVENT_KINDS).optional(), phase: phase.optional(), limit },
    async run({ repo }, args) {
      const events = filteredTimeline(await readPlanning(repo.root, args), args);
      return {
        summary: `${plural(events.length, 'record')}.`,
        result: { total: events.length, events: events.slice(0, args.limit) },
      };
    },
  }),
  defineTool({
    name: 'plan_check',
    description: 'Checks the planning documents against each other and against the log.',
    input: {},
    async run({ repo }) {
      const { findings } = await readPlan(repo.root);
      return { summary: `${tally(findings) || 'No problems'}.`, result: { findings } };
    },
  }),
  committing(
    'plan_init',
    'Adds a project with its four documents, and commits it.',
    { name: z.string(), slug: text, coreValue: text },
    async ({ root }, args) => planInit(readRegistry(root), await readHistory(root), args),
  ),
  committing(
    'plan_set_phase',
    "Changes a phase's status wherever the roadmap states it, and commits that.",
    { ...note, number: phase, status: z.enum(PHASE_STATUSES) },
    (repo, args) => onProject(repo, args, (planning) => planPhaseStatus(planning, args.number, args.status, args)),
  ),
  committing(
    'plan_set_requirement',
    "Changes a requirement's status wherever it is stated, and commits that.",
    { ...note, id: z.string(), status: z.enum(REQUIREMENT_STATUSES) },
    (repo, args) => onProject(repo, args, (planning) => planRequirementStatus(planning, args.id, args.status, args)),
  ),
  committing(
    'plan_write',
    'Changes a document to a model from plan_show, keeping all else in it, or replaces its text; and commits that. PROJECT.md needs a reason.',
    { ...note, document: z.enum(DOCUMENT_NAMES), model: z.looseObject({}).optional(), text },
    (repo, args) =>
      onProject(repo, args, (planning) =>
        args.model
          ? planModel(planning, args.document, modelFrom(args.document, args.model), args)
          : planText(planning, args.document, args.text ?? '', args),
      ),
  ),
  committing(
    'plan_record',
    'Commits a decision, an escalation, a lesson, coverage or a new stage. A decision of low confidence is also escalated.',
    {
      ...note,
      phase: phase.optional(),
      kind: z.enum(RECORD_KINDS),
      text: z.string().describe("For a resolution the escalation's id, and for coverage the requirements' ids."),
      rationale: text,
      confidence: z.number().min(0).max(1).optional(),
      alternatives: z.array(z.string()).optional(),
      type: text.describe('Of an escalation, or the category of a compound.'),
      solution: text,
    },
    // An agent cannot say that a person answered.
    (repo, args) => onProject(repo, args, (planning) => planRecord(planning, { ...args, resolution: 'auto' })),
  ),
];
