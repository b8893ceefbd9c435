import { columns } from '../base/columns.ts';
import { auditAgents } from '../engine/agents/audit/audit.ts';
import { auditTable } from '../engine/agents/audit/table.ts';
import { planInstall } from '../engine/agents/install/install.ts';
import { runPlan } from './changes.ts';
import { rootFrom } from './context-status.ts';
import { reportFindings } from './findings.ts';
import { type Options, repoFrom } from './options.ts';
import { type ExitCode, print } from './output.ts';

export async function install(options: Options): Promise<ExitCode> {
  const repo = await repoFrom(options);
  return runPlan(repo, planInstall(repo.root), options, true);
}

export async function audit(options: Options): Promise<ExitCode> {
  const found = auditAgents(await rootFrom(options));
  if (!options.json) print([...columns(auditTable(found)), '']);
  return reportFindings(found.findings, options, { agents: found.agents, skills: found.skills });
}
