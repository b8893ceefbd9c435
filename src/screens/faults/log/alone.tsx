// This is the log viewer as a screen of its own, for a folder that is in no repository.
import type { ReactElement } from 'react';
import { attempt, TendError } from '../../../base/errors.ts';
import { useArea } from '../../../ui/components/contexts.ts';
import { Pane } from '../../../ui/components/pane.tsx';
import { Failure } from '../../../ui/components/states.tsx';
import type { PaneStore } from '../../../ui/stores/pane-store.ts';
import { useStore } from '../../../ui/stores/store.ts';
import { type Line, plainOf } from '../../../ui/text/line.ts';
import { ScreenStore } from '../../screen-store.ts';
import type { Copyable, Frame } from '../../workbench.ts';
import { logCopyables } from './exporting.ts';
import type { LogHost } from './host.ts';
import { LogViewPane, nameOfFiles } from './pane.tsx';
import { positionLine } from './texts.ts';
import { type LogOptions, LogView } from './view.ts';

export class ViewerStore extends ScreenStore<'log', Frame> implements LogHost {
  readonly options: LogOptions = { wraps: false, isFolded: true, search: '' };
  readonly isLogFocused = true;
  readonly folder: string;
  log: LogView | undefined;
  problem = '';

  constructor(frame: Frame, folder: string, paths: string[]) {
    super(frame, 'log');
    this.folder = folder;
    this.showFiles(paths);
  }

  override get hasSideQuery(): boolean {
    return Boolean(this.log?.query);
  }

  paneOrder(): 'log'[] {
    return ['log'];
  }

  paneStore(): PaneStore | undefined {
    return this.log;
  }

  showFiles(paths: string[]): void {
    const log = new LogView(paths, this);
    this.log?.close();
    this.log = log;
    this.changed();
  }

  onStopped(message: string): void {
    this.workbench.notify(message, 'bad');
  }

  override tick(): void {
    const failure = attempt(() => this.log?.refresh());
    if (failure instanceof TendError) {
      this.log?.close();
      Object.assign(this, { log: undefined, problem: failure.message });
    }
    super.tick();
  }

  override copyables(): Copyable[] {
    return this.log ? logCopyables(this.log) : [];
  }

  protected override liveStamp(): string {
    return plainOf(this.summary()) + this.problem;
  }

  protected inputs(): unknown[] {
    return [];
  }

  protected reload(): void {
    this.tick();
  }

  protected summary(): Line {
    return this.log ? positionLine(this.log) : [];
  }
}

export function ViewerScreen({ store }: { store: ViewerStore }): ReactElement {
  useStore(store);
  const { width } = useArea();
  const { log, problem } = store;
  if (log) return <LogViewPane log={log} width={width} name={nameOfFiles(log)} hasFocus />;
  return (
    <Pane title="Log" hasFocus>
      <Failure reason={problem} />
    </Pane>
  );
}
