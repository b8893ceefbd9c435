import { projectRoot } from '../../engine/bootstrap/root.ts';
import { readStatus } from '../../engine/bootstrap/status.ts';
import { reportFailure } from '../output.ts';
import { printContextStatus } from '../text/context-status.ts';

/** `tend context status` with no flag but `--root`. It is bundled by itself, since loading the adapter would take as long as its work. */
export async function statusCheck(root: string | undefined): Promise<number> {
  try {
    const status = await readStatus(await projectRoot('.', root));
    printContextStatus(status);
    return status.verdict === 'fresh' ? 0 : 1;
  } catch (error) {
    return reportFailure(error);
  }
}
