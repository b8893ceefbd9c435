import { join, posix } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { type Finding, findingFrom } from '../../base/findings.ts';
import { groupBy } from '../../base/groups.ts';
import { nearest } from '../../base/nearest.ts';
import type { Link } from '../pages/inline.ts';
import type { Page } from '../pages/page.ts';
import { HOT, INDEX, LOG, TEMPLATES, type VaultPlace } from '../places.ts';
import { keyOf, Resolver } from './resolver.ts';

export interface Backlink {
  page: Page;
  link: Link;
}

type Parsed = Map<string, { stamp: string; page: Page | TendError }>;

/** Holds a snapshot of a vault's files and parsed pages. */
export class Vault {
  readonly place: VaultPlace;
  /** This is the vault's real path on disk. */
  readonly path: string;
  readonly files: string[];
  /** These are the pages that could be read, without the templates. */
  readonly pages: Page[];
  readonly templates: Page[];
  readonly problems: Finding[];
  readonly resolver: Resolver;
  /** The vault has the standard layout that `kb init` creates, so the rules for folders and front matter apply. */
  readonly hasLayout: boolean;
  readonly parsed: Parsed;
  /** A link leads into Obsidian's or git's own folder, whose files nothing watches. */
  hasLinkToSettings = false;
  private inbound: Map<string, Backlink[]> | undefined;
  private byAlias: Map<string, { page: Page }[]> | undefined;

  constructor(place: VaultPlace, path: string, files: string[], parsed: Parsed, problems: Finding[]) {
    this.place = place;
    this.path = path;
    this.files = files;
    this.parsed = parsed;
    const all = [...parsed.values()].map(({ page }) => page);
    const readable = all.filter((page): page is Page => !(page instanceof TendError));
    const isTemplate = (page: Page): boolean => page.path.startsWith(`${TEMPLATES}/`);
    this.pages = readable.filter((page) => !isTemplate(page));
    this.templates = readable.filter(isTemplate);
    this.problems = [
      ...problems,
      ...all.flatMap((page) => (page instanceof TendError ? findingFrom(page, place.folder) : [])),
    ];
    this.resolver = this.resolverFor(files);
    this.hasLayout =
      (parsed.has(INDEX) && (parsed.has(HOT) || parsed.has(LOG))) ||
      files.some((file) => /^wiki\/([^/]+)\/_index-\1\.md$/.test(file));
  }

  resolverFor(files: string[]): Resolver {
    return new Resolver(files, (file) => {
      this.hasLinkToSettings ||= /(^|\/)\.(obsidian|git)\//.test(file);
      return Boolean(statOf(join(this.path, file))?.isFile());
    });
  }

  page(path: string | undefined): Page | undefined {
    const page = this.parsed.get(path ?? '')?.page;
    return page instanceof TendError ? undefined : page;
  }

  /** Converts a path in the vault to a path relative to `place.root`. */
  fileOf(path: string): string {
    return posix.join(this.place.folder, path);
  }

  /** Converts a path relative to `place.root` to a path in the vault. */
  pathOf(file: string): string {
    return posix.relative(`/${this.place.folder}`, `/${file}`);
  }

  /** Returns the links to a file from other pages. */
  backlinks(path: string): Backlink[] {
    this.inbound ??= groupBy(
      this.pages.flatMap((page) => page.links.map((link) => ({ page, link }))),
      ({ page, link }) => this.resolver.resolve(link.path, page.path) ?? '',
    );
    return (this.inbound.get(path) ?? []).filter(({ page }) => page.path !== path);
  }

  withAlias(alias: string): Page[] {
    this.byAlias ??= groupBy(
      this.pages.flatMap((page) => [...new Set(page.aliases.map(keyOf))].map((key) => ({ key, page }))),
      ({ key }) => key,
    );
    return (this.byAlias.get(keyOf(alias)) ?? []).map(({ page }) => page);
  }

  /** Returns the file that a person means by a name, link, alias or path. It throws unless exactly one file matches. */
  fileNamed(typed: string): string {
    const name = typed.trim().replace(/^\[\[(.*)\]\]$/, '$1');
    const inVault =
      this.place.folder && name.startsWith(`${this.place.folder}/`) ? [name.slice(this.place.folder.length + 1)] : [];
    const [file, ...others] =
      [
        ...[name, ...inVault].map((path) => this.resolver.candidates(path, '')),
        this.withAlias(name).map(({ path }) => path),
      ]
        .map((paths) => paths.filter((path) => this.files.includes(path)))
        .find(({ length }) => length > 0) ?? [];
    if (file && others.length === 0) return file;
    if (file) throw new TendError(`"${name}" could be ${[file, ...others].join(' or ')}. Give its path.`);
    const [guess] = nearest(
      name,
      this.pages.map((page) => page.name),
      1,
    );
    throw new TendError(`there is no page "${name}".${guess ? ` Did you mean "${guess}"?` : ''}`);
  }

  pageNamed(typed: string): Page {
    const path = this.fileNamed(typed);
    const page =
      this.parsed.get(path)?.page ??
      new TendError('is not a page that tend reads.', { place: { file: this.fileOf(path) } });
    if (page instanceof TendError) throw page;
    return page;
  }
}

/** Throws if the vault's folder does not exist, because an empty answer from a read would be misleading. */
export function requireVault(vault: Vault): Vault {
  if (statOf(vault.path)?.isDirectory()) return vault;
  throw new TendError(
    `there is no vault in ${vault.place.folder || vault.path}/. \`tend kb init\` makes one, and --vault DIR names another.`,
  );
}

export function requireLayout(vault: Vault): Vault {
  if (vault.hasLayout) return vault;
  throw new TendError(
    'this needs a vault with wiki/index.md and its folders. `tend kb init` adds them, and changes no page.',
  );
}
