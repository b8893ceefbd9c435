import type { Finding } from '../../base/findings.ts';
import { plural } from '../../base/text.ts';
import type { Path } from '../../base/yaml.ts';
import type { TestResult } from '../../ia/bundles/run.ts';
import { hasFailed } from '../../ia/bundles/suite.ts';
import type { GroupStatus } from '../../ia/catalog/status.ts';
import { stepPath } from '../../ia/checks/workflow-flow.ts';
import type { Artifact } from '../../ia/files/artifact.ts';
import { memberOf } from '../../ia/files/library.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { findingRow } from '../shared/findings.ts';

type Section = 'signature' | 'bench' | 'diagram' | 'guide' | 'changes' | 'tests' | 'outcomes';

export type Part =
  | { kind: Section }
  | { kind: 'workflow'; stepId?: string }
  | { kind: 'test'; result: TestResult }
  | { kind: 'finding'; finding: Finding };

/** An item is a row of the outline of one group. */
export type Item = Part & {
  id: string;
  label: Line;
  /** This is what `e` opens. */
  place?: { file: string; line: number };
};

const TEST_MARKS = {
  pass: span('✓ ', 'good'),
  fail: span('✗ ', 'bad'),
  error: span('✗ ', 'bad'),
  skipped: span('- ', 'dim'),
};
export const testMark = ({ status }: TestResult): Line[number] => TEST_MARKS[status];

function placeIn(artifact: Artifact | undefined, path: Path = []): Item['place'] {
  return artifact && { file: artifact.file, line: artifact.findingAt('note', '', path, '').line };
}

export function findingItems(findings: Finding[]): Item[] {
  return findings.map((finding, at) => ({
    kind: 'finding',
    id: `finding ${finding.severity} ${at}`,
    label: findingRow(finding),
    place: finding,
    finding,
  }));
}

/** Returns the outline of a group. Errors come first, and notes last. */
export function outlineOf(
  { group, findings, results, published, state }: GroupStatus,
  survivors: Finding[] = [],
): Item[] {
  const [fs, raw, guide, bundle] = (['FS', 'RAW', 'RG', 'bundle'] as const).map((kind) => memberOf(group, kind));
  const heading = (
    kind: Section | 'workflow',
    title: string,
    artifact: Artifact | undefined,
    remark = '',
    path?: Path,
  ): Item => ({
    kind,
    id: kind,
    label: [span(title, 'strong'), span(`  ${artifact ? remark : 'none'}`, 'dim')],
    place: placeIn(artifact, path),
  });
  const ofSeverity = (severity: Finding['severity']): Item[] =>
    findingItems(
      [...survivors, ...findings].filter((finding) => finding.severity === severity && finding.rule !== 'test-failed'),
    );
  const steps = (raw?.workflow?.steps ?? []).map(
    ({ step_id: stepId, name }, at): Item => ({
      kind: 'workflow',
      stepId,
      id: `step ${stepId}`,
      label: [span(`  ${stepId} `, 'dim'), span(name)],
      place: placeIn(raw, stepPath(at)),
    }),
  );
  const tests = results.map(
    (result, at): Item => ({
      kind: 'test',
      result,
      id: `test ${result.name}`,
      label: [span('  '), testMark(result), span(result.name)],
      place: placeIn(bundle, ['tests', at]),
    }),
  );
  const failed = results.filter(hasFailed).length;
  return [
    ...ofSeverity('error'),
    heading('signature', 'Signature', fs),
    heading('bench', 'Bench', fs, '', ['conditions', 'events', 0, 'event', 'evaluation', 'value']),
    heading('workflow', 'Workflow', raw),
    ...steps,
    heading('diagram', 'Diagram', raw),
    heading('guide', 'Guide', guide),
    ...(published ? [heading('changes', 'Changes', fs ?? raw)] : []),
    heading('tests', 'Tests', bundle, failed > 0 ? plural(failed, 'fails', 'fail') : ''),
    ...tests,
    ...(state === 'draft' ? [] : [heading('outcomes', 'Outcomes', fs ?? raw)]),
    ...ofSeverity('warning'),
    ...ofSeverity('note'),
  ];
}

export const isProblem = (item: Item): boolean =>
  (item.kind === 'finding' && item.finding.severity === 'error') || (item.kind === 'test' && hasFailed(item.result));
