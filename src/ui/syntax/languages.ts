import { posix } from 'node:path';

/** Lists each language of highlight.js that is bundled, with the file endings and fence names that mean it. */
export const LANGUAGES = {
  typescript: 'ts tsx mts cts',
  javascript: 'js jsx mjs cjs',
  python: 'py pyi',
  go: '',
  rust: 'rs',
  java: '',
  c: 'h',
  cpp: 'cc cxx hpp hh c++',
  ruby: 'rb',
  bash: 'sh zsh shell',
  json: 'jsonc',
  yaml: 'yml',
  ini: 'toml cfg',
  markdown: 'md mdc',
  xml: 'html svg vue svelte',
  css: '',
  sql: '',
  diff: 'patch',
  dockerfile: '',
  makefile: 'mk make',
};

const BY_NAME = new Map(
  Object.entries(LANGUAGES).flatMap(([language, aliases]) =>
    [language, ...aliases.split(' ').filter(Boolean)].map((name) => [name, language]),
  ),
);

/** Returns the language of a file's path or of a fence's name, if it has syntax colours. */
export function languageOf(name: string): string | undefined {
  return BY_NAME.get(posix.basename(name).toLowerCase().split('.').at(-1) ?? '');
}
