import { type Binding, bind, type Command } from '../../ui/input/bindings.ts';
import { ViewerStore } from '../faults/log/alone.tsx';
import type { LogHost } from '../faults/log/host.ts';
import { logKeys } from '../faults/log/keys.ts';
import { POLL_MS } from './disk/polling.ts';
import { type FrameControls, frameKeys } from './frame-keys.ts';
import { FrameShell, type ShellHost } from './frame-shell.ts';
import { keymapFor } from './keymap.ts';
import type { PersonalSettings } from './personal-settings.ts';

export interface ViewerLaunch {
  folder: string;
  paths: string[];
  readOnly: boolean;
}

/** This is the shell outside a repository, where there is only the log viewer. */
export class ViewerShell extends FrameShell {
  readonly title = 'Log';
  readonly operation = undefined;
  readonly screen: ViewerStore;
  readonly keyNames: ReadonlyMap<string, string>;
  private readonly ownKeys: Binding<LogHost>[];
  private readonly sharedKeys: Binding<FrameControls>[];

  constructor({ folder, paths, readOnly }: ViewerLaunch, settings: PersonalSettings, host: ShellHost) {
    super(host, readOnly);
    const { rebind, keyNames } = keymapFor('faults', [...logKeys, ...frameKeys], settings);
    this.ownKeys = rebind(logKeys);
    this.sharedKeys = rebind(frameKeys);
    this.keyNames = keyNames;
    this.screen = new ViewerStore(this, folder, paths);
  }

  async start(): Promise<void> {
    this.screen.tick();
  }

  watch(signal: AbortSignal): void {
    const timer = setInterval(() => this.screen.tick(), POLL_MS);
    signal.addEventListener('abort', () => clearInterval(timer));
  }

  quit(exitCode = 0): void {
    this.host.exit(exitCode);
  }

  protected screenCommands(): Command[] {
    return bind(this.ownKeys, this.screen);
  }

  protected sharedCommands(): Command[] {
    return bind(this.sharedKeys, this);
  }
}
