import { type DraftSource, offeredCaptures, suggestedName } from '../../ia/curation/draft-source.ts';
import { planNew } from '../../ia/curation/new-draft.ts';
import { propose } from '../shared/changes.ts';
import type { Workbench } from '../workbench.ts';

/** Asks for a new fault's name and variables, and creates its draft. Returns the draft's folder, unless it was cancelled. */
export async function draftFault(
  workbench: Workbench,
  seed: DraftSource,
  [naming, approving]: [string, string],
): Promise<string | undefined> {
  await workbench.disk.artifacts.refresh();
  const { library } = await workbench.disk.artifacts.current();
  const offered = offeredCaptures(seed);
  const plan = await workbench.fill({
    title: naming,
    text: `Name the fault.${offered.length > 0 ? ' Each value below becomes a variable for the workflow. Clear the name of one that does not identify the fault, such as a counter.' : ''}`,
    fields: [
      { label: 'Name', value: suggestedName(seed) },
      ...offered.map(({ name, value }) => ({ label: value, value: name })),
    ],
    read([name, ...variables]) {
      const captures = offered.flatMap((capture, at) => (variables[at] ? `${variables[at]}=${capture.name}` : []));
      return planNew(library, seed, { name, captures }, new Date());
    },
  });
  return plan && (await propose(workbench, plan, approving, 'Create the draft')) ? plan.result.folder : undefined;
}
