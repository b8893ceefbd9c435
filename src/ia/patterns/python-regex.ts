import { TendError } from '../../base/errors.ts';

/** V8 can run out of stack when it compiles a pattern that is not much longer than this. */
const MAX_LENGTH = 4000;

export interface Pattern {
  source: string;
  regex: RegExp;
  groupCount: number;
}

/** An open group tracks the lengths that it can match, because Python requires a lookbehind to have a fixed length. */
interface Group {
  flags: Set<string>;
  isLookaround: boolean;
  isLookbehind: boolean;
  /**
   * These are the lengths of the finished alternatives, of the current one and of its last item. NaN means that it
   * varies.
   */
  widths: number[];
  width: number;
  lastWidth: number | undefined;
}

const QUANTIFIER = /[*+?]|\{(?=[\d,])(\d*)(,?)(\d*)\}/y;
const GROUP_START = /\((?:\?(?:P<(\w+)>|P=(\w+)\)|#[^)]*\)|([aimsux]*)(?:-([imsx]+))?:|<?[=!]))?/y;
const ESCAPE = /\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|0[0-7]{0,2}|[1-3][0-7]{2}|[1-9]\d?|[\s\S])/y;
const UNSUPPORTED: [RegExp, string][] = [
  [/^\(\?>/, 'an atomic group (?>...) is not supported'],
  [/^\(\?\(/, 'a conditional group (?(1)...) is not supported'],
  [/^\(\?[a-zA-Z]+\)/, 'flags such as (?i) must be at the very start'],
  [/^\(\?</, '(?<name>...) is JavaScript. Python writes (?P<name>...)'],
];

function invalid(reason: string): TendError {
  return new TendError(reason, { rule: 'invalid-pattern' });
}

class Translation {
  groupCount = 0;
  output = '';
  private readonly source: string;
  private readonly enclosing: Group[] = [];
  private readonly names = new Set<string>();
  private group: Group;
  private at: number;

  constructor(source: string, start: number, flags: Set<string>) {
    this.source = source;
    this.at = start;
    this.group = { flags, isLookaround: false, isLookbehind: false, widths: [], width: 0, lastWidth: undefined };
    while (this.at < source.length) this.step();
    if (this.enclosing.length > 0) throw invalid('a ( is never closed');
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.source);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  private emit(text: string, width: number): void {
    this.output += text;
    this.group.width += width;
    this.group.lastWidth = width;
  }

  private step(): void {
    const { flags } = this.group;
    if (flags.has('x') && this.take(/\s+|#.*/y)) return;
    const quantifier = this.take(QUANTIFIER);
    const character = this.source.charAt(this.at);
    if (quantifier) this.repeat(quantifier);
    else if (character === '\\') this.escape();
    else if (character === '[') this.characterClass();
    else if (character === '(') this.open();
    else if (character === ')') this.close();
    else this.plain(this.take(/[\s\S]/uy)?.[0] ?? '');
  }

  private plain(character: string): void {
    const { flags, widths, width } = this.group;
    if (character === '|') {
      this.output += character;
      widths.push(width);
      Object.assign(this.group, { width: 0, lastWidth: undefined });
    } else if (character === '.') this.emit(flags.has('s') ? '[\\s\\S]' : '[^\\n]', 1);
    else if (character === '^') this.emit(flags.has('m') ? '(?<=^|\\n)' : '^', 0);
    else if (character === '$') this.emit(flags.has('m') ? '(?=\\n|$)' : '(?=\\n?$)', 0);
    else this.emit(character.length > 1 ? `(?:${character})` : character.replace(/[{}\]/]/, '\\$&'), 1);
  }

  private repeat([text, least, comma, most]: RegExpExecArray): void {
    const { lastWidth } = this.group;
    if (lastWidth === undefined) throw invalid(`${text} has nothing to repeat`);
    if (this.take(/\+/y)) throw invalid(`a possessive quantifier ${text}+ is not supported`);
    const isExact = least && (!comma || least === most);
    this.output += (least === '' ? `{0,${most}}` : text) + (this.take(/\?/y) ? '?' : '');
    Object.assign(this.group, {
      width: isExact ? this.group.width + lastWidth * (Number(least) - 1) : Number.NaN,
      lastWidth: undefined,
    });
  }

  /** Translates an escape that stands for one character, or for a class of characters, into JavaScript. */
  private characterEscape(text: string, letters: string): string {
    const letter = text.charAt(1);
    if (letter === 'a') return '\\x07';
    if (letter === 'U' && text.length > 2)
      return String.fromCodePoint(Math.min(0x10ffff, Number.parseInt(text.slice(2), 16)));
    if (/\d/.test(letter)) return `\\x${Number.parseInt(text.slice(1), 8).toString(16).padStart(2, '0')}`;
    if (text.length === 2 && /[a-z]/i.test(letter) && !letters.includes(letter))
      throw invalid(`${text} is not an escape that Python and tend both know`);
    return text;
  }

  private escape(): void {
    const text = this.take(ESCAPE)?.[0];
    if (text === undefined) throw invalid('it ends in a lone backslash');
    const anchor = { '\\A': '^', '\\Z': '$', '\\b': '\\b', '\\B': '\\B' }[text];
    if (anchor) this.emit(anchor, 0);
    else if (!/^\\[1-9]\d?$/.test(text)) this.emit(`(?:${this.characterEscape(text, 'dDwWsSnrtfv')})`, 1);
    else if (Number(text.slice(1)) > this.groupCount)
      throw invalid(`${text} refers to a group that does not come before it`);
    else this.emit(`(?:${text})`, Number.NaN);
  }

  private characterClass(): void {
    let text = (this.take(/\[\^?\]?/y)?.[0] ?? '').replace(']', '\\]');
    while (!this.take(/\]/y)) {
      const item = this.take(ESCAPE)?.[0] ?? this.take(/[\s\S]/y)?.[0];
      if (item === undefined) throw invalid('a [ is never closed');
      text += item.length > 1 ? this.characterEscape(item, 'dDwWsSnrtfvb') : item;
    }
    this.emit(`${text}]`, 1);
  }

  private open(): void {
    const rest = this.source.slice(this.at, this.at + 20);
    const [text = '(', name, reference, added = '', removed = ''] = this.take(GROUP_START) ?? [];
    if (text === '(' && rest.startsWith('(?'))
      throw invalid(
        UNSUPPORTED.find(([start]) => start.test(rest))?.[1] ?? `${rest.slice(0, 3)} starts no kind of group`,
      );
    if (text.startsWith('(?#')) return;
    if (reference) {
      if (!this.names.has(reference)) throw invalid(`no group before it is named ${reference}`);
      this.emit(`\\k<${reference}>`, Number.NaN);
      return;
    }
    const flags = new Set([...this.group.flags, ...added].filter((flag) => !removed.includes(flag)));
    if (flags.has('i') !== this.group.flags.has('i'))
      throw invalid('(?i:...) for part of a pattern is not supported. Start the pattern with (?i)');
    if (name) this.names.add(name);
    if (name || text === '(') this.groupCount++;
    if (name) this.output += `(?<${name}>`;
    else this.output += text.endsWith(':') ? '(?:' : text;
    this.enclosing.push(this.group);
    this.group = {
      flags,
      isLookaround: /[=!]$/.test(text),
      isLookbehind: text.startsWith('(?<'),
      widths: [],
      width: 0,
      lastWidth: undefined,
    };
  }

  private close(): void {
    const { widths, width, isLookaround, isLookbehind } = this.group;
    const outer = this.enclosing.pop();
    if (!outer) throw invalid('a ) closes nothing');
    const isFixed = [width, ...widths].every((other) => other === width);
    if (isLookbehind && !isFixed) throw invalid("Python's lookbehind must have one fixed length");
    this.at++;
    this.group = outer;
    if (isLookaround) this.emit(')', 0);
    else this.emit(')', isFixed ? width : Number.NaN);
  }
}

/**
 * Compiles a Python `re` pattern to an equivalent RegExp. Throws if Python would reject it or if it cannot be
 * translated.
 */
export function compilePattern(source: string, ignoreCase = false): Pattern {
  if (source.length > MAX_LENGTH) throw invalid(`it is longer than ${MAX_LENGTH} characters`);
  const leading = /^(?:\(\?[aimsux]+\))*/.exec(source)?.[0] ?? '';
  const flags = new Set(leading);
  const { output, groupCount } = new Translation(source, leading.length, flags);
  try {
    return { source, regex: new RegExp(output, ignoreCase || flags.has('i') ? 'i' : ''), groupCount };
  } catch (error) {
    throw invalid(String(error).replace(/^.*: /s, '').toLowerCase());
  }
}

/** Escapes a text so that it matches literally, even in a verbose pattern. */
export function escapeForPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|#\-\s]/g, '\\$&');
}
