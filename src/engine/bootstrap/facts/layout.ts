import { posix } from 'node:path';
import picomatch from 'picomatch';
import { code, type ProjectFiles, quote, shortList } from '../project-files.ts';
import type { Fact, Language } from './project.ts';

const EXTENSIONS: Record<Language, string> = {
  node: 'ts tsx mts cts js jsx mjs cjs vue svelte',
  python: 'py',
  go: 'go',
  rust: 'rs',
  jvm: 'java kt scala groovy',
  dotnet: 'cs fs',
  ruby: 'rb',
  c: 'c cc cpp cxx h hpp',
  terraform: 'tf',
  helm: '',
};
const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, extensions]) =>
    extensions.split(' ').map((extension) => [`.${extension}`, language as Language]),
  ),
);

export const languageOf = (file: string): Language | undefined =>
  file.endsWith('Chart.yaml') ? 'helm' : BY_EXTENSION.get(posix.extname(file));
export const isTest = (file: string): boolean =>
  /(^|\/)(tests?|spec|__tests__)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]*$|Tests?\.\w+$/.test(file);

export function generatedFacts(survey: ProjectFiles): Fact[] {
  const patterns = [
    ...survey.text('.gitattributes').matchAll(/^([^\s#]+)(?:[ \t].*)?[ \t]linguist-generated(?!=false)/gm),
  ]
    .map(([, pattern = '']) => pattern)
    .filter((pattern) => !/lock/i.test(pattern))
    .filter((pattern) => {
      const isMatch = picomatch(pattern.replace(/^\//, '') || '/', { dot: true, basename: !pattern.includes('/') });
      return survey.tree.files.some((file) => isMatch(file));
    });
  const text = `Do not edit these generated files by hand: ${shortList(
    patterns.map((pattern) => code(quote(pattern))),
    4,
  )}`;
  return patterns.length > 0 ? [{ text, source: '.gitattributes' }] : [];
}

/** Returns a fact for the first file that matches each pattern. The text is followed by the part of the path that matched. */
export function wellKnownFileFacts(
  survey: ProjectFiles,
  kinds: [RegExp, string][],
  counts = (_file: string): boolean => true,
): Fact[] {
  return kinds.flatMap(([pattern, text]) => {
    const file = survey.matching(pattern).find(counts);
    const match = pattern.exec(file ?? '');
    return file && match ? { text: `${text} ${code(file.slice(0, match.index + match[0].length))}` } : [];
  });
}
