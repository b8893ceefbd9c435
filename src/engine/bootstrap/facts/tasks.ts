import { shellQuote } from '../../../base/text.ts';
import type { ProjectFiles } from '../project-files.ts';
import { RUNNERS, type RunnerName, type TaskList } from '../runners.ts';
import { classifyTask } from './command-kinds.ts';
import type { Project } from './project.ts';

/** Where a folder has two runners, the first of these is preferred. */
const PROGRAMS: [RunnerName, string][] = [
  ['just', 'just'],
  ['task', 'task'],
  ['make', 'make'],
  ['mise', 'mise run'],
  ['rake', 'bundle exec rake'],
  ['poe', 'poe'],
  ['deno', 'deno task'],
  ['composer', 'composer run'],
];

/** Returns the tasks whose names say what they do, the most usual names first. */
export function tasksOf({ names, bodies }: TaskList, commandFor: (name: string) => string): Project['tasks'] {
  return names
    .flatMap((name) => {
      const classified = classifyTask(name);
      // Whether a task named `install` installs the dependencies or the product shows only in a document.
      return classified && classified.kind !== 'install' && !bodies?.get(name)?.includes('no test specified')
        ? { name, ...classified }
        : [];
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ name, kind }) => [kind, commandFor(shellQuote(name)), bodies?.get(name)]);
}

export function taskProjects(survey: ProjectFiles): Project[] {
  return PROGRAMS.flatMap(([runner, program]) =>
    survey
      .matching(RUNNERS[runner].file)
      .filter((file) => !/\.(mk|just|rake)$|\/config\.toml$/.test(file))
      .flatMap((manifest) => {
        const list = RUNNERS[runner].read(survey, manifest);
        // The full name of a task in a namespace is not known, and Rake's `build` only packages a gem.
        const tasks = tasksOf(
          {
            ...list,
            names: list.names.filter(
              (name) => !list.nested?.includes(name) && !(runner === 'rake' && name === 'build'),
            ),
          },
          (name) => `${program} ${name}`,
        );
        return tasks?.length ? { manifest, tasks } : [];
      }),
  );
}
