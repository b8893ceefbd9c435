import type { FactorySettings } from '../settings.ts';
import { blockOf } from '../thread/blocks.ts';
import { helpMark, type Trigger } from '../thread/commands.ts';
import { normalized, readLines } from '../thread/lines.ts';
import { type RunRecord, recordLines, recordText } from '../thread/records.ts';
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

/** Makes text from a model or a command safe for a commit or a pull request, where a closing keyword would act. */
export const modelText = (text: string): string => escapeClosingKeywords(safeText(text));

/** Returns a run's reply: its paragraphs, then its record, and last the spec. */
export function replyOf(paragraphs: string[], record: RunRecord, spec?: string): string {
  return [...paragraphs.map(safeText), recordLines(record), spec && blockOf(spec)].filter(Boolean).join('\n\n');
}

export function helpReply({ command }: FactorySettings, { id, pull }: Trigger, issue: number): string {
  const known =
    pull === undefined
      ? `I know \`${command} plan\`, which discusses the spec, and \`${command} build\`, which implements it.`
      : `Here I know \`${command} fix\`, which revises this pull request. To plan or to build again, ask in #${issue}.`;
  return `${known} Nothing was run.\n\n${helpMark(id)}`;
}

/** This marks the reply to a request on a pull request, so that it is posted only once. */
export const replyMark = (trigger: string): string => `<!-- tend:reply ${trigger} -->`;

export const pullReplyOf = (paragraphs: string[], record: RunRecord): string =>
  [...paragraphs.map(modelText), `<sub>${recordText(record)}</sub>`, replyMark(record.trigger)]
    .filter(Boolean)
    .join('\n\n');
