import { splitFrontMatter } from '../../../base/front-matter.ts';

const SCOPE_KEY = /^(globs|applyTo|paths):/;
/** A comma inside braces belongs to the glob. */
const GLOB = /(?:\{(?:[^{}]|\{[^{}]*\})*\}|[^\s,"'{}]| (?=\w))+/g;

export interface ScopeGlob {
  glob: string;
  line: number;
  column: number;
}

/**
 * Returns the globs in a rule's front matter, which say to which files it applies. They are not read as YAML, because
 * Cursor writes them without quotes, and a leading `*` is then not valid YAML.
 */
export function scopeOf(text: string): ScopeGlob[] {
  let isInScope = false;
  return splitFrontMatter(text)
    .frontMatter.split('\n')
    .flatMap((line, nth) => {
      if (/^(\w|---)/.test(line)) isInScope = SCOPE_KEY.test(line);
      if (!isInScope) return [];
      const values = line
        .replace(/(^|\s)#.*/, '')
        .replace(/^(\w+:|\s*-\s)?\s*(\[|[>|]-?\s*$)?|\]\s*$/g, (syntax) => ' '.repeat(syntax.length));
      return [...values.matchAll(GLOB)]
        .filter(([glob]) => glob !== 'null')
        .map(({ 0: glob, index }) => ({ glob: glob.trim(), line: nth + 1, column: index + 1 }));
    });
}

export const alwaysApplies = (text: string): boolean =>
  /^alwaysApply:\s*["']?true/im.test(splitFrontMatter(text).frontMatter);
