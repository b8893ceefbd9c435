import { TendError } from '../base/errors.ts';
import { readRemote } from '../base/git/remote.ts';
import { Book } from '../fault/state/book.ts';
import { testFrom } from '../fault/state/replay.ts';
import { Store } from '../fault/state/store.ts';
import { groupNamed, guideNamed } from '../ia/catalog/scope.ts';
import { planAccept } from '../ia/curation/accept.ts';
import { planCapture } from '../ia/curation/capture.ts';
import { planExplorer, planIndex } from '../ia/curation/indexes.ts';
import { NotPublishable } from '../ia/curation/move.ts';
import { planNew } from '../ia/curation/new-draft.ts';
import { planOptimize } from '../ia/curation/optimize.ts';
import { planPublish } from '../ia/curation/publish.ts';
import { planResearch } from '../ia/curation/research.ts';
import { planRevise } from '../ia/curation/revise.ts';
import { namesGuide, type Seed, seedFromFile, seedFromLine } from '../ia/curation/seed.ts';
import { planSkeleton, type SkeletonKind } from '../ia/curation/skeletons.ts';
import { planStart } from '../ia/curation/start.ts';
import { askLine, runPlan } from './changes.ts';
import { reportFindings } from './findings.ts';
import { libraryFrom } from './ia.ts';
import { withModel } from './model-help.ts';
import { type Options, pathFrom, pathInRepo } from './options.ts';
import { type ExitCode, hasTerminal, print, say } from './output.ts';

const modelTasks = () => import('../engine/agents/help/artifact-tasks.ts');

export async function start(options: Options): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  const asks = !library.config.exists && !options.customer && !options.json && hasTerminal();
  const plan = planStart(library, {
    ...options,
    customer: asks ? (await askLine('Whose network is this? ')).trim() : options.customer,
  });
  const { drafts, research, servers } = plan.result;
  if (!options.json) print([...drafts, ...research].map(({ folder, files }) => `${folder}: ${files.join(', ')}`));
  for (const [name, isSet] of Object.entries(servers))
    if (isSet) say(`Agents here can research through the MCP server ${name}.`);
  return runPlan(repo, plan, options);
}

export async function research(options: Options, ...words: string[]): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  if (options.withModel)
    return withModel(repo, (await modelTasks()).researchTask(repo.root, words.join(' '), options.line ?? []), options);
  return runPlan(repo, planResearch(library.reader, words.join(' '), options.line ?? []), options);
}

function seedFrom(options: Options, words: string[]): Seed {
  const line = [...words, ...(options.line ?? [])].join(' ');
  const guide = options.guide ?? (namesGuide(line) ? line : undefined);
  if (options.guide ? line : !line) throw new TendError('give either a log line in quotes, or --guide FILE.');
  return guide === undefined ? seedFromLine(line) : seedFromFile(pathFrom(options, guide), guide);
}

async function create(options: Options, ...words: string[]): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  const seed = seedFrom(options, words);
  const plan = planNew(library, seed, { name: options.name, captures: options.capture }, new Date());
  if (options.withModel) {
    const { deriveTask, guideTask } = await modelTasks();
    return withModel(repo, (seed.guide ? deriveTask : guideTask)(repo.root, plan.result.folder, plan), options);
  }
  await runPlan(repo, plan, options);
  const offers = plan.result.captures.map(
    ({ name, value, captured }) => `${name} = ${value}${captured ? '' : ' (not captured)'}`,
  );
  if (offers.length > 0) say(`Captures: ${offers.join(', ')}. --capture chooses and renames them.`);
  if (!options.json && !options.dryRun) print(plan.result.files);
  return 0;
}

export async function derive(options: Options, draft: string): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  return withModel(repo, (await modelTasks()).deriveTask(repo.root, groupNamed(library, draft).folder), options);
}

export async function revise(options: Options, id: string): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  return runPlan(repo, planRevise(library, id), options);
}

export async function add(options: Options, kind: string, draft: string): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  return runPlan(repo, planSkeleton(library, groupNamed(library, draft), kind as SkeletonKind, options.step), options);
}

export async function optimize(options: Options, guide: string): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  const file = guideNamed(library, pathInRepo(options, repo.root, guide), guide);
  if (options.withModel) return withModel(repo, (await modelTasks()).optimizeTask(repo.root, file), options);
  return runPlan(repo, planOptimize(library.reader, file, new Date()), options);
}

export async function publish(options: Options, ...drafts: string[]): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  try {
    return await runPlan(
      repo,
      planPublish(library, { ...options, drafts }, await readRemote(repo), new Date()),
      options,
      true,
    );
  } catch (error) {
    if (error instanceof NotPublishable) reportFindings(error.findings, options, { published: [] });
    throw error;
  }
}

export async function index(options: Options): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  return runPlan(repo, planIndex(library, await readRemote(repo), new Date()), options);
}

export async function explore(options: Options): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  const file = options.output && pathInRepo(options, repo.root, options.output);
  return runPlan(repo, planExplorer(library, await readRemote(repo), file, options.force), options);
}

export async function capture(options: Options, typed: string): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  const session = new Book(new Store(repo)).find(typed, Date.now(), 'over');
  return runPlan(repo, planCapture(library, session.alertId, testFrom(repo.root, session)), options, true);
}

export async function accept(options: Options, draft: string, test: string): Promise<ExitCode> {
  const { repo, library } = await libraryFrom(options);
  const plan = planAccept(library, groupNamed(library, draft), test);
  await runPlan(repo, plan, options, true);
  return plan.result.complete ? 0 : 1;
}

export { create as new };
