import type { Frame } from '../../workbench.ts';
import type { LogOwner, LogView } from './view.ts';

/** This is a screen that shows logs: the Faults screen, or the viewer outside a repository. */
export interface LogHost extends LogOwner {
  readonly workbench: Frame;
  readonly log: LogView | undefined;
  readonly isLogFocused: boolean;
  /** Relative paths start here. */
  readonly folder: string;
  /** Returns the log of the session with this name. */
  logOfSession?(name: string): string;
  showFiles(paths: string[]): void;
}
