import * as z from 'zod';
import { TendError } from './errors.ts';
import { pathInside, readText } from './files.ts';
import { schemaFindings } from './schema-messages.ts';
import { plainText } from './text.ts';
import { readYaml } from './yaml.ts';

export const SETTINGS_FILE = 'tend.config.yml';

const MAX_BYTES = 1024 * 1024;

/** Every reader knows the names of all sections, because a misspelt one would silently switch off a list of approvers. */
const SECTIONS = ['kb', 'faults', 'devices', 'agents', 'factory'];

/** A key with nothing under it sets nothing. */
export const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => value ?? undefined, schema.optional());

/** Returns the sections that `schema` describes, and throws the first thing that is wrong with them or with the file's outline. */
export function parseSettings<Schema extends z.ZodObject>(
  text: string,
  file: string,
  schema: Schema,
): z.output<Schema> {
  const yaml = readYaml(plainText(text), file);
  const others = Object.fromEntries(SECTIONS.map((name) => [name, z.unknown().optional()]));
  const whole = z.strictObject({ version: z.literal(1).optional(), ...others, ...schema.shape });
  const { data, error } = whole.safeParse(yaml.data ?? {});
  const [wrong] = error ? schemaFindings(error, yaml, file) : [];
  const [twice] = yaml.duplicateKeys;
  if (wrong) throw new TendError(wrong.message, { rule: 'invalid-settings', place: wrong });
  if (twice) throw new TendError(`${twice.key} is set twice.`, { rule: 'invalid-settings', place: { file, ...twice } });
  return data as z.output<Schema>;
}

/** Reads one system's sections of `tend.config.yml`, which is optional. */
export function readSettings<Schema extends z.ZodObject>(root: string, schema: Schema): z.output<Schema> {
  return parseSettings(
    readText(pathInside(root, SETTINGS_FILE), SETTINGS_FILE, MAX_BYTES) ?? '',
    SETTINGS_FILE,
    schema,
  );
}

/** The file's text to edit, or what a new one starts with. */
export const settingsText = (root: string): string =>
  plainText(readText(pathInside(root, SETTINGS_FILE), SETTINGS_FILE, MAX_BYTES) ?? 'version: 1\n');
