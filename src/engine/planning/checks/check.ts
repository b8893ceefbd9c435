import { type Finding, sortFindings } from '../../../base/findings.ts';
import type { History } from '../history.ts';
import type { Planning } from '../reading.ts';
import type { Registry } from '../registry.ts';
import { checkConsistency } from './consistency.ts';
import { checkCommits, checkFiles, checkStateInFiles } from './discipline.ts';

/** Runs all planning checks. Another tool's folder is checked only for its own consistency. */
export async function checkPlanning(registry: Registry, history: History, plannings: Planning[]): Promise<Finding[]> {
  const ours = plannings.filter(({ project }) => project.kind !== 'foreign');
  const isForeign = ours.length < plannings.length;
  const disciplineFindings = isForeign
    ? []
    : [
        ...registry.findings,
        ...checkFiles(registry),
        ...ours.flatMap(checkStateInFiles),
        ...(await checkCommits(registry.root, history, ours)),
      ];
  return sortFindings([...plannings.flatMap(checkConsistency), ...disciplineFindings]);
}
