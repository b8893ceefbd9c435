const PRINTABLE = /^[ -~\u00A1-\u00AC\u00AE-\u017F\u2010-\u2027\u2039\u203A\u2190-\u2193\u2500-\u257F\u2713]*$/;

/** Text that needs no escape and takes one cell a character: most text, and all of our own chrome. */
export function isSimple(text: string): boolean {
  return PRINTABLE.test(text);
}

// A joiner or selector inside an emoji is part of the picture; anywhere else it hides something.
const HIDDEN =
  /(?<=\p{Extended_Pictographic}|\p{Emoji_Modifier}|\uFE0F)\u200D(?=\p{Extended_Pictographic})|(?<=\p{Extended_Pictographic})\uFE0F|([\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/gu;

const NAMED: Record<string, string> = { '\t': '    ', '\n': '\\n', '\r': '\\r' };

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16);
  return NAMED[character] ?? (code < 0x100 ? `\\x${hex.padStart(2, '0')}` : `\\u{${hex}}`);
}

/** One line that a terminal shows and never obeys: control and invisible characters become escapes. */
export function visible(text: string): string {
  if (isSimple(text)) return text;
  return text.replace(HIDDEN, (match, hidden?: string) => (hidden ? escapeCharacter(hidden) : match));
}

/** For a command that someone approves: tabs, unusual spaces and emoji joiners become escapes too. */
export function exact(command: string): string {
  return visible(command.replaceAll('\t', '\\t').replace(/[^\S \n\r]|[\u200D\uFE0F\u2800]/gu, escapeCharacter));
}
