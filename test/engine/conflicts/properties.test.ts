import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openRepo } from '../../../src/base/git/repo.ts';
import { locateAnswers } from '../../../src/engine/conflicts/answers.ts';
import { planAnswer } from '../../../src/engine/conflicts/hunk-changes.ts';
import { strayMarkerLine } from '../../../src/engine/conflicts/hunks.ts';
import { apply, planLatestUndo } from '../../../src/workspace/changes.ts';
import { takeSnapshot } from '../../../src/workspace/snapshot.ts';
import { bytesOf } from '../../support/conflicts.ts';
import { stopped } from '../../support/repo.ts';
import { runsOf } from '../../support/runs.ts';

// Many random files go into one real merge, since starting git is most of the time.
const FILES = runsOf(400);
const ODD_LINES = [
  '',
  '}',
  'caf\xe9',
  '\xff\xfe',
  '\xe2\x82\xac',
  'a\rb',
  '=======',
  '<<<<<<< HEAD',
  '>>>>>>> topic',
  '||||||| base',
];

const edit = fc.record({
  at: fc.nat(40),
  removes: fc.nat(2),
  adds: fc.array(fc.nat(ODD_LINES.length * 4), { maxLength: 3 }),
});
const side = fc.record({
  edits: fc.array(edit, { minLength: 1, maxLength: 5 }),
  lacksNewline: fc.nat(3).map((n) => n === 0),
});
const file = fc.record({
  length: fc.integer({ min: 1, max: 40 }),
  newline: fc.constantFrom('\n', '\r\n', 'mixed'),
  base: side,
  ours: side,
  theirs: side,
});

function edited(lines, { edits }, author) {
  const result = [...lines];
  for (const [nth, { at, removes, adds }] of edits.entries())
    result.splice(
      at % (result.length + 1),
      removes,
      ...adds.map((pick, step) => ODD_LINES[pick] ?? `${author} ${nth}.${step}`),
    );
  return result;
}

function versionsOf({ length, newline, ...sides }) {
  const base = edited(
    Array.from({ length }, (_, at) => `line ${at}`),
    sides.base,
    'base',
  );
  const ending = (line) => (newline === 'mixed' ? ['\n', '\r\n'][line.length % 2] : newline);
  const bytes = (lines, { lacksNewline }) =>
    Buffer.from(
      lines.map((line, at) => line + (lacksNewline && at === lines.length - 1 ? '' : ending(line))).join(''),
      'latin1',
    );
  return {
    base: bytes(base, sides.base),
    ours: bytes(edited(base, sides.ours, 'ours'), sides.ours),
    theirs: bytes(edited(base, sides.theirs, 'theirs'), sides.theirs),
  };
}

function randomMerge(seed, config) {
  // Git converts no line endings in a file with a lone CR, so there they would depend on which side is taken.
  const isConvertible = (versions) => !Object.values(versions).some((bytes) => bytes.includes('a\rb'));
  const files = fc.sample(
    file.map(versionsOf).filter((versions) => !config['core.autocrlf'] || isConvertible(versions)),
    { seed, numRuns: FILES },
  );
  const tree = (name) => Object.fromEntries(files.map((versions, at) => [`f${at}.txt`, versions[name]]));
  return stopped({ base: tree('base'), ours: tree('ours'), theirs: tree('theirs') }, { config });
}

/** Answers the last hunk first, so that the places of the others stay as they were read. */
function withSide(conflict, side) {
  return conflict.hunks.reduceRight((text, hunk) => {
    const [{ after, isBinary }] = planAnswer({ ...conflict, text }, hunk, hunk[side]).changes;
    return Buffer.from(after, isBinary ? 'latin1' : 'utf8').toString('latin1');
  }, conflict.text);
}

test.each([
  ['merge', 20261231, {}],
  ['diff3', 20261232, {}],
  ['zdiff3', 20261233, {}],
  ['merge', 20261234, { 'core.autocrlf': 'true' }],
])('in the style %s, one side in every hunk equals git merge -X (seed %i, %j)', async (style, seed, config) => {
  const repo = randomMerge(seed, { 'merge.conflictStyle': style, ...config });
  const { conflicts } = await takeSnapshot(await openRepo(repo.root));
  const readable = conflicts.filter(({ state }) => state === 'hunks');
  // Where content and markers cannot be told apart, the only other outcome is a message that says so.
  const others = conflicts.filter(({ state }) => state !== 'hunks');
  expect(
    others
      .filter(({ problem }) => !problem?.message.includes('several ways'))
      .map(({ path, text, problem }) => [path, text, problem?.message]),
  ).toEqual([]);
  expect(others.length).toBeLessThan(0.02 * FILES + 1);
  expect(readable.length).toBeGreaterThan(FILES / 4);
  for (const side of ['ours', 'theirs']) {
    repo.git('reset', '--hard');
    repo.git('merge', '--no-commit', '-X', side, 'topic');
    for (const conflict of readable) {
      const text = withSide(conflict, side);
      expect(text, JSON.stringify(conflict.text)).toBe(bytesOf(repo, conflict.path));
      const answers = locateAnswers(conflict, text, []).map(({ start, end }) => text.slice(start, end));
      expect(answers, JSON.stringify(conflict.text)).toEqual(conflict.hunks.map((hunk) => hunk[side]));
    }
  }
});

test('each answer is written byte for byte, and undo brings the conflicted bytes back [soak]', async () => {
  const repo = randomMerge(20261235, {});
  const opened = await openRepo(repo.root);
  const { conflicts } = await takeSnapshot(opened);
  const sample = conflicts.filter(({ state }) => state === 'hunks').slice(0, FILES / 5);
  expect(sample.length).toBeGreaterThan(0);
  for (const conflict of sample) {
    const { path, text, hunks } = conflict;
    const hunk = hunks.at(-1);
    await apply(opened, planAnswer(conflict, hunk, hunk.theirs));
    expect(bytesOf(repo, path)).toBe(text.slice(0, hunk.start) + hunk.theirs + text.slice(hunk.end));
    await apply(opened, await planLatestUndo(opened));
    expect(bytesOf(repo, path)).toBe(text);
  }
  const [stale] = sample;
  writeFileSync(repo.path(stale.path), `mine\n${stale.text}`, 'latin1');
  await expect(apply(opened, planAnswer(stale, stale.hunks[0], ''))).rejects.toThrow('has changed in the meantime');
});

test.each([
  ['indented', (text) => text.replace(/^/gm, '  ')],
  ['ended with CR', (text) => text.replaceAll('\n', '\r')],
])('markers that were %s are still noticed, unless a side has them', (_case, altered) => {
  const text = altered('a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> topic\n');
  expect([strayMarkerLine(text, ['a\nb\n'], 7), strayMarkerLine(text, [text], 7)]).toEqual([2, undefined]);
});
