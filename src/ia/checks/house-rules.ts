import { orUndefined } from '../../base/errors.ts';
import { own } from '../../base/json.ts';
import { type Artifact, isNamedKind, metadataOf, TYPES } from '../files/artifact.ts';
import type { Settings } from '../files/config.ts';
import { hasSection } from '../files/guide.ts';
import { CONFIG } from '../files/places.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import { search } from '../patterns/search.ts';
import type { Report } from './report.ts';

const FIELDS = {
  severity: 'severity',
  platforms: 'product_ids',
  component: 'component',
  os_types: 'os_types',
} as const;

/** Returns whether `value` matches the product. A product id may be a pattern, such as `ASR 9000.*`. */
function matchesProduct(value: string, product: string): boolean {
  return orUndefined(() => search(compilePattern(value, true), product)) !== undefined;
}

/** Checks an artifact against the rules that the workspace sets in `ia-config.yml`. */
export function checkHouseRules(artifact: Artifact, settings: Settings, report: Report): void {
  const { kind, name = '', guide } = artifact;
  if (!isNamedKind(kind)) return;
  const layers = [settings.rules, settings.artifact_rules?.[TYPES[kind].key]];
  const { metadata, path } = metadataOf(artifact);
  for (const section of guide ? layers.flatMap((rules) => rules?.required_sections ?? []) : []) {
    if (guide && !hasSection(guide, section)) report.note('house-rule', 1, `${CONFIG} requires the section ${section}`);
  }
  if (!metadata) return;
  for (const [key, field] of Object.entries(FIELDS) as [keyof typeof FIELDS, string][]) {
    const lists = layers.map((rules) => rules?.allowed_values?.[key] ?? []).filter((list) => list.length > 0);
    for (const [at, value] of [own(metadata, field) ?? []].flat().map(String).entries()) {
      const fits = (allowed: string): boolean =>
        allowed.toLowerCase() === value.toLowerCase() || (key === 'platforms' && matchesProduct(value, allowed));
      const violated = lists.find((list) => !list.some(fits));
      if (violated)
        report.warning(
          'not-allowed',
          [...path, field, at],
          `${CONFIG} allows ${violated.join(', ')}, but not ${value}`,
        );
    }
  }
  for (const field of layers.flatMap((rules) => rules?.required_fields ?? [])) {
    if (own(metadata, field) === undefined) report.note('house-rule', path, `${CONFIG} requires the field ${field}`);
  }
  const prefix = layers[1]?.naming_prefix || layers[0]?.naming_prefix;
  if (prefix && !name.startsWith(prefix))
    report.note('house-rule', [...path, 'name'], `${CONFIG} requires names that start with ${prefix}`);
}
