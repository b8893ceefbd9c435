import { posix } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { isObject, type Json, keysOfAll, type MaybeJson, own, ownAt, parseOrUndefined } from '../../base/json.ts';
import { folderOf, type ProjectFiles, textOf, textsOf } from './project-files.ts';

/** Holds the tasks that one file defines. */
export interface TaskList {
  names: string[];
  /** This is what each task runs, where that is one line. */
  bodies?: Map<string, string>;
  /**
   * `computed` means that the file builds more names out of words that it contains. `unknown` means that it may have
   * any task, because it is broken or takes tasks from elsewhere.
   */
  others?: 'computed' | 'unknown';
  /** These names lie inside a namespace, so a command has to put that in front of them. */
  nested?: string[];
  /** Every name that matches one of these is a task too. */
  patterns?: RegExp[];
}

export interface Runner {
  file: RegExp;
  /** This phrase completes the sentence "No ...". */
  noun: string;
  read(project: ProjectFiles, file: string): TaskList;
}

const allMatches = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match.slice(1).find(Boolean) ?? '');

function parsedOrUndefined(text: string, parse: (text: string) => unknown): MaybeJson {
  try {
    return parse(text) as Json;
  } catch {
    return undefined;
  }
}

/** Reads a file whose tasks are the keys of one table. */
function tasksIn(data: MaybeJson, ...path: string[]): TaskList {
  const tasks = ownAt(data, ...path);
  const names = keysOfAll(tasks);
  const aliases = names.flatMap((name) => textsOf(ownAt(tasks, name, 'aliases') ?? ownAt(tasks, name, 'alias')));
  return {
    names: [...names, ...aliases],
    bodies: new Map(names.map((name) => [name, textOf(own(tasks, name)) ?? ''])),
    others: isObject(data) ? undefined : 'unknown',
  };
}

