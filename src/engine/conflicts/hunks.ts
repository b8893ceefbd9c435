import { TendError } from '../../base/errors.ts';
import type { Trio } from '../annotations/merge/three-way.ts';
import { SIDES, type Side } from '../annotations/store/markers.ts';

// Finds the hunks of a file that has conflict markers. Every text here holds one byte in each character.

export const DEFAULT_MARKER_SIZE = 7;
/** A hunk that can be read in more ways than this is reported as ambiguous without comparing them. */
const MAX_READINGS = 2000;
const MAX_OPENERS = 8;
/** A side scores this if its version has its lines, between the same two lines. */
const FULL_SCORE = 2;

/** This is a stretch of a text, from `start` up to `end`. */
export interface Range {
  start: number;
  end: number;
}

/** A hunk is one conflict, with its markers. Each side is exactly what taking it puts in their place. */
export interface Hunk extends Range, Record<Side, string> {
  /** The id stays the same while other parts of the file change. See `withKeptIds`. */
  id: number;
  /** This is the line of the first marker, counted from 1. */
  line: number;
  /** Only the styles diff3 and zdiff3 have a base. */
  base: string | undefined;
  newline: string;
}

interface Marker extends Range {
  sign: string;
  size: number;
  line: number;
  /** One of the merged versions has this very line, so it may be ordinary content. */
  mayBeContent: boolean;
}

interface Reading {
  opener: Marker;
  baseMarker: Marker | undefined;
  divider: Marker;
  closer: Marker;
}

let latestId = 0;

const withoutCr = (text: string): string => text.replaceAll('\r\n', '\n');

export const hasSameSides = (a: Hunk, b: Hunk): boolean => SIDES.every((side) => a[side] === b[side]);

