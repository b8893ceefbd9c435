import type { Plan } from '../../base/changes/change-set.ts';
import { writing } from '../../base/changes/work-files.ts';
import { unusedName } from '../../base/text.ts';
import { runTest } from '../bundles/run.ts';
import { explanationOf, hasFailed } from '../bundles/suite.ts';
import { findPublished, type Library, revisionOf } from '../files/library.ts';
import type { Test } from '../schemas/bundle.ts';
import { testsOf } from './group-tests.ts';

/** Adds a test of something that really happened: to the group's revision if one is under way, else to the group. */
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
    set: { title: `capture ${test.name}`, changes: writing(library.reader.root, file, text) },
    summary: earlier ? `It is ${test.name} in ${file} already.` : `Added ${test.name} to ${file}.`,
    warnings: hasFailed(replay)
      ? [`It fails now, since the workflow has changed or it reads a masked secret: ${why}`]
      : [],
    result: { folder: group.folder, file, test: test.name },
  };
}
