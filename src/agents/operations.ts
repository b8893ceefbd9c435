import * as z from 'zod';
import { optionalSwitch } from '../base/operations/fields.ts';
import { defineOperation, foundProblems } from '../base/operations/operation.ts';
import { contextFileNamed, openContextFiles, rootField } from '../engine/bootstrap/operation-input.ts';
import { projectRoot } from '../engine/bootstrap/root.ts';
import { auditAgents } from './audit/audit.ts';
import { planWithModel } from './help/command.ts';
import { planInstall } from './install/install.ts';

export const installAgents = defineOperation({
  command: 'agents install',
  summary: 'Write five agents, their skills and their allow-lists, after a diff',
  example: 'tend agents install --team',
  input: z.object({
    team: optionalSwitch.describe('also write the seven roles that own the context'),
    onlyTeam: optionalSwitch.describe('write those roles, and not the agents for faults and the knowledge base'),
  }),
  asksFirst: true,
  plan: async (context, { team, onlyTeam }) =>
    planInstall((await context.repo()).root, (onlyTeam && 'only') || (team ? 'too' : undefined)),
});

export const auditRepository = defineOperation({
  command: 'agents audit',
  summary: 'Say what each agent can really do, without running opencode',
  example: 'tend agents audit --strict',
  input: z.object({}),
  hasFindings: true,
  async run(context) {
    const audit = await auditAgents(await projectRoot(context.folder, undefined));
    return { ...foundProblems(audit.findings, { agents: audit.agents, skills: audit.skills }), audit };
  },
});

export const enrichSkill = defineOperation({
  command: 'context enrich',
  summary: 'Have a model add to a skill from the code, as a diff to approve',
  example: 'tend context enrich architecture',
  input: z.object({ skill: z.string().describe('its name or its path'), root: rootField }),
  positional: ['skill'],
  asksFirst: true,
  async plan(context, input) {
    const { target, status } = await openContextFiles(context, input);
    const { enrichTask } = await import('./help/context-task.ts');
    return planWithModel(context, target, enrichTask(target.root, contextFileNamed(context, status, input.skill)));
  },
});

export const deriveFromGuide = defineOperation({
  command: 'ia derive',
  summary: "Have a model make a draft's signature, workflow and tests follow its guide",
  example: 'tend ia derive port-down',
  input: z.object({ draft: z.string().describe("a draft's name, id or folder") }),
  positional: ['draft'],
  asksFirst: true,
  async plan(context, { draft }) {
    // The other commands here have no need of the artifacts' code.
    const [{ deriveTask }, { groupNamed }, { libraryOf }] = await Promise.all([
      import('./help/artifact-tasks.ts'),
      import('../ia/catalog/scope.ts'),
      import('../ia/operations/shared.ts'),
    ]);
    const repo = await context.repo();
    return planWithModel(context, repo, deriveTask(repo.root, groupNamed(await libraryOf(context), draft).folder));
  },
});
