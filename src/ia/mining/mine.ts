import { isAscii } from 'node:buffer';
import { sha256 } from '../../base/hash.ts';
import { compareText } from '../../base/text.ts';
import { withinTime } from '../../base/time-limit.ts';
import { batchesOf } from '../matching/line-filter.ts';
import { HeaderReader, messageOf } from '../matching/log-line.ts';
import { LEVELS, type Level, levelOf } from '../matching/messages.ts';
import type { Rule } from '../matching/rules.ts';
import { Miner, type Shape, type Template } from './miner.ts';
import { shapeOf } from './shapes.ts';
import { verdictOf } from './state-words.ts';

const MAX_MESSAGE_LENGTH = 2000;
const TRIED_EXAMPLES = 5;
const LIMIT_MS = 1000;
const MNEMONIC = /(?<!\w)%[A-Z][A-Z\d_]*[-:]/;
const BARS = '▁▂▃▄▅▆▇█';

export interface MinedTemplate extends Template {
  /** The id depends only on the template's text. */
  id: string;
  text: string;
  example: string;
  level: Level;
  /** This is the name of the signature that matches the template's lines, or clears on them. */
  coveredBy: string | undefined;
}

export interface Mining {
  /** Those that no signature covers come first, by severity and count. */
  templates: MinedTemplate[];
  lines: number;
  ungrouped: number;
  guessedDate: string | undefined;
  /** If it was asked for, this has the id of each line's template. A blank or ungrouped line has null. */
  assigned?: (string | null)[];
}

/** What comes before a mnemonic differs between the platforms and the relays that carry the same message. */
function bodyOf(line: string, headerEnd: number): string {
  const mnemonic = line.includes('%') ? line.search(MNEMONIC) : -1;
  const start = mnemonic < 0 ? headerEnd : mnemonic;
  return line.slice(start, start + MAX_MESSAGE_LENGTH);
}

async function forEachLine(
  chunks: AsyncIterable<Buffer>,
  name: string,
  take: (line: string) => void,
  onBlank?: () => void,
): Promise<void> {
  for await (const batches of batchesOf(chunks, name))
    for (const batch of batches)
      for (const line of batch.toString(isAscii(batch) ? 'latin1' : 'utf8', 0, batch.length - 1).split('\n')) {
        const text = line.trim();
        if (text) take(text);
        else onBlank?.();
      }
}

function coverOf({ shapes }: Template, rules: Rule[]): string | undefined {
  const lines = shapes.slice(0, TRIED_EXAMPLES).map(({ example }) => example);
  const lower = lines.join('\n').toLowerCase();
  const mayMatch = (literals: string[] | undefined): boolean =>
    literals?.some((text) => lower.includes(text.toLowerCase())) ?? true;
  const covers = ({ events }: Rule): boolean =>
    events.some(({ literals, clearing }) => mayMatch(literals) || (clearing && mayMatch(clearing.literals))) &&
    Boolean(
      withinTime(LIMIT_MS, () =>
        lines.every((line) =>
          events.some(
            ({ test, clearing }) => test(line, () => messageOf(line)) ?? clearing?.anyValues.regex.test(line),
          ),
        ),
      )?.value,
    );
  return rules.find(covers)?.signature.metadata.name;
}

function describe(template: Template, rules: Rule[]): MinedTemplate {
  const text = template.words.join(' ');
  const example = template.shapes[0]?.example ?? '';
  const [stated, verdict] = [levelOf(example, 'stamped'), verdictOf(text)];
  // A recovery often has the mnemonic, and so the level, of its fault. Many faults state no level at all.
  const raised = stated === 'info' && verdict === 'bad' ? 'warning' : stated;
  const level = verdict === 'good' ? 'info' : raised;
  return { ...template, id: sha256(text).slice(0, 6), text, example, level, coveredBy: coverOf(template, rules) };
}

const isFault = ({ level }: MinedTemplate): boolean => LEVELS.indexOf(level) >= LEVELS.indexOf('warning');

/** One level counts as much as ten times the lines, so that a single error does not hide a warning that fills the log. */
const weightOf = ({ level, count }: MinedTemplate): number => count * 10 ** LEVELS.indexOf(level);

export async function mineLog(
  chunks: AsyncIterable<Buffer>,
  name: string,
  rules: Rule[],
  now: Date,
  assigns = false,
): Promise<Mining> {
  const [miner, headers] = [new Miner(), new HeaderReader(now)];
  let lines = 0;
  const shapes: (Shape | undefined)[] | undefined = assigns ? [] : undefined;
  const take = (line: string): void => {
    const { end, device, time } = headers.read(line);
    const shape = miner.add(bodyOf(line, end), line.slice(0, MAX_MESSAGE_LENGTH), device, time);
    shapes?.push(shape);
    lines++;
  };
  await forEachLine(chunks, name, take, () => shapes?.push(undefined));
  const templates = miner
    .templates()
    .map((template) => describe(template, rules))
    .sort(
      (a, b) =>
        Number(Boolean(a.coveredBy)) - Number(Boolean(b.coveredBy)) ||
        Number(isFault(b)) - Number(isFault(a)) ||
        weightOf(b) - weightOf(a) ||
        compareText(a.text, b.text),
    );
  const ids = new Map(shapes && templates.flatMap(({ id, shapes: own }) => own.map((shape) => [shape, id])));
  const assigned = shapes?.map((shape) => (shape && ids.get(shape)) ?? null);
  return { templates, lines, ungrouped: miner.ungrouped, guessedDate: headers.guessedDate, assigned };
}

const MAX_KEPT_LINES = 20_000;

/** Reads the log again, and returns each template's lines. Of lines that say exactly the same, one is kept. */
export async function linesOf(chunks: AsyncIterable<Buffer>, name: string, templates: Template[]): Promise<string[][]> {
  const found = templates.map(() => new Map<string, string>());
  const byShape = new Map(
    templates.flatMap(({ shapes }, at) => shapes.map(({ words }) => [words.join(' '), found[at]])),
  );
  const headers = new HeaderReader(new Date());
  await forEachLine(chunks, name, (line) => {
    const body = bodyOf(line, headers.read(line).end);
    const own = line.length <= MAX_MESSAGE_LENGTH ? byShape.get(shapeOf(body).join(' ')) : undefined;
    if (own && own.size < MAX_KEPT_LINES && !own.has(body)) {
      const copy = Buffer.from(line).toString();
      own.set(copy.slice(line.length - body.length), copy);
    }
  });
  // Each shape's example is there even if the limit has cut its other lines off.
  return found.map((own, at) => [
    ...new Set([...(templates[at]?.shapes ?? []).map(({ example }) => example), ...own.values()]),
  ]);
}

export function sparkline(trend: number[]): string {
  const most = Math.max(...trend);
  return trend.map((count) => (count === 0 ? ' ' : BARS[Math.ceil((count / most) * BARS.length) - 1])).join('');
}
