import type { Binding } from '../../ui/bindings.ts';
import type { Screen, Workbench } from '../screen.ts';
import { undo } from './actions.ts';
import { HELP_KEY, type ModelHelp, type Offer } from './model-help.ts';
import { TAB_KEYS } from './tabs.ts';

/** What only the shell's own keys do. */
export interface ShellControls extends Workbench {
  readonly current: Screen;
  readonly modelHelp: ModelHelp;
  offers(): Offer[];
  showHelp(): Promise<unknown>;
  showPalette(): Promise<unknown>;
  suspend(): Promise<unknown>;
  quit(): unknown;
}

export const shellKeys: Binding<ShellControls>[] = [
  ...Object.entries(TAB_KEYS).map(
    ([title, key]): Binding<ShellControls> => ({
      keys: [key],
      label: `go to ${title}`,
      run: (shell) => shell.goTo(title.toLowerCase()),
    }),
  ),
  {
    keys: ['u'],
    label: 'undo the latest change',
    hint: ({ current, disk }) => (disk.canUndo && !current.actsElsewhere ? 'undo' : undefined),
    writes: true,
    recovers: true,
    // There it would not take back what was just done, so it shows what it would.
    run: (shell) => undo(shell, Boolean(shell.current.actsElsewhere)),
  },
  {
    keys: ['U'],
    label: 'see the diff of an undo first',
    writes: true,
    recovers: true,
    run: (shell) => undo(shell, true),
  },
  {
    keys: [HELP_KEY],
    hint: ({ modelHelp }) => (modelHelp.isInstalled ? 'model' : undefined),
    label: 'ask a model for help here; then cancel it, or see its diff',
    writes: true,
    whyNot: (shell) =>
      shell.modelHelp.isBusy || shell.offers().length > 0
        ? undefined
        : 'A model helps with a review, a note, a skill, a fault or the KB',
    run: (shell) => shell.modelHelp.press(shell.offers()),
  },
  { keys: [':'], label: 'find a command by name', moves: true, run: (shell) => shell.showPalette() },
  { keys: ['ctrl+l'], label: 'draw the screen again', run: (shell) => shell.repaint() },
  { keys: ['ctrl+z'], label: 'suspend to the shell', run: (shell) => shell.suspend() },
  { keys: ['q', 'ctrl+c'], label: 'quit', hint: 'quit', run: (shell) => shell.quit() },
  { keys: ['?'], label: 'show the keys', hint: 'help', run: (shell) => shell.showHelp() },
];
