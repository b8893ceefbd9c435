import { resolve } from 'node:path';
import { TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import { openRepo } from '../../base/git/repo.ts';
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

/** `wanted` is a log file, or else a session. */
export async function openFaults(flags: GlobalFlags, wanted?: string): Promise<ExitCode> {
  if (wanted === undefined) return openScreen(flags, 'faults');
  const path = resolve(folderOf(flags), wanted);
  if (!statOf(path) && /^[a-z]+$/.test(wanted)) await requireNoCommand(wanted);
  if (!hasTerminal() || flags.json)
    return print((await import('../../fault/operations/tail.ts')).tailLog, { session: wanted, follow: false }, flags);
  if (statOf(path)?.isFile()) return openScreen(flags, 'faults', { to: 'log', path });
  if (!statOf(path) && /\.(log|txt)$/i.test(wanted)) throw new TendError('no such file.', { place: { file: wanted } });
  const { session } = await (await import('../../fault/operations/shared.ts')).findSession(
    createContext(folderOf(flags)),
    wanted,
  );
  return openScreen(flags, 'faults', { to: 'faults', place: session.id });
}
