import { attempt, orUndefined, TendError } from '../../base/errors.ts';
import { capitalized } from '../../base/text.ts';
import type { GroupStatus } from '../../ia/catalog/status.ts';
import { revisionChanges } from '../../ia/curation/revise.ts';
import { memberOf } from '../../ia/files/library.ts';
import { type Content, contentOf, textContent } from '../../ui/text/content.ts';
import { patchText } from '../../ui/text/diff.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { renderMarkdown } from '../../ui/text/markdown.ts';
import { prose } from '../../ui/text/prose.ts';
import { wrap } from '../../ui/text/wrap.ts';
import { preview } from '../../workspace/changes.ts';
import { findingText } from '../shared/findings.ts';
import { diagramRows } from './diagram.ts';
import { outcomesText } from './outcomes.ts';
import type { Item } from './outline.ts';
import type { ArtifactsStore } from './store.ts';
import { signatureText, testsText, testText, workflowRows } from './texts.ts';

const BENCH_HINT = prose(
  'Press `b` to paste a log line or name a log file. The bench shows what this signature matches and captures, where it stops on a miss, and which other signatures claim the same lines.',
);

const absent = (status: GroupStatus | undefined, kind: 'FS' | 'RAW' | 'RG', noun: string): Line => [
  span(
    status && memberOf(status.group, kind)
      ? `The ${noun} cannot be shown until its errors are fixed.`
      : `This group has no ${noun}.`,
    'dim',
  ),
];

function changesText({ snapshot }: ArtifactsStore, { group, published }: GroupStatus): Line {
  const changes = (published ? revisionChanges(snapshot.library, group, published) : []).map((change) => ({
    ...change,
    path: change.path.split('/').slice(2).join('/'),
  }));
  return changes.length > 0
    ? patchText(preview({ title: '', changes }))
    : [span('The draft is the same as the published group.', 'dim')];
}

function textOf(store: ArtifactsStore, item: Item): Line {
  const status = store.selected;
  if (item.kind === 'finding') {
    const text = orUndefined(() => store.snapshot.library.reader.text(item.finding.file));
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
        : prose('There are no tests yet. Press `T` to write one for each branch.');
    case 'outcomes':
      return outcomesText(store.workbench, status);
    case 'changes':
      return changesText(store, status);
    case 'signature':
      return signature ? signatureText(signature) : absent(status, 'FS', 'signature');
    default:
      return item.kind === 'guide' ? absent(status, 'RG', 'guide') : absent(status, 'RAW', 'workflow');
  }
}

export function detailTitle({ benchInput }: ArtifactsStore, item: Item): string {
  if (item.kind === 'test') return item.result.name;
  if (item.kind === 'changes') return 'Changes from the published group';
  if (item.kind === 'bench' && benchInput?.path) return `Bench · ${benchInput.typed}`;
  if (item.kind === 'workflow' && item.stepId) return `Workflow, from step ${item.stepId}`;
  return capitalized(item.kind);
}

/** Returns the content of the pane beside an item, for any width. A step is followed by the later ones, unless it is `isAlone`. */
export function detailContent(store: ArtifactsStore, item: Item, isAlone = false): (width: number) => Content {
  const { selected: status, benchInput, benchResult } = store;
  const workflow = status && memberOf(status.group, 'RAW')?.workflow;
  const guide = status && memberOf(status.group, 'RG');
  if (item.kind === 'workflow' && status && workflow)
    return (width) => {
      const { rows, starts } = workflowRows(workflow, status, width);
      const start = starts.get(item.stepId ?? '') ?? 0;
      return contentOf(rows.slice(start, isAlone ? [...starts.values()].find((row) => row > start) : undefined));
    };
  if (item.kind === 'diagram' && workflow) return (width) => contentOf(diagramRows(workflow, width));
  const run = item.kind === 'test' && !isAlone ? item.result.run?.state : undefined;
  if (workflow && run)
    return (width) =>
      contentOf([
        ...wrap(textOf(store, item), width),
        [span('Its path', 'strong')],
        ...diagramRows(workflow, width, run),
      ]);
  if (item.kind === 'guide' && guide?.guide)
    return (width) => {
      const { rows, lines } = renderMarkdown(guide.text, width);
      return contentOf(rows, { source: () => guide.text, sourceLines: lines });
    };
  const made = item.kind === 'bench' ? ((benchInput && benchResult) ?? BENCH_HINT) : attempt(() => textOf(store, item));
  const text = made instanceof TendError ? [span(made.message, 'bad')] : made;
  return (width) => textContent(text, width);
}