export function countNewlines(text: string, { start, end }: Range): number {
  let count = 0;
  for (let at = text.indexOf('\n', start); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Returns the lines that have the form of a marker, each with its place and without its line ending. */
function markerLines(text: string, leastSize: number): (Range & { run: string; content: string })[] {
  const pattern = new RegExp(String.raw`\n(([<|=>])\2{${leastSize - 1},})( [^\n]*|\r)?(?=\n|$)`, 'g');
  return [...`\n${text}`.matchAll(pattern)].flatMap(({ 0: whole, 1: run = '', 3: label = '', index }) => {
    if (run.startsWith('=') && label.trim() !== '') return [];
    return { start: index, end: Math.min(text.length, index + whole.length), run, content: whole.trim() };
  });
}

function markersIn(text: string, versions: string[], configuredSize: number): Marker[] {
  const leastSize = Math.min(configuredSize, DEFAULT_MARKER_SIZE);
  const contents = new Set(
    versions.flatMap((version) => markerLines(version, leastSize).map(({ content }) => content)),
  );
  let previous = { start: 0, line: 1 };
  const markers = markerLines(text, leastSize).map(({ start, end, run, content }): Marker => {
    previous = { start, line: previous.line + countNewlines(text, { start: previous.start, end: start }) };
    return { ...previous, end, sign: run.charAt(0), size: run.length, mayBeContent: contents.has(content) };
  });
  // Git makes its markers longer around a rename, and the attribute may have been changed by this very merge.
  const size = markers.find(({ sign, mayBeContent }) => sign === '<' && !mayBeContent)?.size ?? configuredSize;
  return markers.filter((marker) => marker.size === size);
}

/** Returns every way to read the markers before a closer, in which only lines that may be content are left over. */
function readingsOf(openers: Marker[], pending: Marker[], closer: Marker): Reading[] {
  const readings: Reading[] = [];
  for (const opener of openers) {
    const inside = pending.slice(pending.indexOf(opener) + 1);
    const certain = inside.filter(({ mayBeContent }) => !mayBeContent);
    const baseMarkers = inside.filter(({ sign }) => sign === '|');
    for (const divider of inside.filter(({ sign }) => sign === '=')) {
      for (const baseMarker of [undefined, ...baseMarkers.filter(({ start }) => start < divider.start)]) {
        if (certain.every((marker) => marker === divider || marker === baseMarker))
          readings.push({ opener, baseMarker, divider, closer });
      }
      if (readings.length > MAX_READINGS) return readings;
    }
  }
  return readings;
}

function sectionsOf(text: string, { opener, baseMarker, divider, closer }: Reading): Pick<Hunk, keyof Trio> {
  return {
    ours: text.slice(opener.end, (baseMarker ?? divider).start),
    base: baseMarker && text.slice(baseMarker.end, divider.start),
    theirs: text.slice(divider.end, closer.start),
  };
}

class HunkFinder {
  private readonly text: string;
  private readonly file: string;
  private readonly versions: Partial<Trio<string>>;
  private readonly framed = new Map<Side, string>();

  constructor(text: string, file: string, versions: Partial<Trio<string>>) {
    this.text = text;
    this.file = file;
    this.versions = versions;
  }

  find(markerSize: number): Hunk[] {
    const hunks: Hunk[] = [];
    let pending: Marker[] = [];
    for (const marker of markersIn(this.text, Object.values(this.versions), markerSize)) {
      const reading = marker.sign === '>' ? this.readingAt(marker, pending) : undefined;
      if (reading) {
        hunks.push(this.hunkOf(reading));
        pending = [];
      } else pending.push(marker);
    }
    const unclosed = pending.find(({ sign, mayBeContent }) => sign === '<' && !mayBeContent);
    if (unclosed) this.fail(unclosed, 'this conflict marker is never closed');
    return hunks;
  }

  private fail({ line }: Marker, cause: string): never {
    const place = { file: this.file, line };
    throw new TendError(`${cause}. Correct the markers there.`, { rule: 'broken-conflict-markers', place });
  }

  /** Returns the hunk that ends at this marker, or nothing if the marker is only content. */
  private readingAt(closer: Marker, pending: Marker[]): Reading | undefined {
    const openers = pending.filter(({ sign }) => sign === '<');
    const [certain, nested] = openers.filter(({ mayBeContent }) => !mayBeContent);
    if (certain && nested) this.fail(nested, `nested conflict markers, inside the conflict of line ${certain.line}`);
    let readings = readingsOf(certain ? [certain] : openers.slice(-MAX_OPENERS), pending, closer);
    const ambiguous = 'lines of this conflict look like its markers, and it can be read in several ways';
    if (readings.length > MAX_READINGS) this.fail(closer, ambiguous);
    if (closer.mayBeContent) readings = readings.filter((reading) => this.isCertainHunk(reading));
    else if (readings.length === 0)
      this.fail(
        certain ?? closer,
        certain ? 'this conflict needs exactly one row of =' : 'this marker closes no conflict',
      );
    if (readings.length < 2) return readings[0];
    const scores = readings.map((reading) => this.scoreOf(reading));
    const best = Math.max(...scores);
    if (scores.indexOf(best) !== scores.lastIndexOf(best)) this.fail(certain ?? closer, ambiguous);
    return readings[scores.indexOf(best)];
  }

  private isCertainHunk(reading: Reading): boolean {
    const block = withoutCr(this.text.slice(reading.opener.start, reading.closer.end));
    const isQuoted = SIDES.some((side) => this.framedVersion(side).includes(`\n${block}`));
    return !isQuoted && this.scoreOf(reading) === SIDES.length * FULL_SCORE;
  }

  /** Returns a version with LF endings and a line of NUL at each end, so that its first and last lines have neighbours too. */
  private framedVersion(side: Side): string {
    const known = this.framed.get(side);
    if (known) return known;
    const text = withoutCr(this.versions[side] ?? '');
    const framed = `\n\0\n${text}${text === '' || text.endsWith('\n') ? '' : '\n'}\0\n`;
    this.framed.set(side, framed);
    return framed;
  }

  /** Says how well the two sides of a reading agree with the versions that git merged. */
  private scoreOf(reading: Reading): number {
    const { text } = this;
    const { start } = reading.opener;
    const { end } = reading.closer;
    const before = start === 0 ? '\0\n' : text.slice(start < 2 ? 0 : text.lastIndexOf('\n', start - 2) + 1, start);
    const nextEnd = text.indexOf('\n', end);
    const after = end === text.length ? '\0' : text.slice(end, nextEnd < 0 ? undefined : nextEnd);
    const sections = sectionsOf(text, reading);
    const [ours = 0, theirs = 0] = SIDES.map((side) => {
      const has = (lines: string): boolean => this.framedVersion(side).includes(`\n${withoutCr(lines)}`);
      return has(`${before}${sections[side]}${after}\n`) ? FULL_SCORE : Number(has(sections[side]));
    });
    return ours + theirs;
  }

  private hunkOf(reading: Reading): Hunk {
    const { opener, closer } = reading;
    const newline = this.text.endsWith('\r\n', opener.end) ? '\r\n' : '\n';
    const sections = sectionsOf(this.text, reading);
    // A marker needs a line of its own, so git adds a newline to a side whose last line has none.
    const exact = (section: string, version: string | undefined): string => {
      const lacksNewline = closer.end === this.text.length && version && !version.endsWith('\n');
      return lacksNewline && section.endsWith(newline) ? section.slice(0, -newline.length) : section;
    };
    return {
      id: ++latestId,
      start: opener.start,
      end: closer.end,
      line: opener.line,
      newline,
      ours: exact(sections.ours, this.versions.ours),
      theirs: exact(sections.theirs, this.versions.theirs),
      base: sections.base && exact(sections.base, this.versions.base),
    };
  }
}

/**
 * Returns the hunks of a conflicted text, and throws if its markers are nested or unfinished. The versions that git merged tell
 * a marker from a line that only looks like one.
 */
export function findHunks(
  text: string,
  file: string,
  versions: Partial<Trio<string>>,
  markerSize = DEFAULT_MARKER_SIZE,
): Hunk[] {
  return new HunkFinder(text, file, versions).find(markerSize);
}

/** Returns the first line that looks like part of a conflict, in a text that has no hunk. A row of `=` counts if no version has it. */
export function strayMarkerLine(text: string, versions: string[], markerSize: number): number | undefined {
  const stray = markersIn(text, versions, markerSize).find(({ sign, mayBeContent }) => sign === '<' || !mayBeContent);
  // A formatter may have indented the markers, or an editor changed the line endings to CR.
  const moved = [...text.matchAll(new RegExp(`^[ \\t]*((?:<{${markerSize}}|>{${markerSize}}) .*)`, 'gm'))].find(
    ([, marker = '']) => !versions.some((version) => version.includes(marker)),
  );
  return stray?.line ?? (moved && text.slice(0, moved.index).split(/\r\n?|\n/).length);
}
