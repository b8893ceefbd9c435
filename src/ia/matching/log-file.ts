import { createReadStream } from 'node:fs';
import { TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';

const CHUNK_BYTES = 256 * 1024;

/** Messages call it `name`. */
export function openLog(path: string, name: string): AsyncIterable<Buffer> {
  const stats = statOf(path);
  if (!stats || stats.isDirectory())
    throw new TendError(stats ? 'it is a folder. Name a log file.' : 'no such file.', { place: { file: name } });
  return createReadStream(path, { highWaterMark: CHUNK_BYTES });
}
