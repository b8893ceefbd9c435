import { posix } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { pathInside, readBytes } from '../../base/files.ts';
import { firstConflictLine } from '../../base/git/conflict-markers.ts';
import { listFiles } from '../../base/git/index-file.ts';
import type { Repo } from '../../base/git/repo.ts';
import { plainText } from '../../base/text.ts';
import { hashSource } from './hash.ts';
import { findPackages, type Package } from './packages.ts';

const MAX_SOURCE_BYTES = 20 * 1024 * 1024;
const SUFFIX = /(\.d)?\.\w+$/i;

function candidatesFor({ bases, language }: Package, path: string): string[] {
  const stems = [...(path ? [path] : []), posix.join(path, language.indexName)];
  const names = stems.flatMap((stem) => language.suffixes.map((suffix) => stem + suffix));
  if (/\.(vue|svelte)$/.test(path)) names.unshift(path);
  return bases.flatMap((base) => names.map((name) => posix.join(base, name)));
}

function sourceBytes(repo: Repo, file: string): Buffer | undefined {
  const bytes = attempt(() => readBytes(pathInside(repo.root, file), file, MAX_SOURCE_BYTES));
  return bytes instanceof TendError ? undefined : bytes;
}

/** The text of a source file, if it can be read. */
export function sourceText(repo: Repo, file: string): string | undefined {
  const bytes = sourceBytes(repo, file);
  return bytes && plainText(bytes.toString());
}

/** Finds the file behind a node id. */
export class Sources {
  private readonly repo: Repo;
  /** By path, and by path with the suffix in lower case, since an id ignores the suffix's case. */
  private readonly files = new Map<string, string>();
  private readonly packages: Package[];

  constructor(repo: Repo, files: string[]) {
    this.repo = repo;
    for (const file of files)
      this.files.set(
        file.replace(SUFFIX, (suffix) => suffix.toLowerCase()),
        file,
      );
    for (const file of files) this.files.set(file, file);
    this.packages = findPackages(files, (file) => sourceText(repo, file));
  }

  fileOf(id: string): string | undefined {
    const named = /^(?:template|infra:[^:]*):(.*)$/s.exec(id)?.[1];
    if (named !== undefined) return this.files.get(named);
    const [, kind, rest = ''] = /^(mod|export):(.*)$/s.exec(id) ?? [];
    if (!kind) return undefined;
    const module = kind === 'export' ? rest.slice(0, rest.lastIndexOf('/')) : rest;
    return this.packages
      .filter(({ name }) => `${module}/`.startsWith(`${name}/`))
      .flatMap((owner) => candidatesFor(owner, module.slice(owner.name.length + 1)))
      .map((candidate) => this.files.get(candidate))
      .find((file) => file !== undefined);
  }

  /** The node's hash in the work tree. A file in conflict has none: it is about to change. */
  hashOf(id: string): string | undefined {
    const file = id.startsWith('export:') ? undefined : this.fileOf(id);
    const bytes = file === undefined ? undefined : sourceBytes(this.repo, file);
    return bytes && firstConflictLine(bytes.toString()) === undefined ? hashSource(bytes) : undefined;
  }
}

export async function openSources(repo: Repo): Promise<Sources> {
  return new Sources(repo, await listFiles(repo));
}
