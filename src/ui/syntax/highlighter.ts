import { Worker } from 'node:worker_threads';
import { assetUrl } from '../../base/assets.ts';
import { Store } from '../stores/store.ts';
import { type Code, type Line, type Span, span, type Tone } from '../text/line.ts';
import { hasColor } from '../theme.ts';
import { languageOf } from './languages.ts';
import { type Runs, SYNTAX_TONES } from './runs.ts';

/** A longer text is shown without colours. */
const MAX_TEXT_LENGTH = 500_000;
/** The cache is emptied when its texts are longer than this together. */
const MAX_CACHED_LENGTH = 4_000_000;
/** Holding `j` down must not colour every file that passes. */
const PAUSE_MS = 60;
const MAX_BATCH = 300;

const keys = new WeakMap<Code, string>();

/** Each row of a file asks for its key, so that is built only once. */
function keyOf(code: Code): string {
  const key = keys.get(code) ?? `${code.language}\n${code.text}`;
  keys.set(code, key);
  return key;
}

/** Keeps the syntax colours of the texts in view. It works them out on another thread, and changes when some arrive. */
class Highlighter extends Store {
  private readonly known = new Map<string, Runs>();
  private readonly wanted = new Map<string, Code>();
  private cachedLength = 0;
  /** These are the keys of the batch that the thread is working on. */
  private working: string[] | undefined;
  private hasFailed = false;
  private worker: Worker | undefined;
  private timer: NodeJS.Timeout | undefined;

  /** Returns the colours if they are known, and otherwise asks for them. */
  runsOf(code: Code): Runs | undefined {
    const key = keyOf(code);
    const runs = this.known.get(key);
    if (runs || this.hasFailed || this.wanted.has(key) || this.working?.includes(key)) return runs;
    this.wanted.set(key, code);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sendBatch(), PAUSE_MS).unref();
    return undefined;
  }

  private sendBatch(): void {
    if (this.working || this.wanted.size === 0) return;
    const batch = [...this.wanted].slice(-MAX_BATCH);
    this.wanted.clear();
    this.working = batch.map(([key]) => key);
    this.worker ??= this.startWorker();
    this.worker.postMessage(batch.map(([, code]) => code));
  }

  private startWorker(): Worker {
    const resourceLimits = { maxYoungGenerationSizeMb: 1 };
    const worker = new Worker(assetUrl('syntax-worker.js'), { execArgv: [], resourceLimits });
    worker.on('message', (results: Runs[]) => this.receive(results));
    // Text is still readable without colours.
    worker.on('error', () => {
      this.hasFailed = true;
    });
    worker.unref();
    return worker;
  }

  private receive(results: Runs[]): void {
    if (this.cachedLength > MAX_CACHED_LENGTH) {
      this.known.clear();
      this.cachedLength = 0;
    }
    for (const [index, runs] of results.entries()) {
      const key = this.working?.[index] ?? '';
      this.known.set(key, runs);
      this.cachedLength += key.length;
    }
    this.working = undefined;
    this.changed();
    this.sendBatch();
  }
}

export const highlighter = new Highlighter();

/** Returns the text as code, if `name` is a path or a fence's name in a language that has colours. */
export function codeOf(text: string, name: string): Code | undefined {
  const language = languageOf(name);
  return hasColor && language && text.length <= MAX_TEXT_LENGTH ? { text, language } : undefined;
}

/** Returns a span for one line of the code, or for the start of that line. */
export function codeSpan(text: string, code: Code | undefined, line: number, tone?: Tone): Span {
  return code ? { text, tone, syntax: { code, line } } : span(text, tone);
}

/** Returns a whole text as spans that will get its syntax colours. */
export function codeText(text: string, name: string, tone?: Tone): Line {
  const code = codeOf(text, name);
  if (!code) return [span(text, tone)];
  return text.split('\n').flatMap((line, index) => [span(index > 0 ? '\n' : ''), codeSpan(line, code, index, tone)]);
}

export const hasCode = (line: Line): boolean => line.some(({ syntax }) => syntax);

function coloredPieces(piece: Span): Line {
  const colors = piece.syntax && highlighter.runsOf(piece.syntax.code);
  if (!piece.syntax || !colors) return [piece];
  const { runs, lineStarts } = colors;
  const { line, column = 0 } = piece.syntax;
  const pieces: Line = [];
  let rest = piece.text;
  let skipped = 0;
  for (let index = lineStarts[line] ?? runs.length; rest && index < (lineStarts[line + 1] ?? runs.length); index += 2) {
    const skip = Math.min(runs[index] ?? 0, column - skipped);
    const length = (runs[index] ?? 0) - skip;
    skipped += skip;
    if (length > 0) pieces.push(span(rest.slice(0, length), SYNTAX_TONES[runs[index + 1] ?? 0]));
    rest = rest.slice(length);
  }
  return rest ? [...pieces, span(rest)] : pieces;
}

/** Gives the line's code the syntax colours that are ready. */
export const withSyntax = (line: Line): Line => (hasCode(line) ? line.flatMap(coloredPieces) : line);
