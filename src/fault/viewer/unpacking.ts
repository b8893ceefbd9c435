import { createReadStream, writeSync } from 'node:fs';
import { createGunzip } from 'node:zlib';
import { openScratchFile } from './parts.ts';

const MAX_GIGABYTES = 4;
const CHUNK = 256 * 1024;

function describeFailure({ code, message }: NodeJS.ErrnoException): string {
  if (code === 'Z_BUF_ERROR') return 'the gzip file is cut off';
  return code?.startsWith('Z_') ? 'the gzip file is damaged' : `it could not be unpacked (${message})`;
}

/** Unpacks a gzip file into a scratch file, in the background. What has been unpacked can be read meanwhile. */
export class Unpacking {
  readonly descriptor = openScratchFile();
  readonly finished: Promise<void>;
  size = 0;
  isDone = false;
  /** This says why only a part of the file is there. */
  problem: string | undefined;
  private readonly gunzip = createGunzip();

  constructor(path: string) {
    const { gunzip } = this;
    const packed = createReadStream(path, { highWaterMark: CHUNK });
    packed.on('error', (error) => gunzip.destroy(error)).pipe(gunzip);
    gunzip.on('data', (bytes: Buffer) => this.write(bytes));
    gunzip.on('error', (error) => {
      this.problem = describeFailure(error);
    });
    this.finished = new Promise((resolve) =>
      gunzip.on('close', () => {
        packed.destroy();
        this.isDone = true;
        resolve();
      }),
    );
  }

  stop(): void {
    this.gunzip.removeAllListeners('data').destroy();
  }

  private write(bytes: Buffer): void {
    try {
      if (this.size > MAX_GIGABYTES * 1024 ** 3) throw new Error(`it holds more than ${MAX_GIGABYTES} GB`);
      this.size += writeSync(this.descriptor, bytes);
    } catch (error) {
      this.gunzip.destroy(error as Error);
    }
  }
}
