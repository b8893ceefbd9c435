import { posix } from 'node:path';
import type { RunnerName } from '../runners.ts';
import { mayBeValue, operands, optionValues, type SimpleCommand } from '../shell.ts';
import type { Located, Statement } from './claim.ts';
import { packageStatements, taskStatements } from './names.ts';
import { nodeStatements } from './node-commands.ts';
import { FILE_TYPE, pathStatements } from './path-words.ts';

type Reader = (command: SimpleCommand) => Located[];

/** "make", "just" and "task" are also words, and these show that a sentence follows. */
const ENGLISH = /^(sure|the|a|an|it|to|and|or|is|in|of|for|that|this)$/;
const SWITCH = /^(-[sBkv]|-j\d+|--(silent|force|verbose))$/;
const INTERPRETER = /^(sh|bash|zsh|node|python3?|tsx|ts-node|ruby|source|pwsh)$/;
/** These programs only read the paths that they are given. Any other may create them. */
const READS_PATHS = new RegExp(
  `^(${`go|gofmt|golangci-lint|pytest|ruff|mypy|pyright|black|vitest|jest|mocha|playwright|eslint|prettier|biome|tsc|rspec
  rubocop|ruby|rake|cargo|pip3?|uv|npm|pnpm|yarn|bun|node|python3?|helm|terraform|shellcheck|make|just|task|mise|cat|ls|mvnw?`.replace(
    /\s+/g,
    '|',
  )})$`,
);
/** The arguments of these programs are branches, images, addresses or text. */
const NO_PATHS = /^(git|gh|docker|podman|kubectl|curl|wget|echo|printf|mkdir|touch|rm|ssh|adb|brew|apt(-get)?|export)$/;
const OUTPUT_OPTION =
  /^(-o|-B|-d|--?[\w-]*(out(put|file|dir)?|profile|report|dest|cache|log|xml|target|build)[\w-]*)$/i;

