import { TendError } from '../../base/errors.ts';
import { withinTime } from '../../base/time-limit.ts';

const NEWLINE = 10;
const MAX_LINE_BYTES = 1024 * 1024;
/** Small enough for V8's young heap, where a string costs least. */
const BATCH_BYTES = 48 * 1024;
const CHUNK_LIMIT_MS = 2000;
/** Clues that start alike cost little more than one, and a longer clue excludes no more lines in practice. */
const CLUE_LENGTH = 24;

/** Something to try on lines. */
export interface Probe {
  /** Texts of which a line has to hold one. With none, every line is tried. */
  clues: string[] | undefined;
  ignoresCase: boolean;
  /** Returns what to do about the line, if anything. It may be interrupted and called again, so it changes nothing itself. */
  try(text: string, line: number): (() => void) | undefined;
  /** It ran away on this line, and had to be interrupted. */
  stop(line: number): void;
}

/** Finds the lines that hold one of many texts, and the probes that asked for those. */
class Clues {
  private readonly regex: RegExp;
  private readonly probes = new Map<string, number[]>();

  constructor(all: Probe[], ignoresCase: boolean) {
    for (const [at, probe] of all.entries()) {
      for (const clue of probe.ignoresCase === ignoresCase ? (probe.clues ?? []) : []) {
        const text = clue.slice(0, CLUE_LENGTH);
        const key = ignoresCase ? text.toLowerCase() : text;
        this.probes.set(key, [...(this.probes.get(key) ?? []), at]);
      }
    }
    // The longest at a place is found first, and stands also for the clues that it starts with.
    const texts = [...this.probes.keys()].sort().reverse();
    for (const text of texts)
      this.probes.set(text, [
        ...new Set(texts.flatMap((other) => (text.startsWith(other) ? (this.probes.get(other) ?? []) : []))),
      ]);
    this.regex = new RegExp(texts.map((text) => text.replace(/\W/g, '\\$&')).join('|'), ignoresCase ? 'gi' : 'g');
  }

  /** Adds the probes to try, under the offset of each line. */
  collect(batch: string, found: Map<number, number[]>): void {
    const { regex, probes } = this;
    regex.lastIndex = 0;
    for (let match = probes.size > 0 && regex.exec(batch); match; match = regex.exec(batch)) {
      const start = batch.lastIndexOf('\n', match.index) + 1;
      const own = probes.get(regex.ignoreCase ? match[0].toLowerCase() : match[0]) ?? [];
      const earlier = found.get(start);
      found.set(start, earlier ? [...new Set([...earlier, ...own])] : own);
      regex.lastIndex = match.index + 1;
    }
  }
}

/** Whole lines, in pieces of about the batch size. Only a line that spans two chunks is copied. */
async function* batchesOf(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<Buffer[]> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const batches: Buffer[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE) + 1; end > start; ) {
      batches.push(start === 0 ? Buffer.concat([rest, chunk.subarray(0, end)]) : chunk.subarray(start, end));
      start = end;
      end = chunk.indexOf(NEWLINE, start + BATCH_BYTES) + 1 || chunk.lastIndexOf(NEWLINE) + 1;
    }
    rest = Buffer.concat([...(start === 0 ? [rest] : []), chunk.subarray(start)]);
    if (rest.length > MAX_LINE_BYTES)
      throw new TendError('a line is over 1 MB long, so this is no log.', { place: { file: name } });
    yield batches;
  }
  if (rest.length > 0) yield [Buffer.concat([rest, Buffer.from('\n')])];
}

/** Gives each line, in order, to the probes that it could interest, in theirs. Most lines are never decoded. Gives the count of lines. */
export async function sift(chunks: AsyncIterable<Buffer>, name: string, probes: Probe[]): Promise<number> {
  const sieves = [new Clues(probes, false), new Clues(probes, true)];
  const always = probes.flatMap(({ clues }, at) => (clues ? [] : at));
  let line = 0;

  const collectTries = (bytes: Buffer, tries: Try[]): void => {
    const batch = bytes.toString('latin1');
    if (line === 0) requireText(batch, name);
    const found = new Map<number, number[]>();
    for (const sieve of sieves) sieve.collect(batch, found);
    const starts = [...found.keys()].sort((a, b) => b - a);
    let next = starts.pop() ?? -1;
    for (let start = 0, end = batch.indexOf('\n'); end >= 0; start = end + 1, end = batch.indexOf('\n', start)) {
      line++;
      if (start !== next && always.length === 0) continue;
      const asked = found.get(start);
      if (asked) next = starts.pop() ?? -1;
      const text = bytes.toString('utf8', start, batch[end - 1] === '\r' ? end - 1 : end);
      const interested = asked ? [...asked, ...always].sort((a, b) => a - b) : always;
      tries.push({ text: line === 1 ? text.replace(/^\uFEFF/, '') : text, line, interested, actions: [] });
    }
  };
  for await (const batches of batchesOf(chunks, name)) {
    const tries: Try[] = [];
    for (const batch of batches) collectTries(batch, tries);
    runTries(tries, probes);
    for (const { actions } of tries) for (const action of actions) action();
  }
  return line;
}

/** One line, and the positions of the probes that it could interest. */
interface Try {
  text: string;
  line: number;
  interested: number[];
  actions: (() => void)[];
}

/** Only matching runs under the time limit, since a pause of the process can interrupt that at any point. */
function runTries(tries: Try[], probes: Probe[]): void {
  let done = 0;
  let running: Probe | undefined;
  const tryTheRest = (): void => {
    for (let current = tries[done]; current; current = tries[++done]) {
      const actions: Try['actions'] = [];
      for (const at of current.interested) {
        running = probes[at];
        const action = running?.try(current.text, current.line);
        if (action) actions.push(action);
      }
      current.actions = actions;
    }
  };
  while (done < tries.length && !withinTime(CHUNK_LIMIT_MS, tryTheRest)) {
    const stuck = tries[done];
    if (stuck) running?.stop(stuck.line);
  }
}

/** These would otherwise read as a log in which nothing happened. */
function requireText(start: string, name: string): void {
  const problem = start.startsWith('\x1f\x8b')
    ? 'it is compressed. Pipe it in: zcat FILE | tend ia scan -'
    : /^(\xff\xfe|\xfe\xff)/.test(start)
      ? 'it is UTF-16. Save it as UTF-8.'
      : /^[^\r\n]+\r[^\r\n]+\r[^\n]*\n$/.test(start) &&
        "its lines end in CR alone. Pipe it in: tr '\\r' '\\n' < FILE | tend ia scan -";
  if (problem) throw new TendError(problem, { place: { file: name } });
}
