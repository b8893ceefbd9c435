import type { DeviceSettings, Platform } from '../settings.ts';
import { DeviceError } from './device.ts';

interface Dialect {
  /** What follows a workflow's lines. */
  closing: string[];
  /** Lines take effect only at `commit`. */
  hasCandidate: boolean;
  /** A configuration line that it accepts prints nothing, and some of its errors have no `%`. */
  isSilent: boolean;
}

export const DIALECTS: Record<Platform, Dialect> = {
  frr: { closing: ['end'], hasCandidate: false, isSilent: true },
  iosxr: { closing: ['commit', 'end'], hasCandidate: true, isSilent: false },
  iosxe: { closing: ['end'], hasCandidate: false, isSilent: false },
};

export const OPENING = 'configure terminal';
export const NO_PAGING = 'terminal length 0';
export const PROMPT = /^([A-Za-z\d][\w.:/@-]*)(?:\([\w .:/-]*\))?[#>] ?$/;
export const PAGER = / ?<?-+ ?\(?more\b[^\n-]{0,12}-+>? ?$/i;
export const QUESTION = /(\[(confirm|yes|no|cancel|y\/n|yes\/no)\]|\((yes\/no|y\/n)[^)]*\))\s*[:?]?\s*$/i;
/** IOS XR asks these about a commit, and `no` leaves everything as it was. */
export const DECLINABLE = /proceed with this commit anyways?\?/i;

const BY_VERSION: [RegExp, Platform][] = [
  [/IOS.?XR/i, 'iosxr'],
  [/IOS/i, 'iosxe'],
  [/\bFRR/i, 'frr'],
];
/** `%BGP-5-ADJCHANGE` starts a log message, and no error. */
const ERROR =
  /^\s*(%(?!\s*(warning|info|note)\b|[\w-]+-\d-\w+ ?:)|command authorization failed|command rejected|authorization failed|access denied|error:|exiting: failed to connect|\w+ is (not|already) running|bad mask |inconsistent address and mask|syntax error|[^%]*' detected the '\w+' condition)|: (command )?not found$|failed to commit/i;
/** An error comes first or last. In between, a line that starts with `%` is part of a banner or a description. */
const ERROR_LINES = 4;

export function platformOf(device: DeviceSettings | undefined, osVersions: string[]): Platform | undefined {
  const implied = osVersions.map((version) => BY_VERSION.find(([name]) => name.test(version))?.[1]).find(Boolean);
  return device?.platform ?? implied;
}

export const wrapped = (commands: string[], platform: Platform): string[] => [
  OPENING,
  ...commands,
  ...DIALECTS[platform].closing,
];

/** What the device objects, if it does. */
export function errorIn(output: string, platform?: Platform): string | undefined {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const edges = [...lines.slice(0, ERROR_LINES), ...lines.slice(-1)];
  const error = edges.find((line) => ERROR.test(line.slice(0, 300)));
  return (error ?? (platform && DIALECTS[platform].isSilent ? lines[0] : undefined))?.trim();
}

/** An error must never be searched as if it were output, where it would mean "not found". */
export function checkedOutput(command: string, output: string): string {
  const error = errorIn(output);
  if (error) throw new DeviceError(`the device answered "${command}" with "${error}"`, { output });
  return output;
}

/** Of the lines that the device accepted, those that are in effect. */
export function appliedOf(accepted: string[], platform: Platform | undefined): string[] {
  if (!platform) return accepted;
  const { hasCandidate, closing } = DIALECTS[platform];
  // A workflow may commit part-way, and what follows its commit is only a candidate.
  const inEffect = hasCandidate ? accepted.slice(0, accepted.lastIndexOf('commit') + 1) : accepted;
  return inEffect.filter((line) => line !== OPENING && !closing.includes(line));
}

/** On a command line `?` asks for help and a tab completes, and the rest of the line still runs. */
export function requireTypable(lines: string[]): void {
  const line = lines.find((each) => /[?\p{Cc}]/u.test(each));
  if (line !== undefined)
    throw new DeviceError(`${JSON.stringify(line)} holds a ? or a control character, which a router would act on`);
}
