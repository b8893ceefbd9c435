import { text as readAll } from 'node:stream/consumers';
import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { type Context, commandLineOf, pathFrom } from '../../base/operations/context.ts';
import { field, optionalSwitch, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { hasPipedInput, STANDARD_INPUT } from '../../base/operations/texts.ts';
import { jsonLine, visible } from '../../base/safe-text.ts';
import { plainText, plural } from '../../base/text.ts';
import { DRAFTS, PUBLISHED } from '../files/places.ts';
import { Reader } from '../files/reader.ts';
import { describeFault, type Fault } from '../matching/detector.ts';
import { misnamedProblems, publishedRules, rulesWithDrafts } from '../matching/loading.ts';
import { followLog, openLog } from '../matching/log-file.ts';
import { lookUpFault } from '../matching/lookup.ts';
import { type Scan, scanLog } from '../matching/scan.ts';

/** A command takes the lines from a pipe if it is given none, and needs either a line or an id. */
async function linesToMatch(context: Context, given: string[], id: string | undefined): Promise<string[]> {
  const { commandLine } = context;
  const readsInput =
    commandLine &&
    (given.includes(STANDARD_INPUT) || (given.length === 0 && id === undefined && hasPipedInput(context)));
  const texts = readsInput ? [plainText(await readAll(commandLine.input))] : given;
  const lines = texts.flatMap((text) => text.split(/\r?\n/)).filter((line) => line.trim() !== '');
  if (commandLine && lines.length === 0 && id === undefined)
    throw new TendError('give a log line in quotes, or --id ID.');
  return lines;
}

export const matchFault = defineOperation({
  command: 'ia match',
  tool: {
    name: 'ia_match',
    description:
      'Finds the published group for an alert id or for raw log lines. Returns the ia-reader block, with the whole signature and workflow.',
  },
  summary: 'Find the published group for log lines, or for an id',
  example: "tend ia match '%LINK-3-UPDOWN: Interface Te0/1, changed state to down'",
  input: z.object({
    lines: field(textList, 'raw log lines', { value: 'line', argument: 'event_texts' }),
    id: field(optionalText, "any of a group's ids, with or without its zeros", { argument: 'alert_def_id' }),
    device: field(optionalText, 'accepted as the original agent sends it, and not used', {
      only: 'tool',
      argument: 'device_hostname',
    }),
  }),
  positional: ['lines...'],
  async run(context, { lines, id }) {
    const reader = new Reader((await context.repo()).root);
    const { block, problems } = lookUpFault(reader, id, await linesToMatch(context, lines, id));
    const isUnknown = block.alert_def_id === 'unknown';
    return {
      result: problems.length > 0 ? { ...block, problems } : block,
      summary: isUnknown ? 'No single group matches.' : `${block.alert_def_id} ${block.fault_name}`,
      warnings: problems,
      needsPerson: isUnknown,
      block,
    };
  },
});

function warningsOn({ untimed, runsBackwards }: Scan): string[] {
  const warnings: string[] = [];
  if (untimed > 0)
    warnings.push(
      `${plural(untimed, 'matching line has', 'matching lines have')} no time stamp that tend can read, and took the time of the match before.`,
    );
  if (runsBackwards)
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
    const reader = new Reader(repo.root);
    const isPipe = logfile === STANDARD_INPUT;
    if (isPipe && input.isTTY) throw new TendError('name a log file, or pipe one in.');
    const folders = drafts ? [PUBLISHED, DRAFTS] : [PUBLISHED];
    const { rules, skipped, problems } = drafts
      ? rulesWithDrafts(reader)
      : await publishedRules(repo, context.isReadOnly);
    const misnamed = misnamedProblems(reader, folders);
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
