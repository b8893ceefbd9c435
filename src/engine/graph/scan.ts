import picomatch from 'picomatch';
import type { Repo } from '../../base/git/repo.ts';
import { own } from '../../base/json.ts';
import { invalidSetting, readSetting } from './settings.ts';
import type { Sources } from './sources.ts';

/** repovine's list, which holds at any depth and whatever the settings include. */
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

/** A pattern that names a folder covers what is in it. */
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

/** The file of each node. Of two files with one id, the loser gets no node. */
export function scanFiles(repo: Repo, sources: Sources): Map<string, string> {
  const [included, excluded] = [readPatterns(repo, 'build.scan.include'), readPatterns(repo, 'build.scan.exclude')];
  const found = new Map<string, { file: string; rank: number }>();
  for (const file of sources.tree.files) {
    if (
      file
        .split('/')
        .slice(0, -1)
        .some((folder) => SKIPPED_FOLDERS.has(folder))
    )
      continue;
    const language = sources.languageOf(file);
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
