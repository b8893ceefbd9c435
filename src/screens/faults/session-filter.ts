import { hasAllWords } from '../../ui/text/matches.ts';

/** The logs are read in slices of this length, so that keys are answered in between. */
const SLICE_MS = 12;

/** Finds the finished sessions whose text has all the words of a filter. Only the verdicts are kept. */
export class SessionFilter {
  private readonly textOf: (id: string) => string;
  private readonly onProgress: () => void;
  private query = '';
  private verdicts = new Map<string, boolean>();
  private next: NodeJS.Immediate | undefined;

  constructor(textOf: (id: string) => string, onProgress: () => void) {
    this.textOf = textOf;
    this.onProgress = onProgress;
  }

  get isSearching(): boolean {
    return this.next !== undefined;
  }

  /** Returns the matches that are known so far. If there may be more, `onProgress` is called to ask again. */
  matchesAmong(ids: string[], query: string): string[] {
    clearImmediate(this.next);
    this.next = undefined;
    if (!query) return ids;
    // A log that lacks the start of the filter also lacks the whole of it.
    if (query !== this.query)
      this.verdicts = new Map(query.startsWith(this.query) ? [...this.verdicts].filter(([, isMatch]) => !isMatch) : []);
    this.query = query;
    const deadline = performance.now() + SLICE_MS;
    for (const id of ids.filter((each) => !this.verdicts.has(each))) {
      if (performance.now() > deadline) {
        this.next = setImmediate(this.onProgress);
        break;
      }
      this.verdicts.set(id, hasAllWords(id, query) || hasAllWords(this.textOf(id), query));
    }
    return ids.filter((id) => this.verdicts.get(id));
  }
}
