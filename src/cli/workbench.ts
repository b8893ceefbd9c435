import { setFlagsFromString } from 'node:v8';
import { TendError } from '../base/errors.ts';
import { nearest } from '../base/nearest.ts';
import { takeSnapshot } from '../inbox/snapshot.ts';
import { type Options, repoFrom } from './options.ts';
import { type ExitCode, hasTerminal } from './output.ts';

/** Without a terminal, a screen prints what it would show. */
const PRINTED_SCREENS = new Map<string, (options: Options) => Promise<ExitCode>>([
  ['inbox', async (options) => (await import('./general.ts')).status(options)],
  ['review', async (options) => (await import('./annotations.ts')).reviews(options)],
  ['annotations', async (options) => (await import('./notes.ts')).coverage(options)],
  ['artifacts', async (options) => (await import('./ia.ts')).list(options)],
  ['kb', async (options) => (await import('./kb.ts')).list(options)],
]);

export function unknownCommand(typed: string, known: string[]): TendError {
  const [guess] = nearest(typed, known, 1, (name) => name.split(' ').at(-1) ?? name);
  return new TendError(
    `unknown screen or command "${typed}". ${guess ? `Did you mean \`tend ${guess}\`?` : '`tend --help` lists them.'}`,
  );
}

export async function openScreen(options: Options, screen?: string, commands: string[] = []): Promise<ExitCode> {
  const printed = PRINTED_SCREENS.get(screen ?? 'inbox');
  if (!printed) throw unknownCommand(screen ?? '', [...PRINTED_SCREENS.keys(), ...commands]);
  if (!hasTerminal() || options.json) return printed(options);
  // A merge makes much short-lived garbage. Letting V8 grow its young heap for that costs 25 MB and saves no time.
  setFlagsFromString('--semi-space-growth-factor=1');
  const named = options.vault === undefined ? undefined : await (await import('./vault.ts')).vaultInGit(options);
  const repo = named ? Promise.resolve(named.repo) : repoFrom(options);
  const [snapshot, { openWorkbench }] = await Promise.all([repo.then(takeSnapshot), import('../app.tsx')]);
  openWorkbench({ snapshot, screen, vault: named?.folder, readOnly: Boolean(options.readOnly) });
  return 0;
}
