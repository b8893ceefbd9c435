import { posix } from 'node:path';
import { refusal } from '../../base/errors.ts';
import { writeYaml } from '../../base/yaml.ts';
import { withItems } from '../../base/yaml-edits.ts';
import type { Artifact } from '../files/artifact.ts';
import { type Group, memberOf, numberOf } from '../files/library.ts';
import type { Test } from '../schemas/bundle.ts';
import type { Workflow } from '../schemas/workflow.ts';

export interface GroupTests {
  workflow: Workflow;
  existing: Artifact | undefined;
  tests: Test[];
  /** Returns the whole test bundle with these tests added. It creates a bundle if the group has none. */
  bundleWith(added: Test[]): { file: string; text: string };
}

/** Returns the tests of a group. Throws if tests cannot be added to it. */
export function testsOf(group: Group): GroupTests {
  const [fs, raw, existing] = (['FS', 'RAW', 'bundle'] as const).map((kind) => memberOf(group, kind));
  const workflow = raw?.workflow;
  if (!workflow) throw refusal(`${raw?.file ?? group.folder}: tests need a workflow without errors.`);
  if (existing && !existing.bundle) throw refusal(`${existing.file}: fix the errors in this bundle first.`);
  const file = existing?.file ?? `${group.folder}/tests/${posix.basename(raw.file).replace(/\.ya?ml$/, '')}.tests.yml`;
  const beside = (member: string | undefined): string => `../${posix.basename(member ?? `FS${numberOf(group)}.yml`)}`;
  const textWith = (tests: Test[]): string => {
    if (existing) return tests.length > 0 ? withItems(existing.text, file, ['tests'], tests) : existing.text;
    return writeYaml({
      schema_version: '1.0.0',
      raw_id: raw.id ?? `RAW${numberOf(group)}`,
      raw_path: beside(raw.file),
      fs_path: beside(fs?.file),
      tests,
    }).replace(/\n(?= {2}- name: )/g, (end, at: number, all: string) => (all.endsWith('tests:', at) ? end : '\n\n'));
  };
  return {
    workflow,
    existing,
    tests: existing?.bundle?.tests ?? [],
    bundleWith: (added) => ({ file, text: textWith(added) }),
  };
}
