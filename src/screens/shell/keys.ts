import { type Binding, unless } from '../../ui/input/bindings.ts';
import { keyOf, nameOf, SCREENS } from '../registry.ts';
import type { ScreenStore } from '../screen-store.ts';
import { undo } from '../shared/changes.ts';
import type { Workbench } from '../workbench.ts';
import { type FrameControls, frameKeys } from './frame-keys.ts';
import { HELP_KEY, type ModelHelp } from './model-help.ts';

export interface ShellControls extends Workbench, FrameControls {
  readonly screen: ScreenStore | undefined;
  readonly modelHelp: ModelHelp;
}

type ShellKey = Binding<ShellControls>;

const offersOn = ({ screen }: ShellControls) => screen?.offers?.() ?? [];

export const shellKeys: ShellKey[] = [
  ...SCREENS.map(
    (entry): ShellKey => ({
      name: `go-to-${nameOf(entry)}`,
      keys: [keyOf(entry)],
      label: `go to ${entry.title}`,
      run: (shell) => shell.goTo(nameOf(entry)),
    }),
  ),
  {
    name: 'undo',
    keys: ['u'],
    label: 'undo the latest change',
    hint: ({ screen, disk }) => (disk.canUndo && !screen?.actsElsewhere ? 'undo' : undefined),
    writes: true,
    recovers: true,
    // On a screen that acts elsewhere it would not take back what was just done, so it first shows what it would.
    run: (shell) => undo(shell, Boolean(shell.screen?.actsElsewhere)),
  },
  {
    name: 'preview-undo',
    keys: ['U'],
    label: 'see the diff of an undo first',
    writes: true,
    recovers: true,
    run: (shell) => undo(shell, true),
  },
  {
    name: 'model',
    keys: [HELP_KEY],
    hint: ({ modelHelp }) => (modelHelp.isInstalled ? 'model' : undefined),
    label: 'ask a model for help here; then cancel it, or see its diff',
    writes: true,
    whyNot: (shell) =>
      unless(
        shell.modelHelp.isBusy || offersOn(shell).length > 0,
        'A model helps with a review, an annotation, a skill, a fault or the KB',
      ),
    run: (shell) => shell.modelHelp.press(offersOn(shell)),
  },
  ...frameKeys,
];
