import { isExpected } from '../../base/errors.ts';
import { type Finding, sortFindings } from '../../base/findings.ts';
import type { Binding } from '../../ui/input/bindings.ts';
import { entryNamed, nameOf, SCREENS, type ScreenEntry } from '../registry.ts';
import type { Screen } from '../screen.ts';
import type { ScreenStore } from '../screen-store.ts';
import type { Workbench } from '../workbench.ts';
import { type Bound, checkRebindings, EVERYWHERE, keymapFor, withoutConflicts } from './keymap.ts';
import { type ShellControls, shellKeys } from './keys.ts';
import type { PersonalSettings } from './personal-settings.ts';

/** This is a screen that has been loaded, with the keys as the person has bound them there. */
export interface OpenScreen extends Pick<Screen, 'View' | 'keys'> {
  store: ScreenStore;
  sharedKeys: Binding<ShellControls>[];
  keyNames: ReadonlyMap<string, string>;
}

async function keyTables(): Promise<Map<string, Bound[]>> {
  const tableOf = async (entry: ScreenEntry): Promise<[string, Bound[]]> => [
    nameOf(entry),
    [...(await entry.load()).screen.keys, ...shellKeys],
  ];
  return new Map(await Promise.all(SCREENS.map(tableOf)));
}

/** Loads each screen on first use, and keeps it. */
export class OpenScreens {
  /** These are the keys while no screen is open. */
  readonly sharedKeys: Binding<ShellControls>[];
  private readonly workbench: Workbench;
  private readonly settings: PersonalSettings;
  private readonly opened = new Map<string, OpenScreen>();
  private readonly failures = new Map<string, string>();
  private readonly loading = new Map<string, Promise<void>>();

  constructor(workbench: Workbench, settings: PersonalSettings) {
    this.workbench = workbench;
    this.settings = settings;
    this.sharedKeys = keymapFor('', shellKeys, settings).rebind(shellKeys);
  }

  get stores(): ScreenStore[] {
    return [...this.opened.values()].map(({ store }) => store);
  }

  get(name: string): OpenScreen | undefined {
    return this.opened.get(name);
  }

  /** Returns the reason why the screen could not be opened. */
  failureOf(name: string): string | undefined {
    return this.failures.get(name);
  }

  /** Opens the screen. If that failed before, it tries again. */
  open(name: string): Promise<void> {
    const loading = this.loading.get(name) ?? this.load(name).finally(() => this.loading.delete(name));
    this.loading.set(name, loading);
    return loading;
  }

  /** Returns all that is wrong with the personal settings. If they rebind any key, this loads every screen's code. */
  async checkSettings(): Promise<Finding[]> {
    const { settings } = this;
    if (settings.rebindings.length === 0) return settings.findings;
    return sortFindings([...settings.findings, ...checkRebindings(await keyTables(), settings)]);
  }

  /** A line under `everywhere` that conflicts on one screen is ignored on all, so that a key means the same on each. */
  private async acceptedSettings(): Promise<PersonalSettings> {
    const { settings } = this;
    if (!settings.rebindings.some(({ section }) => section === EVERYWHERE)) return settings;
    return withoutConflicts(await keyTables(), settings).settings;
  }

  private async load(name: string): Promise<void> {
    this.failures.delete(name);
    try {
      const { screen } = (await entryNamed(name)?.load()) ?? {};
      if (!screen) return;
      const store = await screen.createStore(this.workbench);
      store.follow();
      const { rebind, keyNames } = keymapFor(name, [...screen.keys, ...shellKeys], await this.acceptedSettings());
      this.opened.set(name, {
        store,
        View: screen.View,
        keys: rebind(screen.keys),
        sharedKeys: rebind(shellKeys),
        keyNames,
      });
    } catch (error) {
      if (!isExpected(error)) throw error;
      this.failures.set(name, error.message);
    } finally {
      this.workbench.changed();
    }
  }
}
