import { TendError } from '../../base/errors.ts';
import { snakeCase, unusedName } from '../../base/text.ts';
import { MONTHS } from '../../base/times.ts';
import { HeaderReader } from '../matching/log-line.ts';

const MAX_SAMPLE_LENGTH = 2000;
export const MNEMONIC = /(?<!\w)%([A-Z][A-Z0-9_]*(?:-[A-Z0-9_]+)*)/;
const RFC_5424_FIELDS = /\S+ \S+ \S+ (?:-|(?:\[[^\]]*\])+) /.source;
const PROGRAM_TAG = /[\w./-]+(?:\[\d+\])?: +/.source;
const FRR_MESSAGE_ID = /\[\w{5}-\w{5}\](?:\[EC \d+\])? /.source;
/** Matches the text between the host and the message, such as `sshd[12]: ` or FRR's `[PXVXG-TFNNT] `. */
const PROGRAM = new RegExp(`^(?:${RFC_5424_FIELDS}|:? *(?:${PROGRAM_TAG})?(?:${FRR_MESSAGE_ID})?)`);
const INTERFACE_WITH_SLOTS = String.raw`[a-z][a-z-]*\d+(?:/[a-z]*\d+)+`;
const INTERFACE_TYPES =
  '[a-z]*(?:ethernet|gige)|gi|fa|te|hu|serial|eth|ens|eno|swp|bond|lo|loopback|vlan|tunnel|po|port-channel|bundle-ether|bvi|mgmt|management|et|ae|ma|em|fxp|reth|irb|vl|tu|be|st';

const MONTH = `(?:${MONTHS.join('|')})`;

/**
 * These parts of a line differ from one occurrence to the next. If two start at the same place, the first listed wins.
 */
const KINDS = {
  date: { finds: String.raw`\d{4}[-/]\d\d[-/]\d\d(?:T[\d:.]+)?`, pattern: String.raw`\d+[-/]\d+[-/]\d+(?:T[\d:.]+)?` },
  weekday: { finds: String.raw`(?:mon|tue|wed|thu|fri|sat|sun)(?=,? (?:${MONTH} |\d))`, pattern: '[A-Za-z]{3}' },
  month: { finds: String.raw`${MONTH}(?= +\d)`, pattern: '[A-Za-z]{3}' },
  mac: { finds: String.raw`(?:[\da-f]{4}\.){2}[\da-f]{4}|(?:[\da-f]{2}:){5}[\da-f]{2}`, pattern: '[0-9A-Fa-f.:]+' },
  clock: { finds: String.raw`\d\d:\d\d:\d\d(?![:\da-f])`, pattern: String.raw`[\d:]+` },
  prefix: {
    finds: String.raw`(?:(?:\d{1,3}\.){3}\d{1,3}|[\da-f]{1,4}(?::[\da-f]{0,4}){2,7})/\d{1,3}`,
    pattern: String.raw`[0-9A-Fa-f.:]+/\d+`,
  },
  ip: {
    finds: String.raw`(?:\d{1,3}\.){3}\d{1,3}|[\da-f]{1,4}(?::{1,2}[\da-f]{1,4}){2,7}|[\da-f]{1,4}::[\da-f]{1,4}`,
    pattern: '[0-9A-Fa-f.:]*[0-9A-Fa-f]',
  },
  interface: {
    finds: String.raw`(?:${INTERFACE_WITH_SLOTS}|(?:${INTERFACE_TYPES})\d+)(?:[.:]\d+)?`,
    pattern: String.raw`[A-Za-z][\w/.:-]*\d`,
  },
  location: { finds: String.raw`\d+(?:/[a-z]*\d+){2,}|\d+/[a-z]+\d+`, pattern: String.raw`\d+(?:/\w+)+` },
  name: { finds: String.raw`(?<=\bvrf:? )[\w-]+|(?<=\badjacency to )[a-z][\w.-]*\w`, pattern: String.raw`[\w.-]+` },
  user: {
    finds: String.raw`(?<=\b(?:user(?:name)?[:=]? ?['"]?|(?:password|publickey) for (?!invalid)))(?<=[ :='"])(?!(?:unknown|is|has|not)\b)[a-z_][\w.@-]*\w|(?<=\b(?:by|for) )[a-z_][\w.-]*(?= (?:on|from) )`,
    pattern: String.raw`[\w.@-]+`,
  },
  code: { finds: String.raw`0x[\da-f]+`, pattern: '0x[0-9A-Fa-f]+' },
  value: { finds: String.raw`-?\d+\.\d+`, pattern: String.raw`-?\d+(?:\.\d+)?` },
  number: { finds: String.raw`-?\d+`, pattern: String.raw`-?\d+` },
};
type FoundKind = keyof typeof KINDS;
/** A word, a text of several and the space between two are known to vary only when lines are compared. */
const COMPARED_KINDS = {
  word: { pattern: String.raw`\S+` },
  text: { pattern: '.+' },
  space: { pattern: String.raw`\s+` },
};
type Kind = FoundKind | keyof typeof COMPARED_KINDS;
const PATTERNS = { ...KINDS, ...COMPARED_KINDS };
const TIME_KINDS: Kind[] = ['date', 'weekday', 'month'];

