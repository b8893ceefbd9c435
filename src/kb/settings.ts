import * as z from 'zod';
import { optional, readSettings } from '../base/settings.ts';

const levels = optional(z.record(z.string(), z.union([z.string().min(1), z.int().transform(String)])));

export const KB_SETTINGS = z.object({
  kb: optional(
    z.strictObject({
      severity: optional(z.strictObject({ alerts: levels, signatures: levels })),
      /** A link to one of these pages is not dead, although nobody has written the page yet. */
      unwritten: optional(z.array(z.string())),
    }),
  ),
});

export type KbSettings = z.infer<typeof KB_SETTINGS>['kb'];

export const readKbSettings = (root: string): KbSettings => readSettings(root, KB_SETTINGS).kb;
