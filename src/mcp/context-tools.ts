import { z } from 'zod';
import { tally } from '../base/findings.ts';
import { checkContext } from '../engine/bootstrap/check.ts';
import { fileNamed, planBootstrap, planFreeze } from '../engine/bootstrap/operations.ts';
import { readStatus, statusReport } from '../engine/bootstrap/status.ts';
import { planningTools } from './planning.ts';
import { defineTool, type Tool } from './tool.ts';

const planning = planningTools(({ repo }) => readStatus(repo.root));

export const CONTEXT_TOOLS: Tool[] = [
  defineTool({
    name: 'context_status',
    description: 'Says whether the files in .opencode/ are fresh, stale or missing, why, and who owns each.',
    input: {},
    async run({ repo }) {
      const result = statusReport(await readStatus(repo.root));
      return { summary: `The context is ${result.status}.`, result };
    },
  }),
  defineTool({
    name: 'context_check',
    description: 'Finds the paths, scripts and make targets that those files name, and that do not exist.',
    input: {},
    async run({ repo }) {
      const findings = await checkContext(await readStatus(repo.root));
      return { summary: `${tally(findings) || 'No problems'}.`, result: { findings } };
    },
  }),
  planning(
    'context_bootstrap',
    'Writes those that are absent or out of date, from what the repository shows. It keeps every hand-written file.',
    { refresh: z.boolean().optional().describe('Rewrite every generated file.') },
    (status, { refresh = false }) => planBootstrap(status, refresh, new Date()),
  ),
  planning(
    'context_freeze',
    'Removes the marker from a file that you have added to, so that no later run rewrites it.',
    { file: z.string().describe('Its path, or the name of a skill.') },
    (status, { file }) => planFreeze(status, fileNamed(status, file)),
  ),
];
