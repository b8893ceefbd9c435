import { resolve } from 'node:path';
import { TendError } from '../base/errors.ts';
import { openRepo, type Repo } from '../base/git/repo.ts';

/** Every flag of every command, as commander parsed them. */
export interface Options {
  C?: string;
  json?: boolean;
  readOnly?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  strict?: boolean;
  open?: boolean;
  list?: boolean;
  skip?: boolean;
  fromIndex?: boolean;
  ours?: boolean;
  theirs?: boolean;
  value?: string;
  file?: string;
  summary?: string;
  refreshImportBaseline?: boolean;
  cleanupOrphans?: boolean;
  scope?: string;
  staleKind?: 'content' | 'propagation';
  limit?: number;
  offset?: number;
  role?: string;
  test?: string;
  format?: 'console' | 'junit' | 'markdown';
  revalidate?: 'first-step' | 'same-step';
  only?: 'driver' | 'mcp';
}

/** A path on the command line, which counts from `-C`. */
export function pathFrom(options: Options, path = '.'): string {
  return resolve(options.C ?? '.', path);
}

export function repoFrom(options: Options): Promise<Repo> {
  return openRepo(pathFrom(options));
}

export function requireWritable({ readOnly, dryRun }: Options): void {
  if (readOnly && !dryRun) throw new TendError('--read-only is set, so nothing was written.');
}
