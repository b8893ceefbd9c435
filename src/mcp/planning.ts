import { z } from 'zod';
import { applyChanges } from '../base/changes/apply.ts';
import { isIdle, type Plan } from '../base/changes/change-set.ts';
import { unifiedDiff } from '../base/changes/preview.ts';
import type { Session } from '../engine/annotations/session.ts';
import { storeFormat } from '../engine/annotations/store/entry-format.ts';
import { preview } from '../inbox/changes.ts';
import { defineTool, type Tool } from './tool.ts';

type PlanningTool<Reading> = <Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  input: Shape,
  plan: (reading: Reading, args: z.infer<z.ZodObject<Shape>>) => Plan | Promise<Plan>,
) => Tool;

/** Makes tools that plan from a new reading of one system and carry the plan out, or with `dryRun` return its diff. */
export function planningTools<Reading>(read: (session: Session) => Promise<Reading>): PlanningTool<Reading> {
  return (name, description, input, plan) =>
    defineTool({
      name,
      description,
      writes: true,
      input: { ...input, dryRun: z.boolean().optional().describe('Return the diff, and write nothing.') },
      async run(session, given) {
        const args = given as Parameters<typeof plan>[1] & { dryRun?: boolean };
        const { set, summary, warnings = [], result } = await plan(await read(session), args);
        if (args.dryRun)
          return {
            summary: 'Dry run: nothing was written.',
            result: { ...result, warnings, applied: false, diff: preview(set).flatMap(unifiedDiff).join('\n') },
          };
        await applyChanges(session.repo, set, storeFormat, false);
        return { summary, result: { ...result, warnings, applied: !isIdle(set) } };
      },
    });
}
