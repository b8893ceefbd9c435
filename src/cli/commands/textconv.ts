import { resolve } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { readBytes } from '../../base/files.ts';
import { host } from '../../base/host.ts';
import { decode } from '../../base/text.ts';
import { storeAsProse } from '../../engine/annotations/reports/diff.ts';
import { parseStore } from '../../engine/annotations/store/parse.ts';
import { folderOf, type GlobalFlags } from '../global-flags.ts';
import { type ExitCode, print, printJson } from '../output.ts';

/** Git stops a whole `git log -p` if this fails, so a version that cannot be read is printed as it is. */
export function textconv(flags: GlobalFlags, file: string): ExitCode {
  const bytes = readBytes(resolve(folderOf(flags), file), file);
  if (!bytes) throw new TendError('no such file.', { place: { file } });
  const lines = attempt(() => storeAsProse(parseStore(decode(bytes, file), file)));
  if (lines instanceof TendError && flags.json) throw lines;
  if (lines instanceof TendError) host().stdout.write(bytes);
  else if (flags.json) printJson({ lines });
  else print(lines);
  return 0;
}
