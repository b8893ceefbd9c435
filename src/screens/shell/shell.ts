import type { ChangeSet } from '../../base/changes/change-set.ts';
import { Drafts } from '../../base/drafts.ts';
import { isExpected } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import type { Destination } from '../../base/inbox-item.ts';
import type { Form } from '../../ui/dialogs/form-store.ts';
import { PaletteStore } from '../../ui/dialogs/palette.tsx';
import type { Question } from '../../ui/dialogs/question-store.ts';
import { bind, type Command, commandFor, type Hint } from '../../ui/input/bindings.ts';
import { KeyQueue } from '../../ui/input/key-queue.ts';
import type { Key } from '../../ui/input/keys.ts';
import { MouseTargets } from '../../ui/input/mouse.ts';
import { Store } from '../../ui/stores/store.ts';
import { type Line, type Size, span, type Tone } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { apply } from '../../workspace/changes.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { entryNamed, nameOf, SCREENS } from '../registry.ts';
import type { ScreenStore } from '../screen-store.ts';
import { afterRecovery } from '../shared/recovery.ts';
import type { ScreenTab } from '../workbench.ts';
import { copyFrom } from './copying.ts';
import { Dialogs } from './dialogs.ts';
import { DiskWatcher, type Named } from './disk/disk-watcher.ts';
import { type Polled, poll, scanIfDue } from './disk/polling.ts';
import { helpText, hintsOf } from './key-help.ts';
import type { ShellControls } from './keys.ts';
import { ModelHelp } from './model-help.ts';
import { type OpenScreen, OpenScreens } from './open-screens.ts';
import type { PersonalSettings } from './personal-settings.ts';

/** A notice hides the screen's own status, so it stays only for long enough to be read. */
const NOTICE_MS = 6000;
/** At the start, the other screens' counts wait this long, so that a key that was typed ahead is answered first. */
const FIRST_KEY_MS = 120;
const BELL = '\x07';

export interface Launch {
  snapshot: Snapshot;
  screen: string | undefined;
  /** This is the place on that screen. */
  destination?: Destination;
  named: Named;
  readOnly: boolean;
}

/** This is what the shell needs of the terminal and the process around it. */
export interface ShellHost {
  size(): Size;
  /** Sends a control sequence, unless another program has the terminal. */
  write(sequence: string): void;
  handOff<Result>(work: () => Promise<Result>): Promise<Result>;
  repaint(): void;
  suspend(): Promise<unknown>;
  exit(code: number): void;
}

function isStopped({ git, working }: Snapshot): boolean {
  return git.unmerged.length > 0 || (git.operation ?? working?.unwritten) !== undefined;
}

/** Holds the state around the screens: which one is shown, the notice, the dialogs and the queue of keys. */
export class Shell extends Store implements ShellControls, Polled {
  readonly host: ShellHost;
  readonly disk: DiskWatcher;
  readonly readOnly: boolean;
  readonly drafts: Drafts;
  readonly screens: OpenScreens;
  readonly modelHelp = new ModelHelp(this);
  readonly mouse = new MouseTargets();
  readonly queue = new KeyQueue({
    dispatch: (key) => this.dispatch(key),
    onError: (error): unknown => this.dialogs.explain(error),
    onChange: () => this.changed(),
  });
  screenName: string;
  isUndoing = false;
  settingsFindings: Finding[] = [];
  private readonly dialogs = new Dialogs(this.queue, (text, tone) => this.notify(text, tone));
  private readonly pointers = new Map<string, Destination>();
  private latestNotice: { line: Line; timer: NodeJS.Timeout } | undefined;
  private requests: ReadonlyMap<string, string> = new Map();

  constructor({ snapshot, screen, destination, named, readOnly }: Launch, settings: PersonalSettings, host: ShellHost) {
    super();
    this.host = host;
    this.readOnly = readOnly;
    this.drafts = new Drafts(snapshot.repo);
    this.screens = new OpenScreens(this, settings);
    const follow = (): void => this.follow();
    this.disk = new DiskWatcher(snapshot, follow, (error) => this.mention(error), readOnly, named);
    this.screenName = screen ?? (isStopped(snapshot) ? 'review' : 'inbox');
    if (destination) this.pointers.set(this.screenName, destination);
  }

