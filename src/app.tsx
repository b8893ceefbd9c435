import type { ChangeSet } from './base/changes/change-set.ts';
import { Drafts } from './base/drafts.ts';
import { isExpected } from './base/errors.ts';
import type { Destination } from './base/inbox-item.ts';
import { exitAfterWrites, isWriting } from './base/signals.ts';
import { AnnotationsScreen } from './screens/annotations/screen.ts';
import { InboxScreen } from './screens/inbox/screen.ts';
import { ReviewScreen } from './screens/review/screen.ts';
import type { Screen } from './screens/screen.ts';
import { footerRow, helpText, hintsOf, remarksOn, statusRow, tabRow } from './screens/shell/chrome.ts';
import { Follower, type Named } from './screens/shell/follower.ts';
import { FormMemory } from './screens/shell/form-memory.ts';
import { Input } from './screens/shell/input.ts';
import { type ShellControls, shellKeys } from './screens/shell/keys.ts';
import { ModelHelp, type Offer } from './screens/shell/model-help.ts';
import { type Polled, poll, scanIfDue } from './screens/shell/poller.ts';
import { afterRecovery } from './screens/shell/recovery.ts';
import { lazyScreens } from './screens/shell/systems.ts';
import { TAB_KEYS } from './screens/shell/tabs.ts';
import { keepTypedTexts } from './screens/shell/typed-texts.ts';
import { bind, type Command } from './ui/bindings.ts';
import { type Question, QuestionDialog } from './ui/dialog.ts';
import { type Form, FormDialog } from './ui/form.ts';
import type { Key } from './ui/keys.ts';
import { type Span, span, type Tone } from './ui/line.ts';
import { Painter } from './ui/painter.ts';
import { Palette } from './ui/palette.ts';
import { Surface, type View } from './ui/surface.tsx';
import { Terminal } from './ui/terminal.ts';
import { apply } from './workspace/changes.ts';
import { hasStore, type Snapshot } from './workspace/snapshot.ts';

/** After the terminal has drawn the frame, and before a held key repeats. */
const PREPARE_MS = 15;
const CHROME_ROWS = 3;
const SHORT_NOTICE = 50;
const INTERRUPTED = 130;
const BELL = '\x07';
/** For programs that drive the screen: written once the start, and every key so far, has had its effect. */
const IDLE_SIGNAL = process.env.TEND_SIGNAL_IDLE ? '\x1b]7777;idle\x1b\\' : '';

export interface Launch {
  snapshot: Snapshot;
  screen: string | undefined;
  /** Where on that screen. */
  destination?: Destination;
  named: Named;
  readOnly: boolean;
}

/** The workbench: tabs, status row, footer and dialogs around the current screen. */
class Shell implements ShellControls, Polled {
  readonly disk: Follower;
  readonly modelHelp = new ModelHelp(this, () => this.redraw());
  isUndoing = false;
  readonly readOnly: boolean;
  readonly drafts: Drafts;
  private readonly screens: Screen[];
  private readonly terminal: Terminal;
  private readonly input: Input;
  private readonly surface = new Surface();
  private readonly pointers = new Map<string, Destination>();
  private readonly forms = new FormMemory();
  private readonly painter = new Painter();
  current: Screen;
  private notice: Span | undefined;
  private requests: ReadonlyMap<string, string> = new Map();
  private isPaintDue = false;
  private owesIdleSignal = true;
  private preparing: NodeJS.Timeout | undefined;

  constructor({ snapshot, screen, destination, named, readOnly }: Launch) {
    this.readOnly = readOnly;
    this.drafts = new Drafts(snapshot.repo);
    this.input = new Input({
      dispatch: (key) => this.dispatch(key),
      onError: (error) => this.explain(error),
      redraw: () => this.redraw(),
    });
    this.disk = new Follower(
      snapshot,
      () => this.follow(),
      (error) => this.mention(error),
      readOnly,
      named,
    );
    const [inbox, review] = [new InboxScreen(this), new ReviewScreen(this)];
    this.screens = [inbox, review, new AnnotationsScreen(this), ...lazyScreens(this)];
    review.follow();
    const stoppedOnStore =
      hasStore(snapshot) &&
      (snapshot.git.unmerged.length > 0 || (snapshot.git.operation ?? snapshot.working?.unwritten) !== undefined);
    this.current = this.screens.find(({ name }) => name === screen) ?? (stoppedOnStore ? review : inbox);
    this.terminal = new Terminal({ onKeys: (keys) => this.press(keys), onDamage: () => this.repaint() });
    this.input.run(() => this.disk.adopt(snapshot).then(() => this.goTo(this.current.name, destination)));
    process.once('exit', () => keepTypedTexts(this.drafts, this.typedTexts()));
    poll(this);
  }

