import { join } from 'node:path';
import { refusal, TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { type Context, pathFrom } from '../../base/operations/context.ts';
import { LogFile } from '../viewer/log-file.ts';
import { MAX_MERGED } from '../viewer/log-names.ts';

export interface FoundLog {
  path: string;
  /** This is the id of the session that writes the log. */
  session?: string;
  /** Returns whether no more lines will come. */
  isComplete(): boolean;
}

async function findSessionLog(context: Context, wanted: string | undefined): Promise<FoundLog> {
  const [{ openSessionIndex }, { hasRunner, isOver, stateOf }] = await Promise.all([
    import('./shared.ts'),
    import('../state/session.ts'),
  ]);
  const index = await openSessionIndex(context);
  const id = wanted === undefined ? index.ids(host().now())[0] : index.find(wanted, host().now(), 'latest').id;
  const file = id && index.session(id)?.file;
  if (!id || !file) throw refusal('there are no sessions. Name a log file, or start one with `tend fault run`.');
  const isComplete = (): boolean => {
    const session = index.session(id);
    return !session || (isOver(stateOf(session, host().now())) && !hasRunner(session));
  };
  return { path: join(index.store.root, file), session: id, isComplete };
}

async function findLog(context: Context, wanted: string): Promise<FoundLog> {
  if (wanted === '-')
    throw new TendError('a log is read from both ends, so it cannot be a pipe. Write it to a file, and name that.');
  const path = pathFrom(context, wanted);
  const stats = statOf(path);
  if (stats && !stats.isDirectory()) {
    // A file that is no log is refused before a screen opens.
    const file = new LogFile(path, wanted);
    try {
      file.refresh();
    } finally {
      file.close();
    }
    const isPacked = file.unpacking !== undefined;
    return { path, isComplete: () => isPacked };
  }
  if (/\/|\.(log|txt|gz)$/i.test(wanted))
    throw new TendError(stats ? 'it is a folder. Name the files in it.' : 'no such file.', { place: { file: wanted } });
  return findSessionLog(context, wanted);
}

/** Each name is a file, or else a session. With none, it is the most urgent session. */
export async function findLogs(context: Context, names: string[]): Promise<FoundLog[]> {
  if (names.length > MAX_MERGED) throw new TendError(`at most ${MAX_MERGED} logs can be merged.`);
  if (names.length === 0) return [await findSessionLog(context, undefined)];
  const found = await Promise.all(names.map((name) => findLog(context, name)));
  return [...new Map(found.map((log) => [log.path, log])).values()];
}
