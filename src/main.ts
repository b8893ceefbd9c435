#!/usr/bin/env node

const args = process.argv.slice(2);
const [group, command, ...files] = args;
// Git calls the driver for every commit of a rebase, and loading the argument parser is a tenth of its time.
const isCallFromGit =
  group === 'annotations' &&
  command === 'driver' &&
  [3, 5].includes(files.length) &&
  !files.some((file) => file.startsWith('-'));
// Agents ask this before every task.
const isStatusCheck =
  group === 'context' && command === 'status' && (files.length === 0 || (files.length === 2 && files[0] === '--root'));
// An agent's client calls this before each read and edit, and no mistake in its arguments may make it fail.
const isHookCall = group === 'hook' && !args.includes('--help') && !args.includes('-h');
// A person is waiting for the first frame, and there is nothing to parse.
const opensWorkbench = args.length === 0 && process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb';

// `tend … | head` closes the pipe early, which is no fault. The driver prints nothing for git, so it need not open the stream.
if (!isCallFromGit)
  process.stdout.on('error', async ({ code }: NodeJS.ErrnoException) => {
    const { exitAfterWrites, exitCodeFor } = await import('./base/signals.ts');
    if (code === 'EPIPE' || isHookCall) exitAfterWrites(Number(process.exitCode ?? 0));
    else exitAfterWrites(code === 'EIO' ? exitCodeFor('SIGHUP') : 2);
  });

try {
  if (isCallFromGit) process.exitCode = await (await import('./cli/shortcuts/driver-call.ts')).driverCall(files);
  else if (isStatusCheck)
    process.exitCode = await (await import('./cli/shortcuts/status-check.ts')).statusCheck(files[1]);
  else if (isHookCall) process.exitCode = await (await import('./cli/shortcuts/hook-call.ts')).hookCall(command);
  else if (opensWorkbench) process.exitCode = await (await import('./cli/workbench.ts')).startAsProcess();
  else process.exitCode = await (await import('./cli/process.ts')).runAsProcess(args);
} catch (error) {
  process.exitCode = (await import('./cli/output.ts')).reportFailure(error);
}
