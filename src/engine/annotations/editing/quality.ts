import { isObject, type MaybeJson } from '../../../base/json.ts';
import type { NodeStatus } from '../freshness/catalog.ts';
import { splitMarkers } from '../store/markers.ts';
import type { Entry } from '../store/schema.ts';

const WEIGHTS = {
  summary: 1,
  keyExports: 1.5,
  assumptions: 0.5,
  sideEffects: 1,
  risks: 1,
  patterns: 1,
  flowDescription: 1,
  invariants: 1,
  extensionPoints: 0.5,
  integrationPoints: 1,
  stateShape: 1,
  dataFlow: 2,
  envDependencies: 1,
};
const TIERS = [
  [8, 'comprehensive'],
  [5, 'detailed'],
  [2, 'basic'],
] as const;
const SHORT_SUMMARY = 20;

/** These fields are recommended for each kind of module, in addition to the summary. */
const RECOMMENDED = {
  generic: ['keyExports', 'assumptions'],
  types: ['keyExports'],
  ui: ['assumptions', 'sideEffects', 'stateShape'],
  'api-handler': ['flowDescription', 'sideEffects', 'risks', 'assumptions'],
  adapter: ['assumptions', 'sideEffects', 'patterns', 'integrationPoints'],
  'service-mgr': ['assumptions', 'sideEffects', 'risks', 'invariants'],
  infra: ['assumptions', 'sideEffects', 'risks'],
  'runtime-resource': ['assumptions', 'sideEffects', 'risks'],
  template: ['assumptions', 'dataFlow', 'risks'],
  domain: ['assumptions', 'invariants', 'integrationPoints', 'extensionPoints'],
};

export type ModuleKind = keyof typeof RECOMMENDED;

const KINDS_BY_ID: [RegExp, ModuleKind][] = [
  [/^infra:/, 'infra'],
  [/^template:/, 'template'],
  [/^domain:/, 'domain'],
  [/^resource:/, 'runtime-resource'],
  [/\/(routes?|handlers?|controllers?|api)(\/|$)|[._-](handler|controller)$/i, 'api-handler'],
  [/(adapter|client|gateway|provider|repository)[^/]*$/i, 'adapter'],
  [/(service|manager)[^/]*$/i, 'service-mgr'],
];

export function moduleKindOf({ id, node }: NodeStatus): ModuleKind {
  if (node && /\.([jt]sx|vue|svelte)$/.test(node.file)) return 'ui';
  const exports = node?.outline.exports ?? [];
  if (exports.length > 0 && exports.every(({ kind }) => kind === 'type' || kind === 'interface')) return 'types';
  return KINDS_BY_ID.find(([pattern]) => pattern.test(id))?.[1] ?? 'generic';
}

export function recommendedFields(status: NodeStatus): string[] {
  return RECOMMENDED[moduleKindOf(status)];
}

export function isFilled(value: MaybeJson): boolean {
  return isObject(value) || Array.isArray(value) ? Object.keys(value).length > 0 : Boolean(value);
}

export function scoreOf(entry: Entry | undefined): number {
  const annotation = splitMarkers(entry).content?.annotation ?? {};
  const counts = (field: string): boolean =>
    field === 'summary' ? String(annotation.summary ?? '').length > SHORT_SUMMARY : isFilled(annotation[field]);
  return Math.min(
    10,
    Object.entries(WEIGHTS).reduce((sum, [field, weight]) => sum + (counts(field) ? weight : 0), 0),
  );
}

export function tierOf(score: number): string {
  return TIERS.find(([least]) => score >= least)?.[1] ?? 'minimal';
}
