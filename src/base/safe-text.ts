const PRINTABLE = /^[ -~\u00A1-\u00AC\u00AE-\u017F\u2010-\u2027\u2039\u203A\u2190-\u2193\u2500-\u259F\u2713]*$/;

/**
 * Returns whether the text needs no escapes and takes one cell for each character. Most text does, and so do all of
 * tend's own labels and borders.
 */
export function isSimple(text: string): boolean {
  return PRINTABLE.test(text);
}

const PICTOGRAPH = String.raw`\p{Extended_Pictographic}`;
const EMOJI_JOINER = String.raw`(?<=${PICTOGRAPH}|\p{Emoji_Modifier}|\uFE0F)\u200D(?=${PICTOGRAPH})`;
const EMOJI_SELECTOR = String.raw`(?<=${PICTOGRAPH})\uFE0F`;
const INVISIBLE = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;
// A joiner or selector inside an emoji is part of the picture, so it is matched without being captured.
const HIDDEN_SOURCE = `${EMOJI_JOINER}|${EMOJI_SELECTOR}|(${INVISIBLE})`;
let hiddenPattern: RegExp | undefined;

const NAMED: Record<string, string> = { '\t': '    ', '\n': '\\n', '\r': '\\r' };

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16);
  return NAMED[character] ?? (code < 0x100 ? `\\x${hex.padStart(2, '0')}` : `\\u{${hex}}`);
}

/**
 * Escapes control and invisible characters, so that a terminal shows the text on one line and interprets none of it.
 */
export function visible(text: string): string {
  if (isSimple(text)) return text;
  // Unicode properties are slow to parse, and most commands never need this pattern.
  hiddenPattern ??= new RegExp(HIDDEN_SOURCE, 'gu');
  return text.replace(hiddenPattern, (match, hidden?: string) => (hidden ? escapeCharacter(hidden) : match));
}

/**
 * Escapes a command that someone has to approve. Unlike `visible`, it also escapes tabs, unusual spaces and emoji
 * joiners.
 */
export function visibleCommand(command: string): string {
  return visible(command.replaceAll('\t', '\\t').replace(/[^\S \n\r]|[\u200D\uFE0F\u2800]/gu, escapeCharacter));
}

/** JSON leaves C1 and direction controls raw, and a terminal would obey them. */
export const escapeControls = (json: string): string =>
  json.replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const jsonLine = (value: object): string => escapeControls(JSON.stringify(value));
