import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { testHost } from './host.js';

export const TEND = fileURLToPath(new URL('../../dist/main.js', import.meta.url));

export const PROGRAM_URL = new URL('../../dist/program.js', import.meta.url).href;

const GIVE_UP_MS = 80_000;

let thread = null;

function startThread() {
  const { port1: port, port2 } = new MessageChannel();
  const signal = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL('./command-thread.js', import.meta.url), {
    workerData: { port: port2, signal, programUrl: PROGRAM_URL },
    transferList: [port2],
    execArgv: [],
  });
  worker.unref();
  return { port, signal, worker };
}

/**
 * Runs a command of the built program without starting a process, which would take most of its time. It runs on a thread of
 * its own, so that a test need not await it. The options are those of `testHost`.
 */
export function runTend(cwd, args, env = {}, options = {}) {
  thread ??= startThread();
  const { port, signal, worker } = thread;
  Atomics.store(signal, 0, 0);
  port.postMessage({ args: args.map(String), cwd, env: { ...process.env, ...env }, ...options });
  if (Atomics.wait(signal, 0, 0, GIVE_UP_MS) === 'timed-out') {
    thread = null;
    worker.terminate();
    throw new Error(`tend ${args.join(' ')} did not end`);
  }
  const { hasEnded, error, ...result } = receiveMessageOnPort(port).message;
  if (hasEnded) thread = null;
  if (error) throw error;
  return result;
}

/** Starts a command on the test's own thread, where the test's servers go on answering. `output` holds what it has written so far. */
export function startTend(cwd, args, env = {}, options = {}) {
  const { host, output } = testHost({ cwd, env: { ...process.env, ...env }, ...options });
  const done = import(PROGRAM_URL).then(async ({ runCommand }) => {
    const status = await runCommand(args.map(String), host);
    return { status, ...output() };
  });
  return {
    done,
    output: {
      get stdout() {
        return output().stdout;
      },
      get stderr() {
        return output().stderr;
      },
    },
  };
}

/** Runs a command as a process, for what only a process shows: its start, its signals and Node's own settings. */
export function spawnTend(cwd, args, env = {}) {
  const options = { cwd, encoding: 'utf8', env: { ...process.env, ...env }, maxBuffer: 1e9 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [TEND, ...args], options);
  return { status, stdout, stderr };
}
