import type { FactorySettings } from '../settings.ts';
import { blockOf } from '../thread/blocks.ts';
import { normalized, readLines } from '../thread/lines.ts';
import { type RunRecord, recordLines } from '../thread/records.ts';
import { helpMark } from '../thread/triggers.ts';
import { withoutSecrets } from './secrets.ts';

const MAX_TEXT = 60_000;
const CLOSING_KEYWORD = /close[sd]?|fix(?:e[sd])?|resolve[sd]?|reopen(?:s|ed)?/.source;
const ISSUE_REFERENCE = /(?:[\w.-]{1,100}\/[\w.-]{1,100})?[#!]\d|https?:\/\/\S{1,300}\/(?:issues|pulls)\/\d/.source;
const CLOSING = new RegExp(String.raw`\b(${CLOSING_KEYWORD})(?=[\s:*_[(]{1,20}(?:${ISSUE_REFERENCE}))`, 'gi');

/** Masks secrets, and escapes anything that could be taken for a run record. */
export const safeSpec = (text: string): string => withoutSecrets(text).replace(/<!--(?=\s*tend:)/gi, '&lt;!--');

/** Does what `safeSpec` does. It also escapes spec markers, limits the length and closes an open code fence. */
export function safeText(given: string): string {
  const whole = safeSpec(normalized(given))
    .replace(/<!--(?=\s*opencode:spec:)/gi, '&lt;!--')
    .trim();
  const text = whole.length > MAX_TEXT ? `${whole.slice(0, MAX_TEXT).toWellFormed()}\n\n(cut short)` : whole;
  const { openFence } = readLines(text);
  return openFence ? `${text}\n${openFence}` : text;
}

/** Puts a word between a closing keyword and an issue's number, so that a merge does not close that issue. */
export const escapeClosingKeywords = (text: string): string => text.replace(CLOSING, '$1 issue');

/** Returns a run's reply: its paragraphs, then its record, and last the spec. */
export function replyOf(paragraphs: string[], record: RunRecord, spec?: string): string {
  return [...paragraphs.map(safeText), recordLines(record), spec && blockOf(spec)].filter(Boolean).join('\n\n');
}

export const helpReply = ({ command }: FactorySettings, trigger: string): string =>
  `I know \`${command} plan\`, which discusses the spec, and \`${command} build\`, which implements it. Nothing was run.\n\n${helpMark(trigger)}`;
