import { formatPlace } from '../../base/errors.ts';
import type { Artifact } from '../files/artifact.ts';
import { type Library, referencedBy } from '../files/library.ts';
import type { RunState } from '../workflow/state.ts';
import { type Coverage, coverageOf, runTest, type TestResult } from './run.ts';

/** The results of one bundle. */
export interface Suite {
  file: string;
  results: TestResult[];
  /** None if only some of its tests ran. */
  coverage?: Coverage;
}

export interface SuiteOptions {
  only?: string;
  revalidatesFrom?: RunState['revalidatesFrom'];
}

function firstError({ findings, file }: Artifact): string {
  const error = findings.find(({ severity }) => severity === 'error');
  return error ? `${formatPlace(error)}: ${error.message}` : `${file} is not a workflow.`;
}

export function runSuite(library: Library, artifact: Artifact, { only, revalidatesFrom }: SuiteOptions = {}): Suite {
  const { file, bundle } = artifact;
  const broken = (name: string, error: string): TestResult => ({
    name,
    status: 'error',
    expected: undefined,
    diffs: [],
    error,
  });
  if (!bundle) return { file, results: [broken('(bundle)', firstError(artifact))] };
  const tests = bundle.tests.filter(({ name }) => only === undefined || name === only);
  const raw = referencedBy(library, artifact, bundle.raw_path);
  const workflow = raw?.workflow;
  if (!workflow)
    return {
      file,
      results: tests.map(({ name }) =>
        broken(name, raw ? firstError(raw) : `raw_path ${bundle.raw_path} is not found.`),
      ),
    };
  const results = tests.map((test) => runTest(workflow, bundle, test, revalidatesFrom));
  return { file, results, coverage: only === undefined ? coverageOf(workflow, results) : undefined };
}

export const hasFailed = ({ status }: TestResult): boolean => status === 'fail' || status === 'error';

/** Why a test failed, with the run's last words, which often name the cause. */
export function explanationOf({ diffs, error, run }: TestResult): string[] {
  const lastWords = diffs.length > 0 && run?.ending.message.split('\n')[0];
  return [...(error ? [error] : diffs), ...(lastWords ? [`the run ended with: ${lastWords}`] : [])];
}
