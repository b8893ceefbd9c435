import type { NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { queueOf } from '../../engine/annotations/freshness/queue.ts';
import type { Offer } from '../workbench.ts';
import type { AnnotationsStore } from './store.ts';

export function annotationOffers({ catalog, selected, workbench }: AnnotationsStore): Offer[] {
  if (!catalog) return [];
  const offer = (label: string, chosen: (batch: number) => NodeStatus[]): Offer => ({
    label,
    async task() {
      const { DEFAULT_BATCH_SIZE, annotationsTask } = await import('../../agents/help/annotation-tasks.ts');
      return annotationsTask(catalog, chosen(DEFAULT_BATCH_SIZE), () => workbench.disk.freshStore());
    },
  });
  const nextBatch = (size: number): NodeStatus[] =>
    queueOf(catalog)
      .slice(0, size)
      .map(({ nodeStatus }) => nodeStatus);
  return [
    offer('Draft annotations for the next batch of the queue', nextBatch),
    ...(selected?.node ? [offer('Draft the selected annotation', () => [selected])] : []),
  ];
}
