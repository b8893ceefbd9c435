import { collapseSpace } from '../../base/text.ts';
import { ago } from '../../base/times.ts';
import { pastOutputs } from '../../fault/state/past-sessions.ts';
import { pythonRepr } from '../../ia/bundles/run.ts';
import type { GroupStatus } from '../../ia/catalog/status.ts';
import {
  describeDeviceError,
  describeValues,
  planKeep,
  type StepTrial,
  tryStep,
} from '../../ia/curation/step-trial.ts';
import { describeConditions } from '../../ia/workflow/outline.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { editDraft } from '../shared/editing.ts';
import { freshLibrary } from './editing.ts';
import type { ArtifactsStore } from './store.ts';

const DRAFT_KEY = 'step output';
const MAX_OFFERED = 8;

async function chooseOutput(
  { workbench }: ArtifactsStore,
  { id }: GroupStatus,
  stepId: string,
): Promise<string | undefined> {
  const { sessionIndex } = await workbench.disk.faults.current();
  const past = [
    ...new Map(
      pastOutputs(sessionIndex, id, stepId)
        .reverse()
        .map((each) => [each.output, each]),
    ).values(),
  ]
    .reverse()
    .slice(0, MAX_OFFERED);
  const labels = past.map(
    ({ session, output }) =>
      `${session.device}, ${ago(session.lastWriteAt, Date.now())}: ${collapseSpace(output).slice(0, 60)}`,
  );
  const choices: [string, ...string[]] = ['Cancel', 'Paste it in the editor', ...labels];
  const at = await workbench.choose({
    title: `Try step ${stepId} on a device's output`,
    text: [],
    choices,
    isHarmless: true,
  });
  if (at !== 1) return past[at - 2]?.output;
  const typed = await editDraft(workbench, DRAFT_KEY, 'output.txt', '');
  workbench.drafts.drop(DRAFT_KEY);
  return typed.trim() ? typed : undefined;
}

function trialText({ isMatched, captures, branch, problem, basis, deviceError, borrowed }: StepTrial): Line {
  const outcome = branch
    ? span(`\nIt takes branch ${branch.action_id}, ${branch.name}: ${describeConditions(branch)}\n`, 'strong')
    : span(`\nIt takes no branch: ${problem}\n`, 'bad');
  return [
    isMatched ? span('✓ The pattern matches\n', 'good') : span('✗ The pattern does not match\n', 'bad'),
    ...captures.flatMap(([name, value]) => [span(`  ${name} = `, 'dim'), span(`${pythonRepr(value)}\n`, 'accent')]),
    deviceError ? span(`\n${describeDeviceError(deviceError)}\n`, 'bad') : outcome,
    span(`The alert and the earlier steps are those of the test ${basis}.`, 'dim'),
    span(borrowed.length > 0 ? ` The pattern was given ${describeValues(borrowed)}.` : '', 'dim'),
  ];
}

export async function benchStep(store: ArtifactsStore, status: GroupStatus, stepId: string): Promise<void> {
  const { workbench } = store;
  const output = await chooseOutput(store, status, stepId);
  if (output === undefined) return;
  const library = await freshLibrary(store);
  const { group } = store.selected ?? status;
  const trial = tryStep(library, group, stepId, output);
  const choices: [string, ...string[]] =
    group.isDraft && !trial.deviceError && !workbench.readOnly ? ['Close', 'Keep it as a test'] : ['Close'];
  if (!(await workbench.ask({ title: `Step ${stepId}`, text: trialText(trial), choices }))) return;
  const { set, result } = planKeep(library, group, stepId, trial);
  await workbench.apply(set);
  store.show(({ id }) => id === `test ${result.test}`);
  workbench.notify(`Added ${result.test}. Check that it holds no secret.`, 'good');
}
