import { posix } from 'node:path';
import { splitFrontMatter } from '../../../base/front-matter.ts';
import { groupBy } from '../../../base/groups.ts';
import { parseMarkdown } from '../../../base/markdown.ts';
import { plural } from '../../../base/text.ts';
import { kindOf } from '../inputs.ts';
import { type Fact, type ProjectFiles, quote, shortList } from './project-files.ts';

const LANGUAGES: Record<string, string> = {
  TypeScript: 'ts tsx mts cts',
  JavaScript: 'js jsx mjs cjs',
  Vue: 'vue',
  Svelte: 'svelte',
  Python: 'py',
  Go: 'go',
  Rust: 'rs',
  Java: 'java',
  Kotlin: 'kt',
  Scala: 'scala',
  'C#': 'cs',
  'F#': 'fs',
  C: 'c',
  'C++': 'cc cpp cxx hpp',
  Ruby: 'rb',
  PHP: 'php',
  Swift: 'swift',
  Dart: 'dart',
  Elixir: 'ex exs',
  Shell: 'sh',
  SQL: 'sql',
  Terraform: 'tf',
};
const BY_EXTENSION = new Map<string, string>(
  Object.entries(LANGUAGES).flatMap(([name, extensions]) =>
    extensions.split(' ').map((extension) => [`.${extension}`, name] as const),
  ),
);
const MIN_PURPOSE_LENGTH = 20;

const languageOf = (file: string): string | undefined => BY_EXTENSION.get(posix.extname(file));
export const isSource = (file: string): boolean => languageOf(file) !== undefined;
export const isTest = (file: string): boolean =>
  /(^|\/)(tests?|spec|__tests__)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]*$|Tests?\.\w+$/.test(file);

const byLanguage = (files: string[]): [string | undefined, string[]][] =>
  [...groupBy(files.filter(isSource), languageOf)].sort(([, a], [, b]) => b.length - a.length);

/** Returns the README's first paragraph of prose, skipping rows of badges. */
export function purposeFacts(survey: ProjectFiles): Fact[] {
  return survey
    .matching(/^readme(\.(md|markdown|rst|txt))?$/i)
    .slice(0, 1)
    .flatMap((source) => {
      const tokens = parseMarkdown(splitFrontMatter(survey.text(source).slice(0, 20_000)).body);
      const paragraphs = tokens.flatMap(({ children }, nth) => {
        const isProse = tokens[nth - 1]?.type === 'paragraph_open' && tokens[nth - 2]?.type !== 'list_item_open';
        const words = children?.map(({ type, content }) => {
          if (type === 'text' || type === 'code_inline') return content;
          return type.endsWith('break') ? ' ' : '';
        });
        return isProse && words ? words.join('').trim() : [];
      });
      const text = paragraphs.find(
        (words) => words.length >= MIN_PURPOSE_LENGTH && !/^(\.\. |\[!)|( [|·•] .*){2}/.test(words),
      );
      return text ? { text: quote(text, 300).replace(/(?<=\.) [^.]*…$/, ''), source } : [];
    });
}

export function languageFacts({ files }: ProjectFiles): Fact[] {
  return byLanguage(files)
    .slice(0, 5)
    .map(([name, own]) => ({
      text: `${name}, in ${plural(own.length, 'file')}, for example`,
      source: own.find((file) => !isTest(file) && file.includes('/')) ?? own[0] ?? '',
    }));
}

/** Returns a fact for each top-level folder that says what is in it. */
export function folderFacts({ tree }: ProjectFiles): Fact[] {
  const folders = groupBy(
    tree.files.filter((file) => /^[^.][^/]*\//.test(file)),
    (file) => file.split('/', 1)[0],
  );
  return [...folders].map(([name, files]) => {
    const [language, own = []] = byLanguage(files)[0] ?? [];
    const inside = new Set(files.flatMap((file) => file.split('/').slice(1, -1).slice(0, 1)));
    const parts = [plural(files.length, 'file'), ...(own.length > files.length / 2 ? [`mostly ${language}`] : [])];
    const subfolders = [...inside].map((each) => quote(each));
    const contents = subfolders.length > 0 ? `; in it ${shortList(subfolders, 10)}` : '';
    return { text: parts.join(', ') + contents, source: `${name}/` };
  });
}

export function generatedFacts(survey: ProjectFiles): Fact[] {
  const patternsIn = (source: string, pattern: RegExp, label: string): Fact[] => {
    const found = survey.has('.', source)
      ? [...survey.text(source).matchAll(pattern)].map(([, name = '']) => quote(name))
      : [];
    return found.length > 0 ? [{ text: `${label}: ${shortList(found)}`, source }] : [];
  };
  return [
    ...survey
      .matching(/./)
      .filter((file) => kindOf(file) === 'lock')
      .slice(0, 4)
      .map((source) => ({ text: 'A lock file, which only its package manager should change', source })),
    ...patternsIn('.gitattributes', /^(\S+) .*linguist-generated(?!=false)/gm, 'Marked as generated'),
    ...patternsIn(
      '.gitignore',
      /^\/?((?:dist|build|out|target|coverage|gen|generated|bin|obj)\/?)$/gm,
      'Output that git ignores',
    ),
  ];
}

/** Returns a fact for the first file that matches each pattern. */
export function wellKnownFileFacts(survey: ProjectFiles, kinds: [RegExp, string][]): Fact[] {
  return kinds.flatMap(([pattern, text]) =>
    survey
      .matching(pattern)
      .slice(0, 1)
      .map((source) => ({ text, source })),
  );
}
