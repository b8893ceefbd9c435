import * as z from 'zod';
import { formatFinding } from '../../../base/findings.ts';
import { field, limitField, optionalText } from '../../../base/operations/fields.ts';
import { defineOperation, foundProblems } from '../../../base/operations/operation.ts';
import { plural } from '../../../base/text.ts';
import { readHistory } from '../history.ts';
import { type Planning, planningOf, planReport } from '../reading.ts';
import { readRegistry } from '../registry.ts';
import { EVENT_KINDS, filteredTimeline, positionText } from '../timeline.ts';
import { errorsOf, openProject, phaseNumber, projectFields } from './shared.ts';

/** `plan_show` returns only this many of each kind of record. `plan_log` has the rest. */
const RECENT = 20;

function warningsOn({ registry, sources, history, project }: Planning): string[] {
  const warnings = project.kind === 'foreign' ? [] : errorsOf(registry);
  for (const { error } of Object.values(sources)) if (error) warnings.push(error.message);
  const broken = history.commits.filter(({ problems }) => problems.length > 0).length;
  if (broken > 0)
    warnings.push(
      `${plural(broken, 'commit has', 'commits have')} a malformed block. Run \`tend plan check\` for details.`,
    );
  if (history.isShallow) warnings.push('This clone is shallow, so what older commits recorded is missing.');
  return warnings;
}

export const showPlan = defineOperation({
  command: 'plan show',
  summary: 'Print the plan, and where the work stands',
  example: 'tend plan show --dir .planning --json',
  input: z.object(projectFields),
  async run(context, input) {
    const { planning } = await openProject(context, input);
    return {
      result: planReport(planning),
      summary: `${positionText(planning.state)}.`,
      warnings: warningsOn(planning),
      planning,
    };
  },
  tool: {
    name: 'plan_show',
    description:
      "A project's four documents as models, and its state from the git log with the latest decisions and lessons.",
    result: ({ result: { state, ...documents } }) => ({
      ...documents,
      state: {
        ...state,
        decisions: state.decisions.slice(0, RECENT),
        lessons: state.lessons.slice(0, RECENT),
        compounds: state.compounds.slice(0, RECENT),
      },
    }),
  },
});

export const listProjects = defineOperation({
  command: 'plan list',
  summary: 'List the projects',
  example: 'tend plan list',
  input: z.object({}),
  async run(context) {
    const { projects, active, findings } = readRegistry((await context.repo()).root);
    const rows = projects.map(({ slug = null, name, folder, kind }) => ({
      slug,
      name,
      folder,
      kind,
      active: slug === active || projects.length === 1,
    }));
    const advice = rows.length === 0 ? ['There are no planning files. `tend plan init NAME` creates them.'] : [];
    return {
      result: { projects: rows },
      summary: plural(rows.length, 'project'),
      warnings: [...findings.map(formatFinding), ...advice],
    };
  },
});

export const searchLog = defineOperation({
  command: 'plan log',
  tool: {
    name: 'plan_log',
    description: 'Searches the decisions, escalations and lessons of the whole git log, the latest first.',
  },
  summary: 'List the decisions, escalations and lessons of the whole git log',
  example: 'tend plan log retry --kind decision',
  input: z.object({
    words: optionalText.describe('only records that hold all these words'),
    ...projectFields,
    kind: z.enum(EVENT_KINDS).optional().describe('only records of this kind'),
    phase: field(phaseNumber.optional(), 'only records of this phase', { value: 'number' }),
    limit: limitField('only this many of the latest records'),
  }),
  positional: ['words...'],
  async run(context, input) {
    const { planning } = await openProject(context, input);
    const events = filteredTimeline(planning, input);
    return {
      result: { total: events.length, events: events.slice(0, input.limit) },
      summary: `${plural(events.length, 'record')}.`,
      warnings: warningsOn(planning),
    };
  },
});

export const checkPlans = defineOperation({
  command: 'plan check',
  tool: 'plan_check',
  summary: 'Check the planning documents against each other and against the log',
  example: 'tend plan check --strict',
  input: z.object(projectFields),
  hasFindings: true,
  async run(context, input) {
    const { checkPlanning } = await import('../checks/check.ts');
    if (input.dir ?? input.project) {
      const { planning } = await openProject(context, input);
      return foundProblems(await checkPlanning(planning.registry, planning.history, [planning]));
    }
    const { root } = await context.repo();
    const registry = readRegistry(root);
    const history = await readHistory(root);
    return foundProblems(
      await checkPlanning(
        registry,
        history,
        registry.projects.map((project) => planningOf(registry, project, history)),
      ),
    );
  },
});
