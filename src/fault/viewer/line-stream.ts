import { UNKNOWN } from './log-index.ts';
import type { OpenLog } from './open-log.ts';
import { offsetOf, type Place, type Selection } from './selection.ts';

const BATCH_LENGTH = 64 * 1024;

/** Returns a line with its line break, after the name of its log if there are several. A piece of a long line has neither. */
export function exportedLine(logs: OpenLog[], place: Place): string {
  const [log, offset] = [logs[place.log], offsetOf(place)];
  if (!log) return '';
  const { file, name } = log;
  const { text, next, isWhole } = file.lineAt(offset);
  const prefix = logs.length > 1 && file.isLineStart(offset) ? `${name}: ` : '';
  return `${prefix}${text}${isWhole || next >= file.end ? '\n' : ''}`;
}

/** Reads the chosen lines of some logs in order, for a file or a pipe. It goes on where it stopped. */
export class LineStream {
  offsets: number[];
  /** This counts the lines that have been read. */
  count = 0;
  private readonly lines: Selection;

  constructor(lines: Selection, offsets: number[]) {
    this.lines = lines;
    this.offsets = offsets;
  }

  /** Yields texts of many lines each. Unless this is the last time, a line that is still being written is left for the next. */
  async *untilEnd(isLast: boolean, format = exportedLine): AsyncGenerator<string> {
    for (let text = await this.batch(isLast, format); text; text = await this.batch(isLast, format)) yield text;
  }

  private batch(isLast: boolean, format: typeof exportedLine): Promise<string | undefined> {
    const { lines } = this;
    return lines.known(() => {
      let text = '';
      while (text.length < BATCH_LENGTH) {
        const place = lines.firstFrom(this.offsets, isLast ? undefined : isUnfinished);
        if (place === UNKNOWN) return text || UNKNOWN;
        if (!place) break;
        const line = format(lines.logs, place);
        text += line;
        this.count += Number(line.endsWith('\n'));
        this.offsets = lines.past(place);
      }
      return text;
    });
  }
}

function isUnfinished({ file }: OpenLog, offset: number): boolean {
  const { next, isWhole } = file.lineAt(offset);
  return !isWhole && next >= file.end;
}
