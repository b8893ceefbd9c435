import { z } from 'zod';
import { TendError } from './errors.ts';
import { pathInside, readText } from './files.ts';
import { schemaFindings } from './schema-messages.ts';
import { plainText, sameWord } from './text.ts';
import { readYaml } from './yaml.ts';

export const SETTINGS_FILE = 'tend.config.yml';

const MAX_BYTES = 1024 * 1024;

/** A key with nothing under it sets nothing. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => value ?? undefined, schema.optional());
const levels = optional(z.record(z.string(), z.union([z.string().min(1), z.int().transform(String)])));

const model = optional(
  z.string().regex(/^[\w.-]+\/[\w.:/@~-]+$/, 'must be provider/model, as `opencode models` lists them'),
);

export const PLATFORMS = ['frr', 'iosxr', 'iosxe'] as const;

const plainWord = (value: unknown): unknown =>
  typeof value === 'string' ? value.toLowerCase().replace(/[ _-]/g, '') : value;

export const deviceSchema = z
  .strictObject({
    via: z.preprocess(plainWord, z.enum(['ssh', 'radkit', 'simulated']).default('ssh')),
    platform: optional(z.preprocess(plainWord, z.enum(PLATFORMS))),
    host: optional(z.string().regex(/^[\w:][\w.:%-]*$/, 'must be a host name or an address')),
    port: optional(z.int().min(1).max(65_535)),
    user: optional(z.string().min(1)),
    host_key: optional(z.string().regex(/^SHA256:[\w+/]{43}=?$/, 'must be a fingerprint such as SHA256:…')),
    // Any other name would let a cloned repository send a token of yours to a host of its choice.
    password_env: optional(z.string().regex(/^TEND_DEVICE_\w+$/, 'must name a variable that starts with TEND_DEVICE_')),
    key_file: optional(z.string().min(1)),
    timeout_seconds: optional(z.number().positive().max(3600)),
    log_command: optional(z.string().regex(/^show [^\p{Cc}]+$/u, 'must be a show command')),
    log_file: optional(z.string().min(1)),
    log_utc_offset: optional(z.number().min(-12).max(14)),
  })
  .refine(({ via, host, user }) => via !== 'ssh' || (host && user), 'must have host and user');

export type DeviceSettings = z.infer<typeof deviceSchema>;
export type Platform = (typeof PLATFORMS)[number];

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
  limits: optional(
    z.strictObject({
      run_minutes: optional(z.number().positive().max(600)),
      run_cost: amount,
      issue_cost: amount,
      runs_per_hour: optional(z.int().positive()),
    }),
  ),
});

const schema = z.strictObject({
  version: z.literal(1).optional(),
  kb: optional(z.strictObject({ severity: optional(z.strictObject({ alerts: levels, signatures: levels })) })),
  faults: optional(
    z.strictObject({
      approval_minutes: optional(z.number().positive().max(10_080)),
      approvers: optional(z.array(z.string().regex(/.@./, 'must be an e-mail address')).min(1)),
    }),
  ),
  agents: optional(
    z.strictObject({
      models: optional(z.strictObject({ cheap: model, strong: model })),
      timeout_minutes: optional(z.number().positive().max(600)),
    }),
  ),
  factory: optional(factory),
  devices: optional(z.record(z.string(), deviceSchema)),
});

export type Settings = z.infer<typeof schema>;

/** Throws the first thing that is wrong with the text. */
export function parseSettings(text: string, file: string): Settings {
  const yaml = readYaml(plainText(text), file);
  const { data = {}, error } = schema.safeParse(yaml.data ?? {});
  const [wrong] = error ? schemaFindings(error, yaml, file) : [];
  const [twice] = yaml.duplicateKeys;
  if (wrong) throw new TendError(wrong.message, { rule: 'invalid-settings', place: wrong });
  if (twice) throw new TendError(`${twice.key} is set twice.`, { rule: 'invalid-settings', place: { file, ...twice } });
  return data;
}

/** `tend.config.yml`, which is optional. */
export function readSettings(root: string): Settings {
  return parseSettings(readText(pathInside(root, SETTINGS_FILE), SETTINGS_FILE, MAX_BYTES) ?? '', SETTINGS_FILE);
}

/** The file's text to edit, or what a new one starts with. */
export const settingsText = (root: string): string =>
  plainText(readText(pathInside(root, SETTINGS_FILE), SETTINGS_FILE, MAX_BYTES) ?? 'version: 1\n');