/** Reads a runner whose operands are tasks. Only the first `most` are, if the rest are the task's own arguments. */
const runs =
  (runner: RunnerName, most: number, folderOption?: RegExp): Reader =>
  ({ program, words, folder }) => {
    if (words.some((word) => ENGLISH.test(word) || /^(-f|--(just|task|rake)?file)$/.test(word))) return [];
    const [option] = folderOption ? optionValues(words, folderOption) : [];
    const names = operands(words, folderOption).filter((word) => !/[=./]|^\d+$/.test(word));
    if (names.some((name) => mayBeValue(words, name, SWITCH))) return [];
    const tasks = taskStatements(
      runner,
      names.slice(0, most).map((name) => name.replace(/\[.*/, '')),
      program,
    );
    return tasks.map((task) => ({ ...task, folder: option ? posix.join(folder ?? '.', option) : folder }));
  };

/** Reads a runner that takes a task after a subcommand. */
const runsAfter =
  (runner: RunnerName, subcommand: RegExp): Reader =>
  ({ program, words }) => {
    const [first = '', name = ''] = operands(words);
    return subcommand.test(first) ? taskStatements(runner, [name], `${program} ${first}`) : [];
  };

const runsSelected =
  (runner: RunnerName, option: string): Reader =>
  ({ program, words }) => {
    const names = optionValues(words, new RegExp(`^${option}$`)).flatMap((list) => list.split(','));
    return taskStatements(
      runner,
      names.filter((name) => !/^py(py)?[\d.]*(-|$)|\d$/.test(name)),
      `${program} ${option}`,
    );
  };

const manager = (name: string): Statement => ({ kind: 'manager', name });

function cargo({ words }: SimpleCommand): Statement[] {
  const own = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
  // These subcommands name other people's crates.
  if (own.some((word) => /^(install|binstall|update|tree|new|init|info)$/.test(word))) return [];
  return [
    ...packageStatements('crate', optionValues(own, /^(-p|--package|--exclude)$/)),
    ...packageStatements('cargo-target', optionValues(own, /^--(bin|test|bench|example)$/)),
  ];
}

function gradle({ words }: SimpleCommand): Statement[] {
  const projects = words.flatMap((word) => /^(:[\w.:-]+):\w+$/.exec(word)?.[1] ?? []);
  return [manager('gradle'), ...packageStatements('gradle', projects)];
}

function maven({ words }: SimpleCommand): Statement[] {
  const modules = optionValues(words, /^(-pl|--projects)$/).flatMap((list) => list.split(','));
  return [manager('maven'), ...packageStatements('maven', modules)];
}

/** Returns what a Python package manager says, whether it is the program or only runs it. */
function pythonManager([program = '', subcommand = '', ...words]: string[]): Statement[] {
  if (!/^(uv|poetry|pdm|pipenv)$/.test(program) || !/^(run|sync|install|lock|add|build)$/.test(subcommand)) return [];
  const groups = subcommand === 'add' ? [] : optionValues(words, /^--(only-group|group|extra)$/);
  return [
    // uv also runs scripts and tools in projects that it does not manage.
    ...(program === 'uv' && !/^(sync|lock)$/.test(subcommand) ? [] : [manager(program)]),
    ...packageStatements('python', optionValues(words, /^--package$/)),
    ...packageStatements('python-group', groups),
  ];
}

/** Returns the extras of the project itself, as in `pip install -e '.[test]'`. */
function ownExtras({ words }: SimpleCommand): Statement[] {
  const extras = words.flatMap((word) => /^\.\[([\w,-]+)\]$/.exec(word)?.[1]?.split(',') ?? []);
  return packageStatements('python-group', words.includes('install') ? extras : []);
}

function turbo({ words }: SimpleCommand): Statement[] {
  const [first, name = ''] = operands(words, /^(-F|--filter)$/);
  return [
    ...(first === 'run' ? taskStatements('script', [name], 'turbo run') : []),
    ...packageStatements('node', optionValues(words, /^(-F|--filter)$/)),
  ];
}

const READERS: [RegExp, Reader][] = [
  [/^(npm|pnpm|yarn|bun)$/, nodeStatements],
  [/^turbo$/, turbo],
  [/^(pip3?|uv|python3?)$/, ownExtras],
  [/^make$/, runs('make', Infinity, /^(-C|--directory)$/)],
  [/^just$/, runs('just', 1)],
  [/^task$/, runs('task', Infinity, /^(-d|--dir)$/)],
  [/^rake$/, runs('rake', Infinity)],
  [/^poe$/, runs('poe', 1)],
  [/^mise$/, runsAfter('mise', /^(run|r)$/)],
  [/^deno$/, runsAfter('deno', /^task$/)],
  [/^composer$/, runsAfter('composer', /^run(-script)?$/)],
  [/^tox$/, runsSelected('tox', '-e')],
  [/^nox$/, runsSelected('nox', '-s')],
  [/^cargo$/, cargo],
  [/^(\.\/)?gradlew?$/, gradle],
  [/^(\.\/)?mvnw?$/, maven],
];

function argumentStatements({ program, words }: SimpleCommand): Statement[] {
  if (program === 'cd') return pathStatements(`${words.join(' ').replace(/\/$/, '')}/`, 'argument');
  if (
    NO_PATHS.test(program) ||
    words.some((word) => /^(install|add|get|new|init|create)$/.test(word) && !words.includes('-r'))
  )
    return [];
  const readsPaths = READS_PATHS.test(posix.basename(program)) || /^(\.\/|bin\/|scripts?\/)/.test(program);
  return words.flatMap((word, at) => {
    const [, option = words[at - 1] ?? '', value = word] = /^(-*[\w-]+)=(.*)/.exec(word) ?? [];
    const path = value.replace(/\/\.\.\.$/, '/');
    if (OUTPUT_OPTION.test(option) || !(path.includes('/') || FILE_TYPE.test(path))) return [];
    if (at === 0 && INTERPRETER.test(posix.basename(program)))
      return pathStatements(path, 'program', { isCertain: /\.\w+$/.test(path) });
    const statements = pathStatements(path, 'argument', {
      isCertain: program === 'go' && path.startsWith('./'),
      needsHistory: !readsPaths,
    });
    const test = /^[^:]+\.py::(?:\w+::)*(\w+)/.exec(path)?.[1];
    const tests = statements.flatMap((each): Statement[] =>
      test && each.kind === 'path' ? [{ kind: 'symbol', symbol: test, path: each.path }] : [],
    );
    return [...statements, ...tests];
  });
}

/** Returns what a command says about the repository: that its task, its packages and its paths exist. */
export function commandStatements(command: SimpleCommand): Located[] {
  const { wrapper, program, words, folder } = command;
  const isScript = /^\.\/.*\.\w+$|^(\.\/)?(scripts?|bin|tools|hack|ci)\//.test(program);
  const managed = wrapper.filter((word) => !/^\w+=/.test(word));
  const statements: Located[] = [
    ...(program.includes('/') ? pathStatements(program, 'program', { isCertain: isScript }) : []),
    ...pythonManager(managed.length > 0 ? managed : [program, ...words]),
    ...(READERS.find(([pattern]) => pattern.test(program))?.[1](command) ?? []),
    ...argumentStatements(command),
  ];
  return statements.map((statement) => ({ folder, ...statement }));
}
