import { sha256 } from '../../base/hash.ts';
import { compareText } from '../../base/text.ts';
import { CONTEXT_FOLDER, type InputKind, POINTER } from './context-files.ts';
import { rootListing, rootManifests } from './fingerprints.ts';
import { type Tree, textAt } from './tree.ts';

const anyOf = (...parts: RegExp[]): string => parts.map(({ source }) => source).join('|');
const inAnyFolder = (...names: RegExp[]): RegExp => new RegExp(`(^|/)(${anyOf(...names)})$`);
const atRoot = (...paths: RegExp[]): RegExp => new RegExp(`^(${anyOf(...paths)})$`);

const LOCK_FILE = inAnyFolder(
  /package-lock\.json|pnpm-lock\.yaml|bun\.lockb?|go\.sum/,
  /(yarn|deno|Cargo|uv|poetry|pdm|Pipfile|Gemfile|composer|flake)\.lock/,
);
const MANIFEST = inAnyFolder(
  /package\.json|pnpm-workspace\.yaml|deno\.jsonc?/,
  /pyproject\.toml|setup\.(py|cfg)|requirements[\w.-]*\.txt|Pipfile|(tox|pytest)\.ini/,
  /Cargo\.toml|go\.(mod|work)/,
  /pom\.xml|(build|settings)\.gradle(\.kts)?|[^/]+\.([cf]sproj|slnx?)/,
  /(GNUm|[Mm])akefile|[Jj]ustfile|CMakeLists\.txt/,
  /Gemfile|composer\.json|mix\.exs|pubspec\.yaml|meson\.build|flake\.nix/,
);
const ROOT_MANIFEST = atRoot(/WORKSPACE|BUILD|dune-project/);
const CI_FILE = atRoot(
  /\.(github|forgejo|gitea)\/workflows\/[^/]+\.ya?ml/,
  /\.gitlab-ci\.yml|\.circleci\/config\.yml|\.woodpecker\.ya?ml|azure-pipelines\.yml|Jenkinsfile/,
);
const DEPLOY_FILE = inAnyFolder(
  /(Docker|Container)file(\.(?!dockerignore)[\w-]+)?|[^/]+\.Dockerfile|(docker-)?compose(\.[\w-]+)?\.ya?ml/,
  /[^/]+\.tf(vars)?|Chart\.yaml|kustomization\.ya?ml/,
  /cloudbuild\.yaml|heroku\.yml|Procfile|(fly|netlify|wrangler)\.toml|vercel\.json|serverless\.ya?ml/,
);
const STYLE_FILE = inAnyFolder(
  /\.editorconfig|biome\.jsonc?|\.prettierrc[\w.]*|\.eslintrc[\w.]*|\.commitlintrc[\w.]*/,
  /(prettier|eslint|commitlint)\.config\.\w+/,
  /\.?(ruff|rustfmt|clippy)\.toml|\.flake8|mypy\.ini|\.golangci\.\w+|\.clang-format|checkstyle\.xml|\.tflint\.hcl/,
  /\.pre-commit-config\.yaml|lefthook\.yml/,
);
const KINDS: [InputKind, RegExp][] = [
  ['lock', LOCK_FILE],
  ['manifest', MANIFEST],
  ['manifest', ROOT_MANIFEST],
  ['ci', CI_FILE],
  ['deploy', DEPLOY_FILE],
  ['style', STYLE_FILE],
];
/** `tend` creates these itself, and they change nothing that the context says. */
const OUR_ENTRIES =
  /^(\.ciagent|\.?repovine.*|tend\.config\.yml|\.gitattributes|opencode\.jsonc?|\.mcp\.json|\.claude|AgentsReport)$/;
const NOT_THE_PROJECT = /(^|\/)(node_modules|vendor|third_party|\.opencode)\//;
const ANY_KIND = new RegExp(KINDS.map(([, { source }]) => source).join('|'));

export const kindOf = (file: string): InputKind | undefined =>
  ANY_KIND.test(file) && !NOT_THE_PROJECT.test(file) ? KINDS.find(([, pattern]) => pattern.test(file))?.[0] : undefined;

/** The inputs are what the context was generated from. Unlike the fingerprints, they show which part changed. */
export interface Inputs {
  /** Each file has a hash that ignores its line endings. */
  files: Record<string, string>;
  /** These are the names in the root folder. */
  entries: string[];
  /** These are the root entries that hold no file which git would list. */
  ignored: string[];
}

export interface InputChange {
  kind: InputKind;
  text: string;
  /** The change makes the context stale, but does not make any of its text wrong. */
  isHarmless: boolean;
}

export const shortHash = (text: string): string => sha256(text).slice(0, 16);

export function readInputs({ root, files }: Tree): Inputs {
  const watched = [...new Set([...rootManifests(root), ...files.filter(kindOf)])].sort(compareText);
  const entries = rootListing(root)
    .map((name) => Buffer.from(name, 'latin1').toString())
    .filter((name) => name !== CONTEXT_FOLDER && name !== POINTER);
  const listed = new Set(files.map((file) => file.split('/', 1)[0]));
  return {
    files: Object.fromEntries(watched.map((file) => [file, shortHash(textAt(root, file) ?? '')])),
    entries,
    ignored: entries.filter((name) => !listed.has(name)),
  };
}

function describeChange(oldHash: string | undefined, newHash: string | undefined): string {
  if (!oldHash) return 'is new';
  return newHash ? 'changed' : 'is gone';
}

export function changesBetween(before: Inputs, after: Inputs): InputChange[] {
  const paths = [...new Set([...Object.keys(before.files), ...Object.keys(after.files)])];
  const fileChanges = paths.flatMap((path): InputChange[] => {
    const old = before.files[path];
    const now = after.files[path];
    const kind = kindOf(path) ?? 'manifest';
    const verb = describeChange(old, now);
    return old === now ? [] : [{ kind, text: `${path} ${verb}`, isHarmless: kind === 'lock' && verb === 'changed' }];
  });
  const only = (side: Inputs, other: Inputs, verb: string): InputChange[] =>
    side.entries
      .filter((name) => !other.entries.includes(name) && !paths.includes(name))
      .map((name) => {
        const isIgnored = side.ignored.includes(name);
        return {
          kind: 'layout',
          text: `${name} ${verb}${isIgnored ? ', and git ignores it' : ''}`,
          isHarmless: isIgnored || OUR_ENTRIES.test(name),
        };
      });
  return [...fileChanges, ...only(after, before, 'is new'), ...only(before, after, 'is gone')];
}
