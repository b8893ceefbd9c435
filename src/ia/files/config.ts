import * as z from 'zod';
import { attempt, TendError } from '../../base/errors.ts';
import { type Finding, findingFrom } from '../../base/findings.ts';
import { schemaFindings } from '../../base/schema-messages.ts';
import { readYaml } from '../../base/yaml.ts';
import { CONFIG } from './places.ts';
import type { Reader } from './reader.ts';

// Real files carry more keys than these, and leave unused ones empty.
const text = z.coerce.string().nullish();
const list = z.preprocess(
  (value) => (typeof value === 'string' ? [value].filter(Boolean) : value),
  z.array(z.coerce.string()).nullish(),
);
const rules = z
  .object({
    allowed_values: z.object({ severity: list, platforms: list, component: list, os_types: list }).nullish(),
    required_fields: list,
    required_sections: list,
    naming_prefix: text,
  })
  .nullish();
const settingsSchema = z.object({
  workspace: z.object({ customer: text, engagement: text }).nullish(),
  defaults: z.object({ author: text, severity: text, platforms: list, os_types: list, tags: list }).nullish(),
  rules,
  artifact_rules: z.record(z.string(), rules).nullish(),
});

export type Settings = z.infer<typeof settingsSchema>;

/** The content of `ia-config.yml`. A file that cannot be read gives findings and no settings. */
export interface Config {
  exists: boolean;
  settings: Settings;
  findings: Finding[];
}

export function readConfig(reader: Reader): Config {
  if (!reader.isFile(CONFIG)) return { exists: false, settings: {}, findings: [] };
  const yaml = attempt(() => readYaml(reader.text(CONFIG), CONFIG));
  if (yaml instanceof TendError) return { exists: true, settings: {}, findings: [findingFrom(yaml, CONFIG)] };
  const { data = {}, error } = settingsSchema.safeParse(yaml.data ?? {});
  return { exists: true, settings: data, findings: error ? schemaFindings(error, yaml, CONFIG) : [] };
}
