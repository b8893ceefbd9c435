import { type Binding, MOTIONS, unless } from '../../ui/input/bindings.ts';
import type { ScreenStore } from '../screen-store.ts';
import type { Frame } from '../workbench.ts';

/** This is what only the keys that work everywhere need of the shell. */
export interface FrameControls extends Frame {
  /** This is the store of the current screen, once that has loaded. */
  readonly screen: ScreenStore<string, Frame> | undefined;
  showHelp(): Promise<unknown>;
  showPalette(): Promise<unknown>;
  copy(): Promise<unknown>;
  suspend(): Promise<unknown>;
  quit(): unknown;
}

type FrameKey = Binding<FrameControls>;

const needsPane = ({ screen }: FrameControls): string | undefined => unless(screen?.focused, 'This screen is empty');
const needsPanes = ({ screen }: FrameControls): string | undefined =>
  unless(screen && screen.paneOrder().length > 1, 'There is no other pane');
const needsSearch = ({ screen }: FrameControls): string | undefined =>
  unless(screen?.focused?.findNext && screen.focused.query, 'No search is active. Press `/` in a text to start one.');

/** These keys need no repository. */
export const frameKeys: FrameKey[] = [
  ...MOTIONS.map(
    ({ motion, ...binding }): FrameKey => ({ ...binding, moves: true, run: ({ screen }) => screen?.move(motion) }),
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
