import type { RunnerName } from '../runners.ts';
import type { PackageKind, Statement } from './claim.ts';
import { isPlaceholder } from './path-words.ts';

const NAME = /^[\w@:.][\w:.@/+-]*$/;
const GENERIC_NAME = /^[A-Z_]+$|^(script|target|task|recipe|command|crate|project)([-_]name)?$/;

const isRealName = (name: string): boolean => NAME.test(name) && !GENERIC_NAME.test(name) && !isPlaceholder(name);

/** Returns a statement for each name that is not a placeholder. `lead` is what a command has in front of the name. */
export function taskStatements(
  runner: RunnerName,
  names: string[],
  lead: string,
  more: { member?: string; mayBeProgram?: boolean } = {},
): Statement[] {
  return names
    .filter((name) => isRealName(name) && !name.includes('/'))
    .map((name) => ({ kind: 'task', runner, name, command: `${lead} ${name}`, ...more }));
}

export const packageStatements = (of: PackageKind, names: string[]): Statement[] =>
  names.filter(isRealName).map((name) => ({ kind: 'package', of, name }));
