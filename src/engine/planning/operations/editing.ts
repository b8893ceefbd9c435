import * as z from 'zod';
import type { Plan } from '../../../base/changes/change-set.ts';
import { Drafts } from '../../../base/drafts.ts';
import { refusal, TendError } from '../../../base/errors.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { type Context, commandLineOf } from '../../../base/operations/context.ts';
import { field, optionalText } from '../../../base/operations/fields.ts';
import { defineOperation, type Outcome } from '../../../base/operations/operation.ts';
import { pipedBytes, readNamedText, STANDARD_INPUT } from '../../../base/operations/texts.ts';
import { parseStrictJson } from '../../../base/strict-json.ts';
import { plainText } from '../../../base/text.ts';
import { type CommitOptions, documentNamed, draftOf, planModel, planText, requireReason } from '../changes.ts';
import { modelFrom } from '../model-input.ts';
import { DOCUMENTS, type DocumentName } from '../models.ts';
import { DOCUMENT_NAMES, type Planning, readPlanning } from '../reading.ts';
import { MAX_DOCUMENT_BYTES } from '../registry.ts';
import { changeProject, positionFields } from './committing.ts';
import { projectFields } from './shared.ts';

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
