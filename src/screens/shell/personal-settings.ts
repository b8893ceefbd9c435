import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Finding } from '../../base/findings.ts';
import { host } from '../../base/host.ts';
import type { Colors } from '../../ui/theme.ts';

/** This is one line of the `keys` section. */
export interface Rebinding {
  /** The section is a screen's name, or `everywhere`. */
  section: string;
  name: string;
  keys: string[];
  line: number;
  column: number;
}

export interface PersonalSettings {
  file: string;
  mouse: boolean;
  colors: Partial<Colors>;
  rebindings: Rebinding[];
  /** A setting that has a finding is ignored, and the others still apply. */
  findings: Finding[];
}

export const defaultSettings = (file: string): PersonalSettings => ({
  file,
  mouse: true,
  colors: {},
  rebindings: [],
  findings: [],
});

/** Reads the settings that belong to the person and not to a repository. Most people have none, and then no parser is loaded. */
export async function readPersonalSettings(): Promise<PersonalSettings> {
  const { XDG_CONFIG_HOME, HOME } = host().env;
  const usual = join(XDG_CONFIG_HOME || join(HOME || homedir(), '.config'), 'tend', 'config.yml');
  const file = [usual, usual.replace(/yml$/, 'yaml')].find((path) => existsSync(path));
  if (!file) return defaultSettings(usual);
  return (await import('./settings-file.ts')).readSettingsFile(defaultSettings(file));
}
