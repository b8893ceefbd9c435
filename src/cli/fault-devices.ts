import { writing } from '../base/changes/work-files.ts';
import { refusal, TendError } from '../base/errors.ts';
import { type JsonObject, objectFrom, own } from '../base/json.ts';
import { type DeviceSettings, deviceSchema, readSettings, SETTINGS_FILE, settingsText } from '../base/settings.ts';
import { readYaml } from '../base/yaml.ts';
import { withValue } from '../base/yaml-edits.ts';
import { checkedName } from '../fault/alerts/alert.ts';
import { addressOf, offeredHostKey } from '../fault/devices/ssh.ts';
import { askLine, runPlan } from './changes.ts';
import { type Options, repoFrom, requireWritable } from './options.ts';
import { type ExitCode, say } from './output.ts';

/** There is no `--yes`: a key that nobody has compared protects nothing. */
async function confirmedHostKey(
  device: DeviceSettings,
  recorded: string | undefined,
  options: Options,
): Promise<string> {
  const offered = await offeredHostKey(device);
  const expected = options.hostKey?.trim().replace(/=$/, '');
  if (expected && expected !== offered)
    throw refusal(`${addressOf(device)} offers ${offered}, and not that key. Nothing was written.`);
  if (expected || offered === recorded || options.dryRun) return offered;
  say(
    `${addressOf(device)} offers the host key ${offered}${recorded ? `, IN PLACE OF the recorded ${recorded}` : ''}.`,
  );
  if (!process.stdin.isTTY || options.json)
    throw refusal(`If the device's own console shows the same, add --host-key ${offered}`);
  if (/^y(es)?$/i.test((await askLine("Does the device's own console show the same? [y/N] ")).trim())) return offered;
  throw refusal('Nothing was written.');
}

/** For a device that is there already, it changes only what is given. */
export async function addDevice(options: Options, typed: string): Promise<ExitCode> {
  requireWritable(options);
  const repo = await repoFrom(options);
  const { devices = {} } = readSettings(repo.root);
  const name =
    Object.keys(devices).find((key) => key.toLowerCase() === typed.toLowerCase()) ?? checkedName('the name', typed);
  const before = settingsText(repo.root);
  const earlier = own(own(readYaml(before, SETTINGS_FILE).data, 'devices'), name) as JsonObject | undefined;
  const { via, host, port, user, platform, passwordEnv, keyFile, logCommand, logFile, hostKey } = options;
  const given = objectFrom(
    Object.entries({
      via,
      host,
      port,
      user,
      platform,
      password_env: passwordEnv,
      key_file: keyFile,
      log_command: logCommand,
      log_file: logFile,
      host_key: hostKey?.trim(),
    }),
  );
  const { data: device, error } = deviceSchema.safeParse({ ...earlier, ...given });
  const [issue] = error?.issues ?? [];
  if (!device)
    throw new TendError(
      issue?.path[0]
        ? `--${String(issue.path[0]).replace('_', '-')}: ${issue.code === 'invalid_value' ? `must be one of ${issue.values.join(', ')}` : issue.message}.`
        : 'give --host and --user.',
    );
  if (device.via === 'ssh') given.host_key = await confirmedHostKey(device, devices[name]?.host_key, options);
  const after = Object.entries(given).reduce(
    (text, [key, value]) => withValue(text, SETTINGS_FILE, ['devices', name, key], value),
    before,
  );
  const set = { title: `record the device ${name}`, changes: writing(repo.root, SETTINGS_FILE, after) };
  return runPlan(
    repo,
    {
      set,
      summary: `Recorded ${name} in ${SETTINGS_FILE}. \`tend doctor\` tries its login.`,
      result: { device: name, ...given },
    },
    options,
  );
}
