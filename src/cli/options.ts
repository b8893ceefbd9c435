import { relative, resolve } from 'node:path';
import { TendError } from '../base/errors.ts';
import { followLinks } from '../base/files.ts';
import { openRepo, type Repo } from '../base/git/repo.ts';
import type { Answers } from '../ia/curation/start.ts';

/** Every flag of every command, as commander parsed them. */
export interface Options extends Answers {
  C?: string;
  json?: boolean;
  readOnly?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  strict?: boolean;
  open?: boolean;
  list?: boolean;
  skip?: boolean;
  finish?: boolean;
  rollBack?: boolean;
  keep?: boolean;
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
  id?: string;
  device?: string;
  drafts?: boolean;
  output?: string;
  force?: boolean;
  name?: string;
  guide?: string;
  line?: string[];
  capture?: string[];
  step?: string;
  bump?: 'patch' | 'minor' | 'major';
  missingTests?: 'write' | 'warn' | 'abort';
  commit?: boolean;
  branch?: string | boolean;
  vault?: string;
  type?: string;
  tag?: string[];
  folder?: string;
  mode?: 'quick' | 'standard' | 'deep';
  save?: boolean;
  alert?: string;
  at?: string;
  severity?: string;
  fix?: boolean;
  report?: boolean;
  all?: boolean;
  insight?: string;
  text?: string;
  from?: string;
  title?: boolean;
  var?: string[];
  api?: string;
  digest?: string;
  reason?: string;
  follow?: boolean;
  lines?: number;
  via?: string;
  host?: string;
  port?: number;
  user?: string;
  platform?: string;
  hostKey?: string;
  passwordEnv?: string;
  keyFile?: string;
  logCommand?: string;
  logFile?: string;
  withModel?: boolean;
  root?: string;
  project?: string;
  dir?: string;
  slug?: string;
  coreValue?: string;
  kind?: string;
  phase?: string;
  milestone?: string;
  stage?: string;
  rationale?: string;
  confidence?: number;
  alternative?: string[];
  solution?: string;
  repo?: string;
  forge?: 'forgejo' | 'gitea';
  image?: string;
  providerKey?: string;
  reusable?: boolean;
  allowHost?: boolean;
  takeOver?: boolean;
  spec?: string;
  interval?: number;
  jobs?: number;
  once?: boolean;
  resolution?: 'human' | 'auto' | 'timeout';
}

/** A path on the command line, which counts from `-C`. */
export function pathFrom(options: Options, path = '.'): string {
  return resolve(options.C ?? '.', path);
}

/** The same path, from the repository's root. */
export function pathInRepo(options: Options, root: string, path: string): string {
  return relative(root, followLinks(pathFrom(options, path)));
}

export function repoFrom(options: Options): Promise<Repo> {
  return openRepo(pathFrom(options));
}

export function requireWritable({ readOnly, dryRun }: Options): void {
  if (readOnly && !dryRun) throw new TendError('--read-only is set, so nothing was written.');
}
