import { setFlagsFromString } from 'node:v8';
import { TendError } from '../base/errors.ts';
import { statOf } from '../base/files.ts';
import { nearest } from '../base/nearest.ts';
import type { Destination } from '../inbox/inbox.ts';
import { takeSnapshot } from '../inbox/snapshot.ts';
import { type Options, pathFrom, repoFrom } from './options.ts';
import { type ExitCode, hasTerminal } from './output.ts';

/** Without a terminal, a screen prints what it would show. */
const PRINTED_SCREENS = new Map<string, (options: Options) => Promise<ExitCode>>([
  ['inbox', async (options) => (await import('./general.ts')).status(options)],
  ['review', async (options) => (await import('./annotations.ts')).reviews(options)],
  ['annotations', async (options) => (await import('./notes.ts')).coverage(options)],
  ['artifacts', async (options) => (await import('./ia.ts')).list(options)],
  ['kb', async (options) => (await import('./kb.ts')).list(options)],
  ['context', async (options) => (await import('./context-status.ts')).status(options)],
  ['plan', async (options) => (await import('./plan.ts')).printed(options)],
  ['factory', async (options) => (await import('./factory.ts')).list(options)],
  ['faults', async (options) => (await import('./fault.ts')).list(options)],
]);

export function unknownCommand(typed: string, known: string[]): TendError {
  const [guess] = nearest(typed, known, 1, (name) => name.split(' ').at(-1) ?? name);
  return new TendError(
    `unknown screen or command "${typed}". ${guess ? `Did you mean \`tend ${guess}\`?` : '`tend --help` lists them.'}`,
  );
}

export async function openScreen(
  options: Options,
  screen?: string,
  commands: string[] = [],
  destination?: Destination,
): Promise<ExitCode> {
  const printed = PRINTED_SCREENS.get(screen ?? 'inbox');
  if (!printed) throw unknownCommand(screen ?? '', [...PRINTED_SCREENS.keys(), ...commands]);
  if (!hasTerminal() || options.json) return printed(options);
  // A merge makes much short-lived garbage. Letting V8 grow its young heap for that costs 25 MB and saves no time.
  setFlagsFromString('--semi-space-growth-factor=1');
  const named = options.vault === undefined ? undefined : await (await import('./vault.ts')).vaultInGit(options);
  const repo = named ? Promise.resolve(named.repo) : repoFrom(options);
  const [snapshot, { openWorkbench }] = await Promise.all([repo.then(takeSnapshot), import('../app.tsx')]);
  openWorkbench({
    snapshot,
    screen,
    destination,
    named: { vault: named?.folder, repository: options.repo },
    readOnly: Boolean(options.readOnly),
  });
  return 0;
}

/** `wanted` is a log file, or else a session. */
export async function openFaults(options: Options, wanted?: string): Promise<ExitCode> {
  if (wanted === undefined) return openScreen(options, 'faults');
  if (!hasTerminal() || options.json)
    return (await import('./fault-tail.ts')).tail({ ...options, follow: false }, wanted);
  const path = pathFrom(options, wanted);
  if (statOf(path)?.isFile()) return openScreen(options, 'faults', [], { to: 'log', path });
  if (!statOf(path) && /\.(log|txt)$/i.test(wanted)) throw new TendError('no such file.', { place: { file: wanted } });
  const { session } = await (await import('./fault.ts')).sessionFrom(options, wanted);
  return openScreen(options, 'faults', [], { to: 'faults', place: session.id });
}

export async function openIssue(options: Options, typed: string): Promise<ExitCode> {
  const { issueNumber, printIssues } = await import('./factory.ts');
  const issue = issueNumber(typed);
  if (!hasTerminal() || options.json) return printIssues(options, issue);
  return openScreen(options, 'factory', [], { to: 'factory', issue });
}
