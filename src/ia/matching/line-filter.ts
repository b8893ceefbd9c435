import { TendError } from '../../base/errors.ts';
import { withinTime } from '../../base/time-limit.ts';

const NEWLINE = 10;
const MAX_LINE_BYTES = 1024 * 1024;
/** A batch is small enough for V8's young generation, where strings are cheapest. */
const BATCH_BYTES = 48 * 1024;
const CHUNK_LIMIT_MS = 2000;
/** Literals are cut to this length, which keeps a whole mnemonic. Longer ones exclude no more lines in practice. */
const MAX_LITERAL_LENGTH = 48;

/** A matcher tests lines against one pattern. */
export interface LineMatcher {
  /** A line is tested only if it contains one of these texts. If this is undefined, every line is tested. */
  literals: string[] | undefined;
  ignoresCase: boolean;
  /** The line after any tested line is tested too, if it contains this text. That is cheaper than a search of all lines. */
  sequel?: string;
  /**
   * Returns the action to take for the line, if any. It must have no side effects, because it may be interrupted and
   * called again.
   */
  try(text: string, line: number): (() => void) | undefined;
  /** This is called when the matcher timed out on a line and was interrupted. */
  stop(line: number): void;
}

/** Finds the lines that contain one of many literals, and the matchers that require those literals. */
class LiteralFilter {
  private readonly regex: RegExp;
  private readonly matchers = new Map<string, number[]>();

  constructor(all: LineMatcher[], ignoresCase: boolean) {
    for (const [at, matcher] of all.entries()) {
      for (const literal of matcher.ignoresCase === ignoresCase ? (matcher.literals ?? []) : []) {
        const text = literal.slice(0, MAX_LITERAL_LENGTH);
        const key = ignoresCase ? text.toLowerCase() : text;
        this.matchers.set(key, [...(this.matchers.get(key) ?? []), at]);
      }
    }
    // The regex finds only the longest literal at a position, so that one takes on the matchers of its prefixes.
    const texts = [...this.matchers.keys()].sort().reverse();
    for (const text of texts) {
      const ofPrefixes = Array.from(text, (_, at) => this.matchers.get(text.slice(0, at + 1)) ?? []);
      this.matchers.set(text, [...new Set(ofPrefixes.flat())]);
    }
    this.regex = new RegExp(texts.map((text) => text.replace(/\W/g, '\\$&')).join('|'), ignoresCase ? 'gi' : 'g');
  }

  /** Adds the indexes of the matchers to run to `found`, keyed by the offset of each line. */
  collect(batch: string, found: Map<number, number[]>): void {
    const { regex, matchers } = this;
    regex.lastIndex = 0;
    for (let match = matchers.size > 0 && regex.exec(batch); match; match = regex.exec(batch)) {
      const start = batch.lastIndexOf('\n', match.index) + 1;
      const own = matchers.get(regex.ignoreCase ? match[0].toLowerCase() : match[0]) ?? [];
      const earlier = found.get(start);
      found.set(start, earlier ? [...new Set([...earlier, ...own])] : own);
      regex.lastIndex = match.index + 1;
    }
  }
}

/**
 * Splits the chunks into batches of whole lines, each about `BATCH_BYTES` long. Only a line that spans two chunks is
 * copied.
 */
export async function* batchesOf(chunks: AsyncIterable<Buffer>, name: string): AsyncGenerator<Buffer[]> {
  let rest: Buffer = Buffer.alloc(0);
  let isChecked = false;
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
      throw new TendError('a line is over 1 MB long, so this is not a log.', { place: { file: name } });
    if (!isChecked && batches[0]) requireText(batches[0].toString('latin1'), name);
    isChecked ||= batches.length > 0;
    yield batches;
  }
  const last = Buffer.concat([rest, Buffer.from('\n')]);
  if (!isChecked) requireText(last.toString('latin1'), name);
  if (rest.length > 0) yield [last];
}

/** Passes each line to the matchers that could match it, keeping the order of both. Most lines are never decoded. */
export class LineFilter {
  /** This is the number of the last line that was read. */
  line: number;
  private readonly matchers: LineMatcher[];
  private readonly filters: LiteralFilter[];
  private readonly always: number[];
  private readonly sequels: { at: number; text: string }[];
  private lastTested: number;

