import { TendError } from '../../base/errors.ts';
import { firstError, quoteFinding } from '../../base/findings.ts';
import type { Artifact } from '../files/artifact.ts';
import { artifactsOf, type Library, referencedBy } from '../files/library.ts';
import { PUBLISHED } from '../files/places.ts';
import type { RunState } from '../workflow/state.ts';
import { type Coverage, coverageOf, runTest, type TestResult } from './run.ts';

/** A suite holds the results of one test bundle. */
export interface Suite {
  file: string;
  results: TestResult[];
  /** The coverage is undefined if only some of the tests ran. */
  coverage?: Coverage;
}

export interface SuiteOptions {
  only?: string;
  revalidatesFrom?: RunState['revalidatesFrom'];
}

function whyUnusable({ findings, file }: Artifact): string {
  const error = firstError(findings);
  return error ? quoteFinding(error) : `${file} is not a workflow.`;
}

function runSuite(library: Library, artifact: Artifact, { only, revalidatesFrom }: SuiteOptions = {}): Suite {
  const { file, bundle } = artifact;
  const broken = (name: string, error: string): TestResult => ({
    name,
    status: 'error',
    expected: undefined,
    diffs: [],
    error,
  });
  if (!bundle) return { file, results: [broken('(bundle)', whyUnusable(artifact))] };
  const tests = bundle.tests.filter(({ name }) => only === undefined || name === only);
  const raw = referencedBy(library, artifact, bundle.raw_path);
  const workflow = raw?.workflow;
  const { settingsFile } = raw ?? {};
  if (settingsFile && !settingsFile.settings) return { file, results: [broken('(bundle)', whyUnusable(settingsFile))] };
  if (!workflow)
    return {
      file,
      results: tests.map(({ name }) =>
        broken(name, raw ? whyUnusable(raw) : `raw_path ${bundle.raw_path} is not found.`),
      ),
    };
  let runaway: TestResult | undefined;
  const results = tests.map((test) => {
    // Each further test would wait out the time limit again.
    if (runaway) return broken(test.name, `not run, because a pattern timed out in ${runaway.name}`);
    const result = runTest(workflow, bundle, test, revalidatesFrom);
    if (result.hasTimedOut) runaway = result;
    return result;
  });
  return { file, results, coverage: only === undefined ? coverageOf(workflow, results) : undefined };
}

/** Runs the test bundles that `scope` covers, or the published ones if there is no scope. */
export function runSuites(
  library: Library,
  scope: ((file: string) => boolean) | undefined,
  options: SuiteOptions,
): Suite[] {
  const bundles = artifactsOf(library).filter(
    ({ kind, file }) => kind === 'bundle' && (scope?.(file) ?? file.startsWith(`${PUBLISHED}/`)),
  );
  if (scope && bundles.length === 0) throw new TendError('there is no test bundle there.');
  const found = bundles.map((bundle) => runSuite(library, bundle, options)).filter(({ results }) => results.length > 0);
  if (options.only !== undefined && found.length === 0) throw new TendError(`there is no test named ${options.only}.`);
  return found;
}

const suites = new WeakMap<Artifact, { raw: Artifact | undefined; suite: Suite }>();

/** Returns the results of all tests in a bundle. They are cached until the bundle or its workflow changes. */
export function suiteOf(library: Library, artifact: Artifact): Suite {
  const raw = artifact.bundle && referencedBy(library, artifact, artifact.bundle.raw_path);
  const known = suites.get(artifact);
  if (known && known.raw === raw) return known.suite;
  const suite = runSuite(library, artifact);
  suites.set(artifact, { raw, suite });
  return suite;
}

export const hasFailed = ({ status }: TestResult): boolean => status === 'fail' || status === 'error';

/** Returns the lines that explain a failed test. They include the run's final message, which often names the cause. */
export function explanationOf({ diffs, error, run }: TestResult): string[] {
  const finalMessage = diffs.length > 0 && run?.ending.message.split('\n')[0];
  if (finalMessage && run?.missing) return [finalMessage, ...diffs];
  return [...(error ? [error] : diffs), ...(finalMessage ? [`the run ended with: ${finalMessage}`] : [])];
}
