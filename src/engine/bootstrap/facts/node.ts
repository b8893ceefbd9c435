import { posix } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import picomatch from 'picomatch';
import { parse as parseYaml } from 'yaml';
import { isObject, keysOfAll, type MaybeJson, ownAt } from '../../../base/json.ts';
import { parseStrictJson } from '../../../base/strict-json.ts';
import { shellQuote } from '../../../base/text.ts';
import { type CommandKind, code, folderOf, type Project, type ProjectFiles, textOf, textsOf } from './project-files.ts';

const LOCKS: Record<string, string> = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};
const TOOLS =
  /^(typescript|vite|vitest|jest|mocha|ava|@playwright\/test|cypress|esbuild|webpack|rollup|next|turbo|nx|eslint|prettier|@biomejs\/biome)$/;
const TASKS: [CommandKind, RegExp][] = [
  ['build', /^(build|compile|bundle)([:_-]|$)/],
  ['test', /^(tests?|e2e)([:_-]|$)/],
  ['lint', /^((es|style)?lint|type-?check|check|vet)([:_-]|$)|^(format|fmt|prettier)[:_-]check$/],
  ['run', /^(start|dev|serve|run)$/],
];

/** Classifies a task by its name. One that watches or rewrites files cannot check a change, so it has no kind. */
export const kindOfTask = (name: string): CommandKind | undefined =>
  /[:_-](watch|fix|update|ui|debug)$/.test(name) ? undefined : TASKS.find(([, pattern]) => pattern.test(name))?.[0];

function tasksOf(scripts: MaybeJson, runner: (name: string) => string): Project['commands'] {
  return keysOfAll(scripts).flatMap((name): Project['commands'] => {
    const kind = kindOfTask(name);
    const body = textOf(ownAt(scripts, name)) ?? '';
    return kind && !body.includes('no test specified') ? [[kind, runner(shellQuote(name)), body]] : [];
  });
}

function membersOf(survey: ProjectFiles, folder: string, data: MaybeJson, folders: string[]): string[] {
  const file = posix.join(folder, 'pnpm-workspace.yaml');
  const declared = survey.has('.', file)
    ? ownAt(survey.parsed(file, parseYaml), 'packages')
    : (ownAt(data, 'workspaces', 'packages') ?? ownAt(data, 'workspaces'));
  const patterns = textsOf(declared)
    .map((pattern) => pattern.replace(/\/$/, ''))
    .filter((pattern) => /[^!]/.test(pattern));
  const ignore = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const isMember = picomatch(
    patterns.filter((pattern) => !pattern.startsWith('!')),
    { ignore },
  );
  return patterns.length === 0
    ? []
    : folders.filter((other) => other !== folder && isMember(posix.relative(folder, other)));
}

export function nodeProjects(survey: ProjectFiles): Project[] {
  const packages = survey.matching(/(^|\/)package\.json$/).flatMap((manifest) => {
    const data = survey.parsed(manifest, (text) => parseStrictJson(text, manifest));
    return isObject(data) ? { manifest, folder: folderOf(manifest), data } : [];
  });
  const folders = packages.map(({ folder }) => folder);
  const byName = new Map(packages.map(({ data, folder }) => [data.name, folder]));
  const projects = packages.map(({ manifest, folder, data }): Project => {
    const lock = survey.nearest(folder, Object.keys(LOCKS));
    const declared =
      textOf(data.packageManager) ??
      (lock ? undefined : textOf(packages.find((other) => other.folder === '.')?.data.packageManager));
    const manager = /^(npm|pnpm|yarn|bun)@/.exec(declared ?? '')?.[1] ?? LOCKS[posix.basename(lock ?? '')] ?? 'npm';
    const needed = [...keysOfAll(data.dependencies), ...keysOfAll(data.devDependencies)];
    const install = manager === 'npm' && survey.has(folder, 'package-lock.json') ? 'npm ci' : `${manager} install`;
    const programs = isObject(data.bin) ? Object.entries(data.bin) : [[data.name, data.bin]];
    const entries = [
      ...programs.map(([name, file]) => [`command ${code(String(name))}`, file]),
      ['main module', data.main ?? data.exports ?? ownAt(data, 'exports', '.')],
    ];
    return {
      manifest,
      toolchain: [`Node with ${manager}`, ...needed.filter((name) => TOOLS.test(name))].join(', '),
      name: textOf(data.name),
      description: textOf(data.description),
      runtime: textOf(ownAt(data, 'engines', 'node')) && `Node ${textOf(ownAt(data, 'engines', 'node'))}`,
      commands: [
        ...(needed.length > 0 || data.workspaces ? [['install', install] satisfies Project['commands'][number]] : []),
        ...tasksOf(data.scripts, (name) =>
          manager === 'npm' && /^(test|start)$/.test(name) ? `npm ${name}` : `${manager} run ${name}`,
        ),
      ],
      entries: entries.flatMap(([label, file]) => {
        if (typeof file !== 'string') return [];
        const path = posix.join(folder, file);
        const found = [path, `${path}.js`, posix.join(path, 'index.js')].find((each) => survey.has('.', each));
        return found ? `${label}: ${code(found)}` : `${label}: ${code(path)}, which the sources do not have`;
      }),
      dependencies: keysOfAll(data.dependencies),
      members: membersOf(survey, folder, data, folders),
      uses: needed.flatMap((name) => byName.get(name) ?? []),
    };
  });
  const deno = survey.matching(/(^|\/)deno\.jsonc?$/).map((manifest): Project => {
    const data = survey.parsed(manifest, parseJsonc);
    return {
      manifest,
      toolchain: 'Deno',
      name: textOf(ownAt(data, 'name')),
      commands: tasksOf(ownAt(data, 'tasks'), (name) => `deno task ${name}`),
    };
  });
  return [...projects, ...deno];
}
