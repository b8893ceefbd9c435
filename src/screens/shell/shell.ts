import type { ChangeSet } from '../../base/changes/change-set.ts';
import { Drafts } from '../../base/drafts.ts';
import type { Finding } from '../../base/findings.ts';
import type { GitState } from '../../base/git/state.ts';
import type { Destination } from '../../base/inbox-item.ts';
import { bind, type Command } from '../../ui/input/bindings.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { apply } from '../../workspace/changes.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { entryNamed, nameOf, SCREENS } from '../registry.ts';
import type { ScreenStore } from '../screen-store.ts';
import { afterRecovery } from '../shared/recovery.ts';
import type { ScreenTab } from '../workbench.ts';
import { DiskWatcher, type Named } from './disk/disk-watcher.ts';
import { followDisk, type Polled, scanIfDue } from './disk/polling.ts';
import { FrameShell, type ShellHost } from './frame-shell.ts';
import type { ShellControls } from './keys.ts';
import { ModelHelp } from './model-help.ts';
import { type OpenScreen, OpenScreens } from './open-screens.ts';
import type { PersonalSettings } from './personal-settings.ts';

/** At the start, work in the background waits this long, so that a key that was typed ahead is answered first. */
export const FIRST_KEY_MS = 120;
const BELL = '\x07';

export interface Launch {
  snapshot: Snapshot;
  screen: string | undefined;
  /** This is the place on that screen. */
  destination?: Destination;
  named: Named;
  readOnly: boolean;
  /** While there is no other notice, a screen shows its first tip, or its last once a key has written there. */
  tips?: Record<string, string[]>;
}

function isStopped({ git, working }: Snapshot): boolean {
  return git.unmerged.length > 0 || (git.operation ?? working?.unwritten) !== undefined;
}

/** This is the shell in a repository. It holds the screens, and keeps them up with the disk. */
export class Shell extends FrameShell implements ShellControls, Polled {
  readonly disk: DiskWatcher;
  readonly drafts: Drafts;
  readonly screens: OpenScreens;
  readonly modelHelp = new ModelHelp(this);
  screenName: string;
  isUndoing = false;
  settingsFindings: Finding[] = [];
  private readonly tips: Launch['tips'];
  private readonly screensWrittenOn = new Set<string>();
  private readonly pointers = new Map<string, Destination>();
  private requests: ReadonlyMap<string, string> = new Map();

  constructor(
    { snapshot, screen, destination, named, readOnly, tips }: Launch,
    settings: PersonalSettings,
    host: ShellHost,
  ) {
    super(host, readOnly);
    this.tips = tips;
    this.drafts = new Drafts(snapshot.repo);
    this.screens = new OpenScreens(this, settings);
    const follow = (): void => this.follow();
    this.disk = new DiskWatcher(snapshot, follow, (error) => this.mention(error), readOnly, named);
    this.screenName = screen ?? (isStopped(snapshot) ? 'review' : 'inbox');
    if (destination) this.pointers.set(this.screenName, destination);
  }

  start(): Promise<unknown> {
    // The first frame shows a review's source, so that is found now, and not in a second frame that would hold up a key.
    const sources = this.screenName === 'review' && this.disk.readSources();
    const opening = Promise.all([entryNamed(this.screenName)?.load(), sources, this.disk.adopt(this.disk.snapshot)]);
    const opened = opening.then(() => this.goTo(this.screenName));
    this.queue.run(() => opened);
    // The queue reports an error.
    return opened.catch(() => {});
  }

  /** Reads what the first frame did not need, and then follows the disk until the signal is aborted. */
  watch(signal: AbortSignal): void {
    this.disk.fillInAfter(this.screenName === 'inbox' ? 0 : FIRST_KEY_MS);
    this.inBackground(this.checkSettings());
    followDisk(this, signal);
  }

  get current(): OpenScreen | undefined {
    return this.screens.get(this.screenName);
  }

  get screen(): ScreenStore | undefined {
    return this.current?.store;
  }

  get title(): string {
    return entryNamed(this.screenName)?.title ?? this.screenName;
  }

  get keyNames(): ReadonlyMap<string, string> | undefined {
    return this.current?.keyNames;
  }

  get operation(): GitState['operation'] {
    return this.disk.snapshot.git.operation;
  }

