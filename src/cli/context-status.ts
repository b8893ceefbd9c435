import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { TendError } from '../base/errors.ts';
import { statOf } from '../base/files.ts';
import { gitAnswer } from '../base/git/run.ts';
import { statusLine } from '../engine/bootstrap/meta.ts';
import { readStatus, reasonsOf, statusReport } from '../engine/bootstrap/status.ts';
import { type Options, pathFrom } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';

const SHOWN_REASONS = 20;

/** `--root`, else the top of the work tree, else this folder: git is optional. */
export async function rootFrom(options: Options): Promise<string> {
  const folder = pathFrom(options, options.root);
  if (options.root === '' || !statOf(folder)?.isDirectory())
    throw new TendError('no such folder.', { place: { file: options.root === '' ? '--root' : folder } });
  const top =
    options.root === undefined && !statOf(join(folder, '.git'))
      ? await gitAnswer(folder, ['rev-parse', '--show-toplevel']).catch(() => undefined)
      : undefined;
  return realpathSync.native(top || folder);
}

/** The original's one line goes to stdout, and the reasons to stderr. */
export async function status(options: Options): Promise<ExitCode> {
  const found = await readStatus(await rootFrom(options));
  const reasons = options.json ? [] : reasonsOf(found);
  if (options.json) printJson(statusReport(found));
  else print([statusLine(found.verdict, found.tree.root)]);
  for (const reason of reasons.slice(0, SHOWN_REASONS)) say(`- ${reason}`);
  if (reasons.length > SHOWN_REASONS) say(`- and ${reasons.length - SHOWN_REASONS} more, which --json lists`);
  return found.verdict === 'fresh' ? 0 : 1;
}
