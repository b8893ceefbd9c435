import type { DeviceSettings, Platform } from '../settings.ts';
import { DeviceError } from './device.ts';

interface Dialect {
  /** These lines are sent after a workflow's configuration lines. */
  closing: string[];
  /** Lines take effect only at `commit`. */
  hasCandidate: boolean;
  /** The platform prints nothing for an accepted line. Some of its errors have no `%`, so any output is an error. */
  isSilent: boolean;
}

export const DIALECTS: Record<Platform, Dialect> = {
  frr: { closing: ['end'], hasCandidate: false, isSilent: true },
  iosxr: { closing: ['commit', 'end'], hasCandidate: true, isSilent: false },
  iosxe: { closing: ['end'], hasCandidate: false, isSilent: false },
};

export const ENTER_CONFIG_MODE = 'configure terminal';
export const NO_PAGING = 'terminal length 0';
export const PROMPT = /^([A-Za-z\d][\w.:/@-]*)(?:\([\w .:/-]*\))?[#>] ?$/;
export const PAGER = / ?<?-+ ?\(?more\b[^\n-]{0,12}-+>? ?$/i;
export const QUESTION = /(\[(confirm|yes|no|cancel|y\/n|yes\/no)\]|\((yes\/no|y\/n)[^)]*\))\s*[:?]?\s*$/i;
/** IOS XR asks this question about a commit. Answering `no` leaves everything as it was. */
export const COMMIT_QUESTION = /proceed with this commit anyways?\?/i;

const BY_VERSION: [RegExp, Platform][] = [
  [/IOS.?XR/i, 'iosxr'],
  [/IOS/i, 'iosxe'],
  [/\bFRR/i, 'frr'],
];
/** Matches a leading `%`, unless it starts a notice or a log message such as `%BGP-5-ADJCHANGE:`. */
const PERCENT_ERROR = String.raw`%(?!\s*(warning|info|note)\b|[\w-]+-\d-\w+ ?:)`;
const ERROR_STARTS = [
  PERCENT_ERROR,
  'command authorization failed',
  'command rejected',
  'authorization failed',
  'access denied',
  'error:',
  'exiting: failed to connect',
  String.raw`\w+ is (not|already) running`,
  'bad mask ',
  'inconsistent address and mask',
  'syntax error',
  String.raw`[^%]*' detected the '\w+' condition`,
];
const ERROR = new RegExp(String.raw`^\s*(${ERROR_STARTS.join('|')})|: (command )?not found$|failed to commit`, 'i');
/**
 * Errors are looked for in this many leading lines, and in the last line. In between, a line that starts with `%` is
 * part of a banner or a description.
 */
const ERROR_LINES = 4;

export function platformOf(device: DeviceSettings | undefined, osVersions: string[]): Platform | undefined {
  const implied = osVersions.map((version) => BY_VERSION.find(([name]) => name.test(version))?.[1]).find(Boolean);
  return device?.platform ?? implied;
}

export const wrapInConfigMode = (commands: string[], platform: Platform): string[] => [
  ENTER_CONFIG_MODE,
  ...commands,
  ...DIALECTS[platform].closing,
];

/** Returns the line of the output that reports an error, if there is one. */
export function errorIn(output: string, platform?: Platform): string | undefined {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const edges = [...lines.slice(0, ERROR_LINES), ...lines.slice(-1)];
  const error = edges.find((line) => ERROR.test(line.slice(0, 300)));
  return (error ?? (platform && DIALECTS[platform].isSilent ? lines[0] : undefined))?.trim();
}

/**
 * Returns the output, or throws if it reports an error. A workflow that searched the error text would wrongly conclude
 * that its pattern was not found.
 */
export function checkedOutput(command: string, output: string): string {
  const error = errorIn(output);
  if (error) throw new DeviceError(`the device answered "${command}" with "${error}"`, { output });
  return output;
}

/** Returns the accepted lines that have taken effect on the device. */
export function linesInEffect(accepted: string[], platform: Platform | undefined): string[] {
  if (!platform) return accepted;
  const { hasCandidate, closing } = DIALECTS[platform];
  // A workflow may commit part-way through, and the lines after its last commit have not taken effect.
  const inEffect = hasCandidate ? accepted.slice(0, accepted.lastIndexOf('commit') + 1) : accepted;
  return inEffect.filter((line) => line !== ENTER_CONFIG_MODE && !closing.includes(line));
}

/**
 * Throws if a line contains `?` or a control character. A router shows help for `?` and completes on a tab, and then
 * still runs the rest of the line.
 */
export function requireTypable(lines: string[]): void {
  const line = lines.find((each) => /[?\p{Cc}]/u.test(each));
  if (line !== undefined)
    throw new DeviceError(`${JSON.stringify(line)} holds a ? or a control character, which a router would act on`);
}
