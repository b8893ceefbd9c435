import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse as parseYaml } from 'yaml';
import { isObject, keysOfAll, type MaybeJson, ownAt } from '../../../base/json.ts';
import { parseStrictJson } from '../../../base/strict-json.ts';
import { code, folderOf, type ProjectFiles, textOf, textsOf } from '../project-files.ts';
import { RUNNERS } from '../runners.ts';
import { type Project, when } from './project.ts';
import { tasksOf } from './tasks.ts';

const LOCKS: Record<string, string> = {
  'pnpm-lock.yaml': 'pnpm',
  'pnpm-workspace.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
  'package-lock.json': 'npm',
};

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
  return packages.map(({ manifest, folder, data }): Project => {
    const lock = survey.nearest(folder, Object.keys(LOCKS));
    const declared =
      textOf(data.packageManager) ??
      (lock ? undefined : textOf(packages.find((other) => other.folder === '.')?.data.packageManager));
    const manager = /^(npm|pnpm|yarn|bun)@/.exec(declared ?? '')?.[1] ?? LOCKS[posix.basename(lock ?? '')] ?? 'npm';
    const needed = keysOfAll(data.dependencies, data.devDependencies);
    const install = manager === 'npm' && survey.has(folder, 'package-lock.json') ? 'npm ci' : `${manager} install`;
    const programs = isObject(data.bin) ? Object.entries(data.bin) : [[data.name, data.bin]];
    const entries = [
      ...programs.map(([name, file]) => [`The command ${code(String(name))} starts in`, file]),
      ...(folder === '.' ? [['The main module is', data.main ?? data.exports ?? ownAt(data, 'exports', '.')]] : []),
    ];
    const node = textOf(ownAt(data, 'engines', 'node'));
    return {
      manifest,
      language: 'node',
      name: textOf(data.name),
      description: textOf(data.description),
      runtime: node && `Node ${node}`,
      tasks: tasksOf(RUNNERS.script.read(survey, manifest), (name) =>
        manager === 'npm' && name === 'test' ? 'npm test' : `${manager} run ${name}`,
      ),
      guesses: when(needed.length > 0 || data.workspaces, ['install', install]),
      entries: entries.flatMap(([label, file]) => {
        if (typeof file !== 'string') return [];
        const path = posix.join(folder, file);
        const found = [path, `${path}.js`, posix.join(path, 'index.js')].find((each) => survey.has('.', each));
        return found ? `${label} ${code(found)}` : [];
      }),
      members: membersOf(survey, folder, data, folders),
      uses: needed.flatMap((name) => byName.get(name) ?? []),
    };
  });
}
