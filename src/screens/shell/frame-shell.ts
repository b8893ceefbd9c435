import { isExpected } from '../../base/errors.ts';
import type { GitState } from '../../base/git/state.ts';
import type { Form } from '../../ui/dialogs/form-store.ts';
import { PaletteStore } from '../../ui/dialogs/palette.tsx';
import type { Question } from '../../ui/dialogs/question-store.ts';
import { type Command, commandFor, type Hint, keyName } from '../../ui/input/bindings.ts';
import { KeyQueue } from '../../ui/input/key-queue.ts';
import type { Key } from '../../ui/input/keys.ts';
import { MouseTargets } from '../../ui/input/mouse.ts';
import { Store } from '../../ui/stores/store.ts';
import type { Line, Size, Tone } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import type { ScreenStore } from '../screen-store.ts';
import type { Frame } from '../workbench.ts';
import { copyFrom } from './copying.ts';
import { Dialogs } from './dialogs.ts';
import type { FrameControls } from './frame-keys.ts';
import { helpText, hintsOf } from './key-help.ts';

/** A notice hides the screen's own status, so it stays only for long enough to be read. */
const NOTICE_MS = 6000;
const STILL_WORKING = 'Still working: press it again in a moment';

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

/** Holds the state around a screen: the notice, the dialogs and the queue of keys. It needs no repository. */
export abstract class FrameShell extends Store implements FrameControls {
  readonly host: ShellHost;
  readonly readOnly: boolean;
  readonly mouse = new MouseTargets();
  readonly queue = new KeyQueue({
    dispatch: (key) => this.dispatch(key),
    onError: (error): unknown => this.dialogs.explain(error),
    onChange: () => this.changed(),
  });
  protected readonly dialogs = new Dialogs(this.queue, (text, tone) => this.notify(text, tone));
  private latestNotice: { line: Line; timer: NodeJS.Timeout } | undefined;
  /** This key was refused during the slow work that is under way. */
  private heldKey: string | undefined;

  constructor(host: ShellHost, readOnly: boolean) {
    super();
    this.host = host;
    this.readOnly = readOnly;
  }

  abstract readonly screen: ScreenStore<string, Frame> | undefined;
  /** The help calls the current screen by this title. */
  abstract readonly title: string;
  abstract readonly keyNames: ReadonlyMap<string, string> | undefined;
  /** This is what git has stopped in. */
  abstract readonly operation: GitState['operation'];

  /** Opens the first screen. Keys wait for it. */
  abstract start(): Promise<unknown>;

  /** Follows the disk until the signal is aborted. */
  abstract watch(signal: AbortSignal): void;

  abstract quit(exitCode?: number): unknown;

  protected abstract screenCommands(): Command[];

  protected abstract sharedCommands(): Command[];

  notice(): Line | undefined {
    if (this.latestNotice || !this.queue.isSlow) return this.latestNotice?.line;
    return prose(
      this.heldKey ? `Working… \`${this.heldKey}\` did nothing, so press it again afterwards.` : 'Working…',
      'strong',
    );
  }

  get isBusy(): boolean {
    return this.queue.isBusy;
  }

  hints(): Hint[] {
    return this.queue.dialog?.hints ?? this.screen?.typing()?.hints ?? hintsOf(this.commands());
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

  showHelp(): Promise<boolean> {
    const text = helpText({
      [this.title]: this.withWritesChecked(this.screenCommands()),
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

  protected execute({ whyNot, run }: Command): unknown {
    return whyNot ? this.notify(whyNot) : run();
  }

  private clearNotice(): void {
    clearTimeout(this.latestNotice?.timer);
    this.latestNotice = undefined;
    this.changed();
  }

  private withWritesChecked(commands: Command[]): Command[] {
    const reason = this.readOnly
      ? 'Read-only: that key changes files, so it is turned off'
      : this.queue.isSlow && STILL_WORKING;
    if (!reason) return commands;
    // An action that is only held back keeps its key, which must not fall through to another action.
    const heldKeys = commands.flatMap(({ writes, whyNot, keys }) => (writes && !whyNot ? keys : []));
    return commands.map((command) =>
      command.writes
        ? { ...command, whyNot: reason }
        : { ...command, keys: command.keys.filter((key) => command.overrides || !heldKeys.includes(key)) },
    );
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
    if (command?.whyNot === STILL_WORKING) this.heldKey = keyName(key.name);
    else if (!this.queue.isSlow) this.heldKey = undefined;
    const isBlind = (command?.confirms && key.batched) || (command?.writes && this.queue.isSettling);
    if (isBlind && !command.whyNot) return this.notify('Look at the result, then press the key again');
    return command && this.execute(command);
  }
}
