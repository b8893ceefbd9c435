import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { type Context, pathFrom, pathInRepo } from '../../base/operations/context.ts';
import { field, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { groupNamed, guideNamed } from '../catalog/scope.ts';
import { planAccept } from '../curation/accept.ts';
import {
  type DraftSource,
  isGuidePath,
  sourceFromFile,
  sourceFromGuide,
  sourceFromLine,
} from '../curation/draft-source.ts';
import { planNew } from '../curation/new-draft.ts';
import { planOptimize } from '../curation/optimize.ts';
import { planResearch } from '../curation/research.ts';
import { planRevise } from '../curation/revise.ts';
import { planSkeleton } from '../curation/skeletons.ts';
import { planStart } from '../curation/start.ts';
import { planWriteFile, requireDraftPath } from '../curation/write-file.ts';
import type { Library } from '../files/library.ts';
import { sourceFromLog } from './mining.ts';
import { draftName, libraryOf } from './shared.ts';

const commaList = (description: string, flag?: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  field(z.array(z.string()).optional(), description, { value: 'list', isCommaList: true, flag });

export const startProject = defineOperation({
  command: 'ia start',
  tool: {
    name: 'ia_start',
    description:
      'Writes or changes ia-config.yml, lists the drafts and the research, and suggests the next stage. The first call needs the customer.',
  },
  summary: 'Write ia-config.yml, and suggest the next stage',
  example: "tend ia start --customer 'Example Net'",
  input: z.object({
    customer: field(optionalText, 'whose network it is; needed the first time', { value: 'name' }),
    engagement: field(optionalText, 'the project', { value: 'name' }),
    repository: field(optionalText, 'where the artifacts are published', { value: 'name' }),
    description: field(optionalText, 'what the work is for', { value: 'text' }),
    author: field(optionalText, 'the author of new signatures', { value: 'name' }),
    platforms: commaList('the product ids for new signatures'),
    osTypes: commaList('the operating systems for new signatures'),
  }),
  async plan(context, input) {
    const library = await libraryOf(context);
    const { commandLine } = context;
    const asks = !library.config.exists && !input.customer && commandLine?.canAsk;
    const customer = asks ? (await commandLine.ask('Whose network is this? ')).trim() : input.customer;
    return planStart(library, { ...input, customer });
  },
});

export const startResearch = defineOperation({
  command: 'ia research',
  tool: {
    name: 'ia_research',
    description: 'Makes the folder for notes on an issue, and says which sample lines a signature covers already.',
  },
  summary: 'Make a folder for notes on an issue',
  example: 'tend ia research bgp flap asr9000',
  input: z.object({
    issue: z.string(),
    lines: field(textList, 'sample log lines, to see whether a signature covers them', { flag: 'line' }),
  }),
  positional: ['issue...'],
  modelHelp: 'fill it in',
  plan: async (context, { issue, lines }) => planResearch((await libraryOf(context)).reader, issue, lines),
});

/** Reads the log line or guide to draft from. An agent may read only a guide that is in the repository. */
function readSource(context: Context, { reader }: Library, lines: string[], named: string | undefined): DraftSource {
  const [line = ''] = lines;
  if (context.caller === 'agent') return named ? sourceFromGuide(reader.text(named), named) : sourceFromLine(...lines);
  const guide = named ?? (isGuidePath(line) ? line : undefined);
  return guide === undefined ? sourceFromLine(...lines) : sourceFromFile(pathFrom(context, guide), guide);
}

export const draftFault = defineOperation({
  command: 'ia new',
  tool: 'ia_new',
  summary: 'Draft a linked signature, workflow, guide and tests from a log line or a guide',
  example: "tend ia new '%LINK-3-UPDOWN: Interface Te0/1, changed state to down' --name PORT_DOWN",
  input: z.object({
    line: optionalText.describe('a log line that announces the fault'),
    lines: field(textList, 'a log line; give several for one pattern that matches them all', {
      only: 'command',
      flag: 'line',
    }),
    guide: field(optionalText, 'start from the messages and commands of the guide at this path', { value: 'file' }),
    log: field(optionalText, 'with --template: the log that was mined', { only: 'command', value: 'file' }),
    template: field(optionalText, 'start from all lines of this template of `ia mine`', {
      only: 'command',
      value: 'id',
    }),
    clear: field(optionalText, 'the template of the clear event, or none; by default the likeliest', {
      only: 'command',
      value: 'id',
    }),
    name: optionalText.describe("the fault's name; by default from the mnemonic or the title"),
    captures: commaList(
      'the values to capture, as NAME or NEW=OLD, or none; by default those that name the subject',
      'capture',
    ),
  }),
  positional: ['line...'],
  modelHelp: 'draft the guide; or, from a guide, derive the rest',
  check({ line, lines, guide, log, template }) {
    if ([line || lines.join(''), guide, log ?? template].filter(Boolean).length !== 1 || !log !== !template)
      throw new TendError('give either a log line in quotes, or --guide FILE, or --log FILE with --template ID.');
  },
  async plan(context, { line, lines, guide, log, template, clear, name, captures }) {
    const library = await libraryOf(context);
    const source =
      log && template
        ? await sourceFromLog(context, log, template, clear)
        : readSource(context, library, [line || [], ...lines].flat(), guide);
    return { ...planNew(library, source, { name, captures }, context.now()), isFromGuide: Boolean(source.guide) };
  },
});

export const reviseGroup = defineOperation({
  command: 'ia revise',
  tool: 'ia_revise',
  summary: 'Copy a published group to a draft that keeps its number',
  example: 'tend ia revise AD000101',
  input: z.object({ id: z.string() }),
  positional: ['id'],
  plan: async (context, { id }) => planRevise(await libraryOf(context), id),
});

export const writeDraftFile = defineOperation({
  tool: {
    name: 'ia_write',
    description: 'Writes one whole file under ia-drafts/ or research/, and returns the findings of its group.',
  },
  summary: 'Write one whole file of a draft',
  input: z.object({ path: z.string(), content: z.string() }),
  plan: async (context, { path, content }) => planWriteFile(await libraryOf(context), path, content),
});

export const addSkeleton = defineOperation({
  command: 'ia add',
  tool: 'ia_add',
  summary: 'Add a skeleton to a draft: a step, a branch, or a test for each uncovered branch',
  example: 'tend ia add tests port-down',
  input: z.object({
    what: z.enum(['step', 'branch', 'tests']),
    draft: draftName,
    step: field(optionalText, 'the step that gets the branch; by default the last', { value: 'id' }),
  }),
  positional: ['what', 'draft'],
  async plan(context, { what, draft, step }) {
    const library = await libraryOf(context);
    return planSkeleton(library, groupNamed(library, draft), what, step);
  },
});

export const optimizeGuide = defineOperation({
  command: 'ia optimize',
  tool: 'ia_optimize',
  summary: "Turn a guide's gaps into a questionnaire, or put its answers in the guide",
  example: 'tend ia optimize port-down',
  input: z.object({ guide: z.string().describe("a draft's name, or the path of a guide or a questionnaire") }),
  positional: ['guide'],
  modelHelp: 'answer the questions',
  async plan(context, { guide }) {
    const library = await libraryOf(context);
    const file = guideNamed(library, pathInRepo(context, library.reader.root, guide), guide);
    // An agent writes only to drafts and research.
    return planOptimize(
      library.reader,
      context.caller === 'agent' ? requireDraftPath(library.reader, file) : file,
      context.now(),
    );
  },
});

export const acceptPath = defineOperation({
  command: 'ia accept',
  summary: 'Make a test expect the path that the fixed workflow now takes',
  example: 'tend ia accept port-down step_1_port_is_down',
  input: z.object({ draft: draftName, test: z.string() }),
  positional: ['draft', 'test'],
  asksFirst: true,
  async plan(context, { draft, test }) {
    const library = await libraryOf(context);
    const plan = planAccept(library, groupNamed(library, draft), test);
    return { ...plan, needsPerson: !plan.result.complete };
  },
});
