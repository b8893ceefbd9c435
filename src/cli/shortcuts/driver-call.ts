import { driver } from '../commands/driver.ts';
import { reportFailure } from '../output.ts';

/** The merge driver as git calls it, bundled by itself like the status check. */
export const driverCall = (files: string[]): Promise<number> => driver({}, files).catch(reportFailure);
