import { open } from 'node:fs/promises';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { FileFollower } from '../../base/follower.ts';

const FOLLOW_POLL_MS = 100;
const CHUNK_BYTES = 3 * 1024 * 1024;

/**
 * Reads a log in chunks. A chunk is valid only until the next one is requested, because two buffers alternate: one is
 * filled while the other is in use. Error messages refer to the file as `name`.
 */
export async function* openLog(path: string, name: string): AsyncGenerator<Buffer> {
  const stats = statOf(path);
  if (!stats || stats.isDirectory())
    throw new TendError(stats ? 'it is a folder. Name a log file.' : 'no such file.', { place: { file: name } });
  const file = await open(path);
  try {
    let spare = Buffer.alloc(CHUNK_BYTES);
    let pendingRead = file.read(Buffer.alloc(CHUNK_BYTES));
    for (let read = await pendingRead; read.bytesRead > 0; read = await pendingRead) {
      pendingRead = file.read(spare);
      spare = read.buffer;
      yield read.buffer.subarray(0, read.bytesRead);
    }
  } finally {
    await file.close();
  }
}

/** Reads a log from its start, and then whatever is added to it. It never ends. */
export async function* followLog(path: string, name: string): AsyncGenerator<Buffer> {
  if (!statOf(path)) throw new TendError('no such file.', { place: { file: name } });
  const follower = new FileFollower(path, name, 'start');
  for (;;) {
    const lines = follower.read();
    if (lines) yield lines;
    await (lines ? nextTurn() : sleep(FOLLOW_POLL_MS));
  }
}
