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
    text: `Name the fault.${offered.length > 0 ? ' Each value that has a name becomes a variable for the workflow. Name only those that identify the fault, and no counter.' : ''}`,
    fields: [
      { label: 'Name', value: suggestedName(seed) },
      ...offered.map(({ name, value, isSubject }) => ({ label: value.slice(0, 40), value: isSubject ? name : '' })),
    ],
    read([name, ...variables]) {
      const captures = offered.flatMap((capture, at) => (variables[at] ? `${variables[at]}=${capture.name}` : []));
      return planNew(library, seed, { name, captures }, new Date());
    },
  });
  return plan && (await propose(workbench, plan, approving, 'Create the draft')) ? plan.result.folder : undefined;
}