  constructor(matchers: LineMatcher[], line = 0) {
    this.line = line;
    // The filter that this one replaces may have tested the last line.
    this.lastTested = line;
    this.matchers = matchers;
    this.filters = [new LiteralFilter(matchers, false), new LiteralFilter(matchers, true)];
    this.always = matchers.flatMap(({ literals }, at) => (literals ? [] : at));
    this.sequels = matchers.flatMap(({ sequel: text }, at) => (text ? { at, text } : []));
  }

  /** Each batch must end with a line break. */
  match(batches: Buffer[]): void {
    const candidates: Candidate[] = [];
    for (const batch of batches) this.collect(batch, candidates);
    runMatchers(candidates, this.matchers);
    for (const { actions } of candidates) for (const action of actions) action();
  }

  private collect(bytes: Buffer, candidates: Candidate[]): void {
    const { always } = this;
    const batch = bytes.toString('latin1');
    const found = new Map<number, number[]>();
    for (const filter of this.filters) filter.collect(batch, found);
    const starts = [...found.keys()].sort((a, b) => b - a);
    let next = starts.pop() ?? -1;
    let { line } = this;
    for (let start = 0, end = batch.indexOf('\n'); end >= 0; start = end + 1, end = batch.indexOf('\n', start)) {
      line++;
      const followsTested = line === this.lastTested + 1;
      if (start !== next && always.length === 0 && !followsTested) continue;
      const asked = found.get(start);
      if (asked) next = starts.pop() ?? -1;
      const sequels = followsTested ? this.sequelsIn(batch.slice(start, end)) : [];
      if (!asked && always.length === 0 && sequels.length === 0) continue;
      this.lastTested = line;
      const text = bytes.toString('utf8', start, batch[end - 1] === '\r' ? end - 1 : end);
      const matcherIndexes =
        asked || sequels.length > 0 ? [...(asked ?? []), ...always, ...sequels].sort((a, b) => a - b) : always;
      candidates.push({ text: line === 1 ? text.replace(/^\uFEFF/, '') : text, line, matcherIndexes, actions: [] });
    }
    this.line = line;
  }

  private sequelsIn(line: string): number[] {
    return this.sequels.filter(({ text }) => line.includes(text)).map(({ at }) => at);
  }
}

/** A candidate is one line with the indexes of the matchers that could match it. */
interface Candidate {
  text: string;
  line: number;
  matcherIndexes: number[];
  actions: (() => void)[];
}

/**
 * Runs the matchers on the candidates. The actions run later, outside the time limit, because a pause of the process
 * can trip the limit at any point.
 */
function runMatchers(candidates: Candidate[], matchers: LineMatcher[]): void {
  let done = 0;
  let running: LineMatcher | undefined;
  const tryTheRest = (): void => {
    for (let current = candidates[done]; current; current = candidates[++done]) {
      const actions: Candidate['actions'] = [];
      for (const at of current.matcherIndexes) {
        running = matchers[at];
        const action = running?.try(current.text, current.line);
        if (action) actions.push(action);
      }
      current.actions = actions;
    }
  };
  while (done < candidates.length && !withinTime(CHUNK_LIMIT_MS, tryTheRest)) {
    const stuck = candidates[done];
    if (stuck) running?.stop(stuck.line);
  }
}

/** Throws for file formats that would otherwise look like a log without faults. */
function requireText(start: string, name: string): void {
  const unreadable = (problem: string): TendError => new TendError(problem, { place: { file: name } });
  if (start.startsWith('\x1f\x8b')) throw unreadable('it is compressed. Pipe it in: zcat FILE | tend ia scan -');
  if (/^(\xff\xfe|\xfe\xff)/.test(start)) throw unreadable('it is UTF-16. Save it as UTF-8.');
  if (/^[^\r\n]+\r[^\r\n]+\r[^\n]*\n$/.test(start))
    throw unreadable("its lines end in CR alone. Pipe it in: tr '\\r' '\\n' < FILE | tend ia scan -");
}
