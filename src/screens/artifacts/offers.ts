import { memberOf } from '../../ia/files/library.ts';
import type { Offer } from '../workbench.ts';
import type { ArtifactsStore } from './store.ts';

const tasks = () => import('../../agents/help/artifact-tasks.ts');

export function artifactOffers({ workbench, selected }: ArtifactsStore): Offer[] {
  const { root } = workbench.disk.snapshot.repo;
  const research: Offer = {
    label: 'Research a fault',
    async task() {
      const { researchTask } = await tasks();
      return workbench.fill({
        title: 'Research a fault',
        fields: [{ label: 'Issue or log line' }],
        read: ([issue = '']) => researchTask(root, issue, []),
      });
    },
  };
  const guide = selected?.group.isDraft && memberOf(selected.group, 'RG')?.file;
  if (!selected || !guide) return [research];
  const { folder } = selected.group;
  return [
    { label: `Draft the guide of ${selected.name}`, task: async () => (await tasks()).guideTask(root, folder) },
    { label: "Answer the questions on its guide's gaps", task: async () => (await tasks()).optimizeTask(root, guide) },
    {
      label: 'Derive its signature, workflow and tests from the guide',
      task: async () => (await tasks()).deriveTask(root, folder),
    },
    research,
  ];
}
