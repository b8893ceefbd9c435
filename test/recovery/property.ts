import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { filesUnder } from '../support/artifacts.ts';
import { runUntilCrash } from './crash.ts';

const EDIT = 'A line that a person added after the interruption.';
const NEW_FILE = 'A file that a person made after the interruption.';
const SEED = 20_261_229;
const OTHER_WRITE = ['fault', 'device', 'add', 'spare-1', '--via', 'simulated'];
const SCRATCH = /\.(tend-tmp|lock|takeover)$|\.lock\.[\w-]+$/;

const workFiles = (repo) =>
  Object.fromEntries(Object.entries(filesUnder(repo.root)).filter(([path]) => !SCRATCH.test(path)));
const linesOf = (texts) => texts.flatMap((text) => text.split('\n').map((line) => line.replace(/,$/, '')));

function stringsIn(value) {
  if (typeof value === 'string') return [value, Buffer.from(value).toString('latin1')];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}

/** Every line in the work tree, in git's objects and in the undo records. */
function linesKept(repo) {
  const objects = execFileSync('git', ['cat-file', '--batch-all-objects', '--batch'], {
    cwd: repo.root,
    encoding: 'latin1',
    maxBuffer: 1e9,
  });
  const folder = repo.path('.git/tend/undo');
  const records = Object.entries(existsSync(folder) ? filesUnder(folder) : {})
    .filter(([path]) => path.endsWith('.json'))
    .flatMap(([, bytes]) => stringsIn(JSON.parse(Buffer.from(bytes, 'latin1').toString())));
  return new Set(linesOf([...Object.values(workFiles(repo)), objects, ...records]));
}

/** The files, with git's own state under names that no file has. A person's later edit is taken out again. */
function stateOf(repo) {
  const files = Object.entries(workFiles(repo)).map(([path, text]) => [path, text.replace(`${EDIT}\n`, '')]);
  return {
    ...Object.fromEntries(files),
    ':commits': repo.git('log', '--format=%s', '--invert-grep', '--grep=By hand'),
    ':branch': repo.git('branch', '--show-current'),
    ':settings': repo.git('config', '--local', '--get-regexp', '^merge'),
    ':unmerged': repo.git('ls-files', '--unmerged'),
  };
}

const AFTERMATHS = {
  nothing: () => [],
  edit(repo, paths, pick) {
    const present = paths.filter((path) => existsSync(repo.path(path)));
    const path = present[pick % present.length];
    if (path) repo.write({ [path]: Buffer.from(`${workFiles(repo)[path]}${EDIT}\n`, 'latin1') });
    return [];
  },
  create(repo, paths, pick) {
    const absent = [...paths.filter((path) => !existsSync(repo.path(path))), 'unrelated.txt'];
    repo.write({ [absent[pick % absent.length]]: `${NEW_FILE}\n` });
    return [absent[pick % absent.length]];
  },
  commit(repo) {
    repo.commit({}, 'By hand');
    return [':unmerged', ':commits', ':branch'];
  },
};

const nextCommand = (args) =>
  fc.constantFrom(
    args,
    args,
    OTHER_WRITE,
    ['undo'],
    ['recover', '--finish'],
    ['recover', '--roll-back'],
    ['recover', '--keep'],
  );

async function isReported(repo) {
  const { stdout } = await runUntilCrash(repo, ['doctor', '--json']);
  return JSON.parse(stdout).findings.some(({ rule }) => rule === 'interrupted-change');
}

/** Interrupts the command at a random write, lets a person act, and runs more commands, which may be interrupted too. */
export async function checkInterruptions(template, args, { runs, seed }) {
  const old = stateOf(template);
  const finished = template.copy();
  const { status, stderr, writes, halfway } = await runUntilCrash(finished, args);
  expect(status, stderr).toBe(0);
  const wanted = stateOf(finished);
  const touched = Object.keys({ ...old, ...wanted }).filter((key) => old[key] !== wanted[key]);
  const paths = touched.filter((key) => !key.startsWith(':'));
  expect(touched).not.toEqual([]);

  const step = fc.record({
    command: nextCommand(args),
    crashAt: fc.option(fc.nat(writes), { freq: 2, nil: Infinity }),
  });
  const story = fc.record({
    crashAt: fc.noBias(fc.nat(writes - 1)),
    aftermath: fc.noBias(fc.constantFrom(...Object.keys(AFTERMATHS))),
    pick: fc.nat(20),
    steps: fc.noBias(fc.array(step, { minLength: 1, maxLength: 3 })),
  });

  // These come first in every run, so that even a short one shows that the change can be completed.
  const fixed = (aftermath, command) => [
    { crashAt: halfway, aftermath, pick: 0, steps: [{ command, crashAt: Infinity }] },
  ];
  const examples = [
    fixed('nothing', args),
    fixed('nothing', ['recover', '--finish']),
    fixed('edit', ['recover', '--roll-back']),
  ];
  let completions = 0;

  const property = fc.asyncProperty(story, async ({ crashAt, aftermath, pick, steps }) => {
    const repo = template.copy();
    const seen = new Set(linesOf(Object.values(workFiles(repo))));
    let ignored = [];
    let hasPersonDecided = false;
    const verify = async (when) => {
      for (const line of linesOf(Object.values(workFiles(repo)))) seen.add(line);
      const kept = linesKept(repo);
      expect(
        [...seen].filter((line) => !kept.has(line)),
        `lines lost ${when}`,
      ).toEqual([]);
      const state = stateOf(repo);
      // An undo adds a commit and takes none away, so commits count only towards a change's being complete.
      const unchanged = touched.filter((key) => !ignored.includes(key) && state[key] === old[key]);
      const changed = touched.filter(
        (key) => !ignored.includes(key) && state[key] !== old[key] && !/^:(commits|branch)/.test(key),
      );
      const isHalfChanged = unchanged.length > 0 && changed.length > 0;
      if (isHalfChanged && !hasPersonDecided)
        expect(await isReported(repo), `${changed} changed, ${unchanged} not, ${when}`).toBe(true);
      return unchanged;
    };

    await runUntilCrash(repo, args, crashAt);
    await verify('after the crash');
    const wasInterrupted = await isReported(repo);
    ignored = AFTERMATHS[aftermath](repo, paths, pick);
    await verify('after the person acted');

    for (const [at, { command, crashAt: limit }] of steps.entries()) {
      const result = await runUntilCrash(repo, command, limit);
      expect(result.stderr).not.toContain('unexpected error');
      // Keeping half of a change is a person's choice, and so is going on after a warning that a file stays as it is.
      hasPersonDecided ||= command.includes('--keep') || /stays as it is/.test(result.stderr);
      const unchanged = await verify(`after ${command.join(' ')}`);
      const mustComplete = at === 0 && wasInterrupted && aftermath === 'nothing' && !result.hasCrashed;
      if (mustComplete && (command === args || command.includes('--finish'))) {
        completions++;
        expect([result.status, unchanged, await isReported(repo)], result.stderr).toEqual([0, [], false]);
        expect(Object.keys(filesUnder(repo.root)).filter((path) => path.endsWith('.tend-tmp'))).toEqual([]);
      }
      if (mustComplete && command.includes('--roll-back'))
        expect([result.status, await isReported(repo)], result.stderr).toEqual([0, false]);
    }
  });
  await fc.assert(property, { seed: SEED + seed, examples, numRuns: examples.length + runs, endOnFailure: true });
  expect(completions).toBeGreaterThanOrEqual(2);
}
