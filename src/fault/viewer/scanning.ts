import { Worker } from 'node:worker_threads';
import { assetUrl } from '../../base/assets.ts';
import type { Job } from './blocks.ts';
import type { Reply } from './scan-worker.ts';

const waiting: ((reply: Reply) => void)[] = [];
let worker: Worker | undefined;

function startWorker(): Worker {
  const resourceLimits = { maxYoungGenerationSizeMb: 6 };
  const started = new Worker(assetUrl('scan-worker.js'), { execArgv: [], resourceLimits });
  started.on('message', (reply: Reply) => {
    waiting.shift()?.(reply);
    if (waiting.length === 0) started.unref();
  });
  started.on('error', ({ message }: Error) => {
    worker = undefined;
    for (const resolve of waiting.splice(0)) resolve({ problem: message });
  });
  return started;
}

/** Scans blocks on the one thread that all logs share. */
export function scanInBackground(job: Job): Promise<Reply> {
  worker ??= startWorker();
  worker.ref();
  worker.postMessage(job);
  return new Promise((resolve) => waiting.push(resolve));
}
