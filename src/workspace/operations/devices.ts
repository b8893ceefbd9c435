import * as z from 'zod';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { type JsonObject, objectFrom, own } from '../../base/json.ts';
import { type Context, commandLineOf } from '../../base/operations/context.ts';
import { field, optionalCount, optionalSwitch, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { requireWritable } from '../../base/operations/writable.ts';
import { SETTINGS_FILE } from '../../base/places.ts';
import { settingsText } from '../../base/settings.ts';
import { sameWord } from '../../base/text.ts';
import { readYaml } from '../../base/yaml.ts';
import { withoutKey, withValue } from '../../base/yaml-edits.ts';
import { checkedName } from '../../fault/alerts/alert.ts';
import { listedDevice } from '../../fault/devices/names.ts';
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
  flag = '--host-key',
): Promise<string> {
  const { addressOf, offeredHostKey } = await import('../../fault/devices/ssh-login.ts');
  const { say, ask, canAsk } = commandLineOf(context);
  const offered = await offeredHostKey(device, (await context.repo()).root);
  const expected = given?.trim().replace(/=$/, '');
  if (expected && expected !== offered)
    throw refusal(`${addressOf(device)} offers ${offered}, and not that key. Nothing was written.`);
  if (expected || offered === recorded || context.isDryRun) return offered;
  say(
    `${addressOf(device)} offers the host key ${offered}${recorded ? `, IN PLACE OF the recorded ${recorded}` : ''}.`,
  );
  if (!canAsk) throw refusal(`If the device's own console shows the same, add ${flag} ${offered}`);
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

/** Parses a jump host as SSH writes it. */
function jumpFrom(typed: string): JsonObject {
  const [, user, bracketed, plain, port] = /^(.+)@(?:\[([^\]]+)\]|([^:]+))(?::(\d+))?$/.exec(typed.trim()) ?? [];
  if (!user) throw new TendError('--jump: write it as user@host or user@host:port.');
  return { host: bracketed ?? plain ?? '', user, port: Number(port ?? 22) };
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
    save_config: optionalSwitch.describe('save its configuration after a resolved repair'),
    aliases: field(textList, 'another name or address that alerts call it by', {
      flag: 'alias',
      value: 'name',
      isCommaList: true,
    }),
    jump: field(optionalText, 'a jump host to reach it through; its password is in TEND_DEVICE_JUMP_PASSWORD', {
      value: 'user@host:port',
    }),
    jump_host_key: field(optionalText, 'the SHA256:… that you expect of the jump host', { value: 'fingerprint' }),
    key_file: field(optionalText, 'a private key, in place of a password', { value: 'file' }),
    log_command: field(optionalText, 'the show command that prints its log', { value: 'command' }),
    log_file: field(optionalText, 'a syslog file with its lines', { value: 'file' }),
    host_key: field(z.string().trim().optional(), 'the SHA256:… that you expect, in place of being asked', {
      value: 'fingerprint',
    }),
  }),
  positional: ['name'],
  async plan(context, { name: typed, jump, jump_host_key: jumpKey, aliases, ...settings }) {
    requireWritable(context);
    const { root } = await context.repo();
    const { devices = {} } = readFaultSettings(root);
    const name = Object.keys(devices).find((key) => sameWord(key, typed)) ?? checkedName('the name', typed);
    const before = settingsText(root);
    const earlier = own(own(readYaml(before, SETTINGS_FILE).data, 'devices'), name) as JsonObject | undefined;
    const known = devices[name];
    const others = Object.entries(devices).filter(([other]) => other !== name);
    const taken = others.find(([other, { aliases: own = [] }]) =>
      [other, ...own].some((each) => aliases.some((alias) => sameWord(alias, each))),
    );
    if (taken) throw new TendError(`--alias: ${taken[0]} already has that name.`);
    const given = objectFrom(
      Object.entries({
        ...settings,
        // An address for a simulated device would otherwise be recorded and never used.
        via: settings.via ?? (settings.host && known?.via === 'simulated' ? 'ssh' : undefined),
        legacy_algorithms: settings.legacy_algorithms || undefined,
        save_config: settings.save_config || undefined,
        aliases: aliases.length > 0 ? [...new Set([...(known?.aliases ?? []), ...aliases])] : undefined,
      }),
    );
    const givenJump = jump === undefined ? {} : jumpFrom(jump);
    const withJump = (): DeviceSettings => {
      const whole = { ...(earlier?.jump as JsonObject | undefined), ...givenJump };
      return checkedDevice({ ...earlier, ...given, ...(Object.keys(whole).length > 0 && { jump: whole }) });
    };
    const jumpHost = (await import('../../fault/devices/ssh-login.ts')).jumpHostOf(withJump());
    if (jumpHost)
      givenJump.host_key = await confirmedHostKey(context, jumpHost, known?.jump?.host_key, jumpKey, '--jump-host-key');
    const device = withJump();
    if (device.via === 'ssh')
      given.host_key = await confirmedHostKey(context, device, known?.host_key, settings.host_key);
    const values = [
      ...Object.entries(given).map(([key, value]) => ({ path: [key], value })),
      ...Object.entries(givenJump).map(([key, value]) => ({ path: ['jump', key], value })),
    ];
    const after = values.reduce(
      (text, { path, value }) => withValue(text, SETTINGS_FILE, ['devices', name, ...path], value),
      before,
    );
    return {
      set: { title: `record the device ${name}`, changes: textChanges(root, SETTINGS_FILE, after) },
      summary: `Recorded ${name} in ${SETTINGS_FILE}. Run \`tend doctor\` to test the login.`,
      warnings: others
        .filter(([, other]) => other.host_key && other.host_key === given.host_key && other.host !== device.host)
        .slice(0, 1)
        .map(
          ([other]) =>
            `${other} has the same host key. If it is the same router, use --alias on one entry, so that a hold covers both.`,
        ),
      result: { device: name, ...given },
    };
  },
});

export const removeDevice = defineOperation({
  command: 'fault device remove',
  summary: 'Take a device out of the inventory',
  example: 'tend fault device remove edge-1',
  input: z.object({ name: z.string().describe('its name') }),
  positional: ['name'],
  async plan(context, { name: typed }) {
    const { root } = await context.repo();
    const { name } = listedDevice(readFaultSettings(root), typed.trim()) ?? {};
    if (name !== undefined && !sameWord(name, typed.trim()))
      throw new TendError(`${typed} is only another name of ${name}. To remove the whole device, name ${name}.`);
    if (name === undefined)
      throw new TendError(`there is no device "${typed}". Run \`tend fault device list\` to see the devices.`);
    const after = withoutKey(settingsText(root), SETTINGS_FILE, ['devices'], name);
    return {
      set: { title: `remove the device ${name}`, changes: textChanges(root, SETTINGS_FILE, after) },
      summary: `Removed ${name} from ${SETTINGS_FILE}. A session that is under way keeps its settings.`,
      result: { device: name },
    };
  },
});
