// Leaves out the findings that a vault's owners have accepted.

import { join } from 'node:path';
import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { orUndefined, TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { isObject, parseOrUndefined, prettyJson } from '../../base/json.ts';
import { escapeRegExp, plainText, plural } from '../../base/text.ts';
import { readKbSettings } from '../settings.ts';
import type { Vault } from '../vault/vault.ts';
import type { KbFinding } from './finding.ts';

const BASELINE = '.tend-baseline.json';
const VERSION = 1;

/** A finding is known by what it says, and not by its line, which any edit moves. */
const keyOf = ({ path, rule, message }: KbFinding): string =>
  `${path}: ${rule}: ${message.replace(/ Did you mean.*/, '')}`;

/** Returns whether `kb.unwritten` lists a link's target. In a name there, `*` stands for any text. */
export function unwrittenIn({ place }: Vault): (target: string) => boolean {
  const names = orUndefined(() => readKbSettings(place.root))?.unwritten ?? [];
  const patterns = names.map((name) => new RegExp(`^${name.split('*').map(escapeRegExp).join('.*')}(\\.md)?$`, 'i'));
  return (target) => patterns.some((pattern) => pattern.test(target));
}

export function withoutBaseline(vault: Vault, findings: KbFinding[]): KbFinding[] {
  const text = readText(join(vault.path, BASELINE), BASELINE);
  if (text === undefined) return findings;
  const stored = parseOrUndefined(plainText(text));
  if (!isObject(stored) || stored.version !== VERSION || !Array.isArray(stored.accepted))
    throw new TendError('this is no baseline that tend can read. Write it again with `tend kb lint --baseline`.', {
      place: { file: vault.fileOf(BASELINE) },
    });
  const accepted = new Set(stored.accepted);
  return findings.filter((finding) => !accepted.has(keyOf(finding)));
}

export function planBaseline(vault: Vault, findings: KbFinding[]): Plan<{ file: string }> {
  const file = vault.fileOf(BASELINE);
  const accepted = [...new Set(findings.map(keyOf))].sort();
  return {
    set: {
      title: 'accept the findings of the KB',
      changes: textChanges(vault.place.root, file, prettyJson({ version: VERSION, accepted })),
    },
    summary: `Accepted ${plural(findings.length, 'finding')} in ${file}. Only new ones are reported from now on.`,
    result: { file },
  };
}
