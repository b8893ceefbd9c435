import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Change } from '../../../base/changes/change-set.ts';
import { readWorkFile } from '../../../base/changes/work-files.ts';
import { isOnPath } from '../../../base/files.ts';
import type { Finding } from '../../../base/findings.ts';
import { readAttribute, readConfig, readLocalConfig } from '../../../base/git/config.ts';
import type { Repo } from '../../../base/git/repo.ts';
import { shellQuote } from '../../../base/text.ts';
import { storePath } from '../store/location.ts';

const DRIVER = 'tend';
const COMMAND_KEY = `merge.${DRIVER}.driver`;
const ATTRIBUTES = '.gitattributes';
const ARGUMENTS = 'annotations driver %O %A %B';

/** Holds the paths of the running copy of tend. */
export interface Program {
  node: string;
  script: string;
}

/**
 * Returns the shell command that git runs as the driver. If tend is later moved or removed, the command falls back to
 * git's usual conflict markers, so that neither side is lost.
 */
function driverCommand(program: Program): string {
  const [node, script] = [program.node, program.script].map((path) => shellQuote(path).replaceAll('%', '%%'));
  const fallback = 'git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B';
  return `if test -x ${node} && test -f ${script}; then ${node} ${script} ${ARGUMENTS} %L %P; else ${fallback}; fi`;
}

function withAttribute(text: string, path: string, attribute: string): string {
  const pattern = `/${path.replace(/[*?[\\]/g, '\\$&')}`;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const gap = text === '' || text.endsWith('\n') ? '' : newline;
  return `${text}${gap}${/[\s"]/.test(pattern) ? JSON.stringify(pattern) : pattern} ${attribute}=${DRIVER}${newline}`;
}

/** Returns the changes that declare a driver for everyone in `.gitattributes`, and register it for this clone. */
async function registration(
  repo: Repo,
  attribute: 'merge' | 'diff',
  settings: Record<string, string>,
): Promise<Change[]> {
  const path = storePath(repo);
  const changes: Change[] = [];
  const before = readWorkFile(repo.root, ATTRIBUTES);
  // If our rule is last already, another file overrides it, and a second copy would not help.
  const isLastRule = before?.trimEnd().endsWith(withAttribute('', path, attribute).trimEnd());
  if ((await readAttribute(repo, path, attribute)) !== DRIVER && !isLastRule)
    changes.push({ kind: 'file', path: ATTRIBUTES, before, after: withAttribute(before ?? '', path, attribute) });
  for (const [key, value] of Object.entries(settings)) {
    const old = await readLocalConfig(repo, key);
    if (old !== value) changes.push({ kind: 'config', key, before: old, after: value });
  }
  return changes;
}

export function driverChanges(repo: Repo, program: Program): Promise<Change[]> {
  // The command goes first: git refuses to merge with a driver that has only a name.
  return registration(repo, 'merge', {
    [COMMAND_KEY]: driverCommand(program),
    [`merge.${DRIVER}.name`]: 'tend: merge annotations note by note',
  });
}

/** Returns the changes that make git show the store as prose. If tend is later moved or removed, git shows the JSON again. */
export function diffDriverChanges(repo: Repo, program: Program): Promise<Change[]> {
  const [node, script] = [program.node, program.script].map(shellQuote);
  const convert = `if test -x ${node} && test -f ${script}; then ${node} ${script} annotations textconv -- "$1"; else cat -- "$1"; fi`;
  return registration(repo, 'diff', { [`diff.${DRIVER}.textconv`]: `f() { ${convert}; }; f` });
}

/** Returns the programs that the driver command needs and that no longer exist. The command is parsed, never run. */
function missingPrograms(repo: Repo, command: string): string[] {
  const start = command.slice(0, command.indexOf(ARGUMENTS)).replace(/^.*; then /, '');
  const words = (start.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3').replaceAll('%%', '%'),
  );
  return words.filter((word, at) =>
    word.includes('/') ? !existsSync(resolve(repo.root, word)) : at === 0 && !isOnPath(word),
  );
}

export async function checkDriver(repo: Repo): Promise<Finding[]> {
  const path = storePath(repo);
  const [declared, command] = await Promise.all([readAttribute(repo, path, 'merge'), readConfig(repo, COMMAND_KEY)]);
  const lines = readWorkFile(repo.root, ATTRIBUTES)?.split('\n') ?? [];
  const line = Math.max(1, lines.findLastIndex((rule) => rule.includes(`merge=${declared}`)) + 1);
  const finding = (severity: Finding['severity'], rule: string, problem: string): Finding[] => [
    { severity, rule, file: ATTRIBUTES, line, column: 1, message: `${problem} Run \`tend setup\`.` },
  ];

  if (declared === 'union') {
    return finding('error', 'union-merge', `${path} is merged with merge=union, which leaves duplicate ids.`);
  }
  if (declared !== DRIVER) {
    if (!existsSync(join(repo.root, path))) return [];
    const how = declared
      ? `merges ${path} with merge=${declared}`
      : `merges ${path} as text, so it stops on edits to neighbouring annotations`;
    return finding('note', 'driver-not-set-up', `git ${how}. The merge driver is optional.`);
  }
  if (command === undefined) {
    return finding(
      'error',
      'driver-not-registered',
      'the merge driver is declared, not registered in this clone, so git merges as text.',
    );
  }
  if (!command.includes(ARGUMENTS))
    return finding('error', 'driver-broken', `${COMMAND_KEY} does not run \`tend ${ARGUMENTS}\`.`);
  const [missing] = missingPrograms(repo, command);
  return missing ? finding('error', 'driver-broken', `the merge driver needs ${missing}, which does not exist.`) : [];
}
