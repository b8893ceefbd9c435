import { posix } from 'node:path';
import { SETTINGS_FILE } from '../../base/places.ts';
import { commandStatements } from '../../engine/bootstrap/claims/commands.ts';
import { isTest } from '../../engine/bootstrap/facts/layout.ts';
import { RUNNERS } from '../../engine/bootstrap/runners.ts';
import { splitCommands } from '../../engine/bootstrap/shell.ts';
import { CLOSING, OPENING } from '../../engine/planning/blocks.ts';
import { idsIn } from '../../engine/planning/documents/roadmap.ts';
import type { Clone } from './clone.ts';
import type { BuildCommit } from './commit.ts';
import { catalogAt } from './knowledge.ts';
import type { Run, Workspace } from './run.ts';

/** Test runners, linters and compilers read these files, so a change to one can make a check pass without fixing anything. */
const TOOL_SETTINGS = [
  /^(vite(st)?|jest|playwright|eslint|karma)\.(config|workspace|conf)\.|^\.(mocharc|eslintrc|eslintignore|npmrc|rspec|rubocop|golangci|flake8)|^(tsconfig.*|biome)\.jsonc?$/,
  /^(conftest\.py|pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml|\.?ruff\.toml|mypy\.ini|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|gradlew|mvnw)$/,
];
const SCRIPT = /\.(sh|bash)$|(^|\/)(scripts?|bin|tools|hack|\.?ci)\//;
const TEST_DATA = /(^|\/)(testdata|__snapshots__|fixtures)\//;
const VERBS: Record<string, string> = { A: 'added', D: 'deleted' };

export interface ChangedFile {
  path: string;
  verb: string;
}

/** These are the effects of a pull request that its reviewer should not have to find in the diff. */
export interface Effects {
  tests: ChangedFile[];
  /** These files decide what the verification's commands do. */
  scripts: ChangedFile[];
  /** These are the ids of the annotations that were fresh before the change, and are stale after it. */
  staleAnnotations: string[];
  /** The latest commit records these requirements as covered. */
  covered: string[];
}

/** Returns the text of some files, and of the scripts that they or the commands call, however indirectly. */
async function withCalledScripts(clone: Clone, commit: string, files: string[], commands: string): Promise<string> {
  const tracked = (await clone.git(['ls-tree', '-r', '-z', '--name-only', commit])).split('\0');
  const scripts = tracked.filter((path) => SCRIPT.test(path));
  const calledIn = (text: string): string[] => scripts.filter((path) => text.includes(path));
  const reached = new Set([...files, ...calledIn(commands)]);
  const texts: string[] = [];
  for (const path of reached) {
    const text = (await clone.run(['cat-file', 'blob', `${commit}:${path}`])).stdout.toString();
    texts.push(text);
    for (const called of calledIn(text)) reached.add(called);
  }
  return texts.join('\n');
}

/** Compares the whole branch, people's commits included, with the commit of the default branch that it builds on. */
export async function effectsOf(
  run: Run,
  { base }: Workspace,
  { clone: source, commit }: BuildCommit,
  since: string,
): Promise<Effects> {
  const { copy, clone } = run.scratch();
  await clone.copy(source, commit);
  await clone.fetch(since);
  const listing = await clone.git(['diff-tree', '-r', '-z', '--name-status', '--no-renames', since, commit]);
  const changed = [...listing.matchAll(/(\w)\0([^\0]+)/g)].map(([, status = '', path = '']) => ({
    path,
    verb: VERBS[status] ?? 'changed',
  }));

  await clone.git(['checkout', '--quiet', '--detach', since]);
  const { commands } = base.verify;
  const statements = commands.flatMap((line) => splitCommands(line).commands.flatMap(commandStatements));
  const runners = statements.flatMap((each) => (each.kind === 'task' ? RUNNERS[each.runner].file : []));
  if (commands.some((line) => /\bmake\b/.test(line))) runners.push(RUNNERS.make.file);
  const isRunnerFile = (path: string): boolean => runners.some((pattern) => pattern.test(path));
  const runnerFiles = (await clone.git(['ls-tree', '-z', '--name-only', since])).split('\0').filter(isRunnerFile);
  const tasks = await withCalledScripts(clone, since, runnerFiles, commands.join('\n'));
  const isBehindCommands = ({ path }: ChangedFile): boolean =>
    path === SETTINGS_FILE ||
    isRunnerFile(path) ||
    TOOL_SETTINGS.some((pattern) => pattern.test(posix.basename(path))) ||
    commands.some((line) => line.includes(path)) ||
    (tasks.includes(path) && (SCRIPT.test(path) || !path.includes('/')));
  const scripts = commands.length > 0 ? changed.filter(isBehindCommands) : [];

  const before = await catalogAt(copy.root);
  if (before) await clone.git(['checkout', '--quiet', '--detach', commit]);
  const after = before && (await catalogAt(copy.root));
  const stale = [...(after?.statuses.values() ?? [])].filter(
    ({ id, state }) => (state === 'stale' || state === 'orphan') && before?.statuses.get(id)?.state === 'fresh',
  );
  const message = await clone.git(['show', '--no-patch', '--format=%B', commit]);
  copy.remove();
  return {
    tests: changed.filter((file) => (isTest(file.path) || TEST_DATA.test(file.path)) && !scripts.includes(file)),
    scripts,
    covered: idsIn(message.split(OPENING)[1]?.split(CLOSING)[0] ?? ''),
    staleAnnotations: stale.map(({ id }) => id),
  };
}
