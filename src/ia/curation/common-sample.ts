import { unusedName } from '../../base/text.ts';
import { type Capture, captureOfWords, patternFor, readSample, type Sample } from './captures.ts';

interface Word {
  text: string;
  start: number;
}

const wordsOf = ({ message }: Sample): Word[] =>
  Array.from(message.matchAll(/\S+/g), ({ 0: text, index: start }) => ({ text, start }));

const endOf = ({ start, text }: Word): number => start + text.length;

function patternOfWord({ captures }: Sample, word: Word): RegExp {
  const inside = captures.filter(({ start }) => start >= word.start && start < endOf(word));
  return new RegExp(
    `^${patternFor(
      word.text,
      inside.map((capture) => ({ ...capture, start: capture.start - word.start })),
    )}$`,
  );
}

/** Returns the sample with a part of its message made to vary, in place of the captures that were there. */
function varying(sample: Sample, start: number, end: number, kind: 'word' | 'text'): Sample {
  const isInside = (capture: Capture): boolean => capture.start < end && capture.start + capture.value.length > start;
  const [replaced, second] = sample.captures.filter(isInside);
  const kept = sample.captures.filter((capture) => !isInside(capture));
  const added = captureOfWords(sample.message, start, end, kind);
  const { name, isSubject } = kind === 'word' && replaced && !second ? replaced : added;
  const own = { ...added, isSubject, name: unusedName(name, (taken) => kept.some((other) => other.name === taken)) };
  return { ...sample, captures: [...kept, own].sort((a, b) => a.start - b.start) };
}

/** The label and the punctuation that both words have stay outside what varies. */
function varyingWord(sample: Sample, word: Word, other: Word): Sample {
  const [label = ''] = /^(?:[\w-]+=)?[(["'<]*/.exec(word.text) ?? [];
  const [ending = ''] = /[)\]"'>,;:.]*$/.exec(word.text) ?? [];
  const isRoomy = Math.min(word.text.length, other.text.length) > label.length + ending.length;
  const start = word.start + (isRoomy && other.text.startsWith(label) ? label.length : 0);
  return varying(sample, start, endOf(word) - (isRoomy && other.text.endsWith(ending) ? ending.length : 0), 'word');
}

/** Makes each single space vary beside which the other line has padding. The words are paired from the start and from the end. */
function withPadding(sample: Sample, other: Sample): Sample {
  const [ours = [], theirs = []] = [sample, other].map(({ message }) => [...message.matchAll(/\s+/g)]);
  const isPadded = (at: number): boolean =>
    [at, at + theirs.length - ours.length].some((each) => (theirs[each]?.[0] ?? ' ') !== ' ');
  const isCaptured = (offset: number): boolean =>
    sample.captures.some(({ start, value }) => offset >= start && offset < start + value.length);
  const spaces = ours.flatMap(({ 0: value, index: start }, at): Capture[] =>
    value === ' ' && isPadded(at) && !isCaptured(start)
      ? [{ name: '', value, kind: 'space', start, isSubject: false }]
      : [],
  );
  return { ...sample, captures: [...sample.captures, ...spaces].sort((a, b) => a.start - b.start) };
}

function widened(sample: Sample, other: Sample): Sample {
  const [ours, theirs] = [wordsOf(sample), wordsOf(other)];
  const agree = (word: Word | undefined, its: Word | undefined): boolean =>
    word !== undefined && its !== undefined && patternOfWord(sample, word).test(its.text);
  const text = sample.captures.find(({ kind }) => kind === 'text');
  if (ours.length === theirs.length && !text)
    return ours.reduce(
      (result, word, at) => (agree(word, theirs[at]) ? result : varyingWord(result, word, theirs[at] ?? word)),
      sample,
    );
  const most = Math.min(ours.length, theirs.length) - 1;
  let [head, tail] = [0, 0];
  while (head < most && agree(ours[head], theirs[head])) head++;
  while (head + tail < most && agree(ours.at(-1 - tail), theirs.at(-1 - tail))) tail++;
  const start = Math.min(ours[head]?.start ?? 0, text?.start ?? Infinity);
  const last = ours.at(-1 - tail);
  return varying(sample, start, Math.max(last ? endOf(last) : 0, text ? text.start + text.value.length : 0), 'text');
}

/** Returns the first line as a sample in which everything varies that has to, so that its pattern matches all the lines. */
export function commonSample([first = '', ...rest]: string[]): Sample {
  let sample = readSample(first);
  const patternOf = (): RegExp => new RegExp(`^${patternFor(sample.message, sample.captures)}$`);
  let pattern = patternOf();
  for (const other of rest.map(readSample)) {
    if (pattern.test(other.message)) continue;
    sample = withPadding(widened(sample, other), other);
    pattern = patternOf();
  }
  return sample;
}

/** Lines that are the same message give one sample, and others give one each. */
export function samplesOf(lines: string[]): Sample[] {
  const kindOf = ({ mnemonic, message }: Sample): string =>
    mnemonic ??
    message
      .match(/\b[A-Za-z_]+\b/g)
      ?.slice(0, 2)
      .join(' ') ??
    '';
  const kinds = lines.map(readSample).map(kindOf);
  return [...new Set(kinds)].map((kind) => commonSample(lines.filter((_, at) => kinds[at] === kind)));
}
