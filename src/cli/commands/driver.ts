import { resolve } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { requireWritable } from '../../base/operations/writable.ts';
import { plural } from '../../base/text.ts';
import { runDriver } from '../../engine/annotations/driver/run.ts';
import { mapTrio } from '../../engine/annotations/merge/three-way.ts';
import { folderOf, type GlobalFlags } from '../global-flags.ts';
import { type ExitCode, printJson, say } from '../output.ts';

export async function driver(flags: GlobalFlags & { dryRun?: boolean }, args: string[]): Promise<ExitCode> {
  const [base = '', ours = '', theirs = '', size = '7', name = ours] = args;
  requireWritable({ isReadOnly: Boolean(flags.readOnly), isDryRun: Boolean(flags.dryRun) });
  if (!/^[1-9]\d{0,3}$/.test(size)) throw new TendError(`the marker size must be a number, not "${size}".`);
  const files = mapTrio({ base, ours, theirs }, (file) => resolve(folderOf(flags), file));
  const result = await runDriver(files, { name, markerSize: Number(size), dryRun: Boolean(flags.dryRun) });
  const outcome = 'problem' in result ? { error: result.problem.message } : { reviews: result.reviews };
  if (flags.json) printJson({ driver: { wroteFile: !flags.dryRun, ...outcome } });
  else if (flags.dryRun) host().stdout.write(result.bytes);

  if (outcome.error) say(`tend: ${outcome.error} The file has text conflict markers.`);
  else if (outcome.reviews) say(`tend: ${plural(outcome.reviews, 'field')} to review in ${name}. Run \`tend\`.`);
  return outcome.reviews === 0 ? 0 : 1;
}
