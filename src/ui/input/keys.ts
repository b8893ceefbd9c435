export interface Key {
  /** This is the character itself, or a name such as `down`, `enter`, `ctrl+l` or `paste`. */
  name: string;
  /** The key inserts this text into a text field. */
  text?: string;
  /** The key arrived together with others, so the person has not seen the screen that it acts on. */
  batched?: boolean;
  /** This is the cell of a `click`, `wheelup` or `wheeldown`, counted from 0. */
  at?: { x: number; y: number };
}

const ESC = '\x1b';
const PASTE_START = `${ESC}[200~`;
const PASTE_END = `${ESC}[201~`;

const NAMES: Record<string, string> = {
  '\r': 'enter',
  '\n': 'enter',
  '\t': 'tab',
  '\x7f': 'backspace',
  '\b': 'backspace',
  [ESC]: 'escape',
};
const SEQUENCES: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  H: 'home',
  F: 'end',
  Z: 'shift+tab',
  M: 'enter',
  '1~': 'home',
  '7~': 'home',
  '4~': 'end',
  '8~': 'end',
  '3~': 'delete',
  '5~': 'pageup',
  '6~': 'pagedown',
  '1;5C': 'ctrl+right',
  '1;5D': 'ctrl+left',
  '1;3C': 'alt+f',
  '1;3D': 'alt+b',
};

const MOUSE_REPORT = String.raw`\[M.{3}`;
const CONTROL_SEQUENCE = String.raw`\[([0-?]*[ -/]*[@-~])`;
const CURSOR_KEY = 'O([A-Z])';
/** A terminal's reply to a query ends in BEL or ST. */
const TERMINAL_REPLY = String.raw`[\]P][^\p{Cc}]+\p{Cc}\\?`;
const ALT_KEY = String.raw`([^\p{Cc}])`;
const AFTER_ESCAPE = new RegExp(
  `^(?:${[MOUSE_REPORT, CONTROL_SEQUENCE, CURSOR_KEY, TERMINAL_REPLY, ALT_KEY].join('|')})`,
  'su',
);
const UNFINISHED = /^(?:\[[0-?]*[ -/]*|O)?$/;

function plainKey(character: string): Key {
  const name = NAMES[character];
  if (name) return { name };
  if (character < ' ') return { name: `ctrl+${String.fromCharCode(character.charCodeAt(0) + 96)}` };
  return { name: character === ' ' ? 'space' : character, text: character };
}

const MOUSE_BUTTONS: Record<number, string> = { 0: 'click', 64: 'wheelup', 65: 'wheeldown' };

/** Decodes a mouse report in the SGR format. A release, a drag and the other buttons press nothing. */
function mouseKey(sequence: string): Key | undefined {
  const [, button, x, y] = /^<(\d+);(\d+);(\d+)M$/.exec(sequence) ?? [];
  const name = MOUSE_BUTTONS[Number(button)];
  return name ? { name, at: { x: Number(x) - 1, y: Number(y) - 1 } } : undefined;
}

const MODIFIERS = { shift: 1, alt: 2, ctrl: 4 };
const RELEASE = '3';
/** Kitty numbers the keys that type nothing from here on. */
const FIRST_FUNCTION_KEY = 0xe000;

/** Decodes a key in kitty's format or in xterm's modifyOtherKeys. Another program may have left either mode on. */
function extendedKey(sequence: string): Key | undefined {
  const {
    code,
    modifiers = '1',
    event,
  } = (
    /^(?<code>\d+)[\d:]*(?:;(?<modifiers>\d+)(?::(?<event>\d))?[\d;:]*)?u$/.exec(sequence) ??
    /^27;(?<modifiers>\d+);(?<code>\d+)~$/.exec(sequence)
  )?.groups ?? {};
  if (code === undefined || event === RELEASE || Number(code) >= FIRST_FUNCTION_KEY) return undefined;
  const has = (modifier: keyof typeof MODIFIERS): boolean => ((Number(modifiers) - 1) & MODIFIERS[modifier]) !== 0;
  const character = String.fromCodePoint(Number(code));
  if (has('ctrl')) return { name: `ctrl+${character}` };
  if (has('alt')) return { name: `alt+${character}` };
  if (has('shift') && character === '\t') return { name: 'shift+tab' };
  return plainKey(has('shift') ? character.toUpperCase() : character);
}

function keyOfSequence(sequence: string): Key | undefined {
  const name = SEQUENCES[sequence];
  return name ? { name } : (mouseKey(sequence) ?? extendedKey(sequence));
}

/** Turns a terminal's input into one event per key, however the input is split between reads. */
export class KeyDecoder {
  private pending = '';
  private paste: string[] | undefined;

  /** The input so far is incomplete. Only a timeout can tell the Esc key from the start of an escape sequence. */
  get isWaiting(): boolean {
    return this.pending !== '' && !this.paste;
  }

  feed(chunk: string): Key[] {
    this.pending += chunk;
    const keys: Key[] = [];
    while (this.pending && (this.paste ? this.readPaste(this.paste, keys) : this.readKey(keys))) {}
    return keys.map((key, at) =>
      at > 0 || (key.name === 'enter' && keys.length > 1) ? { ...key, batched: true } : key,
    );
  }

  /** Ends the wait for more input. A lone escape becomes the Esc key, and an incomplete sequence is dropped. */
  flush(): Key[] {
    const keys = this.isWaiting && this.pending === ESC ? [plainKey(ESC)] : [];
    if (this.isWaiting) this.pending = '';
    return keys;
  }

  private readPaste(paste: string[], keys: Key[]): boolean {
    const end = this.pending.indexOf(PASTE_END);
    // The end marker may itself be split between two reads.
    const taken = end < 0 ? Math.max(0, this.pending.length - PASTE_END.length) : end;
    paste.push(this.pending.slice(0, taken));
    this.pending = this.pending.slice(end < 0 ? taken : end + PASTE_END.length);
    if (end < 0) return false;
    keys.push({ name: 'paste', text: paste.join('') });
    this.paste = undefined;
    return true;
  }

  private readKey(keys: Key[]): boolean {
    const character = String.fromCodePoint(this.pending.codePointAt(0) ?? 0);
    const rest = this.pending.slice(character.length);
    if (character === ESC && UNFINISHED.test(rest)) return false;
    const [tail = '', control, cursor, alt] = (character === ESC && AFTER_ESCAPE.exec(rest)) || [];
    const key = alt ? { name: `alt+${alt}` } : keyOfSequence(control ?? cursor ?? '');
    if (character + tail === PASTE_START) this.paste = [];
    else if (!tail) keys.push(plainKey(character));
    else if (key) keys.push(key);
    this.pending = rest.slice(tail.length);
    return true;
  }
}
