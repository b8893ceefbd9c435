import { open } from 'node:fs/promises';
import { TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';

const CHUNK_BYTES = 1024 * 1024;

/** A chunk is good until the next is asked for: two buffers take turns, and one fills while the other is used. Messages call the file `name`. */
export async function* openLog(path: string, name: string): AsyncGenerator<Buffer> {
  const stats = statOf(path);
  if (!stats || stats.isDirectory())
    throw new TendError(stats ? 'it is a folder. Name a log file.' : 'no such file.', { place: { file: name } });
  const file = await open(path);
  try {
    let [spare, reading] = [Buffer.alloc(CHUNK_BYTES), file.read(Buffer.alloc(CHUNK_BYTES))];
    for (let read = await reading; read.bytesRead > 0; read = await reading) {
      [spare, reading] = [read.buffer, file.read(spare)];
      yield read.buffer.subarray(0, read.bytesRead);
    }
  } finally {
    await file.close();
  }
}
