import type { FileChange } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal } from '../../base/errors.ts';
import type { Json } from '../../base/json.ts';
import { withValue } from '../../base/yaml-edits.ts';
import { type Group, memberOf } from '../files/library.ts';
import { GROUP_SETTINGS } from '../files/places.ts';
import type { TestSettings } from '../schemas/group-settings.ts';

/** Returns the text of the group's `tend.yml` with these settings for its tests, or undefined if there are none to write. */
function settingsWithTests(
  group: Group,
  tests: [name: string, TestSettings][],
): { file: string; text: string } | undefined {
  const existing = memberOf(group, 'settings');
  const file = existing?.file ?? `${group.folder}/${GROUP_SETTINGS}`;
  const values = tests.flatMap(([name, settings]) =>
    Object.entries(settings).flatMap(([key, value]) => (value ? { path: ['tests', name, key], value } : [])),
  );
  if (values.length === 0) return undefined;
  if (existing && !existing.settings) throw refusal(`${file}: fix the errors in this file first.`);
  const text = values.reduce(
    (edited, { path, value }) => withValue(edited, file, path, JSON.parse(JSON.stringify(value)) as Json),
    existing?.text ?? 'version: 1\n',
  );
  return { file, text };
}

export function testSettingsChanges(root: string, group: Group, tests: [name: string, TestSettings][]): FileChange[] {
  const edited = settingsWithTests(group, tests);
  return edited ? textChanges(root, edited.file, edited.text) : [];
}
