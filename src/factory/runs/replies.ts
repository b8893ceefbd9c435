import type { FactorySettings } from '../settings.ts';
import { blockOf } from '../thread/blocks.ts';
import { normalized, readLines } from '../thread/lines.ts';
import { type RunRecord, recordLines } from '../thread/records.ts';
import { helpMark } from '../thread/triggers.ts';
import { withoutSecrets } from './secrets.ts';

const MAX_TEXT = 60_000;
const CLOSING =
  /\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?|reopen(?:s|ed)?)(?=[\s:*_[(]{1,20}(?:(?:[\w.-]{1,100}\/[\w.-]{1,100})?[#!]\d|https?:\/\/\S{1,300}\/(?:issues|pulls)\/\d))/gi;

/** So that the text can neither hold a secret nor pass for a run record. */
export const safeSpec = (text: string): string => withoutSecrets(text).replace(/<!--(?=\s*tend:)/gi, '&lt;!--');

/** The same, and it can neither become the spec nor swallow what follows it in a fence. */
export function safeText(given: string): string {
  const whole = safeSpec(normalized(given))
    .replace(/<!--(?=\s*opencode:spec:)/gi, '&lt;!--')
    .trim();
  const text = whole.length > MAX_TEXT ? `${whole.slice(0, MAX_TEXT).toWellFormed()}\n\n(cut short)` : whole;
  const { openFence } = readLines(text);
  return openFence ? `${text}\n${openFence}` : text;
}

/** A word between the keyword and the number keeps a merge from closing that issue. */
export const defused = (text: string): string => text.replace(CLOSING, '$1 issue');

/** The record comes before the spec, which is last. */
export function replyOf(paragraphs: string[], record: RunRecord, spec?: string): string {
  return [...paragraphs.map(safeText), recordLines(record), spec && blockOf(spec)].filter(Boolean).join('\n\n');
}

export const helpReply = ({ command }: FactorySettings, trigger: string): string =>
  `I know \`${command} plan\`, which discusses the spec, and \`${command} build\`, which implements it. Nothing was run.\n\n${helpMark(trigger)}`;
