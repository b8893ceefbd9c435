import { shellQuote } from '../../../base/text.ts';
import { Evidence } from '../claims/evidence.ts';
import { folderOf, type ProjectFiles } from '../project-files.ts';
import type { CommandKind, Project } from './project.ts';
import { isAtRoot, type Projects } from './projects.ts';
import type { Gate } from './workflows.ts';
import { forbiddenCommands, type WrittenCommand, wholeProjectCommand, writtenCommands } from './written-commands.ts';

export const CONTRIBUTOR_GUIDE = /^(\.github\/|docs\/)?(CONTRIBUTING|DEVELOP(MENT|ING)|HACKING)\.(md|rst|adoc|txt)$/i;
const LEADING_KINDS: CommandKind[] = ['install', 'build', 'test', 'lint', 'typecheck', 'format', 'check', 'generate'];
const MAX_SUITES = 3;
/** A tool that is not to be run directly needs something that a guess at its command would lack. */
const NOT_DIRECTLY = /\b(?:not|never|don['’]t) (?:(?:run|use|call|invoke) )?`?([\w-]+)`? directly/gi;

export interface Command {
  kind: CommandKind;
  command: string;
  source: string;
  /** This is what a task runs in turn. */
  does?: string;
}

export interface Commands {
  /** These are the commands that an agent needs first. */
  leading: Command[];
  /** These run a part of the tests, or belong to a smaller project in the repository. */
  others: Command[];
}

function commandsOf({ manifest, tasks = [], guesses = [] }: Project, which: 'tasks' | 'guesses' | 'both'): Command[] {
  const folder = folderOf(manifest);
  return [...(which === 'guesses' ? [] : tasks), ...(which === 'tasks' ? [] : guesses)].map(
    ([kind, command, does]) => ({
      kind,
      command: folder === '.' ? command : `cd ${shellQuote(folder)} && ${command}`,
      source: manifest,
      does,
    }),
  );
}

/** Where code is compiled, `make install` installs the product and `make all` builds it. Elsewhere, the first installs dependencies. */
function meansWhatItSays({ kind, command }: Command, own: Project | undefined): boolean {
  // Python is not compiled, so a task named `build` may do anything.
  if (kind === 'build' && own?.language === 'python') return false;
  const isInterpreted = /^(python|node)$/.test(own?.language ?? '');
  if (/^(make|just|task|mise run|bundle exec rake|\S+\/\S*) ?install(\.sh)?$/.test(command)) return isInterpreted;
  return !command.endsWith(' all') || !own || own.language === 'c' || own.language === 'go';
}

const withoutRun = (command: string): string => command.replace(' run ', ' ');

const firstOfEachKind = (commands: Command[]): Command[] =>
  LEADING_KINDS.flatMap((kind) => commands.find((command) => command.kind === kind) ?? []);

/**
 * Chooses the commands. What maintainers wrote for agents counts most, then what they wrote for contributors, then the
 * tasks that they named, then what CI runs, and last what the toolchain offers to any project.
 */
export function chooseCommands(
  survey: ProjectFiles,
  { all, main }: Projects,
  guides: string[],
  gates: Gate[],
): Commands {
  const evidence = new Evidence(survey);
  const own =
    main.find(isAtRoot) ??
    (main.length === 0 ? all.find((project) => isAtRoot(project) && project.language) : undefined);
  const atRoot = all.filter((project) => isAtRoot(project) && (project === own || !project.language));
  const from = (source: string, written: WrittenCommand[]): Command[] =>
    written
      .filter(({ language }) => !language || language === own?.language)
      .sort((a, b) => a.rank - b.rank)
      .map(({ kind, command }) => ({ kind, command, source }));
  const tasks = atRoot.flatMap((project) => commandsOf(project, 'tasks'));
  // A script that the maintainers also show with an option may not run without one.
  const needsArguments = ({ command }: Command): boolean =>
    /^\S+\/\S+$/.test(command) &&
    guides.some((file) => survey.text(file).includes(`${command.replace(/^\.\//, '')} -`));
  const forbidden = guides.flatMap((file) => forbiddenCommands(evidence, file)).map(withoutRun);
  const isAllowed = ({ command }: Command): boolean => !forbidden.includes(withoutRun(command));
  const candidates = [
    ...[...guides, ...survey.matching(CONTRIBUTOR_GUIDE)].flatMap((file) =>
      from(file, writtenCommands(evidence, file)),
    ),
    ...tasks,
    ...gates.flatMap(({ file, commands }) =>
      from(
        file,
        commands.flatMap((line) => wholeProjectCommand(evidence, line) ?? []),
      ),
    ),
  ];
  // A command that runs all checks makes guesses at the single checks needless.
  const hasCheck = candidates.some(({ kind }) => kind === 'check');
  const indirect = guides.flatMap((file) => [...survey.text(file).matchAll(NOT_DIRECTLY)].map(([, tool]) => tool));
  const guesses = atRoot
    .flatMap((project) => commandsOf(project, 'guesses'))
    .filter(({ kind }) => !(hasCheck && /lint|typecheck/.test(kind)))
    .filter(({ command }) => !command.split(' ').some((word) => indirect.includes(word)));
  const chosen = firstOfEachKind(
    [...candidates.filter((each) => meansWhatItSays(each, own) && !needsArguments(each)), ...guesses].filter(isAllowed),
  );

  const runnersBeside = (project: Project): Project[] =>
    all.filter(
      (other) => !other.language && !isAtRoot(other) && folderOf(other.manifest) === folderOf(project.manifest),
    );
  const elsewhere = main
    .filter((project) => project !== own)
    .flatMap((project) =>
      firstOfEachKind([...runnersBeside(project), project].flatMap((each) => commandsOf(each, 'both'))),
    );
  // With commands for the whole repository, those of the projects below come second.
  const leadsWithRoot = own !== undefined || chosen.some(({ kind }) => kind === 'test');
  const isChosen = ({ command }: Command): boolean =>
    chosen.some((other) => withoutRun(other.command) === withoutRun(command));
  // Of two task runners with the same tasks, only the one that runs the tests is named.
  const testProgram = chosen.find(({ kind }) => kind === 'test')?.command.split(' ')[0];
  const suites = tasks.filter(
    (task) => task.kind === 'suite' && !isChosen(task) && task.command.split(' ')[0] === testProgram,
  );
  return {
    leading: [...chosen, ...(leadsWithRoot ? [] : elsewhere)],
    others: [
      ...suites.slice(0, MAX_SUITES),
      ...(leadsWithRoot && atRoot.length > 0
        ? elsewhere.filter(({ kind }) => kind !== 'build' && kind !== 'format')
        : []),
    ],
  };
}
