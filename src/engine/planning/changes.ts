import type { Plan } from '../../base/changes/change-set.ts';
import { writing } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { checkConsistency } from './checks/consistency.ts';
import { type Commit, committing, type Overrides, positionOf } from './commits.ts';
import { FORMATS, type Models, textWith } from './documents/documents.ts';
import { requirementNamed, withRequirementStatus } from './documents/requirement-edits.ts';
import { readPhases } from './documents/roadmap.ts';
import { phaseNamed, withPhaseStatus } from './documents/roadmap-edits.ts';
import { FOR_PHASES, FOR_REQUIREMENTS, statusNamed } from './documents/statuses.ts';
import { comparePhases, DOCUMENTS, type DocumentName } from './models.ts';
import { afterMigration } from './projects.ts';
import { DOCUMENT_NAMES, docOf, type Planning } from './reading.ts';
import type { Source } from './registry.ts';

const MAX_WARNINGS = 5;

export interface Note extends Overrides {
  /** The commit's body. PROJECT.md is not written without one. */
  reason?: string;
}

export function documentNamed(typed: string): DocumentName {
  const name = DOCUMENT_NAMES.find(
    (each) =>
      each ===
      typed
        .trim()
        .toLowerCase()
        .replace(/^.*\/|\.md$/g, ''),
  );
  if (name) return name;
  throw new TendError(`"${typed}" is none of ${DOCUMENT_NAMES.join(', ')}.`);
}

export function readable({ sources }: Planning, name: DocumentName, mustExist = false): Source {
  const source = sources[name];
  if (source.error) throw source.error;
  if (mustExist && source.text === undefined)
    throw refusal(`there is no ${source.file}. \`tend plan edit ${name}\` starts one.`);
  return source;
}

/** What the checks would find with this text, and do not find now. */
function newProblems(planning: Planning, name: DocumentName, text: string): string[] {
  const known = new Set(checkConsistency(planning).map(({ message }) => message));
  const sources = { ...planning.sources, [name]: { ...planning.sources[name], text } };
  return checkConsistency({ ...planning, sources }).flatMap(({ message }) =>
    known.has(message) ? [] : `Afterwards, ${message}`,
  );
}

/** Nothing is committed if the text is as it was. */
function rewriting(
  planning: Planning,
  name: DocumentName,
  text: string,
  commit: Omit<Commit, 'changes'>,
  [done, idle]: [string, string],
): Plan<{ file: string }> {
  const { root } = planning.registry;
  const { file, text: before } = planning.sources[name];
  if (text === before) return { set: { title: commit.title, changes: [] }, summary: idle, result: { file } };
  return {
    set: committing(root, { ...commit, changes: writing(root, file, text), before: positionOf(planning) }),
    summary: `${done}, and committed it.`,
    warnings: newProblems(planning, name, text).slice(0, MAX_WARNINGS),
    result: { file },
  };
}

const spoken = (status: string): string => status.replace('_', ' ');

export function planPhaseStatus(
  before: Planning,
  phase: string | number,
  typed: string,
  note: Note = {},
): Plan<{ file: string }> {
  const status = statusNamed(FOR_PHASES, typed);
  return afterMigration(before, (planning) => {
    const doc = docOf(readable(planning, 'roadmap', true));
    const { key } = phaseNamed(doc, phase);
    const current = positionOf(planning);
    const isReopened = current.phase === key && current.status === 'complete';
    const moves =
      status === 'complete'
        ? 'complete'
        : status === 'in_progress' && (current.phase !== key || isReopened)
          ? 'execute'
          : isReopened
            ? 'plan'
            : undefined;
    const position = positionOf(planning, moves ? { ...note, phase: key, stage: note.stage ?? moves } : note);
    // The first block is the current state, which completing an earlier phase must not take back.
    const isBehind =
      position.status === 'complete' &&
      current.status !== 'complete' &&
      position.milestone === current.milestone &&
      comparePhases(key, current.phase) < 0;
    const commit: Omit<Commit, 'changes'> = {
      title: `mark phase ${key} ${spoken(status)}`,
      blocks: isBehind ? [current, position] : [position],
      body: note.reason,
    };
    return rewriting(planning, 'roadmap', withPhaseStatus(doc, key, status).text, commit, [
      `Marked phase ${key} ${spoken(status)}`,
      `Phase ${key} is ${spoken(status)} already.`,
    ]);
  });
}

export function planRequirementStatus(
  before: Planning,
  typedId: string,
  typed: string,
  note: Note = {},
): Plan<{ file: string }> {
  const status = statusNamed(FOR_REQUIREMENTS, typed);
  return afterMigration(before, (planning) => {
    const doc = docOf(readable(planning, 'requirements', true));
    const { id } = requirementNamed(doc, typedId);
    const phase = readPhases(docOf(planning.sources.roadmap)).find(({ requirements }) =>
      requirements.includes(id),
    )?.key;
    const requirements = { covered: status === 'complete' ? [id] : [], partial: status === 'in_progress' ? [id] : [] };
    const commit: Omit<Commit, 'changes'> = {
      title: `mark ${id} ${spoken(status)}`,
      blocks: [{ ...positionOf(planning, note), requirements }],
      body: note.reason,
    };
    return rewriting(planning, 'requirements', withRequirementStatus(doc, id, status, phase).text, commit, [
      `Marked ${id} ${spoken(status)}`,
      `${id} is ${spoken(status)} already.`,
    ]);
  });
}

export function requireReason(name: DocumentName, reason: string | undefined): void {
  if (name === 'project' && !reason?.trim()) throw new TendError('a change to PROJECT.md needs a reason.');
}

/** What an editor starts from. */
export function draftOf(planning: Planning, name: DocumentName): string {
  return readable(planning, name).text ?? FORMATS[name].outline(planning.project.name);
}

/** The whole text of a document, as a person or an agent left it. */
export function planText(before: Planning, name: DocumentName, text: string, note: Note = {}): Plan<{ file: string }> {
  requireReason(name, note.reason);
  if (text.trim() === '') throw new TendError('the new text is empty, so nothing was written.');
  return afterMigration(before, (planning) => {
    readable(planning, name);
    const position = positionOf(planning, note);
    const plan = rewriting(
      planning,
      name,
      text,
      { title: `update ${DOCUMENTS[name]}`, blocks: [position], body: note.reason },
      [`Saved ${DOCUMENTS[name]}`, `${DOCUMENTS[name]} is unchanged.`],
    );
    const isMidTask = plan.set.commit && position.status === 'execute';
    const early = isMidTask
      ? [`Phase ${position.phase} is being executed. These files are meant to change between phases.`]
      : [];
    return { ...plan, warnings: [...early, ...(plan.warnings ?? [])] };
  });
}

export function planModel<Name extends DocumentName>(
  planning: Planning,
  name: Name,
  model: Models[Name],
  note: Note = {},
): Plan<{ file: string }> {
  requireReason(name, note.reason);
  const title = docOf(planning.sources.project).title?.title ?? planning.project.name;
  return planText(planning, name, textWith(name, readable(planning, name).text, model, title), note);
}
