import { TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { DEFAULT_ROLE, ROLES } from '../../mcp/roles.ts';
import { serve } from '../../mcp/server.ts';
import { folderOf, type GlobalFlags } from '../global-flags.ts';
import type { ExitCode } from '../output.ts';

export async function mcp({ role: name, readOnly = false, C }: GlobalFlags & { role?: string }): Promise<ExitCode> {
  const role = ROLES.get(name ?? (readOnly ? 'reader' : DEFAULT_ROLE));
  if (!role) throw new TendError(`unknown role "${name}". The roles are ${[...ROLES.keys()].join(', ')}.`);
  await serve(folderOf({ C: C ?? host().env.REPOVINE_ROOT }), role, readOnly);
  return 0;
}