  get isBusy(): boolean {
    return this.input.isBusy;
  }

  notify(text: string, tone: Tone = 'strong'): void {
    this.notice = span(text, tone);
    this.redraw();
  }

  async ask(question: Question): Promise<boolean> {
    return (await this.choose(question)) > 0;
  }

  async choose(question: Question): Promise<number> {
    const dialog = new QuestionDialog(question);
    await this.input.open(dialog);
    if (dialog.chosen === 0 && this.forms.close(true))
      this.notify('Cancelled. The same key brings back what you typed');
    return dialog.chosen;
  }

  async fill<Result>(form: Form<Result>): Promise<Result | undefined> {
    const dialog = new FormDialog(this.forms.recall(form));
    this.notice = undefined;
    await this.input.open(dialog);
    return dialog.result;
  }

  async apply(set: ChangeSet): Promise<void> {
    if (this.readOnly) throw new Error('a key that writes is not marked as one');
    const remarks = await apply(this.disk.snapshot.repo, set);
    this.isUndoing = set.undoes !== undefined;
    await this.disk.refresh().finally(() => {
      this.isUndoing = false;
    });
    if (remarks.length > 0)
      await this.input.open(new QuestionDialog({ title: 'Done', text: [span(remarks.join(' '))] }));
  }

  handOff<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.terminal.handOff(work);
  }

  pointAt(name: string, destination: Destination): void {
    this.pointers.set(name, destination);
  }

  goTo(name: string, destination = this.pointers.get(name)): unknown {
    this.pointers.delete(name);
    const screen = this.screens.find((candidate) => candidate.name === name) ?? this.current;
    const arrive = (): void => destination && screen.arrive?.(destination);
    this.current = screen;
    scanIfDue(this);
    return screen.open ? screen.open().then(arrive) : arrive();
  }

  inBackground(work: Promise<unknown>): void {
    work.then(
      () => this.redraw(),
      (error) => this.mention(error),
    );
  }

  offers(): Offer[] {
    return this.current.offers?.() ?? [];
  }

  showHelp(): Promise<boolean> {
    const sections = {
      [this.current.title]: this.allowed(this.current.commands()),
      Everywhere: this.allowed(bind(shellKeys, this)),
    };
    return this.ask({ title: this.readOnly ? 'Keys (read-only)' : 'Keys', text: helpText(sections) });
  }

  async showPalette(): Promise<unknown> {
    const palette = new Palette(this.commands());
    await this.input.open(palette);
    // What is available may have changed while the palette was open.
    const command = this.commands().find(({ label }) => label === palette.chosen?.label);
    return command && this.execute(command);
  }

  repaint(): void {
    this.painter.invalidate();
    this.redraw();
  }

  suspend(): Promise<unknown> {
    return this.terminal.suspend();
  }

  async quit(exitCode = 0): Promise<void> {
    const losses = [
      ...(this.screens.some((screen) => screen.hasUnsavedWork?.())
        ? ['You have edits that are not saved. What you typed is kept in a file.']
        : []),
      ...(this.modelHelp.isBusy ? ["A model's work would be lost."] : []),
    ];
    const text = [span(losses.join('\n'))];
    if (losses.length === 0 || (await this.ask({ title: 'Quit?', text, choices: ['Cancel', 'Quit'] })))
      exitAfterWrites(exitCode);
  }

  private typedTexts(): string[] {
    const { dialog, isBusy } = this.input;
    return [
      ...this.screens.flatMap((screen) => screen.typedTexts?.() ?? []),
      ...this.forms.refusedAnswers(),
      ...(dialog || isBusy ? this.forms.pendingAnswers() : []),
      ...(dialog instanceof FormDialog ? [dialog.typedText()] : []),
    ];
  }

  private allowed(commands: Command[]): Command[] {
    const reason = this.readOnly
      ? 'Read-only: this key would write'
      : this.input.isSlow && 'Still working: press it again in a moment';
    return commands.map((command) => (command.writes && reason ? { ...command, whyNot: reason } : command));
  }

  private commands(): Command[] {
    return this.allowed([...this.current.commands(), ...bind(shellKeys, this)]);
  }

  private press(keys: Key[]): void {
    if (keys.length === 0) return;
    this.owesIdleSignal = true;
    const interrupt = keys.findIndex(({ name }) => name === 'ctrl+c');
    this.input.press(interrupt < 0 ? keys : keys.slice(0, interrupt));
    if (interrupt < 0) return;
    // The terminal is in raw mode, so it sent no signal. A commit hook that is running has to get one.
    if (isWriting()) process.kill(0, 'SIGINT');
    // It asks once about unsaved text. Pressed again, or while work is stuck, it always ends the program.
    if (this.input.dialog || this.input.isBusy) exitAfterWrites(INTERRUPTED);
    else this.input.run(() => this.quit(INTERRUPTED));
  }

  private dispatch(key: Key): unknown {
    this.notice = undefined;
    this.forms.close(false);
    const typing = this.current.typing?.();
    if (typing) return typing.press(key);
    if (key.name === 'paste') return this.notify('Pasted text runs no commands');
    const bound = this.commands().filter(({ keys }) => keys.includes(key.name));
    const command = bound.find(({ whyNot }) => !whyNot) ?? bound[0];
    if (command?.confirms && key.batched && !command.whyNot)
      return this.notify('Look at the result, then press the key again');
    return command && this.execute(command);
  }

  private execute({ whyNot, writes, recovers, run }: Command): unknown {
    if (whyNot) return this.notify(whyNot);
    return writes && !recovers && !this.current.actsElsewhere ? afterRecovery(this, run) : run();
  }

  /** For what a key caused. Anything unexpected ends the program, with the terminal restored. */
  private async explain(error: unknown): Promise<void> {
    if (!isExpected(error)) throw error;
    const message = error.message + (this.forms.fail() ? '\n\nThe same key brings back what you typed.' : '');
    if (message.length <= SHORT_NOTICE) this.notify(message, 'bad');
    else await this.ask({ title: 'Not done', text: [span(message)] });
  }

  /** For what happens in the background, which must not take the focus. */
  mention(error: unknown): void {
    if (!isExpected(error)) throw error;
    this.notify(error.message, 'bad');
  }

  private follow(): void {
    for (const screen of this.screens) screen.follow();
    this.announceRequests();
    this.redraw();
  }

  /** A bell and a line. The focus stays where it is. */
  private announceRequests(): void {
    const { requests = new Map<string, string>() } = this.disk.faults.reading ?? {};
    const device = [...requests].find(([key]) => !this.requests.has(key))?.[1];
    this.requests = requests;
    if (device === undefined) return;
    if (this.terminal.isActive) this.terminal.write(BELL);
    if (this.current.name !== 'faults') this.notify(`${device} waits for approval: ${TAB_KEYS.Faults} shows it`, 'bad');
  }

  /** However many keys and readings arrive together, they make one frame. */
  redraw(): void {
    if (this.isPaintDue) return;
    this.isPaintDue = true;
    setImmediate(() => {
      this.isPaintDue = false;
      const { size, isActive } = this.terminal;
      if (!isActive) return;
      const frame = this.painter.paint(this.surface.blocks(this.view(), this.input.dialog, size), size);
      const isIdle = this.owesIdleSignal && !this.input.isBusy;
      if (isIdle) this.owesIdleSignal = false;
      this.terminal.write(isIdle ? frame + IDLE_SIGNAL : frame);
      clearTimeout(this.preparing);
      this.preparing = setTimeout(() => this.current.prepare?.(), PREPARE_MS);
    });
  }

  private view(): View {
    const { width, height } = this.terminal.size;
    const { layout, slots } = this.current.view({ width, height: height - CHROME_ROWS });
    const notice = this.notice ?? (this.input.isSlow ? span('Working…', 'strong') : this.modelHelp.status());
    const remarks = remarksOn(this.disk.snapshot.git.operation, this.readOnly);
    const hints = this.input.dialog?.hints ?? this.current.typing?.()?.hints ?? hintsOf(this.commands());
    return {
      layout: { column: [{ slot: 'tabs', size: 1 }, layout, { slot: 'status', size: 1 }, { slot: 'footer', size: 1 }] },
      slots: {
        ...slots,
        tabs: () => [tabRow(this.screens, this.current, width)],
        status: () => [statusRow(this.current.status(notice !== undefined), notice, remarks, width)],
        footer: () => [footerRow(hints, width)],
      },
    };
  }
}

/** Takes over the terminal. The process ends when the person quits. */
export function openWorkbench(launch: Launch): void {
  new Shell(launch);
}
