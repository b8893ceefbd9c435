import { gitAnswer } from '../../../base/git/run.ts';
import { groupBy } from '../../../base/groups.ts';
import { kindOf } from '../inputs.ts';
import { code, type ProjectFiles, shortList } from '../project-files.ts';
import { isTest, languageOf, wellKnownFileFacts } from './layout.ts';
import type { Fact } from './project.ts';

const COMMITS = 100;
const MIN_SAMPLES = 5;
/** A pattern counts as a convention if at least this share of the samples follows it. */
const MAJORITY = 0.8;
export const GIT_LOG = 'git log';

const OTHER_STYLE_FILE = /^\.(rubocop\.yml|clang-tidy|ox(lint|fmt)rc\.jsonc?)$/;
const NOT_ABOUT_CODE = /commitlint|pre-commit|lefthook/;
const WORKFLOW_FILES: [RegExp, string][] = [
  [/^(\.commitlintrc|commitlint\.config).*/, 'Commit messages must pass commitlint, as set in'],
  [/^(\.pre-commit-config\.yaml|lefthook\.yml|\.husky\/pre-commit)$/, 'The hooks that check each commit are in'],
  [/^\.changeset\/(?=config\.json$)/, 'A change that users will notice needs a changeset in'],
];
const SUBJECT_STYLES: [RegExp, string][] = [
  [
    /^(feat|fix|docs|chore|refactor|test|build|ci|perf|style|revert|release)(\(.+\))?!?: /,
    'Commit subjects follow Conventional Commits, as `type(scope): subject`',
  ],
  [/^\[?[A-Z]{2,}-\d+/, "Commit subjects start with a ticket's key"],
  [/^[\w./()-]+: /, 'Commit subjects start with an area and a colon'],
];
const TEST_NAMES: [RegExp, (match: RegExpExecArray) => string][] = [
  [/[._](test|spec)\.\w+$|Tests?\.\w+$/, ([ending]) => `*${ending}`],
  [/(?:^|\/)test_[^/]*(\.\w+)$/, ([, extension]) => `test_*${extension}`],
];

export function styleFacts(survey: ProjectFiles): Fact[] {
  const files = survey
    .matching(/^[^/]+$/)
    .filter((file) => (kindOf(file) === 'style' && !NOT_ABOUT_CODE.test(file)) || OTHER_STYLE_FILE.test(file));
  const inPyproject = /^\[tool\.(ruff|black|isort|pylint)\b/m.test(survey.text('pyproject.toml'))
    ? ['pyproject.toml']
    : [];
  const all = [...files, ...inPyproject];
  return all.some((file) => file !== '.editorconfig')
    ? [{ text: `The rules for formatting and linting are in ${shortList(all.map(code), 6)}` }]
    : [];
}

/** Returns the key that most of the items share, if there is one. */
function commonest<Item>(items: Item[], keyOf: (item: Item) => string | undefined): string | undefined {
  return [...groupBy(items, keyOf)].find(([, same]) => same.length >= MAJORITY * items.length)?.[0];
}

/** Says where a new test belongs, if most tests agree on that. */
export function testLocationFacts(survey: ProjectFiles): Fact[] {
  const nameOf = (file: string): string | undefined =>
    TEST_NAMES.flatMap(([pattern, describe]) => {
      const match = pattern.exec(file);
      return match ? describe(match) : [];
    })[0];
  const tests = survey.files.filter((file) => languageOf(file) && isTest(file) && nameOf(file));
  const place = commonest(tests, (file) => {
    const [, above, folder] = /^(.*?)(?:^|\/)((?:src\/)?tests?|spec|__tests__)\//.exec(file) ?? [];
    if (!folder) return 'beside the code';
    return above ? `in folders named ${code(`${folder}/`)}` : `in ${code(`${folder}/`)}`;
  });
  const name = commonest(tests, nameOf);
  const traits = [...(place ? [place] : []), ...(name ? [`named ${code(name)}`] : [])];
  return tests.length >= MIN_SAMPLES && traits.length > 0
    ? [{ text: `Most tests are ${traits.join(', and are ')}` }]
    : [];
}

/** Returns facts about how work is done. Only patterns are reported, never a commit's subject or a person's name. */
export async function workflowFacts(survey: ProjectFiles): Promise<Fact[]> {
  const { root, isInGit } = survey.tree;
  const log = isInGit ? await gitAnswer(root, ['log', `-${COMMITS}`, '--no-merges', '--format=%s']) : undefined;
  const subjects = log?.split('\n') ?? [];
  const style = SUBJECT_STYLES.find(
    ([pattern]) =>
      subjects.length >= MIN_SAMPLES &&
      subjects.filter((subject) => pattern.test(subject)).length >= MAJORITY * subjects.length,
  );
  return [...(style ? [{ text: style[1], source: GIT_LOG }] : []), ...wellKnownFileFacts(survey, WORKFLOW_FILES)];
}
