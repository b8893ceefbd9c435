// Replays the conflicted merges of other repositories on the Review screen.
// Usage: TEND_REPLAY=/path/to/clone:/path/to/another npm run test:replay
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { locateAnswers } from '../../src/engine/conflicts/answers.ts';
import { baseOf } from '../../src/engine/conflicts/bases.ts';
import { proposalFor } from '../../src/engine/conflicts/results.ts';
import { TestRepo } from '../support/repo.ts';
import { renderTend } from '../support/workbench.tsx';

const SOURCES = process.env.TEND_REPLAY?.split(delimiter) ?? [];
const MERGES_EACH = Number(process.env.TEND_REPLAY_MERGES ?? 40);
/** Undo reaches back 100 changes. */
const MAX_HUNKS = 100;

function* conflictedMerges(repo) {
  for (const line of repo.git('rev-list', '--min-parents=2', '--max-parents=2', '--parents', 'source').split('\n')) {
    const [merge, ours, theirs] = line.split(' ');
    const isConflicted = repo.git('merge-tree', '--write-tree', '--no-messages', ours, theirs).includes('\n');
    if (isConflicted) yield { merge, ours, theirs };
  }
}

function mergeAfresh(repo, { ours, theirs }, ...options) {
  repo.git('checkout', '--force', '--detach', ours);
  repo.git('clean', '-dfx');
  repo.git('merge', '--no-commit', '--no-ff', ...options, theirs);
}

function countProposals(repo, snapshot, merge, counts) {
  for (const conflict of snapshot.conflicts) {
    const shown = spawnSync('git', ['show', `${merge}:${conflict.path}`], { cwd: repo.root, maxBuffer: Infinity });
    const committed = shown.stdout.toString('latin1');
    const answers = locateAnswers(conflict, committed, []);
    for (const hunk of conflict.hunks) {
      const proposal = proposalFor(hunk, baseOf(snapshot.repo, conflict, hunk));
      const answer = answers.find((each) => each.hunk === hunk);
      counts.hunks++;
      if (proposal !== undefined) counts.proposals++;
      if (answer && proposal === committed.slice(answer.start, answer.end)) counts.proposalsAsCommitted++;
    }
  }
}

test('TEND_REPLAY names some repositories', () => expect(SOURCES).not.toEqual([]));

test.each(SOURCES)(
  'each side of every hunk equals git merge -X, and undo brings the conflict back: %s',
  async (source) => {
    const repo = new TestRepo();
    repo.git('fetch', '--quiet', source, 'HEAD:source');
    const counts = { merges: 0, files: 0, hunks: 0, proposals: 0, proposalsAsCommitted: 0, skippedMerges: 0 };
    for (const commits of conflictedMerges(repo)) {
      mergeAfresh(repo, commits);
      const tend = await renderTend(repo, { columns: 80, rows: 24 });
      const { snapshot } = tend.shell.disk;
      const files = snapshot.conflicts.filter(({ hunks }) => hunks.length > 0);
      const hunkCount = files.flatMap(({ hunks }) => hunks).length;
      expect
        .soft(
          snapshot.conflicts.filter(({ state }) => state === 'broken' || state === 'done'),
          commits.merge,
        )
        .toEqual([]);
      if (hunkCount === 0 || hunkCount > MAX_HUNKS) {
        tend.close();
        counts.skippedMerges++;
        continue;
      }
      countProposals(repo, snapshot, commits.merge, counts);
      const bytes = () => files.map(({ path }) => readFileSync(repo.path(path), 'latin1'));
      const conflicted = bytes();
      const taken = {};
      for (const side of ['ours', 'theirs']) {
        for (let answered = 0; answered < hunkCount; answered++) {
          await tend.press('g');
          while (tend.shell.screen.selected.kind !== 'hunk') await tend.press('j');
          await tend.press(side.charAt(0));
        }
        taken[side] = bytes();
        await tend.press(...'u'.repeat(hunkCount));
        expect.soft(bytes(), `${commits.merge} undone`).toEqual(conflicted);
      }
      tend.close();
      for (const side of ['ours', 'theirs']) {
        mergeAfresh(repo, commits, '-X', side);
        expect.soft(taken[side], `${commits.merge} ${side}`).toEqual(bytes());
      }
      counts.files += files.length;
      if (++counts.merges === MERGES_EACH) break;
    }
    console.log(basename(source), JSON.stringify(counts));
    expect(counts.merges).toBeGreaterThan(0);
  },
);
