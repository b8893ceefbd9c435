import type { Plan } from '../../base/changes/change-set.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { collapseSpace } from '../../base/text.ts';
import { archivedIds, archivedPhases, archivedRequirements } from './archives.ts';
import { type CommitOptions, draftOf, midTaskWarnings, planTexts } from './changes.ts';
import { positionOf } from './commits.ts';
import { Doc, withoutEmphasis } from './documents/doc.ts';
import { textWith } from './documents/documents.ts';
import { withTraceRow } from './documents/requirement-edits.ts';
import { parseRequirements, readRequirements } from './documents/requirements.ts';
import { ID, readPhases, readRoadmap } from './documents/roadmap.ts';
import { keyOf, phaseNamed, withDependencies, withPhaseRequirement } from './documents/roadmap-edits.ts';
import {
  type DocumentName,
  type Phase,
  phaseKey,
  type RequirementGroup,
  type RequirementsMd,
  WHOLE_PHASE_NUMBER,
} from './models.ts';
import { afterMigration } from './projects.ts';
import type { Planning } from './reading.ts';

interface Addition extends Pick<CommitOptions, 'reason'> {
  /** This is a phase's name, or what a requirement asks for. */
  text: string;
  /** This is a phase's number, or a requirement's id. By default it is the next one. */
  id?: string;
}

/** These names of standards look like ids, and often start a sentence. */
const STANDARD = String.raw`(?:SHA|UTF|UCS|AES|RSA|CRC|ISO|IEEE|RFC|FIPS|SOC|CVE|COVID|GPT)-[1-9]\d*\s+[a-z]`;
/** A requirement's id may stand in front of its text. */
const LEADING_ID = new RegExp(String.raw`^(?!\s*${STANDARD})\s*(${ID}):?\s+(\S.*)$`, 's');

export interface NewPhase extends Addition {
  goal?: string;
  dependsOn?: string[];
}

export interface NewRequirement extends Addition {
  category?: string;
  phase?: string;
}

type AdditionPlan = Plan<{ id: string; file: string }>;

function requireText(text: string, what: string): string {
  if (text.trim() === '') throw new TendError(`give ${what}.`);
  return collapseSpace(text);
}

function planAddition(
  planning: Planning,
  name: 'roadmap' | 'requirements',
  texts: Partial<Record<DocumentName, string>>,
  { id, text, reason }: Addition & { id: string },
): AdditionPlan {
  const position = positionOf(planning);
  const added = name === 'roadmap' ? `phase ${id}` : id;
  const commit = { title: `add ${added}: ${text}`, body: reason };
  const plan = planTexts(planning, texts, { ...commit, blocks: [position] }, `Added ${added}`);
  return {
    ...plan,
    warnings: [...midTaskWarnings(position), ...(plan.warnings ?? [])],
    result: { id, file: planning.sources[name].file },
  };
}

export function planNewPhase(before: Planning, request: NewPhase): AdditionPlan {
  const name = requireText(request.text, "the phase's name");
  if (withoutEmphasis(name) !== name)
    throw new TendError("a phase's name cannot hold **, __ or a backtick, which the roadmap reads as emphasis.");
  if (request.id !== undefined && !WHOLE_PHASE_NUMBER.test(request.id.trim()))
    throw new TendError(`"${request.id}" is not a phase's number, such as 3, 2.1 or 2A.`);
  return afterMigration(before, (planning) => {
    const draft = draftOf(planning, 'roadmap');
    const doc = new Doc(draft);
    const { overview, phases } = readRoadmap(doc);
    const archived = archivedPhases(planning);
    // Some projects number each milestone from 1, so the archives decide only while the roadmap is empty.
    const last = phases.at(-1)?.number ?? Math.max(0, ...[...archived].map(Number.parseFloat));
    const id = phaseKey(request.id ?? Math.floor(last) + 1);
    const taken = phases.find((phase) => keyOf(phase) === id);
    if (taken) throw refusal(`there is already a phase ${id}: ${taken.name}.`);
    const dependsOn = (request.dependsOn ?? [])
      .flatMap((list) => list.split(',').filter((typed) => typed.trim()))
      .map((typed) => (archived.has(phaseKey(typed)) ? phaseKey(typed) : phaseNamed(doc, typed).key));
    const number = Number.parseFloat(id);
    const phase: Phase = {
      number,
      ...(String(number) !== id && { label: id }),
      name,
      description: collapseSpace(request.goal ?? ''),
      status: 'not_started',
      dependsOn: [],
      requirements: [],
      successCriteria: [],
    };
    const written = textWith('roadmap', draft, { overview, phases: [...phases, phase] }, planning.project.name);
    const roadmap = withDependencies(new Doc(written), id, [...new Set(dependsOn)]).text;
    return planAddition(planning, 'roadmap', { roadmap }, { ...request, id, text: name });
  });
}

