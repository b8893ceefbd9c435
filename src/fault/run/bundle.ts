import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { namesIn, writeAtomically } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { prettyJson } from '../../base/json.ts';
import { fileTime, isoTime } from '../../base/times.ts';
import { bundleFolderOf } from '../places.ts';
import { describeKbContext } from '../state/briefing.ts';
import { diffLines } from '../state/config-diff.ts';
import { alertIdOf } from '../state/journal.ts';
import type { Recorder } from './recorder.ts';
import { reportPage } from './report.ts';

const DIFFS = 'config.diff';

export const zipNameOf = ({ history }: Recorder): string =>
  `${history.opening.alert.incident_id.toLowerCase()}-troubleshooting-bundle.zip`;

/** Writes the bundle's `metadata.json` with what is known so far, and returns its content. */
export function writeMetadata(recorder: Recorder): object {
  const { opening, startedAt, context, end } = recorder.history;
  const { alert, repair } = opening;
  const summary = recorder.summary();
  const metadata = {
    incident_id: alert.incident_id,
    alert_def_id: alertIdOf(opening),
    device: alert.device_hostname,
    mode: 'strict',
    started: fileTime(startedAt),
    kb_context: context && { ...context, workflow_influence_summary: describeKbContext(recorder.history, startedAt) },
    incident_title: summary.title,
    fault_name: repair?.faultName ?? 'unknown',
    affected_entity: summary.entity,
    alert_definition_bundle_path: repair?.folder ?? null,
    alert_definition_bundle_url: repair?.url ?? null,
    ...(end && {
      outcome: summary.outcome,
      finished: isoTime(end.at),
      rca_summary: summary.cause,
      remediation_summary: summary.remediation,
      verification_result: end.ending === 'resolved' ? end.message : '',
      residual_risk: summary.risk,
    }),
  };
  writeAtomically(join(recorder.bundlePath, 'metadata.json'), prettyJson(metadata));
  return metadata;
}

/** Writes the session's bundle, and returns the path of its zip file relative to the repository's root. */
export function writeBundle(recorder: Recorder): string {
  const { bundlePath: folder, history, id } = recorder;
  const write = (name: string, content: string | Uint8Array): void => writeFileSync(join(folder, name), content);
  mkdirSync(join(folder, 'cli'), { recursive: true });
  const metadata = writeMetadata(recorder);
  const log = readFileSync(recorder.logPath, 'utf8');
  write('session.md', log);
  const captures = namesIn(join(folder, 'cli'))
    .sort()
    .map((name) => `cli/${name}`);
  const unreferenced = captures.filter((path) => !history.captures.some((capture) => capture.path === path));
  const warnings = [
    ...(captures.length === 0 ? ['No output was captured.'] : []),
    ...unreferenced.map((path) => `${path} is not referenced by the log.`),
  ];
  const contents = (paths: string[]): [string, Buffer][] =>
    paths.map((path) => [path, readFileSync(join(folder, path))]);
  const diffs = history.diffs.flatMap((diff) => [...diffLines(diff), '']);
  if (diffs.length > 0) write(DIFFS, diffs.join('\n'));
  const listed = contents([...captures, ...(diffs.length > 0 ? [DIFFS] : []), 'metadata.json', 'session.md']);
  const files = listed.map(([path, { length: bytes }]) => ({ path, bytes }));
  write('manifest.json', prettyJson({ generated_at: isoTime(host().now()), metadata, warnings, files }));
  write('report.html', reportPage(history, recorder.summary(), log, files, warnings));
  write(zipNameOf(recorder), zipSync(Object.fromEntries([...listed, ...contents(['manifest.json', 'report.html'])])));
  return `${bundleFolderOf(id)}/${zipNameOf(recorder)}`;
}
