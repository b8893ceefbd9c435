import { sameWord } from '../../base/text.ts';
import { readLines } from './lines.ts';
import type { Phase } from './records.ts';

export interface Trigger {
  /** The id is the one that a run record stores. */
  id: string;
  kind: Phase | 'help';
  /** The position orders the trigger among the ids of the thread's comments and events. */
  position: number;
  at: number;
  /** The guidance is the rest of the comment that holds the command. */
  guidance?: string;
  force?: boolean;
  /** This is the hash of the spec that the person approved, or a prefix of it. */
  spec?: string;
  /** The request was made on this pull request, and is answered there. */
  pull?: number;
}

export interface Triggers {
  /** Pending triggers are oldest first. */
  pending: Trigger[];
  /** These log lines say what would have been a trigger, and why it is not one. */
  ignored: string[];
}

export const helpMark = (trigger: string): string => `<!-- tend:help ${trigger} -->`;

export const helpTriggerIn = (body: string): string | undefined => /^<!-- tend:help (\S+) -->/m.exec(body)?.[1];

/** Returns the first command in a comment. Any verb but those that are `known` asks for help. */
export function commandIn(
  body: string,
  word: string,
  known: Phase[] = ['plan', 'build'],
): Pick<Trigger, 'kind' | 'guidance' | 'force' | 'spec'> | undefined {
  const { lines } = readLines(body);
  const wordsOf = (text: string): string[] => text.trim().split(/\s+/);
  const found = lines.find(({ text, isLive }) => {
    const [first = '', verb] = isLive ? wordsOf(text) : [];
    return verb !== undefined && sameWord(first, word);
  });
  if (!found) return undefined;
  const [, typed = '', ...rest] = wordsOf(found.text);
  const verb = typed.toLowerCase().replace(/[.,:;!]$/, '');
  // A phone turns two hyphens into a dash.
  const flag = /(?<!\S)(?:--|[–—])(?:(force)(?!\S)|spec(?:[ =](\S+)|$))/gi;
  const flags = [...rest.join(' ').matchAll(flag)];
  const spec = flags.find(([, force]) => !force);
  const guidance = lines.map((line) => (line === found ? rest.join(' ').replace(flag, '') : line.text)).join('\n');
  return {
    kind: known.find((phase) => phase === verb) ?? 'help',
    guidance: guidance.trim(),
    force: flags.some(([, force]) => force),
    spec: spec && (spec[2] ?? '').toLowerCase(),
  };
}
