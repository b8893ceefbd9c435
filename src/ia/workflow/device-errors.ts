// Tells an error from a read's ordinary output, for live sessions and for whoever writes their workflows.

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
/** These start like an error, but are a read's ordinary way to say that something is absent. */
const ANSWERS = [
  /^% ?((Network|Subnet) not in table|Neighbor not found)/,
  /^% ?(No inline power card|IPv4 CEF not running|There seem to be no power supplies)/,
  /^% ?No (such configuration item|matching routes found)/,
];
/**
 * Errors are looked for in this many leading lines, and in the last line. In between, a line that starts with `%` is
 * part of a banner or a description.
 */
const ERROR_LINES = 4;
export const MAX_LINE_LENGTH = 300;

/** These are the texts that a user has added for one device. */
export interface OwnTexts {
  errors?: string[];
  notices?: string[];
}

export const holdsOneOf = (line: string, texts: string[] = []): boolean =>
  texts.some((text) => line.toLowerCase().includes(text.toLowerCase()));
export const matchesOneOf = (line: string, patterns: RegExp[]): boolean =>
  patterns.some((pattern) => pattern.test(line.trim().slice(0, MAX_LINE_LENGTH)));

/** A device's own texts overrule what the known patterns say of a line. */
export const isError = (line: string, isKnownError: boolean, own: OwnTexts): boolean =>
  holdsOneOf(line, own.errors) || (isKnownError && !holdsOneOf(line, own.notices));

/** Returns the line that reports an error, in the output of a command that is not a configuration line. */
export function errorIn(output: string, own: OwnTexts = {}): string | undefined {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const edges = [...lines.slice(0, ERROR_LINES), ...lines.slice(-1)];
  return edges.find((line) => isError(line, matchesOneOf(line, [ERROR]) && !matchesOneOf(line, ANSWERS), own))?.trim();
}
