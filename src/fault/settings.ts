import { isIP } from 'node:net';
import * as z from 'zod';
import { optional, readSettings } from '../base/settings.ts';

export const PLATFORMS = ['frr', 'iosxr', 'iosxe', 'nxos', 'eos', 'junos'] as const;

const plainWord = (value: unknown): unknown =>
  typeof value === 'string' ? value.toLowerCase().replace(/[ _-]/g, '') : value;

// Any other name would let a cloned repository send a token of yours to a host of its choice.
const passwordVariable = optional(
  z.string().regex(/^TEND_DEVICE_\w+$/, 'must name a variable that starts with TEND_DEVICE_'),
);
const texts = optional(z.array(z.string().trim().min(3)));

const hostName = z.string().regex(/^[\w:][\w.:%-]*$/, 'must be a host name or an address');
const login = {
  port: optional(z.int().min(1).max(65_535)),
  host_key: optional(z.string().regex(/^SHA256:[\w+/]{43}=?$/, 'must be a fingerprint such as SHA256:…')),
  password_env: passwordVariable,
  key_file: optional(z.string().min(1)),
};

export const deviceSchema = z
  .strictObject({
    via: z.preprocess(plainWord, z.enum(['ssh', 'radkit', 'simulated']).default('ssh')),
    platform: optional(z.preprocess(plainWord, z.enum(PLATFORMS))),
    host: optional(hostName),
    user: optional(z.string().min(1)),
    ...login,
    aliases: optional(z.array(hostName)),
    jump: optional(z.strictObject({ host: hostName, user: z.string().min(1), ...login })),
    save_config: optional(z.boolean()),
    enable_password_env: passwordVariable,
    legacy_algorithms: optional(z.boolean()),
    errors: texts,
    notices: texts,
    timeout_seconds: optional(z.number().positive().max(3600)),
    log_command: optional(z.string().regex(/^show [^\p{Cc}]+$/u, 'must be a show command')),
    log_file: optional(z.string().min(1)),
    log_utc_offset: optional(z.number().min(-12).max(14)),
  })
  .refine(({ via, host, user }) => via !== 'ssh' || (host && user), 'must have host and user');

export type DeviceSettings = z.infer<typeof deviceSchema>;
export type Platform = (typeof PLATFORMS)[number];

export const FAULT_SETTINGS = z.object({
  faults: optional(
    z.strictObject({
      approval_minutes: optional(z.number().positive().max(10_080)),
      approvers: optional(z.array(z.string().regex(/.@./, 'must be an e-mail address')).min(1)),
      approver_accounts: optional(z.array(z.string().trim().min(1)).min(1)),
      reason_outside_window: optional(z.boolean()),
      forwarders: optional(z.array(z.string().refine((text) => isIP(text) > 0, 'must be an IP address'))),
      max_line_age_minutes: optional(z.number().positive()),
      max_sessions_per_device: optional(z.int().min(1)),
      spool_limit: optional(z.int().min(1)),
      sender_timeout_seconds: optional(z.number().positive().max(3600)),
      protect_status: optional(z.boolean()),
    }),
  ),
  devices: optional(z.record(z.string(), deviceSchema)),
});

export type FaultSettings = z.infer<typeof FAULT_SETTINGS>;

export const readFaultSettings = (root: string): FaultSettings => readSettings(root, FAULT_SETTINGS);
