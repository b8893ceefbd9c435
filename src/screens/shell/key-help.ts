import { type Command, commandFor, type Hint, keyName } from '../../ui/input/bindings.ts';
import { type Line, span } from '../../ui/text/line.ts';

const KEYS_WIDTH = 22;
/** These go last, where a narrow footer drops them first, because every terminal program has them. */
const LAST_HINTS = ['search', 'next-pane', 'quit', 'help'];

/** Returns the footer's hints. The keys of an active search come first. */
export function hintsOf(commands: Command[]): Hint[] {
  const rank = ({ name, overrides }: Command): number => (overrides ? -2 : LAST_HINTS.indexOf(name));
  return commands
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap((command): Hint[] => {
      const [key] = command.keys;
      const { hint, whyNot } = command;
      return key && hint && !whyNot && commandFor(commands, key) === command ? [[keyName(key), hint]] : [];
    });
}

export function helpText(sections: Record<string, Command[]>): Line {
  return Object.entries(sections).flatMap(([title, commands]) => [
    span(`${title}\n`, 'strong'),
    ...commands.flatMap(({ keys, label, whyNot }) => [
      span(`  ${keys.map(keyName).join(' ')} `.padEnd(KEYS_WIDTH), whyNot ? 'dim' : 'title'),
      { ...span(`${label}\n`, whyNot ? 'dim' : 'plain'), hangs: true },
    ]),
    span('\n'),
  ]);
}
