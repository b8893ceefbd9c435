import { orNothing } from '../../base/errors.ts';
import { own } from '../../base/json.ts';
import { type Artifact, metadataOf, TYPES } from '../files/artifact.ts';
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

/** A product id may be a pattern, such as `ASR 9000.*`. */
function namesProduct(value: string, product: string): boolean {
  return orNothing(() => search(compilePattern(value, true), product)) !== undefined;
}

/** The rules that a workspace sets itself in its settings. */
export function checkHouseRules(artifact: Artifact, settings: Settings, report: Report): void {
  const { kind, name = '', guide } = artifact;
  if (!kind || kind === 'bundle') return;
  const layers = [settings.rules, settings.artifact_rules?.[TYPES[kind].key]];
  const { metadata, path } = metadataOf(artifact);
  for (const section of guide ? layers.flatMap((rules) => rules?.required_sections ?? []) : []) {
    if (guide && !hasSection(guide, section)) report.note('house-rule', 1, `${CONFIG} asks for a section ${section}`);
  }
  if (!metadata) return;
  for (const [key, field] of Object.entries(FIELDS) as [keyof typeof FIELDS, string][]) {
    const lists = layers.map((rules) => rules?.allowed_values?.[key] ?? []).filter((list) => list.length > 0);
    for (const [at, value] of [own(metadata, field) ?? []].flat().map(String).entries()) {
      const fits = (allowed: string): boolean =>
        allowed.toLowerCase() === value.toLowerCase() || (key === 'platforms' && namesProduct(value, allowed));
      const refusing = lists.find((list) => !list.some(fits));
      if (refusing)
        report.warning(
          'not-allowed',
          [...path, field, at],
          `${CONFIG} allows ${refusing.join(', ')}, and not ${value}`,
        );
    }
  }
  for (const field of layers.flatMap((rules) => rules?.required_fields ?? [])) {
    if (own(metadata, field) === undefined) report.note('house-rule', path, `${CONFIG} asks for the field ${field}`);
  }
  const prefix = layers[1]?.naming_prefix || layers[0]?.naming_prefix;
  if (prefix && !name.startsWith(prefix))
    report.note('house-rule', [...path, 'name'], `${CONFIG} asks for names that start with ${prefix}`);
}
