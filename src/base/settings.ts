import { z } from 'zod';
import { TendError } from './errors.ts';
import { pathInside, readText } from './files.ts';
import { schemaFindings } from './schema-messages.ts';
import { plainText } from './text.ts';
import { readYaml } from './yaml.ts';

export const SETTINGS_FILE = 'tend.config.yml';

const MAX_BYTES = 1024 * 1024;

/** A key with nothing under it sets nothing. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => value ?? undefined, schema.optional());
const levels = optional(z.record(z.string(), z.union([z.string().min(1), z.int().transform(String)])));

const schema = z.strictObject({
  version: z.literal(1).optional(),
  kb: optional(z.strictObject({ severity: optional(z.strictObject({ alerts: levels, signatures: levels })) })),
});

export type Settings = z.infer<typeof schema>;

/** `tend.config.yml`, which is optional. Throws the first thing that is wrong with it. */
export function readSettings(root: string): Settings {
  const text = readText(pathInside(root, SETTINGS_FILE), SETTINGS_FILE, MAX_BYTES);
  const yaml = readYaml(plainText(text ?? ''), SETTINGS_FILE);
  const { data = {}, error } = schema.safeParse(yaml.data ?? {});
  const [wrong] = error ? schemaFindings(error, yaml, SETTINGS_FILE) : [];
  const [twice] = yaml.duplicateKeys;
  if (wrong) throw new TendError(wrong.message, { rule: 'invalid-settings', place: wrong });
  if (twice)
    throw new TendError(`${twice.key} is set twice.`, {
      rule: 'invalid-settings',
      place: { file: SETTINGS_FILE, ...twice },
    });
  return data;
}
