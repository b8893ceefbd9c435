import { existsSync, mkdirSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TendError } from '../base/errors.ts';
import { shellQuote } from '../base/text.ts';
import { buildDemo } from './demo-repo.ts';
import { status } from './general.ts';
import { type Options, pathFrom } from './options.ts';
import { type ExitCode, hasTerminal, print, printJson, say } from './output.ts';
import { openScreen } from './workbench.ts';

export async function demo(options: Options, named?: string): Promise<ExitCode> {
  const chosen = named === undefined ? undefined : pathFrom(options, named);
  if (chosen && existsSync(chosen) && readdirSync(chosen).length > 0) {
    throw new TendError('this folder has files. Name a new or empty one.', { place: { file: chosen } });
  }
  if (options.dryRun) {
    say(`Dry run: would make the demo in ${chosen ?? 'a new temporary folder'}.`);
    return 0;
  }
  const folder = chosen ?? mkdtempSync(join(tmpdir(), 'tend-demo-'));
  mkdirSync(folder, { recursive: true });
  // These would point the demo's commands, and the workbench, at some other repository or store.
  for (const name of Object.keys(process.env)) {
    if (/^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|AUTHOR_.*|COMMITTER_.*)|REPOVINE_.*)$/.test(name))
      delete process.env[name];
  }
  await buildDemo(folder, new Date());

  const inDemo = { ...options, C: folder };
  if (options.json) printJson({ demo: { path: folder } });
  else if (!options.open) print([folder]);
  else await (hasTerminal() ? openScreen(inDemo) : status(inDemo));
  // On exit, so that it is not hidden behind the workbench.
  process.once('exit', () =>
    say(`The demo is a git repository, yours to change or delete. Open it with: tend -C ${shellQuote(folder)}`),
  );
  return 0;
}
