import { SETTINGS_FILE } from '../../base/places.ts';
import type { DeviceSettings } from '../settings.ts';
import { DeviceError } from './device.ts';
import type { Dialect } from './platforms/dialect.ts';
import { DIALECTS } from './platforms/index.ts';

// Tells a router's prompts, errors and notices from the rest of what it prints.

export const PROMPT = /^(?:\(unlicensed\))?([A-Za-z\d][\w.:/@+-]*)(?:\([\w .:/+-]*\)){0,3}[#>] ?$/;
export const PAGER = / ?<?-+ ?\(?more\b[^\n-]{0,12}-+>? ?$/i;
export const QUESTION = /(\[(confirm|yes|no|cancel|y\/n|yes\/no)\]|\((yes\/no|y\/n)[^)]*\))\s*[:?]?\s*$/i;
/** A router can print a log message such as `%BGP-5-ADJCHANGE:` at any moment. */
export const LOG_MESSAGE = /%[\w-]+-\d-\w+ ?:/;

const ERROR_STARTS = [
  // A leading `%` marks an error, unless it starts a notice, a log message or a row of `top`.
  String.raw`%(?!\s*(warning|info|note)\b|[\w-]+-\d-\w+ ?:|cpu\(s\))`,
  'command authorization failed',
  'command rejected',
  'authorization failed',
  'access denied',
  'error:',
  'exiting: failed to connect',
  String.raw`\w+ is (not|already) running`,
  'bad mask ',
  'inconsistent address and mask',
  'syntax error',
  'unknown command',
  String.raw`[^%]*' detected the '\w+' condition`,
];
const ERROR = new RegExp(String.raw`^\s*(${ERROR_STARTS.join('|')})|: (command )?not found$|failed to commit`, 'i');
/**
 * Errors are looked for in this many leading lines, and in the last line. In between, a line that starts with `%` is
 * part of a banner or a description.
 */
const ERROR_LINES = 4;
const MAX_LINE_LENGTH = 300;

/** These are the texts that a user has added for one device. */
export type OwnTexts = Pick<DeviceSettings, 'errors' | 'notices'>;

const holdsOneOf = (line: string, texts: string[] = []): boolean =>
  texts.some((text) => line.toLowerCase().includes(text.toLowerCase()));
const matchesOneOf = (line: string, patterns: RegExp[]): boolean =>
  patterns.some((pattern) => pattern.test(line.trim().slice(0, MAX_LINE_LENGTH)));

/** A device's own texts overrule what the known patterns say of a line. */
const isError = (line: string, isKnownError: boolean, own: OwnTexts): boolean =>
  holdsOneOf(line, own.errors) || (isKnownError && !holdsOneOf(line, own.notices));

// A read does not know its platform unless the settings name it, so it goes by what any platform says.
const ANSWERS = Object.values(DIALECTS).flatMap(({ answers }) => answers);
const DECORATIONS = Object.values(DIALECTS).flatMap(({ decoration }) => decoration ?? []);

/** Returns the line that reports an error, in the output of a command that is not a configuration line. */
export function errorIn(output: string, own: OwnTexts = {}): string | undefined {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const edges = [...lines.slice(0, ERROR_LINES), ...lines.slice(-1)];
  return edges.find((line) => isError(line, matchesOneOf(line, [ERROR]) && !matchesOneOf(line, ANSWERS), own))?.trim();
}

/** A verdict holds the line that refuses a command, or else one that is not known to be harmless. */
export interface Verdict {
  error?: string;
  unknown?: string;
}

/** Judges the reply to a line of a change. With no dialect it is not a configuration line, and may print anything. */
export function judgeReply(output: string, dialect: Dialect | undefined, own: OwnTexts): Verdict {
  if (!dialect) return { error: errorIn(output, own) };
  const { errors, notices, decoration } = dialect;
  const lines = output
    .split('\n')
    .filter(
      (line) =>
        line.trim() !== '' && !LOG_MESSAGE.test(line.slice(0, MAX_LINE_LENGTH)) && !decoration?.test(line.trim()),
    );
  const error = lines.find((line) => isError(line, matchesOneOf(line, errors), own));
  if (error) return { error: error.trim() };
  // An indented line goes on with the notice above it.
  const unknown = lines.find(
    (line, at) => !matchesOneOf(line, notices) && !holdsOneOf(line, own.notices) && !(at > 0 && /^\s/.test(line)),
  );
  return { unknown: unknown?.trim() };
}

export function describeUnknown(line: string, answer: string | undefined): string {
  const advice = `the device answered "${answer}", which tend does not know. Add it to the device's notices or errors in ${SETTINGS_FILE}`;
  return `"${line}" may have been applied: ${answer === undefined ? 'the device did not confirm it' : advice}`;
}

/**
 * Returns a read's output without the date or status line around it, which a check could match. It throws if the output
 * reports an error, since a workflow that searched that would wrongly conclude that its pattern was not found.
 */
export function checkedOutput(command: string, output: string, own: OwnTexts = {}): string {
  const error = errorIn(output, own);
  if (error) throw new DeviceError(`the device answered "${command}" with "${error}"`, { output });
  const lines = output.split('\n');
  const filled = lines.flatMap((line, at) => (line.trim() === '' ? [] : at));
  const edges = filled.length > 1 ? [filled[0], filled.at(-1)] : [];
  return lines.filter((line, at) => !(edges.includes(at) && matchesOneOf(line, DECORATIONS))).join('\n');
}
