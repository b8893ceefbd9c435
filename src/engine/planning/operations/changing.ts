import { basename, join } from 'node:path';
import * as z from 'zod';
import type { Plan } from '../../../base/changes/change-set.ts';
import { Drafts } from '../../../base/drafts.ts';
import { refusal, TendError } from '../../../base/errors.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { type Context, commandLineOf, requireWritable } from '../../../base/operations/context.ts';
import { field, optionalText } from '../../../base/operations/fields.ts';
import { defineOperation, type Outcome } from '../../../base/operations/operation.ts';
import { pipedBytes, readNamedText, STANDARD_INPUT } from '../../../base/operations/texts.ts';
import { parseStrictJson } from '../../../base/strict-json.ts';
import { plainText } from '../../../base/text.ts';
import {
  type CommitOptions,
  documentNamed,
  draftOf,
  planModel,
  planPhaseStatus,
  planRequirementStatus,
  planText,
  requireReason,
} from '../changes.ts';
import { requireCanCommit, withUncommittedWarnings } from '../commits.ts';
import { readHistory } from '../history.ts';
import { modelFrom } from '../model-input.ts';
import {
  DOCUMENTS,
  type DocumentName,
  PHASE_STATUSES,
  RECORD_KINDS,
  REQUIREMENT_STATUSES,
  RESOLUTIONS,
} from '../models.ts';
import { planInit, planMigration, planUse } from '../projects.ts';
import { DOCUMENT_NAMES, type Planning, readPlanning } from '../reading.ts';
import { planRecord } from '../records.ts';
import { MAX_DOCUMENT_BYTES, readRegistry } from '../registry.ts';
import { openProject, phaseNumber, projectFields } from './shared.ts';

const positionFields = {
  phase: field(phaseNumber.optional(), "the phase in the commit's block; by default, that of the latest block", {
    value: 'number',
  }),
  milestone: field(optionalText, "the milestone in the commit's block", { value: 'name' }),
  stage: field(
    optionalText,
    "the stage in the commit's block: specify, clarify, research, plan, execute, verify or complete",
    { value: 'name' },
  ),
};
const reason = field(optionalText, "the commit's body", { value: 'text' });

/** Every planning change is a commit, so this checks that one can be made before it plans. */
async function planCommit<Planned extends Plan>(
  context: Context,
  repo: Repo | undefined,
  plan: (repo: Repo) => Planned | Promise<Planned>,
): Promise<Planned & Outcome> {
  requireWritable(context);
  if (!repo) throw refusal('planning changes are committed at once, and this folder is not in a git repository.');
  if (!context.isDryRun) await requireCanCommit(repo);
  const planned = await plan(repo);
  return { ...planned, ...(await withUncommittedWarnings(repo, planned)), target: repo };
}

async function changeProject<Planned extends Plan>(
  context: Context,
  input: { project?: string; dir?: string },
  plan: (planning: Planning, repo: Repo) => Planned | Promise<Planned>,
): Promise<Planned & Outcome> {
  const { repo, planning } = await openProject(context, input);
  return planCommit(context, repo, (found) => plan(planning, found));
}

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

async function planFromFile(
  context: Context,
  planning: Planning,
  name: DocumentName,
  file: string,
  options: CommitOptions,
): Promise<Plan> {
  const text = await readNamedText(context, file, MAX_DOCUMENT_BYTES);
  const isModel = /\.json$/i.test(file) || (file === STANDARD_INPUT && text.trimStart().startsWith('{'));
  return isModel
    ? planModel(planning, name, modelFrom(name, parseStrictJson(text, file)), options)
    : planText(planning, name, text, options);
}

/** A piped text may exist nowhere else, so it is a draft until it has been saved. */
async function planFromPipe(
  context: Context,
  repo: Repo,
  planning: Planning,
  name: DocumentName,
  options: CommitOptions,
): Promise<Plan & Pick<Outcome, 'afterwards'>> {
  const drafts = new Drafts(repo);
  if (!context.isDryRun && !context.isReadOnly) {
    drafts.adopt(name, drafts.create(DOCUMENTS[name], await pipedBytes(context)));
    commandLineOf(context).reportIfUnsaved(drafts, name);
  }
  return {
    ...(await planFromFile(context, planning, name, STANDARD_INPUT, options)),
    afterwards: dropDraftAfterwards(drafts, name),
  };
}

