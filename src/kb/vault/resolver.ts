import { posix } from 'node:path';
import { groupBy } from '../../base/groups.ts';
import { compareText } from '../../base/text.ts';
import { folderOf, nameOf } from '../pages/page.ts';

/** Returns the key by which names are compared, ignoring case and Unicode normalization form. */
export const keyOf = (name: string): string => name.normalize('NFC').toLowerCase();

const lastPart = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Finds the file that a link opens, by Obsidian's rules. */
export class Resolver {
  private readonly byName: Map<string, string[]>;
  private readonly byPath: Map<string, string[]>;
  private readonly hasHidden: (path: string) => boolean;
  private readonly cache = new Map<string, string[]>();

  /** `hasHidden` says whether a file in a dot folder exists, because those files are not in `files`. */
  constructor(files: string[], hasHidden: (path: string) => boolean) {
    const ranked = files.toSorted((a, b) => a.length - b.length || compareText(a, b));
    this.byName = groupBy(ranked, (path) => keyOf(lastPart(path)));
    this.byPath = groupBy(ranked, keyOf);
    this.hasHidden = hasHidden;
  }

  /** Returns the files of this name in any folder. */
  named(fileName: string): string[] {
    return this.byName.get(keyOf(fileName)) ?? [];
  }

  /**
   * Returns the file that a link opens, followed by the others that it could mean. The list is empty for a dead link.
   */
  candidates(path: string, from: string): string[] {
    if (path === '') return [from];
    const asWritten = lastPart(path).includes('.') ? this.matching(path, from) : [];
    return asWritten.length > 0 ? asWritten : this.matching(`${path}.md`, from);
  }

  resolve(path: string, from: string): string | undefined {
    return this.candidates(path, from)[0];
  }

  /** Returns the shortest link text that can only mean this file. */
  linkText(file: string): string {
    const isUnique = this.named(lastPart(file)).every((other) => other === file);
    return isUnique ? nameOf(file) : posix.join(folderOf(file), nameOf(file));
  }

  linkTo(file: string): string {
    return `[[${this.linkText(file)}]]`;
  }

  private matching(path: string, from: string): string[] {
    const named = this.named(lastPart(path));
    if (named.length < 2 && !path.includes('/')) return named;
    const folder = folderOf(from);
    const whole = posix.join('/', /^\.\.?\//.test(path) ? folder : '', path).slice(1);
    if (/(^|\/)\./.test(whole)) return this.hasHidden(whole) ? [whole] : [];
    const exact = this.byPath.get(keyOf(whole));
    if (exact) return exact.includes(whole) ? [whole] : exact;
    if (path.startsWith('/')) return [];
    const cacheKey = `${folder}\n${whole}`;
    const nearness = (file: string): number => (folderOf(file) === folder ? 2 : Number(file.startsWith(`${folder}/`)));
    const found =
      this.cache.get(cacheKey) ??
      named
        .filter((file) => keyOf(file).endsWith(keyOf(whole)))
        .sort((a, b) => nearness(b) - nearness(a))
        .slice(0, 10);
    this.cache.set(cacheKey, found);
    return found;
  }
}
