import { posix } from 'node:path';

/** This matches the description that may follow a command on its line, or the rest of a sentence. */
const DESCRIPTION = /(?<=\S)( {2,}|\s[—–→-]\s|\s\().*/;
/** No folder of a repository has a longer path, so a command there is elsewhere. */
const MAX_FOLDER_LENGTH = 200;
const OPTIONS = String.raw`(?: +-[\w-]+(?:=\S+)?)*`;
const UV_VALUE_OPTIONS = 'python|p|with|package|group|extra|project|directory|env-file|only-group';
/** Each of these runs the rest of the line as a command. */
const WRAPPERS = [
  String.raw`\w+=\S*|sudo|time|env|xvfb-run|timeout +\d+\w?|bundle +exec|(?:poetry|pdm|pipenv|hatch) +run`,
  String.raw`uv +run(?: +--?(?:${UV_VALUE_OPTIONS}) +\S+| +-[\w-]+(?:=\S+)?)*`,
  `(?:npx|bunx|uvx|(?:pnpm|npm|yarn) +exec)${OPTIONS}`,
  'mise +(?:exec|x)(?: +\\S+)*? +--|python3? +-m|coverage +run +-m',
];
const WRAPPED = new RegExp(`^(?:(?:${WRAPPERS.join('|')}) +)+`);

/** A simple command is one program with its arguments. */
export interface SimpleCommand {
  /** These are the words in front of the program, such as `uv run` or `CI=1`. */
  wrapper: string[];
  program: string;
  words: string[];
  /** An earlier `cd` has led to this folder. */
  folder: string | undefined;
}

const wordsOf = (text: string): string[] =>
  text
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => word.replace(/['"]/g, '').replaceAll('\0', ' '));

/**
 * Splits a line into its commands, and returns the folder in which it ends. This is not a shell's parser, because a
 * command in a document may have placeholders, a prompt and a description.
 */
export function splitCommands(line: string, start?: string): { commands: SimpleCommand[]; folder: string | undefined } {
  let folder = start;
  const commands = line
    .replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/[\s;|&#]/g, '\0'))
    .replace(/^\s*\$ |(^|\s)#.*|\\$/g, '')
    .split(/&&|\|\||[;|]/)
    .map((part): SimpleCommand => {
      const text = part
        .trim()
        .replace(/^\(|\)$/g, '')
        .replace(DESCRIPTION, '')
        .replace(/\s(\d?>|<[\s<]).*/, '');
      const wrapper = WRAPPED.exec(text)?.[0] ?? '';
      const [program = '', ...words] = wordsOf(text.slice(wrapper.length));
      const command = { wrapper: wordsOf(wrapper), program, words, folder };
      if (program === 'cd') folder = posix.join(folder ?? '.', words.join(' ').replace(/^[/~]/, '../'));
      if (folder && folder.length > MAX_FOLDER_LENGTH) folder = '..';
      return command;
    });
  return { commands: commands.filter(({ program }) => program), folder };
}

/** Returns the values of an option, written as `--name value` or `--name=value`. */
export function optionValues(words: string[], names: RegExp): string[] {
  return words.flatMap((word, at) => {
    const [name = '', value] = word.split(/=(.*)/);
    return names.test(name) ? (value ?? words[at + 1] ?? []) : [];
  });
}

/** Returns the words that are neither options nor values of the options that `takesValue` matches. */
export function operands(words: string[], takesValue?: RegExp): string[] {
  const own = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
  return own.filter((word, at) => !word.startsWith('-') && !takesValue?.test(own[at - 1] ?? ''));
}

/**
 * Returns whether a word follows an option that may take it as its value. `isSwitch` matches the options that are
 * known to take none.
 */
export function mayBeValue(words: string[], word: string, isSwitch: RegExp): boolean {
  const before = words[words.indexOf(word) - 1] ?? '';
  return /^-[\w-]*$/.test(before) && !isSwitch.test(before);
}
