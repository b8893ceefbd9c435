import type { Finding } from '../../base/findings.ts';
import { nearest } from '../../base/nearest.ts';
import { type Binding, keyName } from '../../ui/input/bindings.ts';
import type { PersonalSettings, Rebinding } from './personal-settings.ts';

export const EVERYWHERE = 'everywhere';

export type Bound = Pick<Binding<never>, 'name' | 'keys' | 'overrides'>;

export function unknownName(noun: string, written: string, known: readonly string[]): string {
  const [guess] = nearest(written, known, 1);
  return `There is no ${noun} "${written}".${guess ? ` Did you mean "${guess}"?` : ''}`;
}

const findingAt = (file: string, { line, column }: Rebinding, rule: string, message: string): Finding => ({
  severity: 'error',
  rule,
  file,
  line,
  column,
  message,
});

/** Two actions may share a key if they do by default, or if one takes the key only while a search is active. */
const mayShareKeys = (a: Bound, b: Bound): boolean =>
  Boolean(a.overrides || b.overrides) || a.keys.some((key) => b.keys.includes(key));

export interface Keymap {
  /** Returns the table with the person's own keys. */
  rebind<Row extends Bound>(table: Row[]): Row[];
  /** Maps the name of each default key that has moved to the name of the key that replaces it. */
  keyNames: Map<string, string>;
  findings: Finding[];
}

/** Works out one screen's keys. `bindings` are the screen's own and the shared ones. A rebinding that conflicts is left out. */
export function keymapFor(screen: string, bindings: Bound[], { file, rebindings }: PersonalSettings): Keymap {
  const applied = new Map<string, Rebinding>();
  for (const section of [EVERYWHERE, screen])
    for (const rebinding of rebindings) if (rebinding.section === section) applied.set(rebinding.name, rebinding);
  const keysOf = ({ name, keys }: Bound): string[] => applied.get(name)?.keys ?? keys;

  const findings: Finding[] = [];
  const dropOneConflict = (): boolean =>
    // The later of two lines gives way.
    [...applied.values()].reverse().some((rebinding) => {
      const own = bindings.find(({ name }) => name === rebinding.name);
      const isShared = (other: Bound): boolean => keysOf(other).some((key) => rebinding.keys.includes(key));
      const rival =
        own && bindings.find((other) => other.name !== own.name && isShared(other) && !mayShareKeys(own, other));
      if (!rival) return false;
      const key = keysOf(rival).find((each) => rebinding.keys.includes(each));
      const message = `"${key}" is already the key of ${rival.name} on the ${screen} screen. Give ${rival.name} another key too.`;
      findings.push(findingAt(file, rebinding, 'key-conflict', message));
      return applied.delete(rebinding.name);
    });
  while (dropOneConflict()) {}

  const keyNames = new Map<string, string>();
  for (const binding of bindings.toReversed()) {
    const [before] = binding.keys;
    const [now] = keysOf(binding);
    if (before && now && !keysOf(binding).includes(before)) keyNames.set(keyName(before), keyName(now));
  }
  return { rebind: (table) => table.map((row) => ({ ...row, keys: keysOf(row) })), keyNames, findings };
}

/** Drops the lines that conflict on any screen. Dropping one gives an action its own key back, which may cause another conflict. */
export function withoutConflicts(
  tables: Map<string, Bound[]>,
  settings: PersonalSettings,
): { settings: PersonalSettings; findings: Finding[] } {
  const [conflict] = [...tables].flatMap(([screen, bindings]) => keymapFor(screen, bindings, settings).findings);
  if (!conflict) return { settings, findings: [] };
  const rebindings = settings.rebindings.filter(
    ({ line, column }) => line !== conflict.line || column !== conflict.column,
  );
  const rest = withoutConflicts(tables, { ...settings, rebindings });
  return { settings: rest.settings, findings: [conflict, ...rest.findings] };
}

/** Returns what is wrong with the rebindings. `tables` has the bindings of every screen, the shared ones included. */
export function checkRebindings(tables: Map<string, Bound[]>, settings: PersonalSettings): Finding[] {
  const unknown = settings.rebindings.flatMap((rebinding) => {
    const bindings = tables.get(rebinding.section) ?? [...tables.values()].flat();
    const names = bindings.map(({ name }) => name);
    if (names.includes(rebinding.name)) return [];
    return findingAt(settings.file, rebinding, 'invalid-settings', unknownName('action', rebinding.name, names));
  });
  return [...unknown, ...withoutConflicts(tables, settings).findings];
}