function makeTargets(project: ProjectFiles, file: string): TaskList {
  const text = project.text(file).replaceAll('\\\n', ' ');
  const targets = allMatches(text, /^([^\s#:=][^#:=\n]*)::?(?![:=])/gm).flatMap((rule) => rule.trim().split(/\s+/));
  const includesUnknown = allMatches(text, /^[ \t]*include\s+(.*)/gm)
    .flatMap((paths) => paths.trim().split(/\s+/))
    .some((path) => !path.endsWith('.mk') || !project.has(folderOf(file), path));
  const isComputed = /\$\(eval\b/.test(text) || targets.some((name) => name.includes('$'));
  const patterns = targets.filter((name) => /^[\w-]*%[\w-]*$/.test(name));
  const isUnknown = includesUnknown || targets.includes('.DEFAULT');
  return {
    names: [...new Set(targets.filter((name) => !/^\.|[$%]/.test(name)))],
    patterns: patterns.map((name) => new RegExp(`^${name.replace('%', '.+')}$`)),
    others: (isUnknown && 'unknown') || (isComputed && 'computed') || undefined,
  };
}

function justRecipes(project: ProjectFiles, file: string): TaskList {
  const text = project.text(file);
  const names = allMatches(text, /^(?:alias +([\w-]+) *:=|mod\?? +([\w-]+)|@?([A-Za-z_][\w-]*)(?: [^\n]*?)?:(?!=))/gm);
  return { names, patterns: allMatches(text, /^mod\?? +([\w-]+)/gm).map((name) => new RegExp(`^${name}::`)) };
}

function taskfileTasks(project: ProjectFiles, file: string): TaskList {
  const data = parsedOrUndefined(project.text(file), (text) => parseYaml(text, { logLevel: 'error' }));
  const tasks = tasksIn(data, 'tasks');
  const includes = keysOfAll(own(data, 'includes'));
  const prefixes = [...includes, ...tasks.names.filter((name) => name.includes('*'))];
  const isFlattened = includes.some((name) => ownAt(data, 'includes', name, 'flatten') === true);
  return {
    ...tasks,
    patterns: prefixes.map((name) => new RegExp(`^${/^[\w:-]*/.exec(name)?.[0]}.`)),
    others: isFlattened ? 'unknown' : tasks.others,
  };
}

/** A task of mise is a table in its settings, a table in an included file, or a script in a folder of tasks. */
function miseTasks(project: ProjectFiles, file: string): TaskList {
  const data = parsedOrUndefined(project.text(file), parseToml);
  const tasks = tasksIn(data, 'tasks');
  const defaults = ['mise-tasks', '.mise-tasks', 'mise/tasks', '.mise/tasks', '.config/mise/tasks'];
  const places = [...textsOf(ownAt(data, 'task_config', 'includes')), ...defaults];
  const included = places.flatMap((place) => {
    const path = posix.join(folderOf(file), place);
    if (path.endsWith('.toml')) return tasksIn(parsedOrUndefined(project.text(path), parseToml)).names;
    return project
      .below(path)
      .flatMap((script) => [
        script.replace(/(\/_default)?(\.\w+)?$/, '').replaceAll('/', ':'),
        ...allMatches(project.text(posix.join(path, script)), /MISE\]? +alias(?:es)?=\[?"([\w:-]+)"/g),
      ]);
  });
  return { ...tasks, names: [...tasks.names, ...included] };
}

function rakeTasks(project: ProjectFiles, file: string): TaskList {
  const text = project.text(file);
  const declared = /(?:^\s*(?:multi)?task[ (]+|Task\.(?:new|create)[ (]+)(?::(\w+)|["']([\w:-]+)["']|(\w+):)/gm;
  const outermost = allMatches(text.replace(/^namespace\b.*\n(?:[ \t].*\n|\n)*/gm, ''), declared);
  const provided: [RegExp, string[]][] = [
    [/gem_tasks|GemHelper/, ['build', 'install', 'release', 'clean', 'clobber']],
    [/RSpec::Core::RakeTask\.new(?![ (]+[:'"])/, ['spec']],
    [/TestTask\.(new|create)(?![ (]+[:'"])/, ['test']],
    [/RuboCop::RakeTask\.new(?![ (]+[:'"])/, ['rubocop']],
    [/ExtensionTask/, ['compile', 'clean', 'clobber']],
    [/YardocTask/, ['yard']],
    [/RDoc::Task/, ['rdoc']],
  ];
  return {
    names: [...allMatches(text, declared), ...provided.flatMap(([sign, names]) => (sign.test(text) ? names : []))],
    nested: allMatches(text, declared).filter((name) => !outermost.includes(name)),
    // A task's full name is put together from its namespaces.
    others: /load_tasks|engine\.rake|rake_tasks|\/tasks["']/.test(text) ? 'unknown' : 'computed',
  };
}

const inToml =
  (...path: string[]): Runner['read'] =>
  (project, file) =>
    tasksIn(parsedOrUndefined(project.text(file), parseToml), ...path);
const inJson =
  (key: string, parse: (text: string) => unknown): Runner['read'] =>
  (project, file) =>
    tasksIn(parsedOrUndefined(project.text(file), parse), key);
const computed: Runner['read'] = () => ({ names: [], others: 'computed' });

export const RUNNERS = {
  script: {
    file: /(^|\/)package\.json$/,
    noun: 'package.json has that script',
    read: inJson('scripts', parseOrUndefined),
  },
  make: { file: /(^|\/)(GNUm|[Mm])akefile$|\.mk$/, noun: 'Makefile has that target', read: makeTargets },
  just: { file: /(^|\/)\.?[Jj]ustfile$|\.just$/, noun: 'justfile has that recipe', read: justRecipes },
  task: { file: /(^|\/)[Tt]askfile(\.dist)?\.ya?ml$/, noun: 'Taskfile has that task', read: taskfileTasks },
  mise: { file: /(^|\/)\.?mise(\.\w+|\/config)?\.toml$/, noun: 'mise.toml has that task', read: miseTasks },
  rake: { file: /(^|\/)Rakefile$|\.rake$/, noun: 'Rakefile has that task', read: rakeTasks },
  deno: { file: /(^|\/)deno\.jsonc?$/, noun: 'deno.json has that task', read: inJson('tasks', parseJsonc) },
  composer: {
    file: /(^|\/)composer\.json$/,
    noun: 'composer.json has that script',
    read: inJson('scripts', parseOrUndefined),
  },
  poe: { file: /(^|\/)pyproject\.toml$/, noun: 'pyproject.toml has that task', read: inToml('tool', 'poe', 'tasks') },
  tox: {
    file: /(^|\/)(tox\.(ini|toml)|pyproject\.toml|setup\.cfg)$/,
    noun: 'tox.ini has that environment',
    read: computed,
  },
  nox: { file: /(^|\/)noxfile\.py$/, noun: 'noxfile.py has that session', read: computed },
} satisfies Record<string, Runner>;

export type RunnerName = keyof typeof RUNNERS;
