import { readGitFile } from '../../base/git/operation.ts';
import { plural } from '../../base/text.ts';
import { missingChangesWarning } from '../../engine/annotations/merge/outcomes.ts';
import { NO_BASE_WARNING } from '../../engine/annotations/merge/report.ts';
import { shortName } from '../../engine/graph/ids.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { hasStore } from '../../workspace/snapshot.ts';
import { nextStepOf } from './finishing.ts';
import type { ReviewStore } from './store.ts';

const PURPOSE =
  'When a merge or rebase stops on the annotation store, the questions that need a person appear here, with both sides next to each other.';

const press = (key: string, effect: string): Line => prose(`Press \`${key}\` to ${effect}.`);

/** Says where things stand when there is no review to show, and names the key for the next step. */
export function guidanceOf(store: ReviewStore): { title: string; text: Line } {
  const { snapshot, workbench } = store;
  const files = store.files.items;
  const { working, problem, git } = snapshot;
  if (!working)
    return {
      title: 'The store cannot be read',
      text: [
        span(`${problem?.message}\n`, 'bad'),
        ...press('e', git.unmerged.length > 0 ? 'open the file there, or `R` to merge again' : 'open the file there'),
      ],
    };
  const title = files.length > 0 ? 'The store is resolved' : 'Nothing left to review';
  const { path, unwritten } = working;
  const step = nextStepOf(store);
  if (unwritten) {
    const warning = unwritten.baseSource === 'none' ? [span(` ${NO_BASE_WARNING}`, 'bad')] : [];
    return {
      title: 'The merge needs no review',
      text: [span(`This is a preview of ${path}. `), ...press('w', 'write it'), ...warning],
    };
  }
  const missing = working.isUnmerged && missingChangesWarning(working);
  if (missing)
    return { title: 'Changes are missing', text: [span(`${missing}. `, 'bad'), ...press('R', 'merge both sides')] };
  if (workbench.disk.canStage) return { title, text: [span(`${path} is saved. `), ...press('s', 'stage it')] };
  if (files.length > 0)
    return {
      title,
      text: [
        span(`${plural(files.length, 'other file has', 'other files have')} conflicts. `),
        ...press('f', 'go there'),
      ],
    };
  const state = readGitFile(snapshot.repo, 'rebase-merge/amend')
    ? 'Git stopped for you to amend a commit. '
    : 'Nothing is unmerged. ';
  if (step) return { title, text: [span(state), ...press('C', step.label)] };
  return { title: hasStore(snapshot) ? title : 'No annotation store', text: [span(PURPOSE, 'dim')] };
}

export function summaryOf({ reviews, selected, state, snapshot: { working } }: ReviewStore): Line {
  if (!working) return [span('The store cannot be read', 'bad')];
  const count = reviews.length > 0 ? `${plural(reviews.length, 'field')} to review` : 'Nothing left to review';
  const remarks = [
    ...(selected && (state.isZoomed || state.combining) ? [`${shortName(selected.nodeId)} ${selected.label}`] : []),
    ...(working.unwritten?.baseSource === 'none' ? ['no common ancestor: deleted annotations may be back'] : []),
  ];
  return [span(count), ...remarks.map((remark) => span(` · ${remark}`, 'dim'))];
}
