import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { unusedName } from '../../base/text.ts';
import { commandsSentIn, runTest } from '../bundles/run.ts';
import { explanationOf, hasFailed } from '../bundles/suite.ts';
import { findPublished, type Library, revisionOf } from '../files/library.ts';
import type { CapturedTest } from '../schemas/group-settings.ts';
import { testSettingsChanges } from './group-settings.ts';
import { testsOf } from './group-tests.ts';

/**
 * Adds a test that was recorded from a real session. It goes into the group's revision if there is one, and otherwise
 * into the published group.
 */
export function planCapture(
  library: Library,
  alertId: string,
  { test: captured, refused }: CapturedTest,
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
  const replay = runTest(
    { ...workflow, settings: { ...workflow.settings, tests: { [test.name]: { refused } } } },
    {},
    test,
  );
  const sent = replay.status === 'pass' ? commandsSentIn(replay.run?.events ?? []) : [];
  const settings = { commands: sent.length > 0 ? sent : undefined, refused };
  const { root } = library.reader;
  const changes = [
    ...textChanges(root, file, text),
    ...testSettingsChanges(root, group, earlier ? [] : [[test.name, settings]]),
  ];
  const why = explanationOf(replay).join('; ');
  return {
    set: { title: `capture ${test.name}`, changes },
    summary: earlier ? `This session is already the test ${test.name} in ${file}.` : `Added ${test.name} to ${file}.`,
    warnings: hasFailed(replay)
      ? [`The test fails, either because the workflow has changed or because it reads a masked secret: ${why}`]
      : [],
    result: { folder: group.folder, file, test: test.name },
  };
}
