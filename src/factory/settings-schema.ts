import * as z from 'zod';
import { AGENT_SETTINGS } from '../agents/settings.ts';
import { optional } from '../base/settings.ts';
import { sameWord } from '../base/text.ts';

const account = z
  .string()
  .trim()
  .min(1)
  .transform((name) => name.replace(/^@/, ''));
const accounts = optional(z.array(z.union([account, z.int()])));
const label = optional(z.string().trim().min(1));
const amount = optional(z.number().positive());

const factory = z.strictObject({
  repository: optional(z.string().trim()),
  bot: optional(account),
  command: optional(z.string().regex(/^\S+$/, 'must be one word, such as "@agent"')),
  labels: optional(
    z
      .strictObject({ plan: label, build: label })
      .refine(({ plan = 'agent', build = 'build' }) => !sameWord(plan, build), 'must be two different labels'),
  ),
  trusted: accounts,
  ignored: accounts,
  protected_paths: optional(z.array(z.string().trim().min(1))),
  verify: optional(z.array(z.string().trim().min(1))),
  verify_env: optional(z.array(z.string().regex(/^[A-Za-z_]\w*$/, "must be a variable's name"))),
  limits: optional(
    z.strictObject({
      run_minutes: optional(z.number().positive().max(600)),
      verify_minutes: optional(z.number().positive().max(600)),
      run_cost: amount,
      issue_cost: amount,
      runs_per_hour: optional(z.int().positive()),
    }),
  ),
});

/** The factory uses the agents' strong model, so it reads their section too. */
export const FACTORY_SETTINGS = z.object({ factory: optional(factory), ...AGENT_SETTINGS.shape });

export type WrittenSettings = z.infer<typeof FACTORY_SETTINGS>;
