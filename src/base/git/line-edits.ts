import type { Repo } from './repo.ts';
import { gitAnswer, gitAnswerSync } from './run.ts';

/** A line edit replaces one stretch of lines with another. Lines are counted from 0, and `end` is the line after the last. */
export interface LineEdit {
  before: { start: number; end: number };
  after: { start: number; end: number };
  removed: string[];
  added: string[];
}

/** These keep the user's settings from changing the output, or from starting a program. */
const DIFF = [
  'diff',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--unified=0',
  '--inter-hunk-context=0',
  '--histogram',
];

function rangeOf(first = '', count = '1'): LineEdit['before'] {
  // For an empty range, git names the line before it.
  const start = Number(first) - (count === '0' ? 0 : 1);
  return { start, end: start + Number(count) };
}

function parseEdits(patch: string): LineEdit[] {
  const [_heading, ...hunks] = patch.split('\n@@ ');
  return hunks.map((hunk) => {
    const [heading = '', ...lines] = hunk.split('\n');
    const [, oldFirst, oldCount, first, count] = /^-(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/.exec(heading) ?? [];
    const signed = (sign: string): string[] => lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
    return {
      before: rangeOf(oldFirst, oldCount),
      after: rangeOf(first, count),
      removed: signed('-'),
      added: signed('+'),
    };
  });
}

/** Returns the edits that turn one blob into another. Git is much faster at this than a diff in JavaScript. */
export function lineEditsSync(repo: Repo, from: string, to: string): LineEdit[] | undefined {
  const patch = gitAnswerSync(repo.root, [...DIFF, '--text', from, to]);
  return patch === undefined ? undefined : parseEdits(patch);
}

/** Returns the edits between two commits for each of these files that both have, and in which they differ. */
export async function editsByFile(
  repo: Repo,
  from: string,
  to: string,
  paths: string[],
): Promise<Map<string, LineEdit[]>> {
  const files = ['--no-prefix', '--no-renames', '--diff-filter=M', from, to, '--', ...paths];
  const patch = paths.length > 0 && (await gitAnswer(repo.root, ['-c', 'core.quotePath=false', ...DIFF, ...files]));
  const sections = patch ? patch.split('\ndiff --git ') : [];
  return new Map(sections.map((section) => [/^\+\+\+ (.*?)\t?$/m.exec(section)?.[1] ?? '', parseEdits(section)]));
}
