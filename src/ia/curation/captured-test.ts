import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { unusedName } from '../../base/text.ts';
import { runTest } from '../bundles/run.ts';
import { explanationOf, hasFailed } from '../bundles/suite.ts';
import { findPublished, type Library, revisionOf } from '../files/library.ts';
import type { Test } from '../schemas/bundle.ts';
import { testsOf } from './group-tests.ts';

/**
 * Adds a test that was recorded from a real session. It goes into the group's revision if there is one, and otherwise
 * into the published group.
 */
export function planCapture(
  library: Library,
  alertId: string,
  captured: Test,
): Plan<{ folder: string; file: string; test: string }> {
  const published = findPublished(library, alertId);
  const group = revisionOf(library, published) ?? published;
  const { workflow, tests, bundleWith } = testsOf(group);
  const earlier = tests.find(({ description }) => description === captured.description);
  const test = earlier ?? {
    ...captured,
    name: unusedName(captured.name, (name) => tests.some((other) => other.name === name)),
  };
  const { file, text } = bundleWith(earlier ? [] : [test]);
  const replay = runTest(workflow, {}, test);
  const why = explanationOf(replay).join('; ');
  return {
    set: { title: `capture ${test.name}`, changes: textChanges(library.reader.root, file, text) },
    summary: earlier ? `This session is already the test ${test.name} in ${file}.` : `Added ${test.name} to ${file}.`,
    warnings: hasFailed(replay)
      ? [`The test fails, either because the workflow has changed or because it reads a masked secret: ${why}`]
      : [],
    result: { folder: group.folder, file, test: test.name },
  };
}
