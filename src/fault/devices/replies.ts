import { SETTINGS_FILE } from '../../base/places.ts';
import {
  errorIn,
  holdsOneOf,
  isError,
  MAX_LINE_LENGTH,
  matchesOneOf,
  type OwnTexts,
} from '../../ia/workflow/device-errors.ts';
import { DeviceError } from './device.ts';
import type { Dialect } from './platforms/dialect.ts';
import { DIALECTS } from './platforms/index.ts';

// Tells a router's prompts, errors and notices from the rest of what it prints.

export const PROMPT = /^(?:\(unlicensed\))?([A-Za-z\d][\w.:/@+-]*)(?:\([\w .:/+-]*\)){0,3}[#>] ?$/;
export const PAGER = / ?<?-+ ?\(?more\b[^\n-]{0,12}-+>? ?$/i;
export const QUESTION = /(\[(confirm|yes|no|cancel|y\/n|yes\/no)\]|\((yes\/no|y\/n)[^)]*\))\s*[:?]?\s*$/i;
/** A router can print a log message such as `%BGP-5-ADJCHANGE:` at any moment. */
export const LOG_MESSAGE = /%[\w-]+-\d-\w+ ?:/;

// A read does not know its platform unless the settings name it, so it goes by what any platform says.
const DECORATIONS = Object.values(DIALECTS).flatMap(({ decoration }) => decoration ?? []);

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
