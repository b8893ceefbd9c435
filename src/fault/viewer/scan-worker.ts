// Scans blocks of logs on a thread of its own, so that no pattern can hold up a key.
import { parentPort } from 'node:worker_threads';
import { withinTime } from '../../base/time-limit.ts';
import { type Block, type Job, scanBlock } from './blocks.ts';

/** Setting the time limit costs a thread, so it is set for several blocks. An ordinary pattern needs a thousandth of it. */
const TIMED_BLOCKS = 4;
const LIMIT_MS = 2000;

export type Reply = { blocks: Block[] } | { problem: string };

function replyTo(job: Job): Reply {
  const blocks: Block[] = [];
  try {
    for (let at = 0; at < job.blocks.length; at += TIMED_BLOCKS) {
      const numbers = job.blocks.slice(at, at + TIMED_BLOCKS);
      const done = withinTime(LIMIT_MS, () => numbers.map((number) => scanBlock(job, number)));
      if (!done) return { problem: 'it takes too long. Avoid nested + and *' };
      blocks.push(...done.value);
    }
  } catch (error) {
    return { problem: (error as Error).message };
  }
  return { blocks };
}

parentPort?.on('message', (job: Job) => parentPort?.postMessage(replyTo(job)));
