import type { Path } from '../../base/yaml.ts';
import type { Artifact } from '../files/artifact.ts';
import { type Group, type Library, referencedBy } from '../files/library.ts';
import { DRAFTS } from '../files/places.ts';
import type { Bundle, Test } from '../schemas/bundle.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';
import type { GroupSettings } from '../schemas/group-settings.ts';
import { checksIn, type Workflow } from '../schemas/workflow.ts';
import type { Report } from './report.ts';

function checkReferences(bundle: Bundle, { steps }: Workflow, report: Report): void {
  const known = {
    step: steps.map(({ step_id }) => step_id),
    branch: steps.flatMap(({ action_select }) => action_select.map(({ action_id }) => action_id)),
  };
  const expect = (kind: keyof typeof known, id: string | undefined, place: Path): void => {
    if (id !== undefined && !known[kind].includes(id))
      report.warning(`unknown-${kind}`, place, `the workflow has no ${kind} ${id}`);
  };
  const checkApprovals = (approvals: Test['approvals'], path: Path): void => {
    const overrides = Array.isArray(approvals?.overrides) ? approvals.overrides : [];
    for (const [at, { step_id }] of overrides.entries()) expect('step', step_id, [...path, 'overrides', at, 'step_id']);
  };
  const logSteps = steps
    .filter(({ validation }) => checksIn(validation).some(({ check }) => check.eval_logs))
    .map(({ step_id }) => step_id);

  checkApprovals(bundle.default_approvals, ['default_approvals']);
  for (const [test, { responses, approvals, expected, log_entries: logs }] of bundle.tests.entries()) {
    const path = ['tests', test];
    checkApprovals(approvals, [...path, 'approvals']);
    for (const [at, { step_id }] of responses.entries()) expect('step', step_id, [...path, 'responses', at, 'step_id']);
    for (const key of ['step_path', 'must_visit', 'must_not_visit', 'action_ids'] as const) {
      for (const [at, id] of expected[key]?.entries() ?? [])
        expect(key === 'action_ids' ? 'branch' : 'step', id, [...path, 'expected', key, at]);
    }
    const logStep = logs ? undefined : expected.step_path?.find((id) => logSteps.includes(id));
    if (logStep)
      report.warning(
        'no-log-entries',
        [...path, 'name'],
        `step ${logStep} reads logs, but this test has no log_entries`,
      );
  }
}

export function checkBundle(library: Library, artifact: Artifact, bundle: Bundle, report: Report): void {
  report.requireUnique(
    'duplicate-test',
    'test name',
    bundle.tests.map(({ name }) => name),
    (at) => ['tests', at, 'name'],
  );
  const [raw] = (['raw_path', 'fs_path'] as const).map((key) => {
    const target = referencedBy(library, artifact, bundle[key]);
    if (!target)
      report.warning(
        'file-not-found',
        [key],
        `${bundle[key]} was not found, either from this bundle's folder or from the repository's root`,
      );
    return target;
  });
  // A new draft gets its number when it is published, but a revision has one already.
  const isNewDraft = artifact.file.startsWith(`${DRAFTS}/`) && (raw?.id ?? bundle.raw_id) === bundle.raw_id;
  if (bundle.raw_id === `RAW${DRAFT_NUMBER}` && !isNewDraft)
    report.warning('draft-id', ['raw_id'], 'raw_id has no number yet');
  else if (raw?.id && raw.id !== bundle.raw_id)
    report.warning('raw-id-differs', ['raw_id'], `the workflow at raw_path is ${raw.id}`);
  if (raw?.workflow) checkReferences(bundle, raw.workflow, report);
}

/** Reports the entries of `tend.yml` that no test has the name of, since they would check nothing. */
export function checkTestNames({ tests }: GroupSettings, { artifacts }: Group, report: Report): void {
  const bundles = artifacts.filter(({ kind }) => kind === 'bundle');
  if (bundles.some(({ bundle }) => !bundle)) return;
  const names = new Set(bundles.flatMap(({ bundle }) => bundle?.tests ?? []).map(({ name }) => name));
  for (const name of Object.keys(tests ?? {}).filter((each) => !names.has(each)))
    report.warning('unknown-test', ['tests', name], `there is no test named ${name}`);
}
