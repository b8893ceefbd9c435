import { TendError } from '../base/errors.ts';
import { plural } from '../base/text.ts';
import { runDriver } from '../engine/annotations/driver/run.ts';
import { mapTrio } from '../engine/annotations/merge/three-way.ts';
import { type Options, pathFrom, requireWritable } from './options.ts';
import { type ExitCode, printJson, say } from './output.ts';

export async function driver(options: Options, ...args: string[]): Promise<ExitCode> {
  const [base = '', ours = '', theirs = '', size = '7', name = ours] = args;
  requireWritable(options);
  if (!/^[1-9]\d{0,3}$/.test(size)) throw new TendError(`the marker size must be a number, not "${size}".`);
  const files = mapTrio({ base, ours, theirs }, (file) => pathFrom(options, file));
  const result = await runDriver(files, { name, markerSize: Number(size), dryRun: Boolean(options.dryRun) });
  const outcome = 'problem' in result ? { error: result.problem.message } : { reviews: result.reviews };
  if (options.json) printJson({ driver: { wroteFile: !options.dryRun, ...outcome } });
  else if (options.dryRun) process.stdout.write(result.text);

  if (outcome.error) say(`tend: ${outcome.error} The file has text conflict markers.`);
  else if (outcome.reviews) say(`tend: ${plural(outcome.reviews, 'field')} to review in ${name}. Run \`tend\`.`);
  return outcome.reviews === 0 ? 0 : 1;
}
