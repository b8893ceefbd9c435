import type { Step, Workflow } from '../../ia/schemas/workflow.ts';
import { describeAction, describeConditions, isChange } from '../../ia/workflow/outline.ts';
import { type Way, waysFrom } from '../../ia/workflow/paths.ts';
import type { RunState } from '../../ia/workflow/state.ts';
import { clip, type Line, span, type Tone } from '../../ui/text/line.ts';

interface Row {
  step: Step;
  way?: Way;
}

/** All jumps to one step share a lane, which runs from the first row that it touches to the last. */
interface Lane {
  target: number;
  sources: number[];
  first: number;
  last: number;
}

function lanesOf(rows: Row[]): Lane[][] {
  const lanes = rows.flatMap(({ step, way }, target): Lane[] => {
    const sources = way ? [] : rows.flatMap((row, at) => (row.way?.next === step ? at : []));
    return sources.length > 0
      ? [{ target, sources, first: Math.min(target, ...sources), last: Math.max(target, ...sources) }]
      : [];
  });
  // Short lanes lie innermost, and lanes that do not overlap share a column.
  const columns: Lane[][] = [];
  for (const lane of lanes.sort((a, b) => a.last - a.first - (b.last - b.first))) {
    const free = columns.find((column) => column.every(({ first, last }) => last < lane.first || first > lane.last));
    if (free) free.push(lane);
    else columns.push([lane]);
  }
  return columns.reverse();
}

function gutterOf(columns: Lane[][], at: number, isStep: boolean): string {
  let isJoined = false;
  const cells = columns.map((column) => {
    const lane = column.find(({ first, last }) => first <= at && at <= last);
    if (!lane) return isJoined ? '──' : '  ';
    if (at !== lane.target && !lane.sources.includes(at)) return isJoined ? '│─' : '│ ';
    isJoined = true;
    if (at === lane.first) return '╭─';
    return at === lane.last ? '╰─' : '├─';
  });
  if (!isJoined) return `${cells.join('')}${isStep ? '  ' : '    '}`;
  return `${cells.join('')}${isStep ? '▶ ' : '─── '}`;
}

function wayText(
  workflow: Workflow,
  step: Step,
  { branch, actions, next }: Way,
  isFirst: boolean,
): { text: string; tone: Tone } {
  const isLoop = next && workflow.steps.indexOf(next) <= workflow.steps.indexOf(step);
  const last = actions.at(-1);
  const changes = actions.filter(isChange).map(describeAction).join('; ');
  const ending = next ? `${isLoop ? 'back to ' : ''}step ${next.step_id}` : last && describeAction(last);
  const text = `${branch.action_id} ${isFirst ? describeConditions(branch) : 'the next time'} → ${ending}${changes && `, after: ${changes}`}`;
  if (next) return { text, tone: actions.some(isChange) ? 'accent' : 'plain' };
  return { text, tone: last?.resolve ? 'good' : 'bad' };
}

/** Draws the steps and their branches, with a line for each jump. A run's path is marked, and the rest is dim. */
export function diagramRows(workflow: Workflow, width: number, run?: RunState): Line[] {
  const rows = workflow.steps.flatMap((step): Row[] => [
    { step },
    ...waysFrom(workflow, step).map((way) => ({ step, way })),
  ]);
  const columns = lanesOf(rows);
  return rows.map(({ step, way }, at) => {
    const isTaken = way
      ? run?.branches.some(({ stepId, actionId }) => stepId === step.step_id && actionId === way.branch.action_id)
      : run?.stepPath.includes(step.step_id);
    const { text, tone } = way
      ? wayText(workflow, step, way, rows[at - 1]?.way?.branch !== way.branch)
      : ({ text: `${step.step_id} ${step.name}`, tone: 'strong' } as const);
    const mark = run ? [span(isTaken ? '● ' : '  ', 'title')] : [];
    return clip([...mark, span(gutterOf(columns, at, !way), 'dim'), span(text, run && !isTaken ? 'dim' : tone)], width);
  });
}
