import type { Command, Option } from 'commander';
import { SUGGESTIONS } from '../help.ts';

/** Each script asks the installed program, so none goes out of date. With no answer, the shell offers files. */
export const SCRIPTS: Record<string, string> = {
  bash: `_tend() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    COMPREPLY+=("\${line%%$'\\t'*}")
  done < <(tend complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _tend tend
`,
  zsh: `#compdef tend
_tend() {
  local -a found
  found=(\${(f)"$(tend complete -- "\${(@)words[2,CURRENT]}")"})
  found=(\${found/$'\\t'/:})
  if (( $#found )); then _describe tend found; else _files; fi
}
if [[ $funcstack[1] == _tend ]]; then _tend; else compdef _tend tend; fi
`,
  fish: `function __tend_complete
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  set -e words[1]
  set -l found (tend complete -- $words "$current")
  if set -q found[1]
    printf '%s\\n' $found
  else
    __fish_complete_path "$current"
  end
end
complete -c tend -f -a '(__tend_complete)'
`,
};

type Candidate = [word: string, description: string];

const optionsOf = (command: Command | null): Option[] =>
  command ? [...command.options, ...optionsOf(command.parent)] : [];

/** What could stand for the last of the words, which is the one being typed. */
export function candidates(program: Command, screens: string[], words: string[]): Candidate[] {
  const typed = words.at(-1) ?? '';
  let [command, given] = [program, 0];
  let waiting: Option | undefined;
  for (const word of words.slice(0, -1)) {
    // bash makes a word of the sign in `--role=`.
    if (waiting && word === '=') continue;
    if (command === program && word === 'help') continue;
    const named = optionsOf(command).find(({ long, short }) => word === long || word === short);
    const child = given === 0 && command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
    if (!waiting && child) command = child;
    else if (!waiting && !word.startsWith('-')) given++;
    waiting = !waiting && named?.required ? named : undefined;
  }
  const plain = (choices: readonly string[] = []): Candidate[] => choices.map((choice) => [choice, '']);
  const argument = command.registeredArguments[given];
  const children = given > 0 ? [] : command.createHelp().visibleCommands(command);
  const flags = optionsOf(command).filter(({ hidden }) => !hidden);
  const all: Candidate[] = waiting
    ? plain(waiting.argChoices)
    : typed.startsWith('-')
      ? [
          ...flags.map((flag): Candidate => [flag.long ?? flag.flags.slice(0, 2), flag.description]),
          ['--help', 'show its help'],
        ]
      : [
          ...(command === program && given === 0 ? screens.map((name): Candidate => [name, 'open that screen']) : []),
          ...children.map((child): Candidate => [child.name(), child.description()]),
          ...plain(argument && (argument.argChoices ?? SUGGESTIONS.get(argument))),
        ];
  return [...new Map(all)].filter(([word]) => word.startsWith(typed));
}
