import { TendError } from '../base/errors.ts';
import { nearest } from '../base/nearest.ts';
import { takeSnapshot } from '../inbox/snapshot.ts';
import { type Options, repoFrom } from './options.ts';
import { type ExitCode, hasTerminal } from './output.ts';

const SCREENS = ['inbox', 'review'];

/** Without a terminal, a screen prints what it would show. */
export async function openScreen(options: Options, screen?: string, commands: string[] = []): Promise<ExitCode> {
  if (screen !== undefined && !SCREENS.includes(screen)) {
    const guess = nearest(screen, [...SCREENS, ...commands], 1, (name) => name.split(' ').at(-1) ?? name)[0];
    throw new TendError(
      `unknown screen or command "${screen}". ${guess ? `Did you mean \`tend ${guess}\`?` : '`tend --help` lists them.'}`,
    );
  }
  if (!hasTerminal() || options.json) {
    return screen === 'review'
      ? (await import('./annotations.ts')).reviews(options)
      : (await import('./general.ts')).status(options);
  }
  const [snapshot, { openWorkbench }] = await Promise.all([repoFrom(options).then(takeSnapshot), import('../app.tsx')]);
  openWorkbench({ snapshot, screen, readOnly: Boolean(options.readOnly) });
  return 0;
}
