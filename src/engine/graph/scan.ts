import picomatch from 'picomatch';
import type { Repo } from '../../base/git/repo.ts';
import { own } from '../../base/json.ts';
import { invalidSetting, readSetting } from './settings.ts';
import type { Sources } from './sources.ts';

/** repovine skips these folders at any depth, even if the settings include them. */
const SKIPPED_FOLDERS = new Set(
  `.git .repovine .cache .env build out target coverage vendor test tests e2e __e2e__ node_modules bower_components .yarn
  .pnpm-store dist dist-bundled .next .nuxt .svelte-kit .turbo .nx __tests__ __mocks__ __snapshots__ cypress playwright .venv
  venv env site-packages .eggs __pycache__ htmlcov .tox .nox .pytest_cache .mypy_cache .ruff_cache .aws-sam`.split(
    /\s+/,
  ),
);

const PLAIN_FILES: [pattern: RegExp, prefix: string][] = [
  [/(^|\/)templates\/.*\.(html?|jinja2?|j2)$/i, 'template:'],
  [/(^|\/)(Dockerfile(\.[\w-]+)?|[^/]+\.[dD]ockerfile)(?<!\.(md|txt|dockerignore))$/, 'infra:dockerfile:'],
  [/(^|\/)(docker-)?compose(\.[\w-]+)?\.ya?ml$/, 'infra:docker-compose:'],
];

type Scope = 'source' | 'infra';

/**
 * Reads a setting's globs and returns a matcher for each scope. A glob that names a folder matches everything in it.
 */
function readPatterns(repo: Repo, setting: string): Record<Scope, (file: string) => boolean> {
  const items = readSetting(repo, setting) ?? [];
  const matcherFor = (scope: Scope): ((file: string) => boolean) => {
    const globs = (Array.isArray(items) ? items : [null]).flatMap((item) => {
      const path = own(item, 'path') ?? item;
      if (typeof path !== 'string' || !path) throw invalidSetting(setting, 'a list of globs or {path, scope}');
      const glob = path.replaceAll('\\', '/').replace(/^\.?\/|\/$/g, '') || '**';
      return ['all', scope].includes(String(own(item, 'scope') ?? 'all')) ? [glob, `${glob}/**`] : [];
    });
    return picomatch(globs, { dot: true, nobracket: true, noextglob: true, nonegate: true });
  };
  return { source: matcherFor('source'), infra: matcherFor('infra') };
}

/**
 * Returns the file for each node id. If two files have the same id, only the one that takes precedence becomes a node.
 */
export function scanFiles(repo: Repo, sources: Sources): Map<string, string> {
  const included = readPatterns(repo, 'build.scan.include');
  const excluded = readPatterns(repo, 'build.scan.exclude');
  const found = new Map<string, { file: string; rank: number }>();
  for (const file of sources.tree.files) {
    const language = sources.languageOf(file);
    if (
      !language?.hasOwnFolderRules &&
      file
        .split('/')
        .slice(0, -1)
        .some((folder) => SKIPPED_FOLDERS.has(folder))
    )
      continue;
    const prefix = language ? undefined : PLAIN_FILES.find(([pattern]) => pattern.test(file))?.[1];
    if (language ? language.tests.test(file) : !prefix) continue;
    const scope = prefix?.startsWith('infra') ? 'infra' : 'source';
    const isIncluded = included[scope](file);
    if (!isIncluded && excluded[scope](file)) continue;
    const named = prefix ? { id: prefix + file, rank: 0 } : sources.nameOf(file, isIncluded);
    if (named && named.rank < (found.get(named.id)?.rank ?? Infinity)) found.set(named.id, { file, rank: named.rank });
  }
  return new Map([...found].map(([id, { file }]) => [id, file]));
}
