import { posix } from 'node:path';
import { groupBy } from '../../../base/groups.ts';
import { capitalized } from '../../../base/text.ts';
import { code, folderOf, type ProjectFiles, quote } from '../project-files.ts';
import { isTest, languageOf } from './layout.ts';
import type { Fact, Project } from './project.ts';
import { isProductCode, type Projects } from './projects.ts';

const MAX_DESCRIPTION_LENGTH = 140;
const MAX_DEPENDENTS = 6;
const MAX_DESCRIBED = 5;
const MAX_EDGES = 4;
/** A package or a folder with fewer source files holds settings, or too little to need a description. */
const MIN_FILES = 3;
/** A description has to add this many words to what the folder's name and the other descriptions say. */
const MIN_OWN_WORDS = 4;
const FILLER =
  /^(the|and|for|with|that|this|package|module|crate|library|gem|provides?|implements?|contains?|internal|utilit(y|ies)|utils?|helpers?|functions?|functionality|shared|common|core|classes|implementation|details?)$/;

/** Each language has a place in which its programmers say what a folder is for. */
const FOLDER_COMMENTS: [file: RegExp, comment: RegExp][] = [
  [/\.go$/, /^\/\/ Package \w+ ((?:.+\n\/\/ )*.+)/m],
  [/(^|\/)__init__\.py$/, /^(?:#.*\n|\n)*r?"""\s*([\s\S]+?)"""/],
  [/(^|\/)(mod|lib)\.rs$/, /^\/\/! ((?:.+\n\/\/! )*.+)/],
];

interface Component {
  folder: string;
  size: number;
  description: string | undefined;
}

function commentOn(survey: ProjectFiles, files: string[]): string | undefined {
  for (const [name, comment] of FOLDER_COMMENTS)
    for (const file of files.filter((each) => name.test(each))) {
      const text = comment.exec(survey.text(file))?.[1];
      if (text)
        return capitalized(
          text
            .replace(/^is /, '')
            .replace(/\n\/\/!? /g, ' ')
            .split('\n\n')[0] ?? '',
        );
    }
  return undefined;
}

const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[a-z]{3,}/g) ?? []).map((word) => word.replace(/s$/, ''));

/** Keeps the descriptions that say more than a name does. */
function described(components: Component[]): Fact[] {
  const sentences = components.flatMap(({ folder, size, description }) => {
    const [sentence = ''] = quote(description ?? '').split(/\.(?: |$)/);
    return sentence && sentence.length <= MAX_DESCRIPTION_LENGTH && !sentence.includes('${')
      ? { folder, size, sentence }
      : [];
  });
  const uses = groupBy(
    sentences.flatMap(({ sentence }) => [...new Set(wordsOf(sentence))]),
    (word) => word,
  );
  const isCommon = (word: string): boolean => (uses.get(word)?.length ?? 0) > Math.max(1, sentences.length / 2);
  return sentences
    .filter(({ folder, size, sentence }) => {
      const own = wordsOf(sentence).filter(
        (word) =>
          !FILLER.test(word) && !FILLER.test(`${word}s`) && !isCommon(word) && !folder.toLowerCase().includes(word),
      );
      return size >= MIN_FILES && own.length >= MIN_OWN_WORDS;
    })
    .sort((a, b) => b.size - a.size)
    .map(({ folder, sentence }) => ({ text: `${code(`${folder}/`)}: ${sentence}` }));
}

/** Says which of the largest packages depend on which. */
function edgeFacts(packages: Project[], sizeOf: (project: Project) => number): Fact[] {
  const bySize = packages
    .filter((project) => sizeOf(project) > 0 && !/(^|\/)tools?\//.test(project.manifest))
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const usedBy = ({ uses = [], manifest }: Project): Project[] =>
    bySize.filter(
      (other) =>
        other.manifest !== manifest && uses.some((folder) => posix.join(folder, '.') === folderOf(other.manifest)),
    );
  const nameOf = ({ manifest }: Project): string => code(`${folderOf(manifest)}/`);
  const clauses = bySize.flatMap((project) => {
    const used = usedBy(project).filter((other) => sizeOf(other) >= Math.min(MIN_FILES, sizeOf(project)));
    const more = used.length > MAX_EDGES ? ' and others' : '';
    return used.length > 0 ? `${nameOf(project)} on ${used.slice(0, MAX_EDGES).map(nameOf).join(', ')}${more}` : [];
  });
  const text = `Of the largest packages, these depend on others:${clauses
    .slice(0, MAX_DEPENDENTS)
    .map((clause) => `\n  - ${clause}`)
    .join('')}`;
  return clauses.length > 0 ? [{ text }] : [];
}

/** Returns how a workspace's packages depend on each other, and what its maintainers say each package or folder is for. */
export function componentFacts(survey: ProjectFiles, { all, main, sizeOf }: Projects, purpose: string): Fact[] {
  const isOwn = (language: Project['language']): boolean => main.some((project) => project.language === language);
  const packages = all.filter(({ manifest, language }) => manifest.includes('/') && language && isOwn(language));
  const sources = survey.files.filter((file) => isOwn(languageOf(file)) && !isTest(file) && isProductCode(file));
  const folders = [...groupBy(sources, folderOf)]
    .filter(
      ([folder]) =>
        !/^(\.|src|lib)$/.test(folder) &&
        !packages.some(
          ({ manifest, description }) => description && folderOf(manifest) === folder.replace(/\/src$/, ''),
        ),
    )
    .map(([folder, files]) => ({ folder, size: files.length, description: commentOn(survey, files) }));
  const ofPackages = packages.map((project) => ({
    folder: folderOf(project.manifest),
    size: sizeOf(project),
    description: project.description,
  }));
  const isNew = ({ description = '' }: Component): boolean => !purpose.includes(description.replace(/\.$/, ''));
  return [
    ...edgeFacts(packages, sizeOf),
    ...described([...ofPackages, ...folders].filter(isNew)).slice(0, MAX_DESCRIBED),
  ];
}