  /** Opens the first screen. Keys wait for it. */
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
    poll(this, signal);
  }

  get current(): OpenScreen | undefined {
    return this.screens.get(this.screenName);
  }

  get screen(): ScreenStore | undefined {
    return this.current?.store;
  }

  get isBusy(): boolean {
    return this.queue.isBusy;
  }

  notice(): Line | undefined {
    return this.latestNotice?.line ?? (this.queue.isSlow ? [span('Working…', 'strong')] : this.modelHelp.status());
  }

  hints(): Hint[] {
    return this.queue.dialog?.hints ?? this.screen?.typing()?.hints ?? hintsOf(this.commands());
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

  notify(text: string, tone: Tone = 'strong'): void {
    this.clearNotice();
    this.latestNotice = { line: prose(text, tone), timer: setTimeout(() => this.clearNotice(), NOTICE_MS).unref() };
  }

  /** Reports an error from the background, which must not take the focus. */
  mention(error: unknown): void {
    if (!isExpected(error)) throw error;
    this.notify(error.message, 'bad');
  }

  async ask(question: Question): Promise<boolean> {
    return (await this.choose(question)) > 0;
  }

  choose(question: Question): Promise<number> {
    return this.dialogs.choose(question);
  }

  fill<Result>(form: Form<Result>): Promise<Result | undefined> {
    this.clearNotice();
    return this.dialogs.fill(form);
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

  handOff<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.host.handOff(work);
  }

  inBackground(work: Promise<unknown>): void {
    work.then(
      () => this.changed(),
      (error) => this.mention(error),
    );
  }

  repaint(): void {
    this.host.repaint();
  }

  suspend(): Promise<unknown> {
    return this.host.suspend();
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

  showHelp(): Promise<boolean> {
    const title = entryNamed(this.screenName)?.title ?? '';
    const text = helpText({
      [title]: this.withWritesChecked(this.screenCommands()),
      Everywhere: this.withWritesChecked(this.sharedCommands()),
    });
    return this.ask({ title: this.readOnly ? 'Keys (read-only)' : 'Keys', text });
  }

  async showPalette(): Promise<unknown> {
    const palette = new PaletteStore(this.commands());
    await this.queue.open(palette);
    // What is available may have changed while the palette was open.
    const command = this.commands().find(({ label }) => label === palette.chosen?.label);
    return command && this.execute(command);
  }

  async copy(): Promise<void> {
    if (this.screen) await copyFrom(this.screen, (sequence) => this.host.write(sequence));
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

  private clearNotice(): void {
    clearTimeout(this.latestNotice?.timer);
    this.latestNotice = undefined;
    this.changed();
  }

  private async checkSettings(): Promise<void> {
    this.settingsFindings = await this.screens.checkSettings();
    const [first] = this.settingsFindings;
    if (!first) return;
    this.notify(`Your settings, line ${first.line}: ${first.message}`, 'bad');
    this.follow();
  }

  private withWritesChecked(commands: Command[]): Command[] {
    const reason = this.readOnly
      ? 'Read-only: that key changes files, so it is turned off'
      : this.queue.isSlow && 'Still working: press it again in a moment';
    if (!reason) return commands;
    // An action that is only held back keeps its key, which must not fall through to another action.
    const heldKeys = commands.flatMap(({ writes, whyNot, keys }) => (writes && !whyNot ? keys : []));
    return commands.map((command) =>
      command.writes
        ? { ...command, whyNot: reason }
        : { ...command, keys: command.keys.filter((key) => command.overrides || !heldKeys.includes(key)) },
    );
  }

  private screenCommands(): Command[] {
    const { current } = this;
    return current ? bind(current.keys, current.store) : [];
  }

  private sharedCommands(): Command[] {
    return bind((this.current ?? this.screens).sharedKeys, this);
  }

  private commands(): Command[] {
    return this.withWritesChecked([...this.screenCommands(), ...this.sharedCommands()]);
  }

  private dispatch(key: Key): unknown {
    const typing = this.screen?.typing();
    // A batched click was aimed at a screen that is gone. Nor may a click change what a half-typed text is about.
    if (key.name === 'click' && (key.batched || (typing && !this.queue.dialog))) return undefined;
    if (key.at) return this.mouse.dispatch(key);
    this.clearNotice();
    this.dialogs.endStep();
    if (typing) return typing.press(key);
    if (key.name === 'paste') return this.notify('Pasted text runs no commands');
    const command = commandFor(this.commands(), key.name);
    if (command?.confirms && key.batched && !command.whyNot)
      return this.notify('Look at the result, then press the key again');
    return command && this.execute(command);
  }

  private execute({ whyNot, writes, recovers, run }: Command): unknown {
    if (whyNot) return this.notify(whyNot);
    return writes && !recovers && !this.screen?.actsElsewhere ? afterRecovery(this, run) : run();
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
