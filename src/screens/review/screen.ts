import { join } from 'node:path';
import { stampOf } from '../../base/files.ts';
import type { Destination } from '../../base/inbox-item.ts';
import { bind, type Command } from '../../ui/bindings.ts';
import type { Line, Size } from '../../ui/line.ts';
import type { View } from '../../ui/surface.tsx';
import { filterTyping } from '../filter.ts';
import type { Screen, Typing, Workbench } from '../screen.ts';
import type { Offer } from '../shell/model-help.ts';
import { prepareNeighbours } from './comparison.ts';
import { inlineEditing, typedTexts } from './edit.ts';
import { statusOf } from './guidance.ts';
import { reviewKeys } from './keys.ts';
import { ReviewModel } from './model.ts';
import { reviewView } from './view.ts';

export class ReviewScreen implements Screen {
  readonly name = 'review';
  readonly title = 'Review';
  private readonly model: ReviewModel;

  constructor(workbench: Workbench) {
    this.model = new ReviewModel(workbench);
  }

  count(): number {
    return this.model.reviews.length;
  }

  follow(): void {
    this.model.follow();
  }

  arrive({ to }: Destination): void {
    this.model.update({
      focus: to === 'conflicts' ? 'files' : 'list',
      filter: '',
      showsMerged: false,
      isZoomed: false,
    });
  }

  pulse(): string {
    const file = this.model.sourceFile;
    return file === undefined ? '' : stampOf([join(this.model.snapshot.repo.root, file)]);
  }

  view(size: Size): View {
    return reviewView(this.model, size);
  }

  prepare(): void {
    prepareNeighbours(this.model);
  }

  status(): Line {
    return statusOf(this.model);
  }

  offers(): Offer[] {
    const { review, workbench } = this.model;
    const task = async () =>
      review &&
      (await import('../../agents/help/annotation-tasks.ts')).reviewTask(review, () => workbench.disk.freshStore());
    return review ? [{ label: 'Propose one text for both sides', task }] : [];
  }

  commands(): Command[] {
    return bind(reviewKeys, this.model);
  }

  typing(): Typing | undefined {
    return inlineEditing(this.model) ?? filterTyping(this.model);
  }

  typedTexts(): string[] {
    return typedTexts(this.model);
  }

  hasUnsavedWork(): boolean {
    return this.model.hasUnsavedWork();
  }
}
