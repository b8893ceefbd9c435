import type { Language } from '../language.ts';
import { outline } from './outline.ts';
import { Workspace } from './packages.ts';
import { Resolver, SUFFIXES, SVELTE_SETTINGS } from './resolve.ts';
import { syntax } from './syntax.ts';

const COMPONENT = /\.(vue|svelte)$/i;
const SCRIPT_BLOCK = /<script\b(?:[^>"']|"[^"]*"|'[^']*'){0,500}>/gi;

/**
 * Returns the script blocks of a component. Everything else is reduced to its line breaks, to keep the line numbers.
 */
function scriptsOf(text: string): string | undefined {
  let code = '';
  let copiedTo = 0;
  for (const { 0: tag, index } of text.matchAll(SCRIPT_BLOCK)) {
    if (index < copiedTo) continue;
    const start = index + tag.length;
    const end = text.indexOf('</script', start);
    if (end < 0) break;
    code += text.slice(copiedTo, start).replace(/[^\n]+/g, '') + text.slice(start, end);
    copiedTo = end;
  }
  return code.trim() === '' ? undefined : code;
}

/** Supports TypeScript and JavaScript, including the scripts in Vue and Svelte components. */
export const script: Language = {
  suffixes: SUFFIXES,
  keptSuffixes: ['.vue', '.svelte'],
  indexName: 'index',
  tests: /\.(test|spec)\.[^/]*$/,
  open(tree) {
    const workspace = new Workspace(tree);
    const resolver = new Resolver(tree, workspace);
    return {
      packages: workspace.packages,
      ownerOf: (file, isIncluded) => workspace.ownerOf(file, isIncluded),
      resolve: (specifier, from) => resolver.resolve(specifier, from),
      isEntrypoint: (file) => resolver.isEntrypoint(file),
    };
  },
  // The TSX grammar reads JavaScript and JSX too, but not TypeScript's `<Type>value`.
  grammarOf: (file) => (/\.[cm]?ts$/i.test(file) || COMPONENT.test(file) ? 'typescript' : 'tsx'),
  codeOf: (file, text) => (COMPONENT.test(file) ? scriptsOf(text) : text),
  manifests: ['package.json', 'tsconfig.json', 'jsconfig.json', SVELTE_SETTINGS],
  syntax,
  outline,
};
