import type { Motion } from '../stores/pane-store.ts';

/** A binding is one row of a key table. Key dispatch, the footer, the help, the palette and the manual are all built from these. */
export interface Binding<Context> {
  /** The personal settings use this name to give the action other keys, so it never changes. */
  name: string;
  keys: string[];
  label: string;
  /** This is the word beside the key in the footer. The footer omits a key that has no hint or is unavailable. */
  hint?: string | ((context: Context) => string | undefined);
  /** The action changes files or git, so `--read-only` disables it. */
  writes?: boolean;
  /** The action handles an interrupted change itself, so no such change is rolled back before it runs. */
  recovers?: boolean;
  /** The action confirms what is on screen, so its key is ignored if it arrives in a batch with other keys. */
  confirms?: boolean;
  /** The action only navigates, so the palette leaves it out. */
  moves?: boolean;
  /** While the action is available, it takes its key from any other action. */
  overrides?: boolean;
  /** Returns the reason why the key is unavailable, or undefined if it is available. */
  whyNot?(context: Context): string | undefined;
  run(context: Context): unknown;
}

/** A command is a binding tied to its context. */
export interface Command extends Omit<Binding<never>, 'hint' | 'whyNot' | 'run'> {
  hint: string | undefined;
  whyNot: string | undefined;
  run(): unknown;
}

export function bind<Context>(table: Binding<Context>[], context: Context): Command[] {
  return table.map((binding) => ({
    // The fields are copied one by one, because spreading objects of many shapes took a tenth of a frame's time.
    name: binding.name,
    keys: binding.keys,
    label: binding.label,
    writes: binding.writes,
    recovers: binding.recovers,
    confirms: binding.confirms,
    moves: binding.moves,
    overrides: binding.overrides,
    hint: typeof binding.hint === 'function' ? binding.hint(context) : binding.hint,
    whyNot: binding.whyNot?.(context),
    run: () => binding.run(context),
  }));
}

/** Returns the command that a key runs. If none is available, it returns the one that can say why not. */
export function commandFor(commands: Command[], key: string): Command | undefined {
  const bound = commands.filter(({ keys }) => keys.includes(key));
  const available = bound.filter(({ whyNot }) => !whyNot);
  return available.find(({ overrides }) => overrides) ?? available[0] ?? bound[0];
}

export const MOTIONS: { motion: Motion; name: string; keys: string[]; label: string }[] = [
  { motion: 'down', name: 'down', keys: ['j', 'down'], label: 'move down' },
  { motion: 'up', name: 'up', keys: ['k', 'up'], label: 'move up' },
  { motion: 'pageDown', name: 'page-down', keys: ['pagedown'], label: 'move a page down' },
  { motion: 'pageUp', name: 'page-up', keys: ['pageup'], label: 'move a page up' },
  { motion: 'first', name: 'top', keys: ['g', 'home'], label: 'go to the top' },
  { motion: 'last', name: 'bottom', keys: ['G', 'end'], label: 'go to the bottom' },
];

export function motionOf(key: string): Motion | undefined {
  return MOTIONS.find(({ keys }) => keys.includes(key))?.motion;
}

/** A hint is a key's name and a word for what it does. */
export type Hint = [key: string, label: string];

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
