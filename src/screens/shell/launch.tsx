import { setTimeout as sleep } from 'node:timers/promises';
import type { ReactElement } from 'react';
import { App } from '../../app.tsx';
import { exitAfterWrites, isWriting } from '../../base/signals.ts';
import type { Key } from '../../ui/input/keys.ts';
import { Canvas } from '../../ui/terminal/canvas.tsx';
import { Terminal } from '../../ui/terminal/terminal.ts';
import { setColors } from '../../ui/theme.ts';
import type { FrameShell, ShellHost } from './frame-shell.ts';
import { type PersonalSettings, readPersonalSettings } from './personal-settings.ts';
import { FIRST_KEY_MS, type Launch, Shell } from './shell.ts';
import { keepTypedTexts } from './typed-texts.ts';

/** If the first screen is ready within this time, no frame says that it is loading. */
const FIRST_FRAME_WAIT_MS = 300;
/** This is after the terminal has drawn the frame, and before a held key repeats. */
const PREPARE_MS = 15;
const INTERRUPTED = 130;
/** Programs that drive the screen get this once the start, and every key so far, has had its effect. */
const IDLE_SIGNAL = process.env.TEND_SIGNAL_IDLE ? '\x1b]7777;idle\x1b\\' : '';

function interrupt(shell: FrameShell): void {
  // The terminal is in raw mode, so it sent no signal. A commit hook that is running has to get one.
  if (isWriting()) process.kill(0, 'SIGINT');
  // Ctrl-C asks once about unsaved text. Pressed again, or while work is stuck, it always ends the program.
  if (shell.queue.dialog || shell.isBusy) exitAfterWrites(INTERRUPTED);
  else shell.queue.run(() => shell.quit(INTERRUPTED));
}

/** Takes over the terminal, and connects it to the shell and to Ink. The process ends when the person quits. */
export async function runShell<Of extends FrameShell>(
  create: (settings: PersonalSettings, host: ShellHost) => Of,
  view: (shell: Of) => ReactElement,
): Promise<void> {
  const settings = await readPersonalSettings();
  setColors(settings.colors);
  let owesIdleSignal = true;
  let preparing: NodeJS.Timeout | undefined;

  const onKeys = (keys: Key[]): void => {
    if (keys.length === 0) return;
    owesIdleSignal = true;
    const interruptAt = keys.findIndex(({ name }) => name === 'ctrl+c');
    shell.queue.press(interruptAt < 0 ? keys : keys.slice(0, interruptAt));
    if (interruptAt >= 0) interrupt(shell);
  };
  const repaint = (): void => {
    canvas.invalidate();
    shell.changed();
  };
  const writeFrame = (frame: string): void => {
    const isIdle = IDLE_SIGNAL !== '' && owesIdleSignal && !shell.isBusy && !shell.screen?.isFillingIn?.();
    if (isIdle) owesIdleSignal = false;
    terminal.write(isIdle ? frame + IDLE_SIGNAL : frame);
    clearTimeout(preparing);
    preparing = setTimeout(() => shell.screen?.prepare?.(), preparing ? PREPARE_MS : FIRST_KEY_MS);
  };

  const terminal = new Terminal({ onKeys, onDamage: repaint }, settings.mouse);
  const canvas = new Canvas({ size: () => terminal.size, isActive: () => terminal.isActive, write: writeFrame });
  const shell: Of = create(settings, {
    size: () => terminal.size,
    write: (sequence) => terminal.isActive && terminal.write(sequence),
    handOff: (work) => terminal.handOff(work),
    repaint,
    suspend: () => terminal.suspend(),
    exit: exitAfterWrites,
  });
  shell.subscribe(canvas.requestPaint);

  const started = shell.start();
  await Promise.race([started, sleep(FIRST_FRAME_WAIT_MS)]);
  // A component that throws rejects this promise, which ends the program with the terminal restored.
  void canvas.mount(view(shell)).waitUntilExit();
  void started.then(() => shell.watch(new AbortController().signal));
}

export function openWorkbench(launch: Launch): Promise<void> {
  const create = (settings: PersonalSettings, host: ShellHost): Shell => {
    const shell = new Shell(launch, settings, host);
    process.once('exit', () => keepTypedTexts(shell.drafts, shell.typedTexts()));
    return shell;
  };
  return runShell(create, (shell) => <App shell={shell} />);
}
