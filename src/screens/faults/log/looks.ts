import { isoTime } from '../../../base/times.ts';
import type { OpenLog } from '../../../fault/viewer/open-log.ts';
import { type JsonLine, parseJsonLine } from '../../../ia/matching/json-lines.ts';
import { isContinuation, type Level, levelOf } from '../../../ia/matching/messages.ts';
import { type Line, span, type Tone } from '../../../ui/text/line.ts';
import { readSessionLines, type SessionLines } from './session-lines.ts';

const TONES: Record<Level, Tone> = { error: 'bad', warning: 'warning', info: 'plain', debug: 'dim' };
const LEVEL_WIDTH = 6;

/** Says how the lines of one log look. */
export class LogLooks {
  readonly log: OpenLog;
  /** Only a session's log has these. */
  session: SessionLines | undefined;
  private isFolded = true;
  private stamp = '';

  constructor(log: OpenLog) {
    this.log = log;
  }

  /** Takes in a change to the file or to the folding, and returns whether there was one. */
  refresh(isFolded: boolean): boolean {
    const { file, layout } = this.log;
    const stamp = `${file.stamp} ${file.end} ${file.isGone} ${isFolded}`;
    if (stamp === this.stamp) return false;
    this.stamp = stamp;
    this.isFolded = isFolded;
    this.session = layout === 'session' ? readSessionLines(file, isFolded) : undefined;
    return true;
  }

  hides(offset: number): boolean {
    return this.session !== undefined && !this.session.lines.has(offset);
  }

  lineAt(offset: number): Line {
    const { log, session } = this;
    if (session) return session.lines.get(offset) ?? [];
    const { text } = log.file.lineAt(offset);
    const first = isContinuation(text, log.layout) ? log.file.lineAt(log.messageStart(offset)).text : text;
    const level = levelOf(first, log.layout);
    const json = parseJsonLine(text);
    return json?.message === undefined ? [span(text, TONES[level])] : this.jsonLine(json, level, offset);
  }

  private jsonLine({ time = '', level: written, message = '', others }: JsonLine, level: Level, offset: number): Line {
    const at = /^[\d.]+$/.test(time) ? this.log.timeAt(offset) : Number.NaN;
    const name = written && !/^\d+$/.test(written) ? written : level;
    const fields = others.flatMap(([key, value]) => [span(` ${key}=`, 'dim'), span(value)]);
    const folded = others.length > 0 ? [span(` +${others.length}`, 'dim')] : [];
    return [
      span(time && `${Number.isFinite(at) ? isoTime(at) : time} `, 'dim'),
      span(`${name.toUpperCase()} `.padEnd(LEVEL_WIDTH) + message.trimEnd(), TONES[level]),
      ...(this.isFolded ? folded : fields),
    ];
  }
}
