import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { whyBlocked } from './blocked.ts';
import { checkConsistency } from './checks/consistency.ts';
import { type Commit, changeSetForCommit, type Overrides, type Position, positionOf } from './commits.ts';
import { FORMATS, type Models, textWith } from './documents/documents.ts';
import { requirementNamed, withRequirementStatus } from './documents/requirement-edits.ts';
import { readPhases } from './documents/roadmap.ts';
import { phaseNamed, withPhaseStatus } from './documents/roadmap-edits.ts';
import { PHASE_VOCABULARY, REQUIREMENT_VOCABULARY, statusNamed } from './documents/statuses.ts';
import { comparePhases, DOCUMENTS, type DocumentName, type PhaseStatus } from './models.ts';
import { afterMigration } from './projects.ts';
import { DOCUMENT_NAMES, docOf, type Planning } from './reading.ts';
import type { Source } from './registry.ts';

const MAX_WARNINGS = 5;

export interface CommitOptions extends Overrides {
  /** The reason becomes the commit's body. A change to PROJECT.md requires one. */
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
  throw new TendError(`"${typed}" is not a planning document. Use one of ${DOCUMENT_NAMES.join(', ')}.`);
}

function requireReadable({ sources }: Planning, name: DocumentName, mustExist = false): Source {
  const source = sources[name];
  if (source.error) throw source.error;
  if (mustExist && source.text === undefined)
    throw refusal(`there is no ${source.file}. \`tend plan edit ${name}\` creates it.`);
  return source;
}

type Texts = Partial<Record<DocumentName, string>>;

/** Returns the problems that the checks would find with these texts and do not find now. */
function newProblems(planning: Planning, texts: Texts): string[] {
  const known = new Set(checkConsistency(planning).map(({ message }) => message));
  const sources = { ...planning.sources };
  for (const name of DOCUMENT_NAMES) sources[name] = { ...sources[name], text: texts[name] ?? sources[name].text };
  return checkConsistency({ ...planning, sources }).flatMap(({ message }) =>
    known.has(message) ? [] : `Afterwards, ${message}`,
  );
}

/** Plans one commit that gives documents these texts. */
export function planTexts(
  planning: Planning,
  texts: Texts,
  commit: Omit<Commit, 'changes'>,
  done: string,
): Omit<Plan, 'result'> {
  const { root } = planning.registry;
  const changes = DOCUMENT_NAMES.flatMap((name) => {
    const { file, text: before } = planning.sources[name];
    const text = texts[name];
    return text === undefined || text === before ? [] : textChanges(root, file, text);
  });
  return {
    set: changeSetForCommit(root, { ...commit, changes, before: positionOf(planning) }),
    summary: `${done}, and committed it.`,
    warnings: newProblems(planning, texts).slice(0, MAX_WARNINGS),
  };
}

/** Plans a commit that gives a document this text. Nothing is committed if the text is unchanged. */
function planRewrite(
  planning: Planning,
  name: DocumentName,
  text: string,
  commit: Omit<Commit, 'changes'>,
  [done, unchanged]: [string, string],
): Plan<{ file: string }> {
  const { file, text: before } = planning.sources[name];
  if (text === before) return { set: { title: commit.title, changes: [] }, summary: unchanged, result: { file } };
  return { ...planTexts(planning, { [name]: text }, commit, done), result: { file } };
}

/** Returns a warning if the plan changes while a phase is being executed. */
export const midTaskWarnings = ({ phase, status }: Position): string[] =>
  status === 'execute' ? [`Phase ${phase} is being executed. These files are meant to change between phases.`] : [];

const statusLabel = (status: string): string => status.replace('_', ' ');

/** Returns the stage that the work enters when a phase gets this status, or undefined if the stage stays the same. */
function stageAfter(current: Position, key: string, status: PhaseStatus): string | undefined {
  if (status === 'complete') return 'complete';
  const isReopened = current.phase === key && current.status === 'complete';
  if (status === 'in_progress' && (current.phase !== key || isReopened)) return 'execute';
  return isReopened ? 'plan' : undefined;
}

