import { fromVault } from '../../kb/curation/incoming.ts';
import { planIngest } from '../../kb/curation/ingest.ts';
import { propertyOf } from '../../kb/pages/page.ts';
import type { Offer } from '../workbench.ts';
import type { KbStore } from './store.ts';

const tasks = () => import('../../agents/help/kb-tasks.ts');

export function kbOffers({ workbench, vault, row, page }: KbStore): Offer[] {
  const question: Offer = {
    label: 'Answer a question, with citations',
    async task() {
      const { questionTask } = await tasks();
      return workbench.fill({
        title: 'Ask a model',
        fields: [{ label: 'Question' }],
        read: ([typed = '']) => questionTask(vault, typed),
      });
    },
  };
  if (vault.pages.length === 0) return [];
  if (row?.kind === 'source' || row?.kind === 'sources') {
    const task: Offer['task'] = async () => {
      const sources = row.kind === 'source' ? [fromVault(vault, row.source.path)] : undefined;
      const plan = planIngest(vault, { sources }, new Date());
      return (await tasks()).summaryTask(
        vault,
        plan.result.ingested.map((each) => each.page),
        plan,
      );
    };
    return [{ label: 'Ingest, and summarize into pages', task }, question];
  }
  return page && propertyOf(page, 'type') === 'source'
    ? [
        {
          label: 'Summarize this source into pages',
          task: async () => (await tasks()).summaryTask(vault, [vault.fileOf(page.path)]),
        },
        question,
      ]
    : [question];
}
