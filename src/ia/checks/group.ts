import { posix } from 'node:path';
import type { Finding } from '../../base/findings.ts';
import { fileFinding } from '../../base/findings.ts';
import type { Path } from '../../base/yaml.ts';
import type { Artifact } from '../files/artifact.ts';
import { type Group, memberOf, numberOf } from '../files/library.ts';
import type { Reader } from '../files/reader.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';

const MEMBERS = { FS: 'signature', RAW: 'workflow', RG: 'guide' } as const;

/** Returns each id in a file's name or content, with its place. */
function idsIn({ file, signature, workflow, guide }: Artifact): { id: string; place: Path | number }[] {
  const metadata = signature ? signature.metadata : workflow?.metadata;
  const path = signature ? ['metadata'] : ['workflow', 'metadata'];
  const written = (['id', 'alert_def_id'] as const).flatMap((key) =>
    metadata?.[key] ? { id: metadata[key], place: [...path, key] } : [],
  );
  const inHeader = Object.values(guide?.header ?? {}).map(({ id, line }) => ({ id, place: line }));
  const named = /^(FS|RAW|RG)\d{6}/.exec(posix.basename(file))?.[0];
  return [...(named ? [{ id: named, place: 1 }] : []), ...written, ...inHeader];
}

/** Returns the YAML files that look like tests but are never run, because of their path. */
function misnamedTests(reader: Reader, { folder }: Group): string[] {
  return reader.walk(folder).filter((file) => {
    const path = file.slice(folder.length + 1);
    return /^tests?\/.*\.ya?ml$/i.test(path) && !/^tests\/[^/]+\.tests\.ya?ml$/.test(path);
  });
}

/** Checks that the files of one group are complete and agree with each other. */
export function checkGroup(reader: Reader, group: Group): Finding[] {
  const { folder, isDraft, artifacts, strays } = group;
  const findings: Finding[] = [];
  const report = (file: string, severity: Finding['severity'], rule: string, message: string): void =>
    void findings.push(fileFinding(severity, rule, file, `${message}.`));
  const number = numberOf(group);

  if (!isDraft && number === DRAFT_NUMBER)
    report(folder, 'error', 'draft-id', `${DRAFT_NUMBER} is for drafts, and a published group needs a number`);
  for (const artifact of artifacts) {
    for (const { id, place } of idsIn(artifact).filter((found) => number && !found.id.endsWith(number))) {
      findings.push(
        artifact.findingAt(
          'error',
          'id-mismatch',
          place,
          `${id} does not have the same number as its folder, AD${number}`,
        ),
      );
    }
  }
  for (const [kind, noun] of Object.entries(MEMBERS)) {
    const [first, ...more] = artifacts.filter((artifact) => artifact.kind === kind);
    if (!first && !isDraft)
      report(folder, 'error', 'incomplete-group', `the group has no ${noun} (${kind}${number}-…)`);
    for (const { file } of more)
      report(
        file,
        'error',
        'duplicate-member',
        `the group has a ${noun} already: ${posix.basename(first?.file ?? '')}`,
      );
  }
  const fs = memberOf(group, 'FS');
  const raw = memberOf(group, 'RAW');
  const reference = fs?.signature?.metadata.repair_action_workflow_ref;
  if (fs && reference !== undefined && raw?.name && reference !== raw.name) {
    findings.push(
      fs.findingAt(
        'error',
        'wrong-workflow-ref',
        ['metadata', 'repair_action_workflow_ref'],
        `the group's workflow is named ${raw.name}`,
      ),
    );
  }
  for (const file of strays)
    report(
      file,
      'warning',
      'stray-file',
      'only the signature, workflow, guide and tend.yml belong here. Move it to docs/',
    );
  const bundleName = `tests/${raw ? posix.parse(raw.file).name : `RAW${number}-…`}.tests.yml`;
  for (const file of misnamedTests(reader, group))
    report(file, 'warning', 'misnamed-tests', `no test in this file is run. A bundle is named ${bundleName}`);
  if (raw && !memberOf(group, 'bundle')) report(raw.file, 'note', 'no-bundle', 'this workflow has no tests');
  return findings;
}
