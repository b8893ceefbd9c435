import { text as readAll } from 'node:stream/consumers';
import { TendError } from '../base/errors.ts';
import { plainText, plural } from '../base/text.ts';
import { writeYaml } from '../base/yaml.ts';
import { publishedAs } from '../ia/files/library.ts';
import { DRAFTS, PUBLISHED } from '../ia/files/places.ts';
import { Reader } from '../ia/files/reader.ts';
import type { Fault } from '../ia/matching/detector.ts';
import { openLog } from '../ia/matching/log-file.ts';
import { lookUpFault } from '../ia/matching/lookup.ts';
import { misnamedProblems, rulesOf, signatureGroups } from '../ia/matching/rules.ts';
import { scanLog } from '../ia/matching/scan.ts';
import { type Options, pathFrom, repoFrom } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

export async function match(options: Options, ...given: string[]): Promise<ExitCode> {
  const { root } = await repoFrom(options);
  const readsInput = given.includes('-') || (given.length === 0 && options.id === undefined && !process.stdin.isTTY);
  const texts = readsInput ? [plainText(await readAll(process.stdin))] : given;
  const lines = texts.flatMap((text) => text.split(/\r?\n/)).filter((line) => line.trim() !== '');
  if (lines.length === 0 && options.id === undefined) throw new TendError('give a log line in quotes, or --id ID.');
  const { block, problems } = lookUpFault(new Reader(root), options.id, lines);
  for (const problem of problems) say(problem);
  if (options.json) printJson(problems.length > 0 ? { ...block, problems } : block);
  else print(writeYaml(block).trimEnd().split('\n'));
  return block.alert_def_id === 'unknown' ? 1 : 0;
}

function describe({ line, time, device, alert_def_id, fault_name, alert_vars }: Fault): string {
  const values = Object.entries(alert_vars).map(([name, value]) => `${name}=${value}`);
  return [`line ${line}`, time, device, alert_def_id, fault_name, values.join(' ')].filter(Boolean).join('  ');
}

function outcomeOf({ repeats, cleared, clear_line: clearLine }: Fault): string {
  const state = cleared
    ? `cleared at line ${clearLine}`
    : clearLine
      ? `open: the clear at line ${clearLine} came too late`
      : 'open';
  return repeats > 0 ? `${state}, ${plural(repeats, 'repeat')}` : state;
}

export async function scan(options: Options, file = '-'): Promise<ExitCode> {
  const { root } = await repoFrom(options);
  const isInput = file === '-';
  if (isInput && process.stdin.isTTY) throw new TendError('name a log file, or pipe one in.');
  const reader = new Reader(root);
  const shelves = options.drafts ? [PUBLISHED, DRAFTS] : [PUBLISHED];
  const groups = signatureGroups(reader, shelves);
  const revised = new Set(
    groups.filter(({ isDraft }) => isDraft).map((draft) => publishedAs({ groups, reader }, draft)),
  );
  const { rules, leftOut, problems } = rulesOf(groups.filter((group) => !revised.has(group)));
  const misnamed = misnamedProblems(reader, shelves);
  for (const problem of [...misnamed, ...problems]) say(problem);
  if (rules.length === 0) say(`There is no signature in ${PUBLISHED}/ to look for.`);
  // A pipe may never end, so whoever watches it hears of each fault at once.
  const onRaise =
    isInput && !options.json && process.stderr.isTTY
      ? (fault: Fault): void => say(`raised: ${describe(fault)}`)
      : undefined;
  const chunks = isInput ? process.stdin : openLog(pathFrom(options, file), file);
  const {
    faults,
    lines,
    untimed,
    runsBackwards,
    problems: stopped,
  } = await scanLog(chunks, isInput ? 'stdin' : file, rules, {
    now: new Date(),
    device: options.device,
    onRaise,
    onProblem: say,
  });
  const unused = [...misnamed, ...leftOut, ...stopped];
  if (options.json) printJson({ faults, problems: unused });
  else print(faults.map((fault) => `${describe(fault)}  (${outcomeOf(fault)})`));
  if (untimed > 0)
    say(
      `${plural(untimed, 'matching line has', 'matching lines have')} no time stamp that tend can read, and took the time of the match before.`,
    );
  if (runsBackwards)
    say(
      'Most time stamps run backwards, so counts and clears are wrong. If the newest line is first: tac LOG | tend ia scan -',
    );
  const open = faults.filter(({ cleared }) => !cleared).length;
  say(
    `${plural(faults.length, 'fault')} in ${plural(lines, 'line')}${faults.length > 0 ? `, ${open} still open` : ''}.`,
  );
  return open > 0 || unused.length > 0 ? 1 : 0;
}
