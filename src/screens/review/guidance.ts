import { readGitFile } from '../../base/git/heads.ts';
import { listed, plural } from '../../base/text.ts';
import { missingChangesWarning } from '../../engine/annotations/merge/outcomes.ts';
import { NO_BASE_WARNING } from '../../engine/annotations/merge/report.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { collides } from '../../workspace/forecast.ts';
import { nextStepOf } from './finishing.ts';
import { pathsToStage } from './staging.ts';
import type { ReviewStore } from './store.ts';

const PURPOSE =
  'When a merge or rebase stops, its conflicts and reviews appear here, with both sides next to each other.';

interface Guidance {
  title: string;
  text: Line;
}

const press = (key: string, effect: string): Line => prose(`Press \`${key}\` to ${effect}.`);

function forecastText({ forecast }: ReviewStore): Line {
  const { hasLoaded, problem, items, names } = forecast;
  if (problem) return [span(`There is no forecast: ${problem.message}`, 'bad')];
  if (!hasLoaded) return [span('Looking for branches that will conflict…', 'dim')];
  if (items.length === 0)
    return [span(`${PURPOSE}\n`, 'dim'), ...press('B', 'see whether some branches will conflict')];
  const count = items.filter(({ pair }) => collides(pair)).length;
  const whose = names.length > 0 ? 'branches' : "the worktrees' branches";
  return [
    span(`${count} of ${plural(items.length, 'pair')} of ${whose} will conflict. `),
    span('Only what is committed counts.', 'dim'),
  ];
}

function storeGuidance({ snapshot }: ReviewStore): Guidance | undefined {
  const { working, problem, git, conflicts } = snapshot;
  if (!working) {
    const effect =
      git.unmerged.length > conflicts.length ? 'open the file there, or `R` to merge again' : 'open the file there';
    return { title: 'The store cannot be read', text: [span(`${problem?.message}\n`, 'bad'), ...press('e', effect)] };
  }
  const missing = working.isUnmerged && !working.unwritten && missingChangesWarning(working);
  if (missing)
    return { title: 'Changes are missing', text: [span(`${missing}. `, 'bad'), ...press('R', 'merge both sides')] };
  if (!working.unwritten || conflicts.length > 0) return undefined;
  const warning = working.unwritten.baseSource === 'none' ? [span(` ${NO_BASE_WARNING}`, 'bad')] : [];
  return {
    title: 'The merge needs no review',
    text: [span(`This is a preview of ${working.path}. `), ...press('w', 'write it'), ...warning],
  };
}

/** Says where things stand when nothing is open, and names the key for the next step. */
export function guidanceOf(store: ReviewStore): Guidance | undefined {
  const { snapshot, workbench, listName, open } = store;
  const { working, git, conflicts } = snapshot;
  if (open.length > 0)
    return listName === 'forecast' ? { title: 'Before the merge', text: forecastText(store) } : undefined;
  const ofStore = storeGuidance(store);
  if (ofStore) return ofStore;
  const title = 'Nothing left to review';
  if (conflicts.length > 0) return { title, text: press('s', `stage ${listed(pathsToStage(store))}`) };
  if (git.operation?.isUnapplied) {
    const text =
      'Nothing of it is staged. Make its changes by hand and stage them, or press `K` to skip it or `A` to abort.';
    return { title: 'The patch did not apply', text: prose(text) };
  }
  const staging = workbench.disk.canStage ? [span(`${working?.path} is saved. `), ...press('s', 'stage it')] : [];
  if (listName === 'forecast')
    return {
      title: store.forecast.items.length > 0 ? 'Before the merge' : title,
      text: [...staging, span(staging.length > 0 ? '\n' : ''), ...forecastText(store)],
    };
  if (staging.length > 0) return { title, text: staging };
  const step = nextStepOf(store);
  const state = readGitFile(snapshot.repo, 'rebase-merge/amend')
    ? 'Git stopped for you to amend a commit. '
    : 'Nothing is unmerged. ';
  return { title, text: step ? [span(state), ...press('C', step.label)] : [span(PURPOSE, 'dim')] };
}

function countText({ open }: ReviewStore): string {
  const fields = open.filter(({ kind }) => kind === 'field').length;
  const counts = [
    open.length > fields && plural(open.length - fields, 'conflict'),
    fields > 0 && `${plural(fields, 'field')} to review`,
  ];
  return counts.filter(Boolean).join(', ') || 'Nothing left to review';
}

export function summaryOf(store: ReviewStore): Line {
  const { selected, state, snapshot } = store;
  const { working } = snapshot;
  if (!working) return [span('The store cannot be read', 'bad')];
  const remarks = [
    ...(selected && (state.isZoomed || store.isPicking) ? [`${selected.subject} ${selected.label}`] : []),
    ...(working.unwritten?.baseSource === 'none' ? ['no common ancestor: deleted annotations may be back'] : []),
  ];
  return [span(countText(store)), ...remarks.map((remark) => span(` · ${remark}`, 'dim'))];
}
