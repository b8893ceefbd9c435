import type { Destination } from '../../base/inbox-item.ts';
import { plural } from '../../base/text.ts';
import type { NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { isCounted, queueOf } from '../../engine/annotations/freshness/queue.ts';
import { countedStatuses } from '../../engine/annotations/reports/coverage.ts';
import { bind, type Command } from '../../ui/bindings.ts';
import { type Line, type Size, span } from '../../ui/line.ts';
import type { View } from '../../ui/surface.tsx';
import { filterTyping, withFilter } from '../filter.ts';
import type { Screen, Typing, Workbench } from '../screen.ts';
import type { Offer } from '../shell/model-help.ts';
import { annotationsKeys } from './keys.ts';
import { coverageLine, MARKS } from './marks.ts';
import { AnnotationsModel } from './model.ts';
import { annotationsView } from './view.ts';

export class AnnotationsScreen implements Screen {
  readonly name = 'annotations';
  readonly title = 'Annotations';
  readonly needsCode = true;
  private readonly model: AnnotationsModel;
  private totals: { doubtful: number; line: Line } = { doubtful: 0, line: [] };

  constructor(workbench: Workbench) {
    this.model = new AnnotationsModel(workbench);
  }

  /** The notes that cannot be trusted. */
  count(): number {
    return this.totals.doubtful;
  }

  follow(): void {
    const before = this.model.catalog;
    this.model.follow();
    const { catalog } = this.model;
    if (catalog === before) return;
    const orphans = catalog?.where('orphan').length ?? 0;
    const line = catalog ? coverageLine(countedStatuses(catalog)) : [];
    this.totals = {
      doubtful: orphans + (catalog?.where('stale').filter(isCounted).length ?? 0),
      line: orphans > 0 ? [...line, span('  '), MARKS.orphan, span(plural(orphans, 'orphan'))] : line,
    };
  }

  arrive({ to }: Destination): void {
    this.model.update({ list: to === 'orphans' ? 'orphans' : 'queue', filter: '', focus: 'list' });
  }

  view(size: Size): View {
    return annotationsView(this.model, size);
  }

  status(hasNotice: boolean): Line {
    return withFilter(this.model.state, hasNotice ? [] : this.totals.line);
  }

  offers(): Offer[] {
    const { catalog, selected, workbench } = this.model;
    if (!catalog) return [];
    const offer = (label: string, chosen: (batch: number) => NodeStatus[]): Offer => ({
      label,
      async task() {
        const { DEFAULT_BATCH_SIZE, annotationsTask } = await import('../../agents/help/annotation-tasks.ts');
        return annotationsTask(catalog, chosen(DEFAULT_BATCH_SIZE), () => workbench.disk.freshStore());
      },
    });
    return [
      offer('Draft notes for the next batch of the queue', (batch) =>
        queueOf(catalog)
          .slice(0, batch)
          .map(({ nodeStatus }) => nodeStatus),
      ),
      ...(selected?.node ? [offer('Draft the selected note', () => [selected])] : []),
    ];
  }

  commands(): Command[] {
    return bind(annotationsKeys, this.model);
  }

  typing(): Typing | undefined {
    return filterTyping(this.model);
  }

  hasUnsavedWork(): boolean {
    return this.model.drafts.size > 0;
  }
}
