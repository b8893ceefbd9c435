import { resolve } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { findRepo, openRepo } from '../../base/git/repo.ts';
import type { Destination } from '../../base/inbox-item.ts';
import { nearest } from '../../base/nearest.ts';
import { createContext } from '../../base/operations/context.ts';
import type { Operation } from '../../base/operations/operation.ts';
import { folderOf, type GlobalFlags } from '../global-flags.ts';
import { type ExitCode, hasTerminal } from '../output.ts';
import { type ScreenFlags, startWorkbench } from '../workbench.ts';

async function planOrProjects(flags: ScreenFlags): Promise<Operation> {
  const [{ showPlan, listProjects }, { readRegistry }] = await Promise.all([
    import('../../engine/planning/operations/reading.ts'),
    import('../../engine/planning/registry.ts'),
  ]);
  return readRegistry((await openRepo(folderOf(flags))).root).projects.length > 0 ? showPlan : listProjects;
}

/** Without a terminal, a screen prints what it would show. */
const PRINTED_SCREENS: Record<string, (flags: ScreenFlags) => Promise<Operation>> = {
  inbox: async () => (await import('../../workspace/operations/general.ts')).showStatus,
  review: async () => (await import('../../engine/annotations/operations/merge.ts')).listOpenReviews,
  annotations: async () => (await import('../../engine/annotations/operations/status.ts')).countCoverage,
  context: async () => (await import('../../engine/bootstrap/operations.ts')).showContextStatus,
  artifacts: async () => (await import('../../ia/operations/reading.ts')).listGroups,
  kb: async () => (await import('../../kb/operations/reading.ts')).listFolders,
  faults: async () => (await import('../../fault/operations/reading.ts')).listSessions,
  plan: planOrProjects,
  factory: async () => (await import('../../factory/operations/reading.ts')).listIssues,
};

async function print(operation: Operation, input: Record<string, unknown>, flags: GlobalFlags): Promise<ExitCode> {
  return (await import('../adapter/run.ts')).runOperation(operation, input, flags);
}

export function unknownCommand(typed: string, known: string[]): TendError {
  const [guess] = nearest(typed, known, 1, (name) => name.split(' ').at(-1) ?? name);
  return new TendError(
    `unknown screen or command "${typed}". ${guess ? `Did you mean \`tend ${guess}\`?` : '`tend --help` lists them.'}`,
  );
}

export async function openScreen(flags: ScreenFlags, screen?: string, destination?: Destination): Promise<ExitCode> {
  const printed = PRINTED_SCREENS[screen ?? 'inbox'];
  if (printed && (!hasTerminal() || flags.json))
    return print(await printed(flags), { vault: flags.vault, repo: flags.repo }, flags);
  return startWorkbench(flags, screen, destination);
}

/** `tend faults list` is an easy slip for `tend fault list`. */
async function requireNoCommand(word: string): Promise<void> {
  const operations = await (await import('../../workspace/catalog.ts')).allOperations();
  if (operations.some(({ command }) => `${command} `.startsWith(`fault ${word} `)))
    throw new TendError(`did you mean \`tend fault ${word}\`?`);
}

/** Each of `wanted` is a log file, or else a session. */
export async function openFaults(flags: GlobalFlags, wanted: string[]): Promise<ExitCode> {
  const [first] = wanted;
  if (first === undefined) return openScreen(flags, 'faults');
  const folder = folderOf(flags);
  if (!statOf(resolve(folder, first)) && /^[a-z]+$/.test(first)) await requireNoCommand(first);
  if (!hasTerminal() || flags.json)
    return print((await import('../../fault/operations/tail.ts')).tailLog, { session: wanted, follow: false }, flags);
  const finding = import('../../fault/operations/finding-logs.ts').then(({ findLogs }) =>
    findLogs(createContext(folder), wanted),
  );
  const [repo, logs] = await Promise.all([findRepo(folder), finding]);
  const paths = logs.map(({ path }) => path);
  const place = logs.length === 1 ? logs[0]?.session : undefined;
  if (repo) return startWorkbench(flags, 'faults', place ? { to: 'faults', place } : { to: 'log', paths }, repo);
  await (await import('../../screens/shell/launch-viewer.tsx')).openViewer({
    folder,
    paths,
    readOnly: Boolean(flags.readOnly),
  });
  return 0;
}
