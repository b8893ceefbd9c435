import { Readable, Writable } from 'node:stream';

/** Returns a host for one command, and the texts that the command has written to it so far. CLOCK_SHIFT_MS moves its clock. */
export function testHost({ cwd, env, input = '', timeouts, now }) {
  const chunks = { stdout: [], stderr: [] };
  const collecting = (name) =>
    new Writable({
      write(chunk, _encoding, done) {
        chunks[name].push(chunk);
        done();
      },
    });
  const host = {
    cwd,
    env,
    stdin: Readable.from([Buffer.from(input)], { objectMode: false }),
    stdout: collecting('stdout'),
    stderr: collecting('stderr'),
    now: now ?? (() => Date.now() + Number(env.CLOCK_SHIFT_MS ?? 0)),
    timeouts,
    exit: () => {},
  };
  const output = () => ({
    stdout: Buffer.concat(chunks.stdout).toString(),
    stderr: Buffer.concat(chunks.stderr).toString(),
  });
  return { host, output };
}