const dropDraftAfterwards = (drafts: Drafts, name: DocumentName) => async (): Promise<object> => {
  drafts.drop(name);
  return {};
};

async function planFromEditor(
  context: Context,
  repo: Repo,
  planning: Planning,
  name: DocumentName,
  options: CommitOptions,
): Promise<Plan & Pick<Outcome, 'afterwards'>> {
  const { ask, canAsk, edit } = commandLineOf(context);
  const why = options.reason ?? (name === 'project' && canAsk ? await ask('Why does PROJECT.md change? ') : undefined);
  requireReason(name, why);
  const drafts = new Drafts(repo);
  const before = draftOf(planning, name);
  const edited = plainText(await edit(drafts, name, DOCUMENTS[name], before.replace(/\n$/, '')));
  if (edited.trim() === '') drafts.drop(name);
  // Agents write while a person edits: they may have changed this file, or the stage that the block repeats.
  const latest = await readPlanning(planning.registry.root, { folder: planning.project.folder });
  if (draftOf(latest, name) !== before)
    throw refusal(`${planning.sources[name].file} changed while you were editing, so nothing was written.`);
  return {
    ...planText(latest, name, edited, { ...options, reason: why }),
    afterwards: dropDraftAfterwards(drafts, name),
  };
}

export const editDocument = defineOperation({
  command: 'plan edit',
  tool: {
    name: 'plan_write',
    description:
      'Changes a document to a model from plan_show, keeping all else in it, or replaces its text; and commits that. PROJECT.md needs a reason.',
  },
  summary: 'Change project, roadmap, requirements or architecture',
  example: 'tend plan edit project --reason "Gift cards are in scope"',
  input: z.object({
    document: field(z.string(), 'project, roadmap, requirements or architecture', {
      suggestions: DOCUMENT_NAMES,
      forTools: z.enum(DOCUMENT_NAMES),
    }),
    ...projectFields,
    ...positionFields,
    file: field(
      optionalText,
      'the new text, or as .json the model that `show` prints; - is standard input. By default, the editor opens',
      { only: 'command' },
    ),
    model: field(z.looseObject({}).optional(), 'the new model', { only: 'tool' }),
    text: field(optionalText, 'the new text, in place of a model', { only: 'tool' }),
    reason: field(optionalText, "the commit's body, which PROJECT.md needs", { value: 'text' }),
  }),
  positional: ['document'],
  check({ model, text }) {
    if (model && text !== undefined) throw new TendError('give either a model or a text.');
  },
  plan(context, input) {
    const name = documentNamed(input.document);
    return changeProject(context, input, (planning, repo) => {
      if (input.model) return planModel(planning, name, modelFrom(name, input.model), input);
      if (input.file === STANDARD_INPUT) return planFromPipe(context, repo, planning, name, input);
      if (input.file !== undefined) return planFromFile(context, planning, name, input.file, input);
      return context.commandLine
        ? planFromEditor(context, repo, planning, name, input)
        : planText(planning, name, input.text ?? '', input);
    });
  },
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
  ['type', ['escalation', 'compound']],
  ['solution', ['compound']],
  ['resolution', ['resolution']],
] as const;

export const recordInLog = defineOperation({
  command: 'plan record',
  tool: {
    name: 'plan_record',
    description:
      'Commits a decision, an escalation, a lesson, coverage or a new stage. A decision of low confidence is also escalated.',
  },
  summary: 'Commit a decision, an escalation (a question for a person) or a lesson, or resolve an escalation',
  example: 'tend plan record resolution E-001 --reason "The euro"',
  input: z.object({
    kind: z.enum(RECORD_KINDS),
    text: z
      .string()
      .describe("what is recorded; for a resolution the escalation's id, and for coverage the requirements' ids"),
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
