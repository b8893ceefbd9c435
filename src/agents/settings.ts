import * as z from 'zod';
import { optional } from '../base/settings.ts';

const model = optional(
  z.string().regex(/^[\w.-]+\/[\w.:/@~-]+$/, 'must be provider/model, as `opencode models` lists them'),
);

export const AGENT_SETTINGS = z.object({
  agents: optional(
    z.strictObject({
      models: optional(z.strictObject({ cheap: model, strong: model })),
      timeout_minutes: optional(z.number().positive().max(600)),
    }),
  ),
});
