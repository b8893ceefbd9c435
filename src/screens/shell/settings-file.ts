import { foregroundColorNames } from 'chalk';
import { attempt, TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { findingFrom, sortFindings } from '../../base/findings.ts';
import { isObject, type MaybeJson } from '../../base/json.ts';
import { plainText } from '../../base/text.ts';
import { type Path, readYaml } from '../../base/yaml.ts';
import { DEFAULT_COLORS } from '../../ui/theme.ts';
import { SCREEN_NAMES } from '../registry.ts';
import { EVERYWHERE, unknownName } from './keymap.ts';
import type { PersonalSettings } from './personal-settings.ts';

const MAX_BYTES = 256 * 1024;
const SECTIONS = ['version', 'mouse', 'colors', 'keys'];
const NAMED_KEYS =
  'enter space tab shift+tab escape backspace delete up down left right home end pageup pagedown'.split(' ');
/** The help and the manual spell some keys in these ways. */
const OTHER_SPELLINGS: Record<string, string> = {
  esc: 'escape',
  return: 'enter',
  pgup: 'pageup',
  pgdn: 'pagedown',
  '↑': 'up',
  '↓': 'down',
  '←': 'left',
  '→': 'right',
  ' ': 'space',
};
/** Ctrl-C always quits, and a terminal sends the others as Backspace, Tab and Enter. */
const UNBINDABLE = /^ctrl\+[chijm]$/;

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '');

/** Returns the decoder's name for a key as a person wrote it. */
function parseKey(written: string): string | undefined {
  if ([...written].length === 1) return OTHER_SPELLINGS[written] ?? written;
  const name = written.toLowerCase().replace(/^(ctrl|alt|shift)[-+ ]/, '$1+');
  if (/^(ctrl|alt)\+[a-z]$/.test(name)) return name;
  return NAMED_KEYS.find((known) => known === (OTHER_SPELLINGS[name] ?? name));
}

/** Accepts `blueBright`, `bright blue` and `blue-bright` alike. */
function parseColor(written: string): (typeof foregroundColorNames)[number] | undefined {
  const wanted = lettersOf(written).replace(/^bright(.+)/, '$1bright');
  return foregroundColorNames.find((name) => name.toLowerCase() === wanted);
}

/** Fills the settings from their file. A mistake becomes a finding, and never keeps the workbench from opening. */
export function readSettingsFile(settings: PersonalSettings): PersonalSettings {
  const { file, findings } = settings;
  const yaml = attempt(() => readYaml(plainText(readText(file, file, MAX_BYTES) ?? ''), file));
  if (yaml instanceof TendError) return { ...settings, findings: [findingFrom(yaml, file)] };

  const report = (path: Path, message: string, position = yaml.positionOf(path, true)): void =>
    void findings.push({
      severity: 'error',
      rule: 'invalid-settings',
      file,
      line: position.line,
      column: position.column,
      message,
    });
  /** Returns a mapping's entries under the names that `known` spells, and reports the others. */
  const entriesAt = (
    path: string[],
    value: MaybeJson,
    noun: string,
    known?: string[],
  ): [string, MaybeJson, string[]][] => {
    if (value === null || value === undefined) return [];
    if (!isObject(value)) report(path, `${path.join('.') || 'The file'} must be lines of "name: value".`);
    return Object.entries(isObject(value) ? value : {}).flatMap(([written, item]) => {
      const name = known
        ? known.find((each) => lettersOf(each) === lettersOf(written.replace('colour', 'color')))
        : written;
      if (name === undefined) report([...path, written], unknownName(noun, written, known ?? []));
      return name === undefined ? [] : [[name, item, [...path, written]]];
    });
  };

  const readColors = (path: string[], value: MaybeJson): void => {
    for (const [role, written, at] of entriesAt(path, value, 'colour setting', Object.keys(DEFAULT_COLORS))) {
      const color = parseColor(String(written));
      if (color) Object.assign(settings.colors, { [role]: color });
      else
        report(
          at,
          `${unknownName('colour', String(written), foregroundColorNames)} Only the terminal's own 16 are used.`,
        );
    }
  };
  const readKeys = (section: string, path: string[], value: MaybeJson): void => {
    for (const [name, written, at] of entriesAt(path, value, 'action')) {
      const spellings = [written ?? []].flat().map(String);
      const keys = spellings.flatMap((spelling) => parseKey(spelling) ?? []);
      const unknown = spellings.find((spelling) => !parseKey(spelling));
      const reserved = keys.find((key) => UNBINDABLE.test(key));
      if (unknown !== undefined)
        report(
          at,
          `There is no key "${unknown}". Write a character, ctrl+x, alt+x or one of: ${NAMED_KEYS.join(', ')}.`,
        );
      else if (reserved) report(at, `${reserved} cannot be bound: it quits, or a terminal sends it as another key.`);
      else
        settings.rebindings.push({
          section,
          name: name.toLowerCase().replace(/[_ ]/g, '-'),
          keys,
          ...yaml.positionOf(at, true),
        });
    }
  };

  for (const duplicate of yaml.duplicateKeys) report([], `${duplicate.key} is set twice.`, duplicate);
  for (const [name, value, at] of entriesAt([], yaml.data, 'setting', SECTIONS)) {
    if (name === 'version' && value !== 1) report(at, 'This release reads version 1.');
    if (name === 'mouse' && typeof value === 'boolean') settings.mouse = value;
    else if (name === 'mouse') report(at, 'mouse must be true or false.');
    if (name === 'colors') readColors(at, value);
    if (name !== 'keys') continue;
    for (const [section, bindings, path] of entriesAt(at, value, 'screen', [EVERYWHERE, ...SCREEN_NAMES]))
      readKeys(section, path, bindings);
  }
  return { ...settings, findings: sortFindings(findings) };
}
