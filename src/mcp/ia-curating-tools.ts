import { posix } from 'node:path';
import { z } from 'zod';
import { TendError } from '../base/errors.ts';
import { readRemote } from '../base/git/remote.ts';
import { groupNamed, guideNamed } from '../ia/catalog/scope.ts';
import { planExplorer, planIndex } from '../ia/curation/indexes.ts';
import { planNew } from '../ia/curation/new-draft.ts';
import { planOptimize } from '../ia/curation/optimize.ts';
import { planPublish } from '../ia/curation/publish.ts';
import { planResearch } from '../ia/curation/research.ts';
import { planRevise } from '../ia/curation/revise.ts';
import { seedFromGuide, seedFromLine } from '../ia/curation/seed.ts';
import { planSkeleton } from '../ia/curation/skeletons.ts';
import { planStart } from '../ia/curation/start.ts';
import { planWriteFile, requireDraftPath } from '../ia/curation/write-file.ts';
import { libraryOf } from './ia-tools.ts';
import { planningTools } from './planning.ts';
import type { Tool } from './tool.ts';

const text = z.string().optional();
const texts = z.array(z.string()).optional();

const planning = planningTools(async (session) => ({
  library: libraryOf(session),
  remote: await readRemote(session.repo),
}));

export const IA_CURATING_TOOLS: Tool[] = [
  planning(
    'ia_start',
    'Writes or changes ia-config.yml, lists the drafts and the research, and suggests the next stage. The first call needs the customer.',
    {
      customer: text,
      engagement: text,
      repository: text,
      description: text,
      author: text,
      platforms: texts,
      osTypes: texts,
    },
    ({ library }, answers) => planStart(library, answers),
  ),
  planning(
    'ia_research',
    'Makes the folder for notes on an issue, and says which sample lines a signature covers already.',
    { issue: z.string(), lines: texts },
    ({ library: { reader } }, { issue, lines = [] }) => planResearch(reader, issue, lines),
  ),
  planning(
    'ia_new',
    'Drafts a linked signature, workflow, guide and tests, from one log line or from a guide.',
    {
      line: text,
      guide: text.describe('A path from the root.'),
      name: text,
      captures: texts.describe('NAME or NEW=OLD. All that are offered, by default.'),
    },
    ({ library }, { line, guide, ...request }) => {
      if (Boolean(line) === Boolean(guide)) throw new TendError('give either line or guide.');
      return planNew(
        library,
        guide ? seedFromGuide(library.reader.text(guide), guide) : seedFromLine(line ?? ''),
        request,
        new Date(),
      );
    },
  ),
  planning(
    'ia_revise',
    'Copies a published group to a draft that keeps its number.',
    { id: z.string() },
    ({ library }, { id }) => planRevise(library, id),
  ),
  planning(
    'ia_write',
    'Writes one whole file under ia-drafts/ or research/, and returns the findings of its group.',
    { path: z.string(), content: z.string() },
    ({ library }, { path, content }) => planWriteFile(library, path, content),
  ),
  planning(
    'ia_add',
    'Adds a skeleton to a draft: a step, a branch, or a test for each uncovered branch.',
    {
      what: z.enum(['step', 'branch', 'tests']),
      draft: z.string(),
      step: text.describe('The step that gets the branch.'),
    },
    ({ library }, { what, draft, step }) => planSkeleton(library, groupNamed(library, draft), what, step),
  ),
  planning(
    'ia_optimize',
    "Turns a guide's gaps into a questionnaire, or puts the answers of one in the guide.",
    { guide: z.string().describe("A draft's name, or a path under ia-drafts/ or research/.") },
    ({ library }, { guide }) =>
      planOptimize(
        library.reader,
        requireDraftPath(library.reader, guideNamed(library, posix.normalize(guide))),
        new Date(),
      ),
  ),
  planning(
    'ia_publish',
    'Numbers, validates, tests, copies and indexes drafts: all files or none. It commits nothing. Show the person a dry run first.',
    {
      drafts: z.array(z.string()).min(1),
      bump: z.enum(['patch', 'minor', 'major']).optional(),
      missingTests: z.enum(['write', 'warn', 'abort']).optional(),
    },
    ({ library, remote }, request) => planPublish(library, request, remote, new Date()),
  ),
  planning('ia_index', 'Writes index.json and index.md from the published files.', {}, ({ library, remote }) =>
    planIndex(library, remote, new Date()),
  ),
  planning(
    'ia_explore',
    'Writes docs/index.html, a page for browsing the published artifacts.',
    {},
    ({ library, remote }) => planExplorer(library, remote),
  ),
];
