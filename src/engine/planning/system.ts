import { join } from 'node:path';
import { withCache } from '../../base/cache.ts';
import { stampOfTrees } from '../../base/file-trees.ts';
import { stampOf } from '../../base/files.ts';
import { shallowFileOf } from '../../base/git/heads.ts';
import { gitAnswer } from '../../base/git/run.ts';
import type { System, SystemSnapshot, Watch } from '../../base/system.ts';
import type { PlanSnapshot } from './inbox.ts';
import { FOREIGN_FOLDERS, PLANNING_FOLDER } from './places.ts';

export const planWatch: Watch<PlanSnapshot> = {
  paths: ({ root }) => [PLANNING_FOLDER, '.planning', '.ci/config.json'].map((path) => join(root, path)),
  stamp(paths, { gitDir }) {
    const files = stampOfTrees(paths);
    return files && files + stampOf(['HEAD', 'logs/HEAD', 'COMMIT_EDITMSG'].map((name) => join(gitDir, name)));
  },
  read: async ({ root }) => (await import('./inbox.ts')).readPlan(root),
  async readSummary(access) {
    const { repo } = access;
    const inputs = {
      paths: [...[PLANNING_FOLDER, ...FOREIGN_FOLDERS].map((path) => join(repo.root, path)), shallowFileOf(repo)],
      key: await gitAnswer(repo.root, ['rev-parse', 'HEAD']),
    };
    const read = async (): Promise<SystemSnapshot> => {
      const { items, needingWork } = await planWatch.read(repo);
      return { items, needingWork };
    };
    return withCache(access, 'plan', (cache) => cache.get('plan', inputs, read));
  },
};

export const planSystem: System = {
  name: 'plan',
  group: {
    name: 'plan',
    summary: 'Read and change the planning files in .ciagent/. Each change is committed at once',
    example: 'tend plan show',
    screen: 'plan',
  },
  operations: async () => Object.values(await import('./operations/index.ts')),
  watch: planWatch,
  async check(context) {
    const { plannings, findings } = await planWatch.read(await context.repo());
    // Another tool's folder can be viewed, but `tend check` does not report its problems.
    return plannings.some(({ project }) => project.kind === 'foreign') ? [] : findings;
  },
};
