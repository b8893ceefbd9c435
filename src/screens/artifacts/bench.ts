import { resolve } from 'node:path';
import { isExpected, TendError } from '../../base/errors.ts';
import { statOf, withHome } from '../../base/files.ts';
import { plural } from '../../base/text.ts';
import type { Group, Library } from '../../ia/files/library.ts';
import {
  type BenchLine,
  type BenchResult,
  type Excerpt,
  type Miss,
  missesOf,
  runBench,
} from '../../ia/matching/bench.ts';
import { openLog } from '../../ia/matching/log-file.ts';
import { type Line, span } from '../../ui/text/line.ts';

const SHOWN_FAULTS = 20;

export type BenchInput = { typed: string; path?: string };

/** Reads what was typed for the bench. One word must name a file, and anything else does only if there is such a file. */
export function benchInput(root: string, typed: string): BenchInput {
  const path = resolve(root, withHome(typed));
  if (typed !== '' && statOf(path)?.isFile()) return { typed, path };
  if (!/\s/.test(typed))
    throw new TendError(
      typed
        ? `there is no file ${typed}. A path counts from the repository's root.`
        : 'paste a line, or name a log file.',
    );
  return { typed };
}

const valuesText = (variables: Record<string, string>): Line =>
  Object.entries(variables).flatMap(([name, value]) => [span(` ${name}=`, 'dim'), span(value, 'accent')]);

function lineText({ line, text, captures }: BenchLine, isNumbered: boolean): Line {
  const hits = captures.flatMap(([event, variables]) => [
    span(`  ${event}`, 'good'),
    ...valuesText(variables),
    span('\n'),
  ]);
  return [span(isNumbered ? `${line}: ` : '', 'dim'), span(`${text}\n`), ...hits];
}

function sampleText(title: string, { count, lines }: Excerpt): Line {
  const more = count > lines.length ? [span(`… and ${count - lines.length} more\n`, 'dim')] : [];
  return count > 0 ? [span(`\n${title}\n`, 'strong'), ...lines.flatMap((line) => lineText(line, true)), ...more] : [];
}

function missText({ event, pattern, patternEnd, start, end }: Miss, line: string): Line {
  const stop = span('‹stops›', 'bad');
  if (patternEnd === 0)
    return [span(`\n${event}: not even the start of its pattern is in the line\n`, 'strong'), span(`${pattern}\n`)];
  return [
    span(`\n${event} stops at column ${end + 1}\n`, 'strong'),
    ...[
      span('line     ', 'dim'),
      span(line.slice(0, start), 'dim'),
      span(line.slice(start, end), 'good'),
      stop,
      span(`${line.slice(end)}\n`),
    ],
    ...[
      span('pattern  ', 'dim'),
      span(pattern.slice(0, patternEnd), 'good'),
      stop,
      span(`${pattern.slice(patternEnd)}\n`),
    ],
  ];
}

function resultText(
  { lines, faults, matched, comparison, overlaps }: BenchResult,
  group: Group,
  { typed, path }: BenchInput,
): Line {
  const changes = comparison
    ? [span(`Against the published version: ${comparison.gained.count} gained, ${comparison.lost.count} lost\n`)]
    : [];
  const others = [...overlaps].map(([name, count]) =>
    span(
      `${matched.count > 0 ? 'Also claimed' : 'Claimed'} by ${name}${path ? `: ${plural(count, 'line')}` : ''}\n`,
      'strong',
    ),
  );
  if (!path) {
    const [hit] = matched.lines;
    const verdict = hit
      ? span(
          `✓ It matches${faults.length > 0 ? ', and raises the fault' : '. One line alone raises no fault'}\n`,
          'good',
        )
      : span('✗ It does not match\n', 'bad');
    return [
      verdict,
      ...changes,
      ...others,
      ...(hit
        ? [span('\n'), ...lineText(hit, false)]
        : missesOf(group, typed).flatMap((miss) => missText(miss, typed))),
    ];
  }
  const raised = faults
    .slice(0, SHOWN_FAULTS)
    .flatMap(({ line, device, alert_vars, repeats, cleared }) => [
      span(`${line}: `, 'dim'),
      span(device),
      ...valuesText(alert_vars),
      span(`, ${cleared ? 'cleared' : 'open'}${repeats > 0 ? `, ${plural(repeats, 'repeat')}` : ''}\n`),
    ]);
  return [
    span(`${matched.count} of ${plural(lines, 'line')} match, and raise ${plural(faults.length, 'fault')}\n`, 'strong'),
    ...changes,
    ...others,
    ...(comparison ? [...sampleText('Lost', comparison.lost), ...sampleText('Gained', comparison.gained)] : []),
    ...(raised.length > 0 ? [span('\nFaults\n', 'strong'), ...raised] : []),
    ...sampleText('Matches', matched),
  ];
}

/** Runs the bench and returns its report. It reads no further once `isUnwanted` says so. */
export async function benchText(
  library: Library,
  group: Group,
  input: BenchInput,
  isUnwanted: () => boolean,
): Promise<Line> {
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const chunk of input.path ? openLog(input.path, input.typed) : [Buffer.from(input.typed)]) {
      if (isUnwanted()) return;
      yield chunk;
    }
  }
  try {
    const result = await runBench(library, group, chunks(), input.path ? input.typed : 'the line', new Date());
    return [...result.problems.map((problem) => span(`${problem}\n`, 'bad')), ...resultText(result, group, input)];
  } catch (error) {
    if (!isExpected(error)) throw error;
    return [span(error.message, 'bad')];
  }
}
