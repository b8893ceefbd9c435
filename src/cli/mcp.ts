import { applyWithoutUndo } from '../base/changes/apply.ts';
import { TendError } from '../base/errors.ts';
import { Session } from '../engine/annotations/session.ts';
import { storeFormat } from '../engine/annotations/store/entry-format.ts';
import { DEFAULT_ROLE, ROLES } from '../mcp/roles.ts';
import { serve } from '../mcp/server.ts';
import { type Options, repoFrom } from './options.ts';
import type { ExitCode } from './output.ts';

export async function mcp(options: Options): Promise<ExitCode> {
  const role = ROLES.get(options.role ?? (options.readOnly ? 'reader' : DEFAULT_ROLE));
  if (!role) throw new TendError(`unknown role "${options.role}". The roles are ${[...ROLES.keys()].join(', ')}.`);
  const openSession = async (): Promise<Session> => {
    const repo = await repoFrom({ C: options.C ?? process.env.REPOVINE_ROOT });
    return new Session(repo, {
      writer: (locks, plan) => applyWithoutUndo(repo, locks, plan, storeFormat),
      keepsCache: !options.readOnly,
    });
  };
  await serve(openSession, { ...role, tools: role.tools.filter(({ writes }) => !writes || !options.readOnly) });
  return 0;
}
