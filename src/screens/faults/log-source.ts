import { plural } from '../../base/text.ts';
import { LogFile } from '../../fault/log/lines.ts';
import { type Block, type ParsedLog, parseLog, summarizeBlock } from '../../fault/log/parse.ts';
import { type Line, span, type Tone } from '../../ui/text/line.ts';

/** A longer file is shown as plain lines, since a session's log is parsed whole whenever it grows. */
const MAX_PARSED_BYTES = 1024 * 1024;
const MAX_LINE_LENGTH = 16_384;
const TONES: [RegExp, Tone][] = [
  [/^WEBEX|^NOTE|^BUNDLE_GENERATED|^COMMAND_OUTPUT|^WAITING/, 'dim'],
  [/FAIL|ESCALATION|DENIED|EXPIRED|WARNING/, 'bad'],
  [/RESOLUTION|APPROVED/, 'good'],
  [/APPROVAL/, 'title'],
];

/** A source is lines, each at a position that later appends do not move. */
export interface LogSource {
  end: number;
  /** Returns the first line at or after this position. */
  lineAt(position: number): { line: Line; next: number };
  /** Returns the position of the line before, or nothing at the top. */
  before(position: number): number | undefined;
  count(start: number, end: number): number;
  find(text: string, from: number, step: 1 | -1): Promise<number | undefined>;
}

function plainSource(file: LogFile): LogSource {
  return {
    end: file.size,
    lineAt(position) {
      const { text, next } = file.lineAt(position);
      return { line: [span(text)], next };
    },
    before: (position) => (position > 0 ? file.startOf(position - 1) : undefined),
    count: (start, end) => file.countLines(start, end),
    find: (text, from, step) => file.find(text, from, step),
  };
}

/** Returns one entry for each line of the block, with nothing for a line that is folded away. */
function blockLines(lines: string[], block: Block, isFolded: boolean): (Line | undefined)[] {
  const tone = TONES.find(([event]) => event.test(block.event))?.[1] ?? 'strong';
  const { label, detail } = summarizeBlock(block);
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

function sessionSource({ lines, blocks }: ParsedLog, isFolded: boolean): LogSource {
  const unfinished = lines.at(-1) ? [[span(lines.at(-1) ?? '')]] : [];
  const shown = [
    ...blocks.flatMap((block) => (block.end < lines.length ? blockLines(lines, block, isFolded) : [])),
    ...unfinished,
  ];
  const nearest = (from: number, step: 1 | -1, isWanted = (_at: number): boolean => true): number | undefined => {
    for (let at = from; at >= 0 && at < shown.length; at += step) if (shown[at] && isWanted(at)) return at;
    return undefined;
  };
  const end = (nearest(shown.length - 1, -1) ?? -1) + 1;
  return {
    end,
    lineAt(position) {
      const at = nearest(position, 1) ?? end;
      return { line: shown[at] ?? [], next: at + 1 };
    },
    before: (position) => nearest(Math.min(position, end) - 1, -1),
    count: (start, stop) => shown.slice(start, stop).filter(Boolean).length,
    find: async (text, from, step) =>
      nearest(step > 0 ? from : from - 1, step, (at) => Boolean(lines[at]?.toLowerCase().includes(text.toLowerCase()))),
  };
}

/** Reads the lines of a file as it is now: a session's log in brief, and any other as it stands. */
export class LogReader {
  readonly file: LogFile;
  /** This is set if the file is a session's log. */
  parsed: ParsedLog | undefined;
  private readonly mayBeSession: boolean;
  private latest: { stamp: string; source: LogSource } | undefined;

  constructor(path: string) {
    this.file = new LogFile(path);
    this.mayBeSession = path.endsWith('.md');
  }

  /** Positions hold for as long as this stays the same. */
  get epoch(): string {
    return `${this.file.generation} ${this.parsed !== undefined}`;
  }

  source(isFolded: boolean): LogSource {
    const { file } = this;
    file.refresh();
    const stamp = `${file.stamp} ${isFolded}`;
    if (this.latest?.stamp === stamp) return this.latest.source;
    const isSmall = this.mayBeSession && file.size <= MAX_PARSED_BYTES;
    const parsed = isSmall ? parseLog(new TextDecoder().decode(file.read(0, file.size), { stream: true })) : undefined;
    const hasLongLine = parsed?.lines.some(({ length }) => length > MAX_LINE_LENGTH);
    this.parsed = !hasLongLine && parsed?.blocks.some(({ clock }) => clock) ? parsed : undefined;
    this.latest = { stamp, source: this.parsed ? sessionSource(this.parsed, isFolded) : plainSource(file) };
    return this.latest.source;
  }
}
