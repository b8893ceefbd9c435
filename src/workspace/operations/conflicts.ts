import * as z from 'zod';
import { defineOperation } from '../../base/operations/operation.ts';
import { plural } from '../../base/text.ts';
import { explain } from '../../engine/conflicts/explain.ts';
import { describeMarkers, stagedMarkers } from '../../engine/conflicts/staged.ts';
import { branchesToCompare, collides, forecast } from '../forecast.ts';
import { takeSnapshot } from '../snapshot.ts';

export const listConflicts = defineOperation({
  command: 'conflicts',
  summary: 'List the files that git left unmerged, and what is in conflict in each',
  example: 'tend conflicts --json',
  input: z.object({}),
  async run(context) {
    const { repo, conflicts, git, reviews } = await takeSnapshot(await context.repo());
    const markers = await stagedMarkers(repo, git);
    const files = conflicts.map((conflict) => {
      const { path, kind, hunks, state, problem } = conflict;
      const { label, sentence } = explain(conflict, git.operation);
      return {
        path,
        kind,
        hunks: hunks.length,
        isResolved: state === 'done',
        label,
        description: sentence,
        error: problem?.message,
      };
    });
    const paths = new Set(conflicts.map(({ path }) => path));
    const storePath = git.unmerged.find((path) => !paths.has(path));
    const count = git.unmerged.length;
    return {
      result: {
        files,
        store: storePath ? { path: storePath, reviews: reviews.length } : null,
        staged_markers: markers.map(({ path, line }) => ({ path, line })),
      },
      summary:
        count > 0
          ? `${plural(count, 'file is', 'files are')} unmerged. Run \`tend\` to resolve the conflicts.`
          : 'Nothing is unmerged.',
      warnings:
        markers.length > 0 ? [`${describeMarkers(markers)}. On the Review screen, \`C\` offers to reopen it.`] : [],
      needsPerson: count > 0,
    };
  },
});

export const forecastMerges = defineOperation({
  command: 'forecast',
  summary: 'Say which branches will conflict, in which files and with how many reviews',
  example: 'tend forecast main agent/tax agent/coupons',
  input: z.object({
    branch: z
      .array(z.string())
      .optional()
      .describe(
        'the branches to compare, by default those of all worktrees; one alone is compared with the current branch',
      ),
  }),
  positional: ['branch...'],
  async run(context, { branch = [] }) {
    const repo = await context.repo();
    const pairs = await forecast(repo, await branchesToCompare(repo, branch));
    const count = pairs.filter(collides).length;
    const rows = pairs.map(({ merge, conflicts, reviews, problem }) => ({
      a: merge.ours.name,
      b: merge.theirs.name,
      files: conflicts.map(({ path }) => path),
      reviews: reviews.length,
      problem,
    }));
    return {
      result: { pairs: rows },
      summary:
        pairs.length > 0
          ? `${count} of ${plural(pairs.length, 'pair')} will conflict. Only what is committed counts.`
          : 'There is only one branch to compare. Name others, as in `tend forecast main topic`.',
      needsPerson: count > 0,
      pairs,
    };
  },
});
