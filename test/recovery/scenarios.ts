import { NETWORK, PSU_LINE } from '../support/artifacts.ts';
import { planRepo, under } from '../support/plans.ts';
import { stopped, TestRepo } from '../support/repo.ts';
import { annotated } from '../support/shop.ts';
import { ID, STORE, summaries } from '../support/stores.ts';

export const PAGES = 'kb/wiki/concepts';
export const RENAME = ['kb', 'rename', 'Pump', 'Booster'];

/** Three pages link to Pump, which has a paragraph that is not committed. */
export function pumpVault() {
  const linking = ['Well', 'Tank', 'Yard'].map((name) => [
    `${PAGES}/${name}.md`,
    `# ${name}\n\nIt is next to the [[Pump]].\n\n![[pump.png]]\n\nThe end of ${name}.\n`,
  ]);
  const repo = new TestRepo({ ...Object.fromEntries(linking), [`${PAGES}/Pump.md`]: '# Pump\n' });
  repo.write({
    [`${PAGES}/Pump.md`]: '# Pump\n\nThree hours of notes on impellers.\n',
    [`${PAGES}/pump.png`]: Buffer.from([0x89, 0x50, 0, 0xff, 0xfe, 0x0a]),
  });
  return repo;
}

export function readyDraft() {
  const repo = new TestRepo(Object.fromEntries(Object.entries(NETWORK).filter(([path]) => path.includes('AD000101'))));
  repo.tend('ia', 'new', PSU_LINE, '--name', 'PSU');
  return repo;
}

function after(build, ...commands) {
  return () => {
    const repo = build();
    for (const args of commands) {
      const { status, stderr } =
        args[0] === 'git' ? { status: 0, stderr: repo.git(...args.slice(1)) } : repo.tend(...args);
      if (status !== 0) throw new Error(stderr);
    }
    return repo;
  };
}

const conflicted = () => stopped(summaries());
const RESOLVE = ['annotations', 'resolve', ID, 'summary', '--ours'];
const SET_PHASE = ['plan', 'set', 'phase', '2', 'complete'];

/** One real command for each kind of change that a set can hold, with a way to build the repository that it runs in. */
export const SCENARIOS = [
  ['files that are written and removed', pumpVault, RENAME],
  ['a binary file that is renamed', pumpVault, ['kb', 'rename', 'pump.png', 'rotor.png']],
  ['many new files', () => new TestRepo({ 'package.json': '{}' }), ['context', 'bootstrap']],
  [
    'one entry of the store',
    () => annotated({}, { 'src/a.ts': { summary: 'Holds the first constant.' } }),
    ['annotations', 'write', 'src/a.ts', '--summary', 'Holds the constant that b builds on.'],
  ],
  ['a merged store and an answer', conflicted, RESOLVE],
  ['index stages, in an undo', after(conflicted, RESOLVE, ['git', 'add', STORE]), ['undo']],
  ["git's settings", () => new TestRepo(), ['setup', '--yes']],
  ['a commit', planRepo, SET_PHASE],
  ['a commit of no file', planRepo, ['plan', 'record', 'lesson', 'Prices are whole cents.']],
  ['a commit after a migration', () => new TestRepo(under('.ciagent')), SET_PHASE],
  ['a commit on a new branch', readyDraft, ['ia', 'publish', '--yes', '--branch']],
  ['an undo of several files', after(pumpVault, RENAME), ['undo']],
  ['an undo that commits', after(planRepo, SET_PHASE), ['undo']],
];
