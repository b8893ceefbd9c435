import { type Finding, sortFindings } from '../../base/findings.ts';
import { plural } from '../../base/text.ts';
import type { TestResult } from '../bundles/run.ts';
import { explanationOf, hasFailed, suiteOf } from '../bundles/suite.ts';
import type { Listing } from '../catalog/entries.ts';
import { type Artifact, countDesignQuestions } from '../files/artifact.ts';
import { type Group, type Library, memberOf, referencedBy } from '../files/library.ts';
import { extractedBy } from '../schemas/signature.ts';
import { checkBundle, checkTestNames } from './bundle.ts';
import { checkChanges } from './changes.ts';
import { checkLooseness, exampleFindings } from './examples.ts';
import { checkGroup } from './group.ts';
import { checkGuide } from './guide.ts';
import { checkGuideHasCommands, checkWorkflowHasCommands } from './guide-commands.ts';
import { checkHouseRules } from './house-rules.ts';
import { checkPaths } from './paths.ts';
import { Report } from './report.ts';
import { checkRepository } from './repository.ts';
import { checkSafeguards } from './safeguards.ts';
import { checkSignature } from './signature.ts';
import { checkWorkflow, namesDefinedBy } from './workflow.ts';
import { branchPath } from './workflow-flow.ts';

/** Reports the branches that no passing test takes. With `withFailures`, it also reports the tests that fail. */
function testFindings(library: Library, artifact: Artifact, withFailures: boolean): Finding[] {
  const raw = artifact.bundle && referencedBy(library, artifact, artifact.bundle.raw_path);
  const { results, coverage } = suiteOf(library, artifact);
  // Without a workflow every test fails for the same reason, so one finding is enough.
  if (!raw || !coverage) {
    const message = `no test can run: ${results[0]?.error?.replace(/\.$/, '')}`;
    return withFailures ? [artifact.findingAt('error', 'test-failed', ['raw_path'], message)] : [];
  }
  const failures = results.flatMap((result, at) =>
    withFailures && hasFailed(result)
      ? artifact.findingAt('error', 'test-failed', ['tests', at, 'name'], `${result.name}: ${explanationOf(result)[0]}`)
      : [],
  );
  return [
    ...failures,
    ...coverage.uncovered.map(({ step, branch, label }) =>
      raw.findingAt('note', 'branch-not-covered', branchPath(step, branch), `${label} has no passing test`),
    ),
  ];
}

const resultsOf = (library: Library, { artifacts }: Group): TestResult[] =>
  artifacts.flatMap((artifact) => (artifact.kind === 'bundle' ? suiteOf(library, artifact).results : []));

function checkArtifact(
  library: Library,
  artifact: Artifact,
  group: Group | undefined,
  withFailures: boolean,
): Finding[] {
  const { signature, workflow, guide, bundle, settings, text } = artifact;
  const report = new Report(artifact);
  const ownSignature = group && memberOf(group, 'FS')?.signature;
  const ownWorkflow = group && memberOf(group, 'RAW')?.workflow;
  const extracted = ownSignature && extractedBy(ownSignature);
  const questions = guide ? 0 : countDesignQuestions(text);
  if (questions > 0)
    report.note('open-questions', 1, plural(questions, 'design question is open', 'design questions are open'));
  checkHouseRules(artifact, library.config.settings, report);
  const ownGuide = group && memberOf(group, 'RG')?.guide;
  if (signature) checkSignature(signature, report);
  if (signature) checkLooseness(signature, report);
  if (workflow) checkWorkflow(workflow, extracted, report);
  if (workflow) checkPaths(workflow, extracted ?? [], report);
  if (workflow && group) checkSafeguards(workflow, resultsOf(library, group), report);
  if (workflow && ownGuide) checkGuideHasCommands(ownGuide, workflow, report);
  if (guide && ownWorkflow) checkWorkflowHasCommands(guide, ownWorkflow, report);
  if (guide)
    checkGuide(
      guide,
      text,
      group?.isDraft === false,
      extracted && ownWorkflow && [...extracted, ...namesDefinedBy(ownWorkflow)],
      report,
    );
  if (settings && ownWorkflow) checkChanges(ownWorkflow, extracted ?? [], report);
  if (settings && group) checkTestNames(settings, group, report);
  if (bundle) checkBundle(library, artifact, bundle, report);
  return [...artifact.findings, ...report.findings, ...(bundle ? testFindings(library, artifact, withFailures) : [])];
}

export function checkGroupFiles(library: Library, group: Group, withFailures: boolean): Finding[] {
  return sortFindings([
    ...group.artifacts.flatMap((artifact) => checkArtifact(library, artifact, group, withFailures)),
    ...exampleFindings(group),
    ...checkGroup(library.reader, group),
  ]);
}

/** Checks the artifacts that are outside any group, and the repository as a whole. */
export function checkOutsideGroups(library: Library, withFailures: boolean, listings?: Listing[]): Finding[] {
  return [
    ...library.loose.flatMap((artifact) => checkArtifact(library, artifact, undefined, withFailures)),
    ...checkRepository(library, listings),
  ];
}

export function checkLibrary(library: Library, withFailures = false): Finding[] {
  return sortFindings([
    ...library.groups.flatMap((group) => checkGroupFiles(library, group, withFailures)),
    ...checkOutsideGroups(library, withFailures),
  ]);
}
