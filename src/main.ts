#!/usr/bin/env node
import { errorCode } from './base/errors.ts';
import { reportFailure } from './cli/output.ts';

// `tend … | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? process.exitCode : 2));

try {
  const { run } = await import('./cli/program.ts');
  await run(process.argv.slice(2));
} catch (error) {
  process.exitCode = reportFailure(error);
}
