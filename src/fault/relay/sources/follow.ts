import { resolve } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { reasonOf, TendError } from '../../../base/errors.ts';
import { statOf } from '../../../base/files.ts';
import { FileFollower, type Position } from '../../../base/follower.ts';
import { sha256 } from '../../../base/hash.ts';
import type { FaultSettings } from '../../settings.ts';
import type { Source, SourceContext } from './source.ts';

const POLL_MS = 100;
const RETRY_MS = 5000;

/** Returns the one device whose `log_file` this is. Its lines need not name it. */
function deviceLoggingTo(path: string, root: string, { devices = {} }: FaultSettings): string | undefined {
  const [only, second] = Object.entries(devices).filter(
    ([, { log_file: file }]) => file && resolve(root, file) === path,
  );
  return second ? undefined : only?.[0];
}

async function follow(
  { relay, lines }: SourceContext,
  path: string,
  follower: FileFollower,
  save: () => void,
): Promise<never> {
  let known: { settings: FaultSettings; device: string | undefined } | undefined;
  for (;;) {
    try {
      const bytes = follower.read();
      if (!bytes) {
        await sleep(POLL_MS, undefined, { ref: false });
        continue;
      }
      const { settings } = relay;
      if (known?.settings !== settings) known = { settings, device: deviceLoggingTo(path, relay.store.root, settings) };
      await lines.take(bytes, { via: path, device: known.device, trustsHost: true });
      // The position is saved only once the faults are on disk, so a kill can repeat a line but not lose one.
      save();
      await nextTurn();
    } catch (error) {
      relay.monitor.refused(`Cannot follow ${path}: ${reasonOf(error)}`);
      await sleep(RETRY_MS, undefined, { ref: false });
    }
  }
}

/** Follows a log file from where a relay last stopped or, the first time, from its end. */
export const followSource =
  (path: string, name: string): Source =>
  (context) => {
    const { store } = context.relay;
    const positionFile = store.path('positions', `${sha256(path).slice(0, 20)}.json`);
    const position = store.read<Position>(positionFile);
    if (!position && !statOf(path)) throw new TendError('no such file.', { place: { file: name } });
    const follower = new FileFollower(path, name, position ?? 'end');
    const save = (): void => store.write(positionFile, JSON.stringify({ version: 1, ...follower.position }));
    save();
    context.lines.loadSignatures();
    void follow(context, path, follower, save);
    return `the file ${path}`;
  };