const NAMING_KINDS: Kind[] = ['mac', 'prefix', 'ip', 'interface', 'location', 'name', 'user'];
/** After one of these, a number or a word says which thing has the fault. Any other is a counter, a process id or a reason. */
const THING =
  /^(?:slot|fan|tray|supply|psu|pem|module|unit|card|fpc|pic|lane|sensor|disk|vlan|vni|group|grp|instance|area|member|switch|node|interface|intf|neighbou?r|nbr|peer|r?user|r?host|hostname|client|server|vrf|port)$/;
const VARYING = new RegExp(
  `(?<![\\w-])(?:${Object.entries(KINDS)
    .map(([kind, { finds }]) => `(?<${kind}>${finds})`)
    .join('|')})(?!\\d|[a-z_]{4})`,
  'gi',
);
const UNIT = /^ ?(%|(?:bytes|dbm|degrees|errors|ms|packets|percent|rpm|seconds|times|volts|watts)\b)/i;
const FILLER_WORDS = /^(?:a|an|at|by|for|from|in|is|of|on|the|to|was|with)$/;

export interface Capture {
  name: string;
  value: string;
  kind: Kind;
  /** This is the offset of the value in the message. */
  start: number;
  /** The value says what the fault is about. Other values are matched, but not captured unless they are asked for. */
  isSubject: boolean;
}

export interface Sample {
  line: string;
  /**
   * The message starts at the mnemonic. If there is none, it is the line without the time, the host and the program.
   */
  message: string;
  mnemonic: string | undefined;
  captures: Capture[];
}

/** A word that varies is a name, unless it follows one of these. */
const EXPLAINS = /^(?:reason|cause|error|code|state|status|event|type|is|now|to|id)$/;

