import { join } from 'node:path';
import type { FileChange } from '../../base/changes/change-set.ts';
import { bytesChanges, readWorkFile, textChanges } from '../../base/changes/work-files.ts';
import { refusal } from '../../base/errors.ts';
import { pathInside, statOf } from '../../base/files.ts';
import { dayOf, plainText } from '../../base/text.ts';
import { withProperties } from '../pages/front-matter.ts';
import { isPagePath, type Page, parsePage, propertyOf } from '../pages/page.ts';
import { MAX_PAGE_BYTES } from '../vault/load.ts';
import { keyOf, type Resolver } from '../vault/resolver.ts';
import type { Vault } from '../vault/vault.ts';

/** Holds an operation's unsaved edits on top of a vault. They reach the disk only through `changes`. */
export class VaultDraft {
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

  /** This resolver also finds the files that the draft creates. */
  get resolver(): Resolver {
    this.latestResolver ??= this.vault.resolverFor([...this.vault.files, ...this.created]);
    return this.latestResolver;
  }

  /** Returns the paths of the existing pages that the draft changes. */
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

  /** Creates a file, and throws if it exists already. A buffer is copied byte for byte. */
  create(path: string, content: string | Buffer): void {
    if (this.exists(path)) throw refusal(`${this.vault.fileOf(path)} exists already, and will not be overwritten.`);
    this.created.add(path);
    this.latestResolver = undefined;
    if (typeof content === 'string') this.put(path, content);
    else this.copies.set(path, content);
  }

  /** Changes a page's text. It does nothing if the page is missing or unreadable. */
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

  /** Sets `updated` in each edited page that has this property, keeping its format (with or without a time). */
  setUpdatedDates(): this {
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
        throw refusal(
          `${vault.fileOf(path)} is behind a symbolic link, and tend does not write through symbolic links.`,
        );
    const written = [...this.texts].flatMap(([path, text]) => {
      const file = vault.fileOf(path);
      const read = vault.page(path)?.text;
      if (read !== undefined && plainText(readWorkFile(root, file) ?? '') !== read)
        throw refusal(`${file} has changed in the meantime, so nothing was written. Try again.`);
      return textChanges(root, file, text);
    });
    const copied = [...this.copies].flatMap(([path, bytes]) => bytesChanges(root, vault.fileOf(path), bytes));
    return [...written, ...copied.map((change) => ({ ...change, remark: 'a copy of the source' }))];
  }

  /** Returns the created and updated files, for a plan's result. */
  report(): { created: string[]; updated: string[] } {
    const files = (paths: Iterable<string>): string[] => [...paths].map((path) => this.vault.fileOf(path));
    return { created: files(this.created), updated: files(this.edited) };
  }
}
