import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';

const PIPE_GRACE_MS = 2000;

export interface ProcessGroup {
  child: ChildProcessWithoutNullStreams;
  /** Ends the program and everything that it started. */
  end(): void;
  /** This resolves to the exit status, which is null if a signal ended the program. */
  ended: Promise<number | null>;
}

/**
 * Starts a program in a process group of its own. The group ends with the program, with the signal and with this
 * process, so that nothing that the program started is left running.
 */
export function startGroup(
  program: string,
  args: string[],
  { cwd, env, signal }: { cwd: string; env: NodeJS.ProcessEnv; signal: AbortSignal },
): ProcessGroup {
  signal.throwIfAborted();
  const child = spawn(program, args, { cwd, env, detached: true });
  // If tend is killed outright, this guard sees its pipe close and ends the group.
  const guard = spawn('sh', ['-c', 'read -r _; kill -s KILL -- "-$0"', String(child.pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const end = (): void => {
    guard.kill('SIGKILL');
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  };
  signal.addEventListener('abort', end);
  process.prependListener('exit', end);
  child.on('exit', () => {
    end();
    // A daemon that has left the group may still hold the pipes open.
    setTimeout(() => {
      child.stdout.destroy();
      child.stderr.destroy();
    }, PIPE_GRACE_MS).unref();
  });
  const ended = new Promise<number | null>((resolve, reject) => {
    child
      .on('error', end)
      .on('error', reject)
      .on('close', (status) => {
        signal.removeEventListener('abort', end);
        process.off('exit', end);
        resolve(status);
      });
  });
  return { child, end, ended };
}
