import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { commandLineOf, pathFrom } from '../../base/operations/context.ts';
import { field, optionalSwitch, optionalText } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { STANDARD_INPUT } from '../../base/operations/texts.ts';
import { jsonLine, visible } from '../../base/safe-text.ts';
import { plural } from '../../base/text.ts';
import { PUBLISHED } from '../files/places.ts';
import { describeFault, type Fault } from '../matching/detector.ts';
import { followLog, openLog } from '../matching/log-file.ts';
import { guessedDateWarnings } from '../matching/log-line.ts';
import { publishedRules } from '../matching/published-rules.ts';
import { type Scan, scanLog } from '../matching/scan.ts';

function warningsOn({ untimed, runsBackwards, guessedDate }: Scan): string[] {
  const warnings = guessedDateWarnings(guessedDate);
  if (untimed > 0)
    warnings.push(
      `${plural(untimed, 'matching line has', 'matching lines have')} no time stamp that tend can read, and took the time of the match before.`,
    );
  if (runsBackwards && !guessedDate)
    warnings.push(
      'Most time stamps run backwards, so counts and clears are wrong. If the newest line is first: tac LOG | tend ia scan -',
    );
  return warnings;
}

export const scanForFaults = defineOperation({
  command: 'ia scan',
  summary: 'Find the faults in a log, or in stdin',
  example: 'tend ia scan /var/log/network.log',
  input: z.object({
    logfile: z.string().default(STANDARD_INPUT),
    device: field(optionalText, 'the device to assume for lines that name none', { value: 'name' }),
    drafts: optionalSwitch.describe("use the drafts' signatures too"),
    follow: optionalSwitch.describe('keep reading as the log grows, and print each fault as it is raised or cleared'),
  }),
  positional: ['logfile'],
  async run(context, { logfile, device, drafts, follow }) {
    const { input, say, write, isJson, isStderrTerminal } = commandLineOf(context);
    const repo = await context.repo();
    const isPipe = logfile === STANDARD_INPUT;
    if (isPipe && input.isTTY) throw new TendError('name a log file, or pipe one in.');
    const { rules, skipped, problems, misnamed } = drafts
      ? (await import('../matching/loading.ts')).rulesWithDrafts(repo.root)
      : await publishedRules(repo, context.isReadOnly);
    // A pipe may never end, so whoever watches it hears of each problem and each fault at once.
    for (const problem of [...misnamed, ...problems]) say(problem);
    if (rules.length === 0) say(`There is no signature in ${PUBLISHED}/ to look for.`);
    const print = (fault: Fault): void =>
      void write(
        `${isJson ? jsonLine(fault) : visible(`${fault.cleared ? 'cleared' : 'raised '}  ${describeFault(fault)}`)}\n`,
      );
    const onRaise =
      isPipe && !isJson && isStderrTerminal
        ? (fault: Fault): void => say(`raised: ${describeFault(fault)}`)
        : undefined;
    const chunks = isPipe ? input : (follow ? followLog : openLog)(pathFrom(context, logfile), logfile);
    const scan = await scanLog(chunks, isPipe ? 'stdin' : logfile, rules, {
      now: context.now(),
      device,
      ...(follow ? { isEndless: true, onRaise: print, onClear: print } : { onRaise }),
      onProblem: say,
    });
    if (follow) return { result: undefined, summary: `${plural(scan.lines, 'line was', 'lines were')} read.` };
    const { faults, lines } = scan;
    const unused = [...misnamed, ...skipped, ...scan.problems];
    const open = faults.filter(({ cleared }) => !cleared).length;
    return {
      result: { faults, problems: unused },
      summary: `${plural(faults.length, 'fault')} in ${plural(lines, 'line')}${faults.length > 0 ? `, ${open} still open` : ''}.`,
      warnings: warningsOn(scan),
      needsPerson: open > 0 || unused.length > 0,
    };
  },
});
