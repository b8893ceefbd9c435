import * as z from 'zod';
import { optional, readSettings } from '../base/settings.ts';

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

export const FAULT_SETTINGS = z.object({
  faults: optional(
    z.strictObject({
      approval_minutes: optional(z.number().positive().max(10_080)),
      approvers: optional(z.array(z.string().regex(/.@./, 'must be an e-mail address')).min(1)),
    }),
  ),
  devices: optional(z.record(z.string(), deviceSchema)),
});

export type FaultSettings = z.infer<typeof FAULT_SETTINGS>;

export const readFaultSettings = (root: string): FaultSettings => readSettings(root, FAULT_SETTINGS);
