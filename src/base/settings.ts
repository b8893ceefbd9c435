import * as z from 'zod';
import { attempt, TendError } from './errors.ts';
import { pathInside, readText, stampOf } from './files.ts';
import { SETTINGS_FILE } from './places.ts';
import { schemaFindings } from './schema-messages.ts';
import { plainText } from './text.ts';
import { readYaml, type YamlFile } from './yaml.ts';

const MAX_BYTES = 2 * 1024 * 1024;

/** Every reader knows the names of all sections, because a misspelt one would silently switch off a list of approvers. */
const SECTIONS = ['annotations', 'kb', 'faults', 'devices', 'agents', 'factory'];

/** Makes a setting optional. A YAML key without a value counts as missing. */
export const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => value ?? undefined, schema.optional());

/** Returns the sections that `schema` describes. Throws the first error in them or in the file's top-level keys. */
export function parseSettings<Schema extends z.ZodObject>(
  text: string,
  file: string,
  schema: Schema,
): z.output<Schema> {
  return sectionsOf(readYaml(plainText(text), file), file, schema);
}

function sectionsOf<Schema extends z.ZodObject>(yaml: YamlFile, file: string, schema: Schema): z.output<Schema> {
  const others = Object.fromEntries(SECTIONS.map((name) => [name, z.unknown().optional()]));
  const whole = z.strictObject({ version: z.literal(1).optional(), ...others, ...schema.shape });
  const { data, error } = whole.safeParse(yaml.data ?? {});
  const [problem] = error ? schemaFindings(error, yaml, file) : [];
  const [duplicate] = yaml.duplicateKeys;
  if (problem) throw new TendError(problem.message, { rule: 'invalid-settings', place: problem });
  if (duplicate)
    throw new TendError(`${duplicate.key} is set twice.`, { rule: 'invalid-settings', place: { file, ...duplicate } });
  return data as z.output<Schema>;
}

let latest: { stamp: string; yaml: YamlFile | TendError; sections: WeakMap<z.ZodObject, unknown> } | undefined;

/**
 * Reads one system's sections of `tend.config.yml`, which is optional. The file is parsed again only when it changes,
 * because it may list thousands of devices.
 */
export function readSettings<Schema extends z.ZodObject>(root: string, schema: Schema): z.output<Schema> {
  const path = pathInside(root, SETTINGS_FILE);
  const stamp = path + stampOf([path]);
  if (latest?.stamp !== stamp) {
    const yaml = attempt(() => readYaml(plainText(readText(path, SETTINGS_FILE, MAX_BYTES) ?? ''), SETTINGS_FILE));
    latest = { stamp, yaml, sections: new WeakMap() };
  }
  const { yaml, sections } = latest;
  if (!sections.has(schema))
    sections.set(schema, yaml instanceof TendError ? yaml : attempt(() => sectionsOf(yaml, SETTINGS_FILE, schema)));
  const own = sections.get(schema);
  if (own instanceof TendError) throw own;
  return own as z.output<Schema>;
}

/** Returns the text of the settings file, or the start of a new one if there is none. */
export const settingsText = (root: string): string =>
  plainText(readText(pathInside(root, SETTINGS_FILE), SETTINGS_FILE, MAX_BYTES) ?? 'version: 1\n');
