import type { Motion } from './scroller.ts';

/** One row of a key table. Key dispatch, the footer, the help, the palette and the manual are all built from these. */
export interface Binding<Context> {
  keys: string[];
  label: string;
  /** The word beside the key in the footer. The footer omits a key that has no hint or is unavailable. */
  hint?: string | ((context: Context) => string | undefined);
  /** The action changes files or git, so `--read-only` disables it. */
  writes?: boolean;
  /** The action handles an interrupted change itself, so no such change is rolled back before it runs. */
  recovers?: boolean;
  /** The action confirms what is on screen, so its key is ignored if it arrives in a batch with other keys. */
  confirms?: boolean;
  /** The action only navigates, so the palette leaves it out. */
  moves?: boolean;
  /** Returns the reason why the key is unavailable, or undefined if it is available. */
  whyNot?(context: Context): string | undefined;
  run(context: Context): unknown;
}

/** A binding tied to its context. */
export interface Command extends Pick<Binding<never>, 'keys' | 'label' | 'writes' | 'recovers' | 'confirms' | 'moves'> {
  hint: string | undefined;
  whyNot: string | undefined;
  run(): unknown;
}

export function bind<Context>(table: Binding<Context>[], context: Context): Command[] {
  return table.map((binding) => ({
    // The fields are copied one by one, because spreading objects of many shapes took a tenth of a frame's time.
    keys: binding.keys,
    label: binding.label,
    writes: binding.writes,
    recovers: binding.recovers,
    confirms: binding.confirms,
    moves: binding.moves,
    hint: typeof binding.hint === 'function' ? binding.hint(context) : binding.hint,
    whyNot: binding.whyNot?.(context),
    run: () => binding.run(context),
  }));
}

const MOTIONS: [Motion, string[], string][] = [
  ['down', ['j', 'down'], 'move down'],
  ['up', ['k', 'up'], 'move up'],
  ['pageDown', ['pagedown'], 'move a page down'],
  ['pageUp', ['pageup'], 'move a page up'],
  ['first', ['g', 'home'], 'go to the top'],
  ['last', ['G', 'end'], 'go to the bottom'],
];

export function motionKeys<Context>(move: (context: Context, motion: Motion) => void): Binding<Context>[] {
  return MOTIONS.map(([motion, keys, label]) => ({
    keys,
    label,
    moves: true,
    run: (context) => move(context, motion),
  }));
}

export function motionOf(key: string): Motion | undefined {
  return MOTIONS.find(([, keys]) => keys.includes(key))?.[0];
}

const KEY_NAMES: Record<string, string> = {
  escape: 'Esc',
  pageup: 'PgUp',
  pagedown: 'PgDn',
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
};

/** Returns the key's name as it is printed on a keyboard. */
export function keyName(key: string): string {
  if (key.length === 1) return key;
  return KEY_NAMES[key] ?? key.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()).replace('+', '-');
}

/** Returns the reason unless the condition holds. It is a helper for `whyNot`. */
export function unless(condition: unknown, reason: string): string | undefined {
  return condition ? undefined : reason;
}

/** Returns the item `step` places from `current`, wrapping around at the ends. */
export const cycleItem = <Item>(items: readonly Item[], current: Item, step: number): Item =>
  items.at((items.indexOf(current) + step) % items.length) ?? current;

export function paneKeys<Context>(
  turn: (context: Context, step: 1 | -1) => unknown,
  { hint, whyNot }: Pick<Binding<Context>, 'hint' | 'whyNot'> = {},
): Binding<Context>[] {
  return [
    { keys: ['tab'], label: 'go to the next pane', hint, moves: true, whyNot, run: (context) => turn(context, 1) },
    { keys: ['shift+tab'], label: 'go to the pane before', moves: true, whyNot, run: (context) => turn(context, -1) },
  ];
}
