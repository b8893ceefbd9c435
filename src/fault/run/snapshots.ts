import { attemptAsync, TendError } from '../../base/errors.ts';
import { readText, statOf } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { host } from '../../base/host.ts';
import { dialectOf } from '../devices/platforms/index.ts';
import { LOG_MESSAGE } from '../devices/replies.ts';
import { fenced } from '../log/blocks.ts';
import { isSameConfig } from '../state/changes.ts';
import { compareConfigs, EDIT_TITLE, hunkLines } from '../state/config-diff.ts';
import type { ConfigDiff, Snapshot } from '../state/journal.ts';
import type { DeviceConnection } from './connection.ts';
import type { Recorder } from './recorder.ts';

const fileOf = ({ digest }: Snapshot): string => `config-${digest}.txt`;

/** Reads the configuration, and keeps its masked text beside the journal. Returns the reason if it cannot be read. */
export async function takeSnapshot(connection: DeviceConnection): Promise<Snapshot | string> {
  const { store, id, masker } = connection.recorder;
  const { showConfig, decoration } = dialectOf(connection.settings);
  const output = await attemptAsync(connection.readEvenIfStopped(showConfig.line));
  if (output instanceof TendError) return `the configuration could not be read: ${output.message}`;
  const isNoise = (line: string): boolean =>
    line === '' ||
    showConfig.volatile.test(line) ||
    Boolean(decoration?.test(line)) ||
    (/^\S/.test(line) && LOG_MESSAGE.test(line));
  const lines = output.split('\n').flatMap((line) => (isNoise(line.trimEnd()) ? [] : `${line.trimEnd()}\n`));
  if (lines.length === 0) return `the configuration could not be read: "${showConfig.line}" printed nothing`;
  const snapshot = { digest: sha256(lines.join('')).slice(0, 32), at: host().now() };
  const file = store.sessionFile(id, fileOf(snapshot));
  if (!statOf(file)) store.write(file, masker.maskOutput(lines.join('')));
  return snapshot;
}

/** Returns the snapshot, unless it is the reason why there is none. */
export const readable = (read: Snapshot | string | undefined): Snapshot | undefined =>
  typeof read === 'string' ? undefined : read;

function textOf({ store, id, history }: Recorder, snapshot: Snapshot): string | undefined {
  const sessions = [id, history.opening.rollbackOf?.session ?? id];
  return sessions.map((session) => readText(store.sessionFile(session, fileOf(snapshot)))).find(Boolean);
}

export interface Comparison extends Pick<ConfigDiff, 'title' | 'accepted'> {
  before: Snapshot | undefined;
  /** A text says why the configuration could not be read. */
  after: Snapshot | string;
  isAfter?: boolean;
  isEdit?: boolean;
}

/** Writes to the journal and the log how two snapshots differ. */
export function recordComparison(
  recorder: Recorder,
  { title, accepted, before, after, isAfter, isEdit }: Comparison,
): void {
  const snapshot = readable(after);
  const [old, latest] = [before, snapshot].map((each) => each && textOf(recorder, each));
  const { summary, hunks } =
    old && latest
      ? compareConfigs(old, latest, isSameConfig(before, snapshot))
      : { summary: typeof after === 'string' ? after : 'the earlier configuration is not known', hunks: [] };
  const masked = (line: string): string => recorder.masker.maskMessage(line);
  const diff = {
    title,
    summary: masked(summary),
    hunks: hunks.map((lines) => lines.map(masked)),
    accepted: accepted?.map(masked),
  };
  const log =
    recorder.block('CONFIG_DIFF', { details: `${title}: ${summary}` }) + fenced(hunkLines(diff.hunks), Infinity);
  recorder.record({ type: 'compared', snapshot, diff, isAfter, isEdit }, log);
}

/** Records an edit by someone else, if the configuration is not as this session's last change or rollback left it. */
export function noteEdit(recorder: Recorder, config: Snapshot | undefined): void {
  const { requests, latestSnapshot } = recorder.history;
  const isKnown = requests.findLast(({ isSent, approval }) => isSent && approval.about !== 'read')?.after !== undefined;
  if (isKnown && config && !isSameConfig(config, latestSnapshot))
    recordComparison(recorder, { title: EDIT_TITLE, before: latestSnapshot, after: config, isEdit: true });
}
