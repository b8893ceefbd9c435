import { type Line, span, type Tone } from './line.ts';

const KEY_IN_BACKTICKS = /`(\S|Enter|Esc|Tab|Space|PgUp|PgDn|Ctrl-[A-Z])`/;

/** Turns a message into spans. A key's name in backticks is shown as a key, and follows the person's own bindings. */
export function prose(message: string, tone?: Tone): Line {
  return message.split(KEY_IN_BACKTICKS).map((piece, index) => span(piece, index % 2 === 1 ? 'key' : tone));
}
