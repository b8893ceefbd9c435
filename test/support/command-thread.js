// Runs the built program's commands for `runTend`, which waits for each on another thread.
import { workerData } from 'node:worker_threads';
import { testHost } from './host.js';

const { port, signal, programUrl } = workerData;
let running;

function answer(result) {
  port.postMessage({ ...running?.output(), ...result });
  running = undefined;
  Atomics.store(signal, 0, 1);
  Atomics.notify(signal, 0);
}

// A command that ends its process ends only this thread.
process.on('exit', (status) => running && answer({ status, hasEnded: true }));

port.on('message', async ({ args, ...options }) => {
  running = testHost(options);
  try {
    const { runCommand } = await import(programUrl);
    answer({ status: await runCommand(args, running.host) });
  } catch (error) {
    answer({ error });
  }
});
