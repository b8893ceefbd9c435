import type { Destination } from '../../base/inbox-item.ts';
import type { Command } from '../../ui/bindings.ts';
import { type Line, type Size, span } from '../../ui/line.ts';
import type { View } from '../../ui/surface.tsx';
import type { Screen, ScreenContent, Typing } from '../screen.ts';
import type { Offer } from './model-help.ts';

/** A screen whose code is loaded when it is first opened, so that the first frame does not wait for it. */
export class LazyScreen implements Screen {
  readonly name: string;
  readonly title: string;
  readonly count: () => number;
  readonly isUrgent: (() => boolean) | undefined;
  private readonly load: () => Promise<ScreenContent>;
  private content: ScreenContent | undefined;

  constructor(title: string, count: () => number, load: () => Promise<ScreenContent>, isUrgent?: () => boolean) {
    this.isUrgent = isUrgent;
    this.name = title.toLowerCase();
    this.title = title;
    this.count = count;
    this.load = load;
  }

  get actsElsewhere(): boolean {
    return this.content?.actsElsewhere ?? false;
  }

  async open(): Promise<void> {
    this.content ??= await this.load();
    this.follow();
  }

  follow(): void {
    this.content?.follow();
  }

  arrive(destination: Destination): void {
    this.content?.arrive?.(destination);
  }

  pulse(): string {
    return this.content?.pulse?.() ?? '';
  }

  view(size: Size): View {
    return (
      this.content?.view(size) ?? {
        layout: { slot: 'waiting' },
        slots: { waiting: { title: this.title, body: () => [[span('Reading…', 'dim')]] } },
      }
    );
  }

  status(hasNotice: boolean): Line {
    return this.content?.status(hasNotice) ?? [];
  }

  commands(): Command[] {
    return this.content?.commands() ?? [];
  }

  offers(): Offer[] {
    return this.content?.offers?.() ?? [];
  }

  hasUnsavedWork(): boolean {
    return this.content?.hasUnsavedWork?.() ?? false;
  }

  typing(): Typing | undefined {
    return this.content?.typing?.();
  }
}
