// Tells a curator what a fault's recorded sessions have done.
import { orUndefined } from '../../base/errors.ts';
import { equal } from '../../base/json.ts';
import { plural } from '../../base/text.ts';
import { commandsSentIn, runTest, type TestResult } from '../../ia/bundles/run.ts';
import type { Test } from '../../ia/schemas/bundle.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';
import { testFromSession } from './replay.ts';
import type { Session } from './session.ts';
import type { SessionIndex } from './session-index.ts';

const MAX_SESSIONS = 50;
const MAX_NAMED = 10;

/** Returns the fault's latest sessions, newest first. */
export const sessionsOfFault = (index: SessionIndex, alertId: string, most = MAX_SESSIONS): Session[] =>
  index
    .loggedIds()
    .filter((id) => id.includes(`-${alertId}-`))
    .slice(0, most)
    .flatMap((id) => index.session(id) ?? []);

/** Returns the outputs that devices really gave at a step. */
export function pastOutputs(
  index: SessionIndex,
  alertId: string,
  stepId: string,
): { session: Session; output: string }[] {
  return sessionsOfFault(index, alertId).flatMap((session) => {
    const { responses = [] } = orUndefined(() => testFromSession(index.store.root, session))?.test ?? {};
    const response = responses.find(({ step_id: id }) => id === stepId);
    return response ? { session, output: response.output } : [];
  });
}

function describeDifference({ run: before }: TestResult, { run: after, error }: TestResult): string | undefined {
  if (!before || !after) return before && `it cannot be run: ${error}`;
  if (after.missing)
    return `step ${after.missing.step_id} would read "${after.missing.command}", which was not recorded`;
  const [was = [], now = []] = [before, after].map(({ events }) => commandsSentIn(events));
  const quoted = (commands: string[]): string => (commands.length > 0 ? `"${commands.join('; ')}"` : 'nothing');
  if (!equal(was, now)) return `it would send ${quoted(now)}, and not ${quoted(was)}`;
  const [old, fresh] = [before, after].map(({ state, ending }) =>
    [...state.branches.map(({ actionId }) => actionId), ending.outcome].join(' → '),
  );
  return old === fresh ? undefined : `it would take ${fresh}, and not ${old}`;
}

/** A step that has only been renumbered still gets the output of its command. */
const forAnyStep = (test: Test): Test => ({
  ...test,
  responses: [...test.responses, ...test.responses.map((response) => ({ ...response, step_id: undefined }))],
});

/** Runs the recorded sessions of a fault through its published workflow and its revision, and describes those that differ. */
export function replayWarnings(
  index: SessionIndex,
  alertId: string,
  published: Workflow,
  revision: Workflow,
): string[] {
  const replays = sessionsOfFault(index, alertId).flatMap((session) => {
    const { test, refused } = orUndefined(() => testFromSession(index.store.root, session)) ?? {};
    if (!test) return [];
    const run = (workflow: Workflow): TestResult =>
      runTest(
        { ...workflow, settings: { ...workflow.settings, tests: { [test.name]: { refused } } } },
        {},
        forAnyStep(test),
      );
    return { id: session.id, difference: describeDifference(run(published), run(revision)) };
  });
  const different = replays.filter(({ difference }) => difference);
  if (replays.length === 0) return [];
  return [
    `Of ${plural(replays.length, 'recorded session')} of ${alertId}, ${different.length || 'none'} would now go differently.`,
    ...different.slice(0, MAX_NAMED).map(({ id, difference }) => `${id}: ${difference}.`),
  ];
}
