import { posix } from 'node:path';
import type { Passage } from '../passages.ts';
import type { Claim } from './claim.ts';
import { strengthOfPassage } from './hedges.ts';
import { isPlaceholder } from './path-words.ts';

const LANGUAGES = /^(|text|txt|plain(text)?|tree|sh|bash|shell|console)$/i;
/** An entry is a name after the lines of the drawing. Only a description may follow it. */
const ENTRY = /^([\s│├└─┬┣┗┃━|`+\\-]*)([^\s│├└─┬┣┗┃━|`+\\-]\S*)(?:$|\s{2,}|\s+(?:[#(←→—–-]|<-|\/\/))/u;
const NAME = /^[\p{L}\p{N}_.@][\p{L}\p{N}_.@+/-]*$/u;
const LISTED_ENTRY = /^(\s*[-*+] +\**)`([^`]+)`\**(?:$|:| +[—–(-])/;
const MIN_ENTRIES = 3;

/** Returns a claim for each entry if the block is a diagram of folders, drawn with lines or only indented. */
export function diagramClaims({ language = '', lines, line }: Passage): Claim[] {
  if (!LANGUAGES.test(language)) return [];
  const rows = lines.flatMap((text, at) => {
    const [, margin = '', name] = ENTRY.exec(text) ?? [];
    return name && /[^│|#]/.test(name)
      ? { name: name.replace(/^\.?\/(?=.)|:$/g, ''), depth: margin.length, line: line + at }
      : [];
  });
  const pathCount = rows.filter(({ name }) => /\/|\w\.\w/.test(name)).length;
  const isDrawn = lines.some((text) => /[├└]─|[|`+]--/.test(text));
  if (rows.length < MIN_ENTRIES || pathCount < (isDrawn ? 1 : lines.filter((text) => text.trim()).length * 0.7))
    return [];
  const diagram: string[] = [];
  let parents: { depth: number; path: string | undefined }[] = [];
  return rows.flatMap(({ name, depth, line: own }): Claim[] => {
    parents = parents.filter((parent) => parent.depth < depth);
    const parent = parents.length > 0 ? parents.at(-1)?.path : '.';
    const isReal = parent !== undefined && (name === '/' || NAME.test(name)) && !isPlaceholder(name);
    const path = isReal ? posix.join(parent, name).replace(/\/$/, '') : undefined;
    parents.push({ depth, path });
    if (!path || path === '.') return [];
    diagram.push(path);
    return [{ kind: 'entry', path, diagram, line: own, column: depth + 1 }];
  });
}

/** Returns a claim for each item of a nested list of folders, read as a path below the item above it. */
export function listedEntries(passages: Passage[]): Claim[] {
  let parents: { depth: number; path: string }[] = [];
  return passages.flatMap((passage): Claim[] => {
    const { language, lines, line, depth } = passage;
    parents = parents.filter((parent) => parent.depth < depth);
    const [, margin = '', name = ''] = (language === undefined && LISTED_ENTRY.exec(lines[0] ?? '')) || [];
    if (!NAME.test(name) || isPlaceholder(name) || strengthOfPassage(passage) === 'none') return [];
    const folder = parents.at(-1)?.path;
    if (name.endsWith('/')) parents.push({ depth, path: posix.join(folder ?? '.', name) });
    return folder && /\/$|\.\w+$/.test(name)
      ? [{ kind: 'path', path: name, form: 'entry', folder, line, column: margin.length + 1 }]
      : [];
  });
}
