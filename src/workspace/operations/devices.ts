import * as z from 'zod';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { type JsonObject, objectFrom, own } from '../../base/json.ts';
import { type Context, commandLineOf, requireWritable } from '../../base/operations/context.ts';
import { field, optionalCount, optionalSwitch, optionalText } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { SETTINGS_FILE, settingsText } from '../../base/settings.ts';
import { sameWord } from '../../base/text.ts';
import { readYaml } from '../../base/yaml.ts';
import { withValue } from '../../base/yaml-edits.ts';
import { checkedName } from '../../fault/alerts/alert.ts';
import { type DeviceSettings, deviceSchema, PLATFORMS, readFaultSettings } from '../../fault/settings.ts';

// The inventory is a file in the repository, which the fault system itself is not allowed to write.

/**
 * Fetches the device's host key and has a person confirm it. There is no `--yes`, because an unverified key protects
 * nothing.
 */
async function confirmedHostKey(
  context: Context,
  device: DeviceSettings,
  recorded?: string,
  given?: string,
): Promise<string> {
  const { addressOf, offeredHostKey } = await import('../../fault/devices/ssh.ts');
  const { say, ask, canAsk } = commandLineOf(context);
  const offered = await offeredHostKey(device);
  const expected = given?.trim().replace(/=$/, '');
  if (expected && expected !== offered)
    throw refusal(`${addressOf(device)} offers ${offered}, and not that key. Nothing was written.`);
  if (expected || offered === recorded || context.isDryRun) return offered;
  say(
    `${addressOf(device)} offers the host key ${offered}${recorded ? `, IN PLACE OF the recorded ${recorded}` : ''}.`,
  );
  if (!canAsk) throw refusal(`If the device's own console shows the same, add --host-key ${offered}`);
  if (/^y(es)?$/i.test((await ask("Does the device's own console show the same? [y/N] ")).trim())) return offered;
  throw refusal('Nothing was written.');
}

function checkedDevice(settings: JsonObject): DeviceSettings {
  const { data, error } = deviceSchema.safeParse(settings);
  if (data) return data;
  const [issue] = error.issues;
  if (!issue?.path[0]) throw new TendError('give --host and --user.');
  const rule = issue.code === 'invalid_value' ? `must be one of ${issue.values.join(', ')}` : issue.message;
  throw new TendError(`--${String(issue.path[0]).replaceAll('_', '-')}: ${rule}.`);
}

export const addDevice = defineOperation({
  command: 'fault device add',
  summary: 'Record a device, and confirm its host key',
  example: 'tend fault device add edge-1 --host 192.0.2.1 --user netops --platform frr',
  input: z.object({
    name: z.string().describe('its name in alerts; for a device that is there already, only what is given changes'),
    via: field(z.enum(['ssh', 'radkit', 'simulated']).optional(), 'ssh by default', { value: 'way' }),
    host: optionalText.describe('its name or address'),
    port: optionalCount.describe('22 by default'),
    user: field(optionalText, 'the login', { value: 'name' }),
    platform: field(optionalText, `${PLATFORMS.join(', ')}; by default, the signature's os_versions decide`, {
      value: 'name',
    }),
    password_env: field(optionalText, 'the variable with its password; TEND_DEVICE_PASSWORD by default', {
      value: 'name',
    }),
    enable_password_env: field(optionalText, 'the variable with its enable password', { value: 'name' }),
    legacy_algorithms: optionalSwitch.describe('allow SHA-1 key exchange and CBC ciphers for it'),
    key_file: field(optionalText, 'a private key, in place of a password', { value: 'file' }),
    log_command: field(optionalText, 'the show command that prints its log', { value: 'command' }),
    log_file: field(optionalText, 'a syslog file with its lines', { value: 'file' }),
    host_key: field(z.string().trim().optional(), 'the SHA256:… that you expect, in place of being asked', {
      value: 'fingerprint',
    }),
  }),
  positional: ['name'],
  async plan(context, { name: typed, ...settings }) {
    requireWritable(context);
    const { root } = await context.repo();
    const { devices = {} } = readFaultSettings(root);
    const name = Object.keys(devices).find((key) => sameWord(key, typed)) ?? checkedName('the name', typed);
    const before = settingsText(root);
    const earlier = own(own(readYaml(before, SETTINGS_FILE).data, 'devices'), name) as JsonObject | undefined;
    const given = objectFrom(
      Object.entries({ ...settings, legacy_algorithms: settings.legacy_algorithms || undefined }),
    );
    const device = checkedDevice({ ...earlier, ...given });
    if (device.via === 'ssh')
      given.host_key = await confirmedHostKey(context, device, devices[name]?.host_key, settings.host_key);
    const after = Object.entries(given).reduce(
      (text, [key, value]) => withValue(text, SETTINGS_FILE, ['devices', name, key], value),
      before,
    );
    return {
      set: { title: `record the device ${name}`, changes: textChanges(root, SETTINGS_FILE, after) },
      summary: `Recorded ${name} in ${SETTINGS_FILE}. Run \`tend doctor\` to test the login.`,
      result: { device: name, ...given },
    };
  },
});
