import { type Binding, MOTIONS, unless } from '../../ui/input/bindings.ts';
import { keyOf, nameOf, SCREENS } from '../registry.ts';
import type { ScreenStore } from '../screen-store.ts';
import { undo } from '../shared/changes.ts';
import type { Workbench } from '../workbench.ts';
import { HELP_KEY, type ModelHelp } from './model-help.ts';

/** This is what only the keys that work everywhere need of the shell. */
export interface ShellControls extends Workbench {
  /** This is the store of the current screen, once that has loaded. */
  readonly screen: ScreenStore | undefined;
  readonly modelHelp: ModelHelp;
  showHelp(): Promise<unknown>;
  showPalette(): Promise<unknown>;
  copy(): Promise<unknown>;
  suspend(): Promise<unknown>;
  quit(): unknown;
}

type ShellKey = Binding<ShellControls>;

const needsPane = ({ screen }: ShellControls): string | undefined => unless(screen?.focused, 'This screen is empty');
const needsPanes = ({ screen }: ShellControls): string | undefined =>
  unless(screen && screen.paneOrder().length > 1, 'There is no other pane');
const needsSearch = ({ screen }: ShellControls): string | undefined =>
  unless(screen?.focused?.findNext && screen.focused.query, 'No search is active. Press `/` in a text to start one.');

const paneKeys: ShellKey[] = [
  ...MOTIONS.map(
    ({ motion, ...binding }): ShellKey => ({ ...binding, moves: true, run: ({ screen }) => screen?.move(motion) }),
  ),
  {
    name: 'next-pane',
    keys: ['tab'],
    label: 'go to the next pane',
    hint: 'pane',
    moves: true,
    whyNot: needsPanes,
    run: ({ screen }) => screen?.focusNext(1),
  },
  {
    name: 'previous-pane',
    keys: ['shift+tab'],
    label: 'go to the pane before',
    moves: true,
    whyNot: needsPanes,
    run: ({ screen }) => screen?.focusNext(-1),
  },
  {
    name: 'search',
    keys: ['/'],
    label: 'filter a list, or search in a text',
    hint: ({ screen }) => screen?.queryNameOf(screen.focused),
    whyNot: (shell) => needsPane(shell) ?? shell.screen?.whyNoQuery?.(),
    run: ({ screen }) => screen?.openPrompt(),
  },
  {
    name: 'next-match',
    keys: ['n'],
    label: 'during a search: go to the next match',
    hint: 'next',
    moves: true,
    overrides: true,
    whyNot: needsSearch,
    run: ({ screen }) => screen?.findNext(1),
  },
  {
    name: 'previous-match',
    keys: ['N'],
    label: 'during a search: go to the match before',
    hint: 'previous',
    moves: true,
    overrides: true,
    whyNot: needsSearch,
    run: ({ screen }) => screen?.findNext(-1),
  },
  {
    name: 'end-search',
    keys: ['escape'],
    label: 'during a search: end it',
    hint: 'clear',
    moves: true,
    overrides: true,
    whyNot: ({ screen }) => unless(screen?.hasSideQuery, 'No search is active'),
    run: ({ screen }) => screen?.focused?.setQuery(''),
  },
  {
    name: 'copy',
    keys: ['y', 'ctrl+o'],
    label: 'copy the selection, its path or its command to the clipboard',
    whyNot: needsPane,
    run: (shell) => shell.copy(),
  },
];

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
  ...paneKeys,
  { name: 'palette', keys: [':'], label: 'find a command by name', moves: true, run: (shell) => shell.showPalette() },
  { name: 'redraw', keys: ['ctrl+l'], label: 'draw the screen again', run: (shell) => shell.repaint() },
  { name: 'suspend', keys: ['ctrl+z'], label: 'suspend to the shell', run: (shell) => shell.suspend() },
  { name: 'quit', keys: ['q', 'ctrl+c'], label: 'quit', hint: 'quit', run: (shell) => shell.quit() },
  {
    name: 'help',
    keys: ['?'],
    label: 'show the keys',
    hint: ({ screen }) => screen && 'help',
    run: (shell) => shell.showHelp(),
  },
];
