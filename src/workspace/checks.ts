import * as z from 'zod';
import { checkMcpSettings } from '../agents/mcp-settings.ts';
import { attempt, TendError } from '../base/errors.ts';
import { type Finding, findingFrom } from '../base/findings.ts';
import type { Repo } from '../base/git/repo.ts';
import type { Context } from '../base/operations/context.ts';
import { SETTINGS_FILE } from '../base/places.ts';
import { readSettings } from '../base/settings.ts';
import { draftFindings, interruptionFindings, lockFindings } from './recovery.ts';
import { hasStore, takeSnapshot } from './snapshot.ts';
import { SYSTEMS } from './systems.ts';

async function checkSettings({ root }: Repo): Promise<Finding[]> {
  const schemas = await Promise.all(SYSTEMS.map((system) => system.settings?.()));
  const sections = schemas.flatMap((schema) => Object.entries(schema?.shape ?? {}));
  const settings = attempt(() => readSettings(root, z.object(Object.fromEntries(sections))));
  return settings instanceof TendError ? [findingFrom(settings, SETTINGS_FILE)] : [];
}

/** Returns the findings for the files of every system. */
export async function checkAll(context: Context): Promise<Finding[]> {
  const repo = await context.repo();
  const findings = [await interruptionFindings(repo)];
  for (const system of SYSTEMS) findings.push((await system.check?.(context)) ?? []);
  return [...findings.flat(), ...(await checkSettings(repo))];
}

/** Returns the findings for this clone's set-up. `forgeRepository` is given as `owner/name`. */
export async function diagnose(repo: Repo, forgeRepository?: string): Promise<Finding[]> {
  const findings = [
    await interruptionFindings(repo),
    lockFindings(repo),
    draftFindings(repo),
    await checkSettings(repo),
  ];
  for (const system of SYSTEMS) findings.push((await system.diagnose?.(repo, forgeRepository)) ?? []);
  return [...findings.flat(), ...(hasStore(await takeSnapshot(repo)) ? checkMcpSettings(repo) : [])];
}
