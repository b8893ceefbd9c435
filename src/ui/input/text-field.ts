import { graphemesOf, type Line, span } from '../text/line.ts';
import type { Key } from './keys.ts';

/** This is a line of text that is being edited, split at the cursor. */
export interface TextField {
  before: string;
  after: string;
}

export function createTextField(text: string): TextField {
  return { before: text, after: '' };
}

export function textOf({ before, after }: TextField): string {
  return before + after;
}

const firstOf = (text: string): string => graphemesOf(text.slice(0, 64))[0] ?? '';
const lastOf = (text: string): string => graphemesOf(text.slice(-64)).at(-1) ?? '';

/** Returns the field after a key press, with the usual readline bindings. Pasted line breaks become spaces. */
export function applyKey(field: TextField, key: Key): TextField {
  const { before, after } = field;
  const whole = before + after;
  const cursorAt = (at: number): TextField => ({ before: whole.slice(0, at), after: whole.slice(at) });
  const previous = before.length - lastOf(before).length;
  const wordStart = before.trimEnd().lastIndexOf(' ') + 1;
  switch (key.name) {
    case 'left':
    case 'ctrl+b':
      return cursorAt(previous);
    case 'right':
    case 'ctrl+f':
      return cursorAt(before.length + firstOf(after).length);
    case 'ctrl+left':
    case 'alt+b':
      return cursorAt(wordStart);
    case 'ctrl+right':
    case 'alt+f':
      return cursorAt(before.length + (/^\s*\S*/.exec(after)?.[0].length ?? 0));
    case 'home':
    case 'ctrl+a':
      return cursorAt(0);
    case 'end':
    case 'ctrl+e':
      return cursorAt(whole.length);
    case 'backspace':
      return { before: before.slice(0, previous), after };
    case 'delete':
    case 'ctrl+d':
      return { before, after: after.slice(firstOf(after).length) };
    case 'ctrl+w':
      return { before: before.slice(0, wordStart), after };
    case 'ctrl+u':
      return { before: '', after };
    case 'ctrl+k':
      return { before, after: '' };
    default:
      return key.text ? { before: before + key.text.replace(/[\r\n]+/g, ' '), after } : field;
  }
}

export function fieldLine({ before, after }: TextField): Line {
  const under = firstOf(after);
  return [span(before), span(under || ' ', 'cursor'), span(after.slice(under.length))];
}
