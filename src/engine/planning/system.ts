import { join, resolve } from 'node:path';
import { stampOf, stampOfTrees } from '../../base/files.ts';
import { gitAnswer } from '../../base/git/run.ts';
import type { System, Watch } from '../../base/system.ts';
import type { PlanSnapshot } from './inbox.ts';
import { PLANNING_FOLDER } from './places.ts';

export const planWatch: Watch<PlanSnapshot> = {
  paths: ({ root }) => [PLANNING_FOLDER, '.planning', '.ci/config.json'].map((path) => join(root, path)),
  stamp(paths, { gitDir }) {
    const files = stampOfTrees(paths);
    return files && files + stampOf(['HEAD', 'logs/HEAD', 'COMMIT_EDITMSG'].map((name) => join(gitDir, name)));
  },
  read: async ({ root }) => (await import('./inbox.ts')).readPlan(root),
  async readItems(repo, cache) {
    const { root } = repo;
    const [head, shallow = ''] = await Promise.all([
      gitAnswer(root, ['rev-parse', 'HEAD']),
      gitAnswer(root, ['rev-parse', '--git-path', 'shallow']),
    ]);
    const paths = [PLANNING_FOLDER, '.planning', '.ci', shallow || PLANNING_FOLDER].map((path) => resolve(root, path));
    return cache.get('plan', { paths, key: head }, async () => (await planWatch.read(repo)).items);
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
