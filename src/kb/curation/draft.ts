import { join } from 'node:path';
import type { FileChange } from '../../base/changes/change-set.ts';
import { readWorkFile, writing, writingBytes } from '../../base/changes/work-files.ts';
import { refusal } from '../../base/errors.ts';
import { pathInside, statOf } from '../../base/files.ts';
import { dayOf, plainText } from '../../base/text.ts';
import { withProperties } from '../pages/front-matter.ts';
import { isPagePath, type Page, parsePage, propertyOf } from '../pages/page.ts';
import { MAX_PAGE_BYTES } from '../vault/load.ts';
import { keyOf, type Resolver } from '../vault/resolver.ts';
import type { Vault } from '../vault/vault.ts';

/** A vault with an operation's edits on top. Nothing reaches the disk but through `changes`. */
export class Draft {
  readonly vault: Vault;
  readonly now: Date;
  readonly today: string;
  readonly created = new Set<string>();
  private readonly texts = new Map<string, string>();
  private readonly copies = new Map<string, Buffer>();
  private latestResolver: Resolver | undefined;

  constructor(vault: Vault, now: Date) {
    this.vault = vault;
    this.now = now;
    this.today = dayOf(now);
    this.latestResolver = vault.resolver;
  }

  /** It knows the files that the draft creates. */
  get resolver(): Resolver {
    this.latestResolver ??= this.vault.resolverFor([...this.vault.files, ...this.created]);
    return this.latestResolver;
  }

  /** The pages that were there, and have changed. */
  get edited(): string[] {
    return [...this.texts.keys()].filter((path) => !this.created.has(path) && isPagePath(path));
  }

  page(path: string): Page | undefined {
    const text = this.texts.get(path);
    return text === undefined ? this.vault.page(path) : parsePage(path, text);
  }

  exists(path: string): boolean {
    return this.created.has(path) || statOf(join(this.vault.path, path), false) !== undefined;
  }

  /** Never over another file. Bytes are copied as they are. */
  create(path: string, content: string | Buffer): void {
    if (this.exists(path)) throw refusal(`${this.vault.fileOf(path)} exists already, and nothing is written over it.`);
    this.created.add(path);
    this.latestResolver = undefined;
    if (typeof content === 'string') this.put(path, content);
    else this.copies.set(path, content);
  }

  /** A page that is missing or unreadable is left alone. */
  edit(path: string, change: (page: Page) => string): void {
    const page = this.page(path);
    const text = page && change(page);
    if (text !== undefined && text !== page?.text) this.put(path, text);
  }

  put(path: string, text: string): void {
    if (isPagePath(path) && Buffer.byteLength(text) > MAX_PAGE_BYTES)
      throw refusal(`${this.vault.fileOf(path)} would be over the limit of 5 MB for a page.`);
    this.texts.set(path, text);
  }

  /** Sets `updated` in each page that was edited and has it, in the form that it has. */
  dateEdits(): this {
    for (const path of this.vault.hasLayout ? this.edited : []) {
      this.edit(path, (page) => {
        const old = propertyOf(page, 'updated');
        const updated = old?.includes(':') ? this.now.toISOString().slice(0, 19) : this.today;
        return old ? withProperties(page.text, this.vault.fileOf(path), { updated }) : page.text;
      });
    }
    return this;
  }

  changes(): FileChange[] {
    const { vault } = this;
    const { root } = vault.place;
    for (const path of [...this.texts.keys(), ...this.copies.keys()])
      if (keyOf(pathInside(vault.path, path)) !== keyOf(join(vault.path, path)))
        throw refusal(`${vault.fileOf(path)} lies behind a symbolic link, and nothing is written through one.`);
    const written = [...this.texts].flatMap(([path, text]) => {
      const [file, read] = [vault.fileOf(path), vault.page(path)?.text];
      if (read !== undefined && plainText(readWorkFile(root, file) ?? '') !== read)
        throw refusal(`${file} has changed in the meantime, so nothing was written. Try again.`);
      return writing(root, file, text);
    });
    const copied = [...this.copies].flatMap(([path, bytes]) => writingBytes(root, vault.fileOf(path), bytes));
    return [...written, ...copied.map((change) => ({ ...change, remark: 'a copy of the source' }))];
  }

  /** For a plan's result. */
  report(): { created: string[]; updated: string[] } {
    const files = (paths: Iterable<string>): string[] => [...paths].map((path) => this.vault.fileOf(path));
    return { created: files(this.created), updated: files(this.edited) };
  }
}
