import { posix } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { linkOnPath, pathInside } from '../../base/files.ts';
import type { Finding } from '../../base/findings.ts';
import type { Json, MaybeJson } from '../../base/json.ts';
import { collapseSpace } from '../../base/text.ts';
import { CONTEXT_FOLDER, POINTER } from './context-files.ts';
import { SAMPLES, VENDORED } from './samples.ts';
import { type Tree, textAt } from './tree.ts';

const MAX_QUOTE_LENGTH = 240;

export const folderOf = (file: string): string => posix.dirname(file);
/** Returns a folder and those above it, nearest first. The last one is the root. */
export const foldersUpFrom = (folder: string): string[] =>
  folder === '.' ? ['.'] : [folder, ...foldersUpFrom(folderOf(folder))];
export const textsOf = (value: MaybeJson): string[] => [value].flat().filter((item) => typeof item === 'string');
export const textOf = (value: MaybeJson): string | undefined => textsOf(value)[0];

/** Shortens text from the repository to one line, without control characters or comment markers. */
export function quote(text: string, most = MAX_QUOTE_LENGTH): string {
  const line = collapseSpace(text.slice(0, 4 * most).replace(/[\p{Cc}\p{Cf}]|<!--|-->/gu, ' '));
  return line.length > most ? `${line.slice(0, most).replace(/ \S*$/, '')} …` : line;
}

export function code(text: string): string {
  const line = text.replace(/[\p{Cc}\p{Cf}]/gu, ' ');
  return line.includes('`') ? `\`\`\` ${line.replaceAll('```', "'''")} \`\`\`` : `\`${line}\``;
}

export const shortList = (items: string[], most = 12): string =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');

/** Reads the project's own files, and collects a finding for each one that cannot be parsed. */
export class ProjectFiles {
  readonly tree: Tree;
  readonly files: string[];
  readonly problems: Finding[] = [];
  private readonly all: Set<string>;
  private readonly texts = new Map<string, string>();

  constructor(tree: Tree) {
    this.tree = tree;
    this.all = new Set(tree.files);
    this.files = tree.files.filter(
      (file) =>
        file !== POINTER && !file.startsWith(`${CONTEXT_FOLDER}/`) && !SAMPLES.test(file) && !VENDORED.test(file),
    );
  }

  has(folder: string, name: string): boolean {
    return this.all.has(posix.join(folder, name));
  }

  /** Returns the files that match, shallowest first. */
  matching(pattern: RegExp): string[] {
    const depth = (file: string): number => file.split('/').length;
    return this.files.filter((file) => pattern.test(file)).sort((a, b) => depth(a) - depth(b));
  }

  /** Returns the files below a folder, relative to it. */
  below(folder: string): string[] {
    return folder === '.'
      ? this.files
      : this.files.flatMap((file) => (file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : []));
  }

  /** Returns the nearest file with one of these names, in the folder or above it. */
  nearest(folder: string, names: string[]): string | undefined {
    const name = names.find((each) => this.has(folder, each));
    if (name) return posix.join(folder, name);
    return folder === '.' ? undefined : this.nearest(folderOf(folder), names);
  }

  /**
   * Returns a file's text. A link that leads outside the project reads as empty, or any file on the machine could be
   * quoted in a commit.
   */
  text(file: string): string {
    const { root } = this.tree;
    const known = this.texts.get(file);
    if (known !== undefined) return known;
    const isOutside = linkOnPath(root, file) && attempt(() => pathInside(root, file)) instanceof TendError;
    const text = (!isOutside && textAt(root, file)) || '';
    this.texts.set(file, text);
    return text;
  }

  /** Parses a file. If it is broken, this records a finding and returns undefined. */
  parsed(file: string, parse: (text: string) => unknown): Json | undefined {
    try {
      return parse(this.text(file)) as Json;
    } catch (error) {
      const firstLine = String(error instanceof Error ? error.message : error).split('\n')[0];
      const cause = error instanceof TendError ? error.reason : firstLine;
      const { line = 1, column = 1 } =
        (error instanceof TendError ? error.place : (error as { line?: number; column?: number })) ?? {};
      const message = `its facts are left out, since it cannot be read: ${cause}`;
      if (!this.problems.some((problem) => problem.file === file))
        this.problems.push({ severity: 'warning', rule: 'broken-manifest', file, line, column, message });
      return undefined;
    }
  }
}
