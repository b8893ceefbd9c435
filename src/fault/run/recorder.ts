import { appendFileSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { followLinks, readBytes, statOf } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { kebabCase } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import { block, bullets, type Fields, oneLine } from '../log/blocks.ts';
import { Masker } from '../log/mask.ts';
import { bundleFolderOf, LOGS, logFileOf, RAW_OUTPUT } from '../places.ts';
import { History } from '../state/history.ts';
import { type Capture, type Entry, type Event, JOURNAL, readJournal } from '../state/journal.ts';
import type { SessionStore } from '../state/store.ts';
import { type SessionSummary, summarizeSession } from './summary.ts';

/** These entries are flushed to disk, so that they survive a power cut. */
const FLUSHED_TYPES: Event['type'][] = ['asked', 'sending', 'following-up', 'ended'];

/** The output of one call to a device. */
export interface DeviceOutput extends Omit<Capture, 'path'> {
  action: 'eval_cli' | 'eval_logs' | 'exec_cli' | 'config_cli';
  text: string;
  at: number;
}

/**
 * Returns the log folder, or throws if its path contains a symbolic link. A cloned repository could point such a link
 * at its own files or at the user's.
 */
export function requireRealLogFolder(root: string): string {
  const folder = join(root, LOGS);
  if (followLinks(folder) === folder) return folder;
  throw new TendError('is behind a symbolic link. Replace the link with a real folder.', { place: { file: LOGS } });
}

/** Creates the log folder with a `.gitignore`, so that device output stays out of git. */
function prepareLogs(root: string): void {
  const folder = requireRealLogFolder(root);
  if (mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, '.gitignore'), '*\n');
}

/** Records one session. Each event is written to the journal first, and then to the log. */
export class Recorder {
  readonly store: SessionStore;
  readonly id: string;
  readonly history: History;
  readonly masker = new Masker();
  private capturesWritten: number;

  /** Opens a session, and fixes whatever a killed runner left half written. The caller must hold the session's lock. */
  constructor(store: SessionStore, id: string) {
    const { entries, bytes } = readJournal(store, id);
    const history = History.of(entries);
    if (!history) throw new TendError(`${id} has no journal in this clone, so it cannot be resumed.`);
    this.store = store;
    this.id = id;
    this.history = history;
    this.capturesWritten = history.captures.length;
    for (const entry of entries)
      if (entry.type === 'advanced') for (const secret of entry.secrets ?? []) this.masker.remember(secret);
    truncateSync(store.sessionFile(id, JOURNAL), bytes);
    prepareLogs(store.root);
    const whole = Buffer.from(entries.map(({ log = '' }) => log).join(''));
    const written = readBytes(this.logPath) ?? Buffer.alloc(0);
    if (whole.subarray(0, written.length).equals(written)) appendFileSync(this.logPath, whole.subarray(written.length));
  }

  get logPath(): string {
    return join(this.store.root, logFileOf(this.id));
  }

  get bundlePath(): string {
    return join(this.store.root, bundleFolderOf(this.id));
  }

  /** Returns the session's summary, with every secret that the session has seen masked. */
  summary(): SessionSummary {
    const masked = Object.entries(summarizeSession(this.history)).map(([key, text]) => [
      key,
      text && this.masker.maskMessage(text),
    ]);
    return Object.fromEntries(masked) as SessionSummary;
  }

  stepName(stepId: string | undefined): string | undefined {
    return this.history.opening.repair?.workflow.steps.find(({ step_id: id }) => id === stepId)?.name;
  }

  /** Returns a log block whose fields are masked, and whose first field is the incident's id. */
  block(event: string, fields: Fields, at = host().now()): string {
    const masked = Object.entries(fields).map(([key, value]) => [
      key,
      typeof value === 'string' ? this.masker.maskMessage(value) : value,
    ]);
    return block(at, event, { incident_id: this.history.opening.alert.incident_id, ...Object.fromEntries(masked) });
  }

  record(event: Event, log = '', captures: Capture[] = []): void {
    const entry: Entry = { ...event, at: host().now(), ...(log && { log }), ...(captures.length > 0 && { captures }) };
    this.store.append(
      this.store.sessionFile(this.id, JOURNAL),
      `${JSON.stringify(entry)}\n`,
      FLUSHED_TYPES.includes(event.type),
    );
    this.history.add(entry);
    if (!log) return;
    if (!statOf(this.logPath)) prepareLogs(this.store.root);
    appendFileSync(this.logPath, log);
  }

  /**
   * Writes a file in the bundle's `cli/` folder. The file is part of the session only once a journal entry names it.
   */
  capture({ stepId, role, commands, action, text, at }: DeviceOutput, matched: boolean | undefined): Capture {
    const shown = commands.map((command) => this.masker.maskMessage(command));
    const slug = (words: string): string => kebabCase(words).slice(0, 60);
    const number = String(++this.capturesWritten).padStart(3, '0');
    const path = `cli/${number}-step-${slug(stepId)}-${slug(shown[Math.min(1, shown.length - 1)] ?? 'logs')}.txt`;
    const { incident_id: incident, device_hostname: device } = this.history.opening.alert;
    const header = bullets({
      timestamp: isoTime(at),
      incident_id: incident,
      device,
      step_id: stepId,
      step_name: this.stepName(stepId),
      action_type: action,
      purpose: role,
      matched: matched ?? 'null',
    }).replace(/^- /gm, '');
    const file = join(this.bundlePath, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(
      file,
      `${header}command:\n${shown.map((line) => `${oneLine(line)}\n`).join('')}\n${RAW_OUTPUT}\n${this.masker.maskOutput(text)}`,
    );
    return { path, stepId, role, commands: shown };
  }
}