  override notice(): Line | undefined {
    const tips = this.queue.dialog ? undefined : this.tips?.[this.screenName];
    const tip = tips?.at(this.screensWrittenOn.has(this.screenName) ? -1 : 0);
    return super.notice() ?? this.modelHelp.status() ?? (tip ? [span(tip, 'title')] : undefined);
  }

  tabs(): ScreenTab[] {
    return SCREENS.map((entry) => ({
      name: nameOf(entry),
      key: this.keyOfScreen(nameOf(entry)),
      title: entry.title,
      shortTitle: entry.shortTitle ?? entry.title,
      purpose: entry.purpose,
      count: entry.count?.(this.disk, this.settingsFindings) ?? 0,
      isUrgent: entry.isUrgent?.(this.disk) ?? false,
    }));
  }

  async apply(set: ChangeSet): Promise<void> {
    if (this.readOnly) throw new Error('a key that writes is not marked as one');
    const remarks = await apply(this.disk.snapshot.repo, set);
    this.isUndoing = set.undoes !== undefined;
    await this.disk.refresh().finally(() => {
      this.isUndoing = false;
    });
    if (remarks.length > 0) await this.dialogs.show('Done', remarks.join(' '));
  }

  screenFor({ to }: Destination): string | undefined {
    const entry = SCREENS.find(({ shows }) => shows?.includes(to));
    return entry && nameOf(entry);
  }

  pointAt(name: string, destination: Destination): string {
    this.pointers.set(name, destination);
    return this.keyOfScreen(name);
  }

  goTo(name: string, destination = this.pointers.get(name)): unknown {
    this.pointers.delete(name);
    this.screenName = name;
    this.changed();
    const arrive = (): void => {
      const { store } = this.screens.get(name) ?? {};
      if (destination) store?.arrive?.(destination);
      store?.tick();
      scanIfDue(this);
    };
    return this.current ? arrive() : this.screens.open(name).then(arrive);
  }

  async quit(exitCode = 0): Promise<void> {
    const hasEdits = this.screens.stores.some((store) => store.hasUnsavedWork?.());
    const losses = [
      ...(hasEdits ? ['You have edits that are not saved. What you typed is kept in a file.'] : []),
      ...(this.modelHelp.isBusy ? ["A model's work would be lost."] : []),
    ];
    const text = [span(losses.join('\n'))];
    if (losses.length === 0 || (await this.ask({ title: 'Quit?', text, choices: ['Cancel', 'Quit'] })))
      this.host.exit(exitCode);
  }

  /** Returns everything that has been typed and is not saved. */
  typedTexts(): string[] {
    return [...this.screens.stores.flatMap((store) => store.typedTexts?.() ?? []), ...this.dialogs.typedTexts()];
  }

  private keyOfScreen(name: string): string {
    const binding = (this.current ?? this.screens).sharedKeys.find((each) => each.name === `go-to-${name}`);
    return binding?.keys[0] ?? '';
  }

  private async checkSettings(): Promise<void> {
    this.settingsFindings = await this.screens.checkSettings();
    const [first] = this.settingsFindings;
    if (!first) return;
    this.notify(`Your settings, line ${first.line}: ${first.message}`, 'bad');
    this.follow();
  }

  protected screenCommands(): Command[] {
    const { current } = this;
    return current ? bind(current.keys, current.store) : [];
  }

  protected sharedCommands(): Command[] {
    return bind((this.current ?? this.screens).sharedKeys, this);
  }

  protected override execute(command: Command): unknown {
    const { whyNot, writes, recovers, run } = command;
    if (writes && !whyNot) this.screensWrittenOn.add(this.screenName);
    const mustRecover = !whyNot && writes && !recovers && !this.screen?.actsElsewhere;
    return mustRecover ? afterRecovery(this, run) : super.execute(command);
  }

  private follow(): void {
    for (const store of this.screens.stores) store.follow();
    this.announceRequests();
    this.changed();
  }

  /** Rings the bell for a new approval request, and names it. The focus stays where it is. */
  private announceRequests(): void {
    const { requests = new Map<string, string>() } = this.disk.faults.snapshot ?? {};
    const device = [...requests].find(([key]) => !this.requests.has(key))?.[1];
    this.requests = requests;
    if (device === undefined) return;
    this.host.write(BELL);
    if (this.screenName !== 'faults')
      this.notify(`${device} waits for approval. Press \`${this.keyOfScreen('faults')}\` to see it.`, 'bad');
  }
}
