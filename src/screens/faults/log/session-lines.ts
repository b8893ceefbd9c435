import { plural } from '../../../base/text.ts';
import { type Block, type ParsedLog, parseLog, summarizeBlock } from '../../../fault/log/parse.ts';
import type { LogFile } from '../../../fault/viewer/log-file.ts';
import { NEWLINE } from '../../../fault/viewer/parts.ts';
import { type Line, span, type Tone } from '../../../ui/text/line.ts';

/** A longer file is shown as plain lines, since a session's log is parsed whole whenever it grows. */
const MAX_PARSED_BYTES = 1024 * 1024;
const MAX_LINE_LENGTH = 16_384;
const TONES: [RegExp, Tone][] = [
  [/^WEBEX|^NOTE|^BUNDLE_GENERATED|^COMMAND_OUTPUT|^WAITING/, 'dim'],
  [/FAIL|ESCALATION|DENIED|EXPIRED|WARNING/, 'bad'],
  [/RESOLUTION|APPROVED/, 'good'],
  [/APPROVAL/, 'title'],
];

export interface SessionLines {
  parsed: ParsedLog;
  /** Maps the offset of each line that is not folded away to its look. */
  lines: Map<number, Line>;
}

/** Returns one entry for each line of the block, with nothing for a line that is folded away. */
function blockLines(lines: string[], block: Block, isFolded: boolean): (Line | undefined)[] {
  const tone = TONES.find(([event]) => event.test(block.event))?.[1] ?? 'strong';
  const { label, detail } = summarizeBlock(block);
  if (isFolded && /^WEBEX/.test(block.event) && block.fields.get('status') === 'skipped')
    return Array(block.end - block.start).fill(undefined);
  let isFenced = false;
  return lines.slice(block.start, block.end).map((text, at): Line | undefined => {
    const isHeading = at === 0 && /^\s*## /.test(text);
    const isFence = /^ {0,6}(```|~~~)/.test(text);
    if (isFence) isFenced = !isFenced;
    if (!isFolded && isHeading) return [span(text, tone)];
    if (!isFolded && isFence) return [span(text, 'dim')];
    if (!isFolded) return [span(isFenced ? text.replace(/^ {8}/, '  ') : text)];
    if (isHeading)
      return [
        span(`${block.clock ?? ' '.repeat(8)} `, 'dim'),
        span(label, tone),
        span(`  ${detail}`, /^WEBEX/.test(block.event) ? 'dim' : 'plain'),
      ];
    const indented = (words: string, look: Tone): Line => [span(`${' '.repeat(9)}${words}`, look)];
    const isOutput = isFence && isFenced && !block.event.includes('APPROVAL');
    if (isOutput) return indented(`▸ ${plural(block.fenced.length, 'line')} of output`, 'dim');
    if (isFence || isFenced || text.trim() === '') return undefined;
    const [field, evidence] =
      /^\s*[-*] +(?:\*\*)?(?:evidence(?:\*\*)?:(?:\*\*)? *(.*)|[\w -]+(?:\*\*)?:)/.exec(text) ?? [];
    if (field) return evidence && !/STEP|APPROVAL/.test(block.event) ? indented(evidence, 'plain') : undefined;
    const subheading = /^### (.*)/.exec(lines[block.start + at - 1] ?? '')?.[1];
    if (subheading) return [...indented(`${subheading}: `, 'dim'), span(text)];
    return /^(#|###) /.test(text) ? undefined : indented(text, 'plain');
  });
}

export function readSessionLines(file: LogFile, isFolded: boolean): SessionLines | undefined {
  if (file.end - file.start > MAX_PARSED_BYTES) return undefined;
  const bytes = file.read(file.start, file.end);
  const parsed = parseLog(new TextDecoder().decode(bytes, { stream: true }));
  const { lines: texts, blocks } = parsed;
  if (texts.some(({ length }) => length > MAX_LINE_LENGTH)) return undefined;
  const unfinished = texts.at(-1) ? [[span(texts.at(-1) ?? '')]] : [];
  const looks = blocks.flatMap((block) => (block.end < texts.length ? blockLines(texts, block, isFolded) : []));
  const lines = new Map<number, Line>();
  let offset = 0;
  for (const line of [...looks, ...unfinished]) {
    if (line) lines.set(file.start + offset, line);
    offset = bytes.indexOf(NEWLINE, offset) + 1;
  }
  return { parsed, lines };
}
