import { groupBy } from '../../base/groups.ts';
import { folderOf, lineAround, type Page, positionAt, versionOf } from '../pages/page.ts';
import { contentFolders, purposeOf } from './layout.ts';
import { listSources, type Source } from './sources.ts';
import type { Vault } from './vault.ts';

// These functions describe pages in the shape that the commands and the MCP tools share.

export function pageFacts(
  vault: Vault,
  { name, path, type, tags }: Page,
): { page: string; file: string; type: string; tags: string[] } {
  return { page: name, file: vault.fileOf(path), type, tags };
}

export function backlinkFacts(
  vault: Vault,
  path: string,
): { page: string; file: string; line: number; column: number; text: string }[] {
  return vault.backlinks(path).map(({ page, link }) => {
    const from = Math.max(0, link.start - 120);
    const near = page.text.slice(from, link.end + 120);
    const { start, end } = lineAround(near, link.start - from);
    const text = near.slice(start, end).trim();
    return { page: page.name, file: vault.fileOf(page.path), ...positionAt(page, link.start), text };
  });
}

export function pageInFull(vault: Vault, page: Page): object {
  const properties = [...page.properties.values()].map(({ key, values, isList }) => [
    key,
    isList ? values : (values[0] ?? null),
  ]);
  return {
    ...pageFacts(vault, page),
    properties: Object.fromEntries(properties),
    text: page.text,
    version: versionOf(page),
    links: page.links.map(({ path, subpath, start }) => {
      const file = vault.resolver.resolve(path, page.path);
      return {
        target: subpath ? `${path}#${subpath}` : path,
        file: file ? vault.fileOf(file) : null,
        ...positionAt(page, start),
      };
    }),
    backlinks: backlinkFacts(vault, page.path),
  };
}

export interface VaultFacts {
  pages: number;
  folders: { folder: string; pages: number; purpose: string }[];
  sources: { file: string; state: Source['state'] }[];
}

export function vaultFacts(vault: Vault): VaultFacts {
  const ours = contentFolders(vault).map((folder) => ({
    folder: folder.name,
    pages: folder.pages.length,
    purpose: purposeOf(folder),
  }));
  const any = [...groupBy(vault.pages, ({ path }) => folderOf(path) || '.')].map(([folder, { length }]) => ({
    folder,
    pages: length,
    purpose: '',
  }));
  return {
    pages: vault.pages.length,
    folders: vault.hasLayout ? ours : any,
    sources: listSources(vault).map(({ path, state }) => ({ file: vault.fileOf(path), state })),
  };
}
