import { errorsIn, type Finding, formatFinding, summarizeCounts } from '../../base/findings.ts';
import { type InboxItem, MAX_DETAILS } from '../../base/inbox-item.ts';
import { shellQuote } from '../../base/text.ts';
import { blockedRequirements, describeBlocked } from './blocked.ts';
import { checkPlanning } from './checks/check.ts';
import { escalationNames } from './escalations.ts';
import { readHistory } from './history.ts';
import { type Planning, planningOf } from './reading.ts';
import { type Project, type Registry, readRegistry } from './registry.ts';
import { pendingEscalations } from './timeline.ts';

export interface PlanSnapshot {
  registry: Registry;
  plannings: Planning[];
  findings: Finding[];
  /** This counts the escalations that wait. */
  needingWork: number;
  items: InboxItem[];
}

const projectFlag = ({ slug = '' }: Project, isOneOfSeveral: boolean): string =>
  isOneOfSeveral ? ` --project ${shellQuote(slug)}` : '';

function blockedItems(planning: Planning, isOneOfSeveral: boolean): InboxItem[] {
  const { project } = planning;
  const blocked = blockedRequirements(planning).map(describeBlocked);
  if (blocked.length === 0) return [];
  const title = blocked.length > 1 ? `${blocked.length} requirements are blocked` : blocked[0];
  return [
    {
      system: 'plan',
      title: `${isOneOfSeveral ? `${project.name}: ` : ''}${title}`,
      urgency: 'normal',
      command: `tend plan show${projectFlag(project, isOneOfSeveral)}`,
      details: blocked.slice(0, MAX_DETAILS),
      destination: { to: 'plan', place: project.folder, view: 'requirements' },
    },
  ];
}

function escalationItems({ project, state }: Planning, isOneOfSeveral: boolean): InboxItem[] {
  const pending = pendingEscalations(state);
  const [first] = pending;
  if (!first) return [];
  const nameOf = escalationNames(state.escalations);
  const which = isOneOfSeveral ? `${project.name}: ` : '';
  return [
    {
      system: 'plan',
      title:
        pending.length > 1
          ? `${which}${pending.length} escalations wait for an answer`
          : `${which}${nameOf(first)} asks: ${first.description}`,
      urgency: 'normal',
      command: `tend plan log --kind escalation${projectFlag(project, isOneOfSeveral)}`,
      details: pending
        .slice(0, MAX_DETAILS)
        .map((each) => `${nameOf(each)} (${each.milestone}, phase ${each.phase}): ${each.description}`),
      destination: { to: 'plan', place: project.folder, view: 'timeline' },
    },
  ];
}

/** Reads all projects, with their findings and inbox items. Another tool's folder gives no inbox items. */
export async function readPlan(root: string): Promise<PlanSnapshot> {
  const registry = readRegistry(root);
  const history = registry.projects.length > 0 ? await readHistory(root) : { root, commits: [], isShallow: false };
  const plannings = registry.projects.map((project) => planningOf(registry, project, history));
  const findings = plannings.length > 0 ? await checkPlanning(registry, history, plannings) : registry.findings;
  const ours = plannings.filter(({ project }) => project.kind !== 'foreign');
  const errors = ours.length === plannings.length ? errorsIn(findings) : [];
  const broken: InboxItem = {
    system: 'plan',
    title: `${summarizeCounts(errors)} in the planning files`,
    urgency: 'normal',
    command: 'tend plan check',
    details: errors.slice(0, MAX_DETAILS).map(formatFinding),
    destination: { to: 'plan', view: 'checks' },
  };
  return {
    registry,
    plannings,
    findings,
    needingWork: ours.reduce((count, { state }) => count + pendingEscalations(state).length, 0),
    items: [
      ...ours.flatMap((planning) => escalationItems(planning, ours.length > 1)),
      ...ours.flatMap((planning) => blockedItems(planning, ours.length > 1)),
      ...(errors.length > 0 ? [broken] : []),
    ],
  };
}
