import { gitAnswer } from '../../../base/git/run.ts';
import { groupBy } from '../../../base/groups.ts';
import { code, type ProjectFiles } from '../project-files.ts';
import { isTest, languageOf, wellKnownFileFacts } from './layout.ts';
import type { Fact, Language } from './project.ts';

const COMMITS = 100;
const MIN_SAMPLES = 5;
/** A pattern counts as a convention if at least this share of the samples follows it. */
const MAJORITY = 0.8;
export const GIT_LOG = 'git log';

const WORKFLOW_FILES: [RegExp, string][] = [
  [/^(\.commitlintrc|commitlint\.config).*/, 'Commit messages must pass commitlint, as set in'],
  [/^(\.pre-commit-config\.yaml|\.husky\/pre-commit)$/, 'The hooks that check each commit are in'],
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

/** Returns the key that most of the items share, if there is one. */
function commonest<Item>(items: Item[], keyOf: (item: Item) => string | undefined): string | undefined {
  return [...groupBy(items, keyOf)].find(([, same]) => same.length >= MAJORITY * items.length)?.[0];
}

/** Says where a new test belongs, if most tests agree on that. */
export function testLocationFacts(survey: ProjectFiles, language: Language | undefined): Fact[] {
  // The toolchains of other languages have a usual place and name for tests.
  if (language !== 'node') return [];
  const nameOf = (file: string): string | undefined => /\.(test|spec)\.\w+$/.exec(file)?.[0].replace(/^/, '*');
  const tests = survey.files.filter((file) => languageOf(file) === language && isTest(file) && nameOf(file));
  const place = commonest(tests, (file) => {
    const [, above, folder] = /^(.*?)(?:^|\/)((?:src\/)?tests?|spec|__tests__)\//.exec(file) ?? [];
    if (!folder) return 'beside the code';
    return above ? `in folders named ${code(`${folder}/`)}` : `in ${code(`${folder}/`)}`;
  });
  const name = commonest(tests, nameOf);
  const traits = [...(place ? [place] : []), ...(name ? [`named ${code(name)}`] : [])];
  return tests.length >= MIN_SAMPLES && place ? [{ text: `Most tests are ${traits.join(', and are ')}` }] : [];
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