export function planPhaseStatus(
  before: Planning,
  phase: string | number,
  typed: string,
  options: CommitOptions = {},
): Plan<{ file: string }> {
  const status = statusNamed(PHASE_VOCABULARY, typed);
  return afterMigration(before, (planning) => {
    const doc = docOf(requireReadable(planning, 'roadmap', true));
    const { key } = phaseNamed(doc, phase);
    const current = positionOf(planning);
    const stage = stageAfter(current, key, status);
    const position = positionOf(planning, stage ? { ...options, phase: key, stage: options.stage ?? stage } : options);
    // The first block gives the current state, and completing an earlier phase must not move that state back.
    const isBehind =
      position.status === 'complete' &&
      current.status !== 'complete' &&
      position.milestone === current.milestone &&
      comparePhases(key, current.phase) < 0;
    const commit: Omit<Commit, 'changes'> = {
      title: `mark phase ${key} ${statusLabel(status)}`,
      blocks: isBehind ? [current, position] : [position],
      body: options.reason,
    };
    return planRewrite(planning, 'roadmap', withPhaseStatus(doc, key, status).text, commit, [
      `Marked phase ${key} ${statusLabel(status)}`,
      `Phase ${key} is ${statusLabel(status)} already.`,
    ]);
  });
}

export function planRequirementStatus(
  before: Planning,
  typedId: string,
  typed: string,
  options: CommitOptions = {},
): Plan<{ file: string }> {
  const status = statusNamed(REQUIREMENT_VOCABULARY, typed);
  return afterMigration(before, (planning) => {
    const doc = docOf(requireReadable(planning, 'requirements', true));
    const requirement = requirementNamed(doc, typedId);
    const { id } = requirement;
    const phase = readPhases(docOf(planning.sources.roadmap)).find(({ requirements }) =>
      requirements.includes(id),
    )?.key;
    const requirements = { covered: status === 'complete' ? [id] : [], partial: status === 'in_progress' ? [id] : [] };
    const commit: Omit<Commit, 'changes'> = {
      title: `mark ${id} ${statusLabel(status)}`,
      blocks: [{ ...positionOf(planning, options), requirements }],
      body: options.reason,
    };
    const reason = options.reason?.trim();
    // A reason is kept only in the log, so a new one is committed even though no file changes.
    if (status === 'blocked' && requirement.status === status && reason && reason !== whyBlocked(planning, requirement))
      return {
        ...planTexts(planning, {}, commit, `Gave the reason why ${id} is blocked`),
        result: { file: planning.sources.requirements.file },
      };
    return planRewrite(planning, 'requirements', withRequirementStatus(doc, id, status, phase).text, commit, [
      `Marked ${id} ${statusLabel(status)}`,
      `${id} is ${statusLabel(status)} already.`,
    ]);
  });
}

export function requireReason(name: DocumentName, reason: string | undefined): void {
  if (name === 'project' && !reason?.trim()) throw new TendError('a change to PROJECT.md needs a reason.');
}

/** Returns the text that the editor opens with: the document, or an outline if it does not exist yet. */
export function draftOf(planning: Planning, name: DocumentName): string {
  return requireReadable(planning, name).text ?? FORMATS[name].outline(planning.project.name);
}

/** Plans to replace the whole text of a document with what a person or an agent wrote. */
export function planText(
  before: Planning,
  name: DocumentName,
  text: string,
  options: CommitOptions = {},
): Plan<{ file: string }> {
  requireReason(name, options.reason);
  if (text.trim() === '') throw new TendError('the new text is empty, so nothing was written.');
  return afterMigration(before, (planning) => {
    requireReadable(planning, name);
    const position = positionOf(planning, options);
    const plan = planRewrite(
      planning,
      name,
      text,
      { title: `update ${DOCUMENTS[name]}`, blocks: [position], body: options.reason },
      [`Saved ${DOCUMENTS[name]}`, `${DOCUMENTS[name]} is unchanged.`],
    );
    return { ...plan, warnings: [...(plan.set.commit ? midTaskWarnings(position) : []), ...(plan.warnings ?? [])] };
  });
}

export function planModel<Name extends DocumentName>(
  planning: Planning,
  name: Name,
  model: Models[Name],
  options: CommitOptions = {},
): Plan<{ file: string }> {
  requireReason(name, options.reason);
  const title = docOf(planning.sources.project).title?.title ?? planning.project.name;
  return planText(planning, name, textWith(name, requireReadable(planning, name).text, model, title), options);
}
