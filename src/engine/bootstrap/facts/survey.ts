import { posix } from 'node:path';
import { attempt, TendError } from '../../../base/errors.ts';
import { linkOnPath, pathInside } from '../../../base/files.ts';
import type { Finding } from '../../../base/findings.ts';
import type { Json, MaybeJson } from '../../../base/json.ts';
import { collapseSpace } from '../../../base/text.ts';
import { LAYER, POINTER } from '../layer.ts';
import { SAMPLES } from '../status.ts';
import { type Tree, textAt } from '../tree.ts';

const MAX_QUOTE_LENGTH = 240;
const NOT_THE_PROJECT = /(^|\/)(node_modules|vendor|third_party)\//;

export interface Fact {
  text: string;
  /** The file that shows it. */
  source: string;
}

export type CommandKind = 'install' | 'build' | 'test' | 'lint' | 'run';

/** One manifest, read. Paths count from the repository's root, and commands run in the manifest's folder. */
export interface Project {
  manifest: string;
  toolchain: string;
  name?: string;
  description?: string;
  runtime?: string;
  commands: [kind: CommandKind, command: string, does?: string][];
  entries?: string[];
  dependencies?: string[];
  /** The folders of its workspace. */
  members?: string[];
  /** The folders of the repository's other projects that it depends on. */
  uses?: string[];
}

export const folderOf = (file: string): string => posix.dirname(file);
export const textsOf = (value: MaybeJson): string[] => [value].flat().filter((item) => typeof item === 'string');
export const textOf = (value: MaybeJson): string | undefined => textsOf(value)[0];

/** Someone's words, short and on one line. */
export function quote(text: string, most = MAX_QUOTE_LENGTH): string {
  const line = collapseSpace(text.slice(0, 4 * most).replace(/[\p{Cc}\p{Cf}]|<!--|-->/gu, ' '));
  return line.length > most ? `${line.slice(0, most).replace(/ \S*$/, '')} …` : line;
}

export function code(text: string): string {
  const line = text.replace(/[\p{Cc}\p{Cf}]/gu, ' ');
  return line.includes('`') ? `\`\`\` ${line.replaceAll('```', "'''")} \`\`\`` : `\`${line}\``;
}

export const some = (items: string[], most = 12): string =>
  items.slice(0, most).join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');

/** The project's own files, and what could not be read of them. */
export class Survey {
  readonly tree: Tree;
  readonly files: string[];
  readonly problems: Finding[] = [];
  private readonly all: Set<string>;

  constructor(tree: Tree) {
    this.tree = tree;
    this.all = new Set(tree.files);
    this.files = tree.files.filter(
      (file) => file !== POINTER && !file.startsWith(`${LAYER}/`) && !SAMPLES.test(file) && !NOT_THE_PROJECT.test(file),
    );
  }

  has(folder: string, name: string): boolean {
    return this.all.has(posix.join(folder, name));
  }

  /** The shallowest first. */
  matching(pattern: RegExp): string[] {
    const depth = (file: string): number => file.split('/').length;
    return this.files.filter((file) => pattern.test(file)).sort((a, b) => depth(a) - depth(b));
  }

  /** The files below a folder, counted from it. */
  below(folder: string): string[] {
    return folder === '.'
      ? this.files
      : this.files.flatMap((file) => (file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : []));
  }

  /** The nearest of these names, in the folder or above it. */
  nearest(folder: string, names: string[]): string | undefined {
    const name = names.find((each) => this.has(folder, each));
    return name ? posix.join(folder, name) : folder === '.' ? undefined : this.nearest(folderOf(folder), names);
  }

  /** A link could lead to any file on the machine, whose words would then be committed. */
  text(file: string): string {
    const { root } = this.tree;
    const isOutside = linkOnPath(root, file) && attempt(() => pathInside(root, file)) instanceof TendError;
    return (!isOutside && textAt(root, file)) || '';
  }

  /** Nothing if the file is broken, which is reported. */
  parsed(file: string, parse: (text: string) => unknown): Json | undefined {
    try {
      return parse(this.text(file)) as Json;
    } catch (error) {
      const cause =
        error instanceof TendError
          ? error.reason
          : String(error instanceof Error ? error.message : error).split('\n')[0];
      const { line = 1, column = 1 } =
        (error instanceof TendError ? error.place : (error as { line?: number; column?: number })) ?? {};
      const message = `its facts are left out, since it cannot be read: ${cause}`;
      if (!this.problems.some((problem) => problem.file === file))
        this.problems.push({ severity: 'warning', rule: 'broken-manifest', file, line, column, message });
      return undefined;
    }
  }
}