/** Returns the id after the highest that has the prefix of the group's last one. A new group's prefix comes from its name. */
function nextId({ category, items }: RequirementGroup, taken: Set<string>): string {
  const fromName = /^[A-Z]{1,4}/.exec(category.toUpperCase())?.[0] ?? 'REQ';
  const [, prefix = fromName, digits = '01'] = /^(.*)-(\d+)/.exec(items.at(-1)?.id ?? '') ?? [];
  const highest = [...taken]
    .filter((id) => id.startsWith(`${prefix}-`))
    .reduce((most, id) => Math.max(most, Number.parseInt(id.slice(prefix.length + 1), 10) || 0), 0);
  return `${prefix}-${String(highest + 1).padStart(digits.length, '0')}`;
}

/** Returns the named group, which may be new, or else the one with the id's prefix, or else the last of v1. */
function groupFor({ v1, v2 }: RequirementsMd, category: string, id: string | undefined): RequirementGroup {
  const groups = [...v1, ...v2];
  const prefixOf = (each: string): string => each.replace(/-\d[^-]*$/, '');
  const found = category
    ? groups.find((group) => group.category.toLowerCase() === category.toLowerCase())
    : (groups.find(({ items }) => id && items.some((item) => prefixOf(item.id) === prefixOf(id))) ?? v1.at(-1));
  return found ?? { category, items: [] };
}

export function planNewRequirement(before: Planning, request: NewRequirement): AdditionPlan {
  const [, leadingId, rest] = (request.id === undefined && LEADING_ID.exec(request.text)) || [];
  const description = requireText(rest ?? request.text, 'what the requirement asks for');
  const given = (request.id ?? leadingId)?.trim().replace(/^.*-/, (prefix) => prefix.toUpperCase());
  if (given !== undefined && !new RegExp(`^${ID}$`).test(given))
    throw new TendError(`"${request.id}" is not a requirement's id, such as PAY-01.`);
  return afterMigration(before, (planning) => {
    const draft = draftOf(planning, 'requirements');
    const doc = new Doc(draft);
    const roadmap = new Doc(
      request.phase === undefined ? (planning.sources.roadmap.text ?? '') : draftOf(planning, 'roadmap'),
    );
    const model = readRequirements(doc);
    const defined = parseRequirements(doc).map(({ id }) => id);
    const archived = archivedRequirements(planning).map(({ id }) => id);
    const group = groupFor(model, collapseSpace(request.category ?? ''), given);
    const named = readPhases(roadmap).flatMap(({ requirements }) => requirements);
    const id = given ?? nextId(group, new Set([...defined, ...archived, ...named]));
    if (defined.includes(id)) throw refusal(`there is already a requirement ${id}.`);
    if (archivedIds(planning).has(id)) throw refusal(`${id} is a requirement of a finished milestone, in milestones/.`);
    if (![...model.v1, ...model.v2].includes(group)) model.v1.push(group);
    group.items.push({ id, description });
    const requirements = textWith('requirements', draft, model, planning.project.name);
    const phase = request.phase === undefined ? undefined : phaseNamed(roadmap, request.phase).key;
    const texts =
      phase === undefined
        ? { requirements }
        : {
            requirements: withTraceRow(new Doc(requirements), id, phase, 'pending').text,
            roadmap: withPhaseRequirement(roadmap, phase, id).text,
          };
    return planAddition(planning, 'requirements', texts, { ...request, id, text: description });
  });
}
