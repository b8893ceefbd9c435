import { refusal } from '../../base/errors.ts';
import { type Finding, sortFindings } from '../../base/findings.ts';
import { withValueAt } from '../../base/json.ts';
import { mapInSlices } from '../../base/slices.ts';
import { failedExamples } from '../checks/examples.ts';
import { type Group, type Library, memberOf } from '../files/library.ts';
import { type Mutant, signatureMutants, workflowMutants } from './mutants.ts';
import { runTest } from './run.ts';
import { hasFailed, suiteOf } from './suite.ts';

type Survivor = Finding & { change: string };

export interface Mutation {
  folder: string;
  total: number;
  /** Each is a change that no test noticed. */
  survivors: Survivor[];
}

/** Changes one thing in the group at a time, and runs its tests on the result. No file is touched. */
export async function mutate(library: Library, group: Group): Promise<Mutation> {
  const { signature } = memberOf(group, 'FS') ?? {};
  const { workflow } = memberOf(group, 'RAW') ?? {};
  const examples = memberOf(group, 'settings')?.settings ?? {};
  const bundles = group.artifacts.filter(({ kind }) => kind === 'bundle');
  const isFailing = bundles.some((bundle) => suiteOf(library, bundle).results.some(hasFailed));
  if (!signature || !workflow || isFailing || failedExamples(signature, examples).length > 0)
    throw refusal(`${group.folder}: mutation needs a signature and a workflow without errors, and tests that pass.`);
  const isNoticed = ({ file, path, value }: Mutant): boolean => {
    if (file === 'FS') return failedExamples(withValueAt(signature, path, value), examples).length > 0;
    const mutated = withValueAt(workflow, file === 'RAW' ? path.slice(1) : ['settings', ...path], value);
    return bundles.some(({ bundle }) => bundle?.tests.some((test) => hasFailed(runTest(mutated, bundle, test))));
  };
  const mutants = [...signatureMutants(signature), ...workflowMutants(workflow)];
  const noticed = await mapInSlices(mutants, isNoticed);
  const survivors = mutants
    .filter((_, at) => !noticed[at])
    .flatMap(({ file, path, place = path, description }) => {
      const noticer = file === 'FS' ? 'no must_not_match line' : 'no test';
      const finding = memberOf(group, file)?.findingAt(
        'warning',
        'surviving-mutant',
        place,
        `${noticer} notices if ${description}`,
      );
      return finding ? { ...finding, change: description } : [];
    });
  return { folder: group.folder, total: mutants.length, survivors: sortFindings(survivors) };
}

/** Returns the JSON of `ia test --mutate`. */
export function mutationReport(mutations: Mutation[]): {
  mutants: number;
  survived: Pick<Survivor, 'file' | 'line' | 'change'>[];
} {
  return {
    mutants: mutations.reduce((sum, { total }) => sum + total, 0),
    survived: mutations.flatMap(({ survivors }) => survivors.map(({ file, line, change }) => ({ file, line, change }))),
  };
}
