import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Plan } from '../base/changes/change-set.ts';
import { Drafts } from '../base/drafts.ts';
import { refusal, TendError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import type { Repo } from '../base/git/repo.ts';
import { parseStrictJson } from '../base/strict-json.ts';
import { decode, plainText } from '../base/text.ts';
import {
  documentNamed,
  draftOf,
  planModel,
  planPhaseStatus,
  planRequirementStatus,
  planText,
  requireReason,
} from '../engine/planning/changes.ts';
import { requireFreeToCommit, withUncommittedNoted } from '../engine/planning/commits.ts';
import { readHistory } from '../engine/planning/history.ts';
import { modelFrom } from '../engine/planning/model-input.ts';
import { DOCUMENTS } from '../engine/planning/models.ts';
import { planInit, planMigration, planUse } from '../engine/planning/projects.ts';
import { type Planning, readPlanning } from '../engine/planning/reading.ts';
import { planRecord, type RecordRequest } from '../engine/planning/records.ts';
import { MAX_DOCUMENT_BYTES, readRegistry } from '../engine/planning/registry.ts';
import { editText } from '../ui/editor.ts';
import { askLine, runPlan } from './changes.ts';
import { type Options, pathFrom, repoFrom, requireWritable } from './options.ts';
import { type ExitCode, hasTerminal, say } from './output.ts';
import { planningFrom } from './plan.ts';

function requireRepo(repo: Repo | undefined): Repo {
  if (repo) return repo;
  throw refusal('planning changes are committed at once, and this folder is in no git repository.');
}

async function commit(found: Repo | undefined, options: Options, plan: () => Plan | Promise<Plan>): Promise<ExitCode> {
  requireWritable(options);
  const repo = requireRepo(found);
  if (!options.dryRun) await requireFreeToCommit(repo);
  return runPlan(repo, await withUncommittedNoted(repo, await plan()), options);
}

async function change(options: Options, plan: (planning: Planning) => Plan | Promise<Plan>): Promise<ExitCode> {
  const { repo, planning } = await planningFrom(options);
  return commit(repo, options, () => plan(planning));
}

export async function init(options: Options, ...words: string[]): Promise<ExitCode> {
  const repo = await repoFrom(options);
  const name = words.join(' ') || basename(repo.root);
  return commit(repo, options, async () =>
    planInit(readRegistry(repo.root), await readHistory(repo.root), { ...options, name }),
  );
}

export async function use(options: Options, slug: string): Promise<ExitCode> {
  const repo = await repoFrom(options);
  return commit(repo, options, async () => planUse(readRegistry(repo.root), await readHistory(repo.root), slug));
}

export async function migrate(options: Options): Promise<ExitCode> {
  const project = options.dir === undefined ? readRegistry((await repoFrom(options)).root).projects[0] : undefined;
  const dir = project?.kind === 'flat' ? join((await repoFrom(options)).root, project.folder) : options.dir;
  return change({ ...options, dir, project: project?.slug }, (planning) => planMigration(planning, options.slug));
}

export function set(options: Options, what: string, id: string, ...status: string[]): Promise<ExitCode> {
  return change(options, (planning) =>
    (what === 'phase' ? planPhaseStatus : planRequirementStatus)(planning, id, status.join(' '), options),
  );
}

/** The kinds of record that have a place for each option. In any other, what was typed would be lost. */
const TAKEN_BY: [keyof Options, RecordRequest['kind'][]][] = [
  ['rationale', ['decision']],
  ['confidence', ['decision']],
  ['alternative', ['decision']],
  ['type', ['escalation', 'compound']],
  ['solution', ['compound']],
  ['resolution', ['resolution']],
];

export function record(options: Options, kind: string, ...words: string[]): Promise<ExitCode> {
  for (const [option, kinds] of TAKEN_BY)
    if (options[option] !== undefined && !kinds.some((each) => each === kind))
      throw new TendError(
        `--${option} goes only with ${kinds.join(' or ')}. ${kind === 'resolution' ? 'The answer' : 'Any other text'} goes in --reason.`,
      );
  const request = {
    ...options,
    kind: kind as RecordRequest['kind'],
    text: words.join(' '),
    alternatives: options.alternative,
  };
  return change(options, (planning) => planRecord(planning, request));
}

async function givenText(options: Options, file: string): Promise<string> {
  const text = readText(pathFrom(options, file), file, MAX_DOCUMENT_BYTES);
  if (text === undefined) throw new TendError('no such file.', { place: { file } });
  return plainText(text);
}

export async function edit(options: Options, typed: string): Promise<ExitCode> {
  const name = documentNamed(typed);
  const { file } = options;
  const planFrom =
    (text: string) =>
    (planning: Planning): Plan | Promise<Plan> =>
      /\.json$/i.test(file ?? '') || (file === '-' && text.trimStart().startsWith('{'))
        ? planModel(planning, name, modelFrom(name, parseStrictJson(text, file ?? '')), options)
        : planText(planning, name, text, options);
  if (file !== undefined && file !== '-') return change(options, planFrom(await givenText(options, file)));
  const { repo, planning } = await planningFrom(options);
  const drafts = new Drafts(requireRepo(repo));
  const saveInput = async (): Promise<ExitCode> => {
    const bytes = await buffer(process.stdin);
    if (!options.dryRun && !options.readOnly) drafts.adopt(name, drafts.create(DOCUMENTS[name], bytes));
    return change(options, planFrom(plainText(decode(bytes, 'standard input'))));
  };
  const planEdit = async (): Promise<Plan> => {
    const reason =
      options.reason ??
      (name === 'project' && hasTerminal() ? await askLine('Why does PROJECT.md change? ') : undefined);
    requireReason(name, reason);
    const before = draftOf(planning, name);
    const edited = plainText(await editText(drafts, name, DOCUMENTS[name], before.replace(/\n$/, '')));
    if (edited.trim() === '') drafts.drop(name);
    // Agents write while a person edits: they may have changed this file, or the stage that the block repeats.
    const latest = await readPlanning(planning.registry.root, { folder: planning.project.folder });
    if (draftOf(latest, name) !== before)
      throw refusal(`${planning.sources[name].file} changed while you were editing, so nothing was written.`);
    return planText(latest, name, edited, { ...options, reason });
  };
  // On exit, so that it is also said after an error or Ctrl-C.
  process.once('exit', () => {
    if (drafts.pathOf(name)) say(`Your text is kept in ${drafts.pathOf(name)}, which --file takes.`);
  });
  const exitCode = await (file ? saveInput() : commit(repo, options, planEdit));
  if (!options.dryRun) drafts.drop(name);
  return exitCode;
}
