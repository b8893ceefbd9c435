import { attempt, orUndefined, TendError } from '../../base/errors.ts';
import type { GroupStatus } from '../../ia/catalog/status.ts';
import { revisionChanges } from '../../ia/curation/revise.ts';
import { memberOf } from '../../ia/files/library.ts';
import { patchText } from '../../ui/diff.ts';
import { type Line, span } from '../../ui/line.ts';
import { type Rendering, renderMarkdown } from '../../ui/markdown.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { preview } from '../../workspace/changes.ts';
import { findingText } from '../findings.ts';
import type { ArtifactsModel } from './model.ts';
import type { Item } from './outline.ts';
import { signatureText, testsText, testText, workflowRows } from './texts.ts';

const BENCH_HINT = [
  span('Press '),
  span('b', 'title'),
  span(
    ' to paste a log line or name a log file. The bench shows what this signature matches and captures, where it stops on a miss, and which other signatures claim the same lines.',
  ),
];

/** Items are made anew with each reading, so what is drawn for one stays true. */
const texts = new WeakMap<Item, Line>();
const guides = new WeakMap<Item, Rendering & { width: number }>();

const absent = (status: GroupStatus | undefined, kind: 'FS' | 'RAW' | 'RG', noun: string): Line => [
  span(
    status && memberOf(status.group, kind)
      ? `The ${noun} cannot be shown until its errors are mended.`
      : `This group has no ${noun}.`,
    'dim',
  ),
];

function changesText({ reading }: ArtifactsModel, { group, published }: GroupStatus): Line {
  const changes = (published ? revisionChanges(reading.library, group, published) : []).map((change) => ({
    ...change,
    path: change.path.split('/').slice(2).join('/'),
  }));
  return changes.length > 0
    ? patchText(preview({ title: '', changes }))
    : [span('The draft is the same as the published group.', 'dim')];
}

function textOf(model: ArtifactsModel, item: Item): Line {
  const status = model.selected;
  if (item.kind === 'finding') {
    const text = orUndefined(() => model.reading.library.reader.text(item.finding.file));
    return findingText(item.finding, text);
  }
  if (!status) return [];
  const signature = memberOf(status.group, 'FS')?.signature;
  switch (item.kind) {
    case 'test':
      return testText(item.result, memberOf(status.group, 'RAW')?.workflow);
    case 'tests':
      return status.results.length > 0
        ? testsText(status)
        : [span('There are no tests yet. '), span('T', 'title'), span(' writes one for each branch.')];
    case 'changes':
      return changesText(model, status);
    case 'signature':
      return signature ? signatureText(signature) : absent(status, 'FS', 'signature');
    default:
      return item.kind === 'workflow' ? absent(status, 'RAW', 'workflow') : absent(status, 'RG', 'guide');
  }
}

export function detailPane(model: ArtifactsModel, item: Item): Pane {
  const { selected: status, scrollers, state } = model;
  const title =
    item.kind === 'test'
      ? item.result.name
      : item.kind === 'changes'
        ? 'Changes from the published group'
        : item.kind.replace(/^./, (letter) => letter.toUpperCase());
  const [workflow, guide] = status ? [memberOf(status.group, 'RAW')?.workflow, memberOf(status.group, 'RG')] : [];
  if (item.kind === 'bench' && status) {
    const text = state.bench ? (model.benchResult(status, state.bench) ?? [span('Running…', 'dim')]) : BENCH_HINT;
    return textPane(state.bench?.path ? `Bench · ${state.bench.typed}` : title, text, scrollers.detail);
  }
  if (item.kind === 'workflow' && status && workflow) {
    const body: Pane['body'] = ({ width, height }) => {
      const { rows, starts } = workflowRows(workflow, status, width);
      return scrollers.detail.viewOf(rows.slice(starts.get(item.stepId ?? '')), height);
    };
    return { title: item.stepId ? `Workflow, from step ${item.stepId}` : title, body };
  }
  if (item.kind === 'guide' && guide?.guide) {
    const body: Pane['body'] = ({ width, height }) => {
      const known = guides.get(item);
      const rendering = known?.width === width ? known : { ...renderMarkdown(guide.text, width), width };
      guides.set(item, rendering);
      model.guideLines = rendering.lines;
      return scrollers.detail.viewOf(rendering.rows, height);
    };
    return { title, body };
  }
  const made = texts.get(item) ?? attempt(() => textOf(model, item));
  const text = made instanceof TendError ? [span(made.message, 'bad')] : made;
  texts.set(item, text);
  return textPane(title, text, scrollers.detail);
}
