import { posix } from 'node:path';
import { gitAnswer } from '../../../base/git/run.ts';
import { groupBy } from '../../../base/groups.ts';
import { kindOf } from '../inputs.ts';
import { isSource, isTest, wellKnownFileFacts } from './layout.ts';
import { code, type Fact, type ProjectFiles, shortList } from './project-files.ts';

const COMMITS = 100;
const MIN_SAMPLES = 5;
/** A pattern counts as a convention if at least this share of the samples follows it. */
const MAJORITY = 0.8;
export const GIT_LOG = 'git log';

const TOOLS: [RegExp, string][] = [
  [/^biome/, 'Biome formats and lints'],
  [/prettier/, 'Prettier formats'],
  [/eslint/, 'ESLint lints'],
  [/ruff/, 'Ruff lints'],
  [/flake8/, 'Flake8 lints'],
  [/mypy/, 'mypy checks types'],
  [/rustfmt/, 'rustfmt formats'],
  [/clippy/, 'Clippy lints'],
  [/golangci/, 'golangci-lint lints'],
  [/clang-format/, 'clang-format formats'],
  [/checkstyle/, 'Checkstyle lints'],
  [/tflint/, 'TFLint lints'],
];
const WORKFLOW_FILES: [RegExp, string][] = [
  [/^(\.commitlintrc|commitlint\.config)/, 'commitlint checks commit messages'],
  [/^(\.pre-commit-config\.yaml|lefthook\.yml|\.husky\/pre-commit)$/, 'Hooks run before each commit'],
  [/^(\.github\/|docs\/)?CONTRIBUTING(\.\w+)?$/i, 'There is a guide for contributors'],
  [/^(\.github\/|docs\/)?pull_request_template\.md$/i, 'Pull requests follow a template'],
  [/^\.changeset\/config\.json$/, 'Changes are announced with Changesets'],
];
const CASES: [string, RegExp][] = [
  ['kebab-case', /^[a-z\d]+(-[a-z\d]+)+$/],
  ['snake_case', /^[a-z\d]+(_[a-z\d]+)+$/],
  ['camelCase', /^[a-z]+[A-Z][A-Za-z\d]*$/],
  ['PascalCase', /^[A-Z][a-z][A-Za-z\d]*$/],
];

export function styleFacts(survey: ProjectFiles): Fact[] {
  const configs = survey.matching(/./).filter((file) => kindOf(file) === 'style');
  const tools = TOOLS.flatMap(([pattern, text]) =>
    configs
      .filter((file) => pattern.test(posix.basename(file)))
      .slice(0, 1)
      .map((source) => ({ text, source })),
  );
  const inPyproject = survey.matching(/(^|\/)pyproject\.toml$/).flatMap((source) => {
    const names = new Set(
      [...survey.text(source).matchAll(/^\[tool\.(ruff|black|isort|mypy|pyright|pylint)\b/gm)].map(
        ([, name = '']) => name,
      ),
    );
    return names.size > 0 ? { text: `Settings for ${shortList([...names])}`, source } : [];
  });
  const everywhere =
    /^\[\*\]\n([^[]*)/m.exec(survey.has('.', '.editorconfig') ? survey.text('.editorconfig') : '')?.[1] ?? '';
  const settings = [...everywhere.matchAll(/^(indent_style|indent_size|end_of_line|max_line_length) *= *(\w+)/gm)].map(
    ([, key, value]) => `${key} ${value}`,
  );
  const strict = survey
    .matching(/(^|\/)tsconfig(\.base)?\.json$/)
    .slice(0, 1)
    .filter((file) => /^(?![ \t]*\/[/*]).*"strict"\s*:\s*true/m.test(survey.text(file)));
  return [
    ...tools,
    ...inPyproject,
    ...(settings.length > 0 ? [{ text: shortList(settings), source: '.editorconfig' }] : []),
    ...strict.map((source) => ({ text: 'TypeScript is strict', source })),
  ];
}

export function namingFacts(survey: ProjectFiles): Fact[] {
  const stemOf = (file: string): string => posix.basename(file).split('.')[0] ?? '';
  const caseOf = (file: string): string | undefined => CASES.find(([, pattern]) => pattern.test(stemOf(file)))?.[0];
  return [
    ...groupBy(
      survey.files.filter((file) => isSource(file) && caseOf(file)),
      posix.extname,
    ),
  ].flatMap(([extension, files]) => {
    const [name, named = []] =
      [...groupBy(files, caseOf)].find(
        ([, { length }]) => length >= MIN_SAMPLES && length >= MAJORITY * files.length,
      ) ?? [];
    return name ? { text: `Names of ${extension} files are in ${name}, for example`, source: named[0] ?? '' } : [];
  });
}

export function testLocationFacts(survey: ProjectFiles): Fact[] {
  const placeOf = (file: string): string => /^(.*?(^|\/)(tests?|spec|__tests__))\//.exec(file)?.[1] ?? '';
  const places = [
    ...groupBy(
      survey.files.filter((file) => isSource(file) && isTest(file)),
      placeOf,
    ),
  ].sort(([, a], [, b]) => b.length - a.length);
  return places.slice(0, 3).map(([place, files]) => ({
    text: `Tests are ${place ? `in ${code(`${place}/`)}` : 'beside the code'}, for example`,
    source: files.find((file) => /test|spec/i.test(posix.basename(file))) ?? files[0] ?? '',
  }));
}

/** Returns facts about how work is done. Only patterns are reported, never a commit's subject or a person's name. */
export async function workflowFacts(survey: ProjectFiles): Promise<Fact[]> {
  const { root, isInGit } = survey.tree;
  const log = isInGit ? await gitAnswer(root, ['log', `-${COMMITS}`, '--no-merges', '--format=%s']) : undefined;
  const subjects = log?.split('\n') ?? [];
  const mostly = (pattern: RegExp): boolean =>
    subjects.length >= MIN_SAMPLES &&
    subjects.filter((subject) => pattern.test(subject)).length >= MAJORITY * subjects.length;
  const conventions: [RegExp, string][] = [
    [
      /^(feat|fix|docs|chore|refactor|test|build|ci|perf|style|revert|release)(\(.+\))?!?: /,
      'Commit subjects follow Conventional Commits, as `type(scope): subject`',
    ],
    [/^\[?[A-Z]{2,}-\d+/, "Commit subjects start with a ticket's key"],
    [/^[\w./-]+: /, 'Commit subjects start with an area and a colon'],
    [/^[A-Z][a-z]+ [^:]*[^.]$/, 'Commit subjects are plain, with a capital letter and no full stop'],
  ];
  const convention = conventions.find(([pattern]) => mostly(pattern))?.[1];
  return [
    ...(convention ? [{ text: convention, source: GIT_LOG }] : []),
    ...wellKnownFileFacts(survey, WORKFLOW_FILES),
  ];
}
