import { countOf, type Finding } from '../../base/findings.ts';
import { compareText } from '../../base/text.ts';
import type { Coverage, TestResult } from '../bundles/run.ts';
import { hasFailed, suiteOf } from '../bundles/suite.ts';
import { checkGroupFiles } from '../checks/library.ts';
import { isLeftOver } from '../files/basis.ts';
import { alertOf, type Group, type Library, memberOf, numberOf, publishedVersionOf, slugOf } from '../files/library.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';

/** One row of the catalogue, which holds a group with the results of its checks and tests. */
export interface GroupStatus {
  group: Group;
  id: string;
  name: string;
  state: 'published' | 'draft' | 'revision';
  /** This is the published group that a revision would replace. */
  published: Group | undefined;
  /** The findings include the failed tests. */
  findings: Finding[];
  results: TestResult[];
  coverage: Coverage | undefined;
}

/**
 * Returns the groups in display order: each revision follows its published group, and new drafts come last. A draft
 * that is only left over from publishing is skipped.
 */
export function listedGroups({ groups, reader }: Library): Group[] {
  const rank = (group: Group): string =>
    `${numberOf(group) === DRAFT_NUMBER ? 'new' : numberOf(group)} ${Number(group.isDraft)} ${group.folder}`;
  return groups
    .filter(({ isDraft, folder }) => !isDraft || (reader.walk(folder).length > 0 && !isLeftOver(reader, folder)))
    .sort((a, b) => compareText(rank(a), rank(b)));
}

function stateOf({ isDraft }: Group, published: Group | undefined): GroupStatus['state'] {
  if (published) return 'revision';
  return isDraft ? 'draft' : 'published';
}

export function statusOf(library: Library, group: Group): GroupStatus {
  const published = group.isDraft ? publishedVersionOf(library, group) : undefined;
  const suites = group.artifacts.filter(({ kind }) => kind === 'bundle').map((bundle) => suiteOf(library, bundle));
  return {
    group,
    id: alertOf(group),
    name: memberOf(group, 'FS')?.name ?? slugOf(group),
    state: stateOf(group, published),
    published,
    findings: checkGroupFiles(library, group, true),
    results: suites.flatMap(({ results }) => results),
    coverage: suites[0]?.coverage,
  };
}

export interface GroupSummary {
  alert_def_id: string;
  name: string;
  state: GroupStatus['state'];
  folder: string;
  version: string | null;
  severity: string | null;
  component: string | null;
  files: Record<'fs' | 'raw' | 'rg' | 'tests', string | null>;
  tests: { total: number; passed: number; failed: number };
  coverage: { covered: number; total: number } | null;
  errors: number;
  warnings: number;
}

/** Returns a group's status in the form that commands and tools print. */
export function summaryOf({ group, id, name, state, findings, results, coverage }: GroupStatus): GroupSummary {
  const [fs = null, raw = null, rg = null, tests = null] = (['FS', 'RAW', 'RG', 'bundle'] as const).map(
    (kind) => memberOf(group, kind)?.file,
  );
  const { version = null, severity = null, component = null } = memberOf(group, 'FS')?.signature?.metadata ?? {};
  return {
    alert_def_id: id,
    name,
    state,
    folder: group.folder,
    version,
    severity,
    component,
    files: { fs, raw, rg, tests },
    tests: {
      total: results.length,
      passed: results.filter(({ status }) => status === 'pass').length,
      failed: results.filter(hasFailed).length,
    },
    coverage: coverage ? { covered: coverage.total - coverage.uncovered.length, total: coverage.total } : null,
    errors: countOf(findings, 'error'),
    warnings: countOf(findings, 'warning'),
  };
}

export function summariesOf(library: Library): GroupSummary[] {
  return listedGroups(library).map((group) => summaryOf(statusOf(library, group)));
}