const wordBefore = (before: string): string => snakeCase(/([A-Za-z]+)[\s:=#(['"]*$/.exec(before.slice(-40))?.[1] ?? '');

/** A TCP port, unlike a switch's, has a long number that is new each time. */
const isSubject = (kind: Kind, before: string, value: string): boolean =>
  NAMING_KINDS.includes(kind) ||
  (kind !== 'text' &&
    !TIME_KINDS.includes(kind) &&
    THING.test(wordBefore(before)) &&
    !(wordBefore(before) === 'port' && /^\d{4}/.test(value)));

export function captureOfWords(text: string, start: number, end: number, kind: 'word' | 'text'): Capture {
  const [before, value] = [text.slice(0, start), text.slice(start, end)];
  return {
    name: nameFor(kind, before, ''),
    value,
    kind,
    start,
    isSubject:
      isSubject(kind, before, value) ||
      (kind === 'word' && /^[a-z]/i.test(value) && !EXPLAINS.test(wordBefore(before))),
  };
}

function nameFor(kind: Kind, before: string, after: string): string {
  const unit = (kind === 'number' || kind === 'value') && UNIT.exec(after)?.[1];
  if (unit) return unit === '%' ? 'percent' : unit.toLowerCase();
  const word = wordBefore(before);
  if (kind === 'word' || kind === 'text') return word && !FILLER_WORDS.test(word) && kind === 'word' ? word : 'detail';
  if (TIME_KINDS.includes(kind)) return kind;
  if (kind === 'interface' || kind === 'user' || kind === 'location' || !word || FILLER_WORDS.test(word)) return kind;
  return word === kind ? kind : `${word}_${kind}`;
}

export function capturesIn(text: string): Capture[] {
  const captures: Capture[] = [];
  for (const { 0: value, index: start, groups = {} } of text.matchAll(VARYING)) {
    const kind = (Object.keys(KINDS) as FoundKind[]).find((each) => groups[each] !== undefined) ?? 'number';
    const name = unusedName(nameFor(kind, text.slice(0, start), text.slice(start + value.length)), (taken) =>
      captures.some((other) => other.name === taken),
    );
    captures.push({ name, value, kind, start, isSubject: isSubject(kind, text.slice(0, start), value) });
  }
  return captures;
}

export function readSample(typed: string): Sample {
  const line = typed.trim();
  if (line.includes('\n')) throw new TendError('the sample has several lines. Give one.');
  if (line.length > MAX_SAMPLE_LENGTH)
    throw new TendError(`the sample is over ${MAX_SAMPLE_LENGTH} characters long. Give one log line.`);
  const found = MNEMONIC.exec(line);
  const { end } = new HeaderReader(new Date(0)).read(line);
  let message = line;
  if (found) message = line.slice(found.index);
  else if (end > 0) message = line.slice(end).replace(PROGRAM, '');
  if (!/\p{L}/u.test(message)) throw new TendError('the sample has no words that a signature could look for.');
  return {
    line,
    message,
    mnemonic: found?.[1],
    captures: capturesIn(message).filter(({ start }) => start >= (found?.[0].length ?? 0)),
  };
}

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s{2,}|[^\S ]/g, '\\s+');

/**
 * Returns a pattern that matches all texts like this one. `inPlaceOf` receives the pattern of each varying part, and
 * may wrap it in a group.
 */
export function patternFor(
  text: string,
  captures: Capture[],
  inPlaceOf = (pattern: string, _capture: Capture): string => pattern,
): string {
  let pattern = '';
  let copied = 0;
  for (const capture of captures) {
    pattern += literal(text.slice(copied, capture.start)) + inPlaceOf(PATTERNS[capture.kind].pattern, capture);
    copied = capture.start + capture.value.length;
    // A day of one digit is often padded with a space.
    if (
      capture.kind === 'month' &&
      /^ \d/.test(text.slice(copied)) &&
      !captures.some(({ start }) => start === copied)
    ) {
      pattern += ' +';
      copied++;
    }
    // FRR attaches the peer's host name to its address.
    const host = capture.kind === 'ip' && /^\([a-z][\w.-]*\)/i.exec(text.slice(copied))?.[0];
    if (host && !captures.some(({ start }) => start > copied && start < copied + host.length)) {
      pattern += String.raw`(?:\(\S*\))?`;
      copied += host.length;
    }
  }
  return (pattern + literal(text.slice(copied))).replace(/^(%[\w-]+) ?: /, '$1 ?: ');
}

/**
 * Returns a pattern for texts like this one that contain the variables' values. A value at either end of the text gets
 * a boundary, so that 10.0.0.1 does not match 10.0.0.17.
 */
export function patternWithValues({ message, captures }: Sample, names: Map<string, string>): string {
  return patternFor(message, captures, (pattern, { name, start, value }) => {
    if (!names.has(name)) return pattern;
    const isLast = /^(?:[.:]?|\([a-z][\w.-]*\))$/i.test(message.slice(start + value.length));
    return `${start === 0 ? '(?<![\\w./])' : ''}{{ ${names.get(name)} }}${isLast ? '(?![./:]*\\w)' : ''}`;
  });
}

/**
 * Returns a map from each chosen capture's offered name to its new name. An item of `wanted` is `NAME` to keep a
 * capture, or `NEW=OLD` to keep and rename it.
 */
export function chooseCaptures(captures: Capture[], wanted: string[] | undefined): Map<string, string> {
  const offered = captures.map(({ name }) => name);
  const chosen = (wanted ?? captures.flatMap(({ name, isSubject }) => (isSubject ? name : [])))
    .filter((item) => item !== 'none')
    .map((item): [string, string] => {
      const [name = '', source = name] = item.split('=').map((part) => part.trim());
      if (!offered.includes(source))
        throw new TendError(
          `there is no capture "${source}". The sample offers ${offered.join(', ') || 'none'}. To rename one, write NEW=OLD.`,
        );
      if (!/^[A-Za-z_]\w*$/.test(name))
        throw new TendError(`"${name}" cannot name a variable. Use letters, digits and _.`);
      return [source, name];
    });
  if (new Set(chosen.map(([, name]) => name)).size < chosen.length)
    throw new TendError('two captures have the same name.');
  return new Map(chosen);
}
