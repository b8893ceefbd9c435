import { posix } from 'node:path';
import { groupBy } from '../../base/groups.ts';
import { type JsonObject, listOf, type MaybeJson, objectFrom, own, ownAt } from '../../base/json.ts';
import { compareText } from '../../base/text.ts';
import { type Artifact, countDesignQuestions, isNamedKind, metadataOf, TYPES } from '../files/artifact.ts';
import { findSection, firstParagraph, SECTIONS } from '../files/guide.ts';
import { artifactsOf, type Library } from '../files/library.ts';
import { PUBLISHED } from '../files/places.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';

const MAX_DESCRIPTION = 300;
const MAX_SAMPLE = 500;

/** An entry is one item of `index.json`. Its keys are in the order that the format uses. */
export type Entry = {
  id: string;
  name: string;
  type: string;
  type_label: string;
  version: string;
  group: string;
  alert_def_id: string;
  file: string;
  description: string;
  severity: string;
  component: string;
  product_ids: string[];
  os_versions: string[];
  tags: string[];
  created_date: string;
  modified_date: string;
  design_questions: number;
  syslog_mnemonics?: string[];
  regex_patterns?: string[];
  message_samples?: string[];
  symptoms?: string[];
  linked_artifacts?: JsonObject;
  members?: JsonObject;
};

const asText = (value: MaybeJson): string => (value === null || typeof value === 'object' ? '' : String(value ?? ''));

function truncate(text: string, maxLength: number): string {
  const points = [...text.trim()];
  return points.length > maxLength ? `${points.slice(0, maxLength).join('').trimEnd()}...` : points.join('');
}

function fieldsForKind({ kind, name = '', data, guide }: Artifact): Partial<Entry> {
  if (guide) {
    const { FS, RAW } = guide.header;
    return {
      symptoms: [],
      linked_artifacts: objectFrom([
        ['fault_signature', FS?.id],
        ['repair_action_workflow', RAW?.id],
      ]),
    };
  }
  const base = name.replace(/_REPAIR$/, '');
  if (kind === 'RAW') return { linked_artifacts: { fault_signature: base, remediation_guide: `${base}_GUIDE` } };
  if (kind !== 'FS') return { linked_artifacts: {} };
  const events = listOf(own(own(data, 'conditions'), 'events')).map((item) => own(item, 'event'));
  const fromEvents = (...path: string[]): string[] =>
    events.map((event) => asText(ownAt(event, ...path))).filter(Boolean);
  const workflow = asText(own(own(data, 'metadata'), 'repair_action_workflow_ref'));
  return {
    syslog_mnemonics: fromEvents('message_type'),
    regex_patterns: fromEvents('evaluation', 'value'),
    message_samples: fromEvents('message_sample').map((sample) => truncate(sample, MAX_SAMPLE)),
    linked_artifacts: { ...(workflow && { repair_action_workflow: workflow }), remediation_guide: `${name}_GUIDE` },
  };
}

function entryOf(artifact: Artifact): Entry[] {
  const { kind, id = '', name, file, text, guide } = artifact;
  if (!isNamedKind(kind) || !name || id.endsWith(DRAFT_NUMBER)) return [];
  const metadata = kind === 'FS' || kind === 'RAW' ? metadataOf(artifact).metadata : undefined;
  const field = (key: string): string => asText(own(metadata, key));
  const list = (key: string): string[] => listOf(own(metadata, key)).map(asText);
  const group = posix.basename(posix.dirname(file));
  const description = guide
    ? firstParagraph(guide, findSection(guide.sections, SECTIONS.overview))
    : field('description');
  const entry = {
    id,
    name,
    type: TYPES[kind].key,
    type_label: TYPES[kind].label,
    version: field('version'),
    group,
    alert_def_id: guide?.header.AD?.id ?? (field('alert_def_id') || (/^AD\d{6}/.exec(group)?.[0] ?? '')),
    file,
    description: truncate(description, MAX_DESCRIPTION),
    severity: field('severity'),
    component: field('component'),
    product_ids: list('product_ids'),
    os_versions: list('os_versions'),
    tags: list('tags'),
    created_date: field('created_date'),
    modified_date: field('modified_date'),
    design_questions: guide ? 0 : countDesignQuestions(text),
  };
  return [{ ...entry, ...fieldsForKind(artifact) }];
}

function alertEntry(id: string, members: Entry[]): Entry[] {
  const [fs, rg, raw] = (['FS', 'RG', 'RAW'] as const).map((kind) =>
    members.find(({ type }) => type === TYPES[kind].key),
  );
  const lead = fs ?? rg ?? raw ?? members[0];
  if (!lead) return [];
  const { syslog_mnemonics, regex_patterns, message_samples, symptoms, linked_artifacts, ...common } = lead;
  const entry = {
    ...common,
    id,
    type: 'alert_definition',
    type_label: 'Alert Definition',
    version: fs?.version ?? '',
    file: posix.dirname(lead.file),
    description: fs?.description || rg?.description || raw?.description || '',
    design_questions: 0,
    members: { fault_signature: fs?.id ?? '', remediation_guide: rg?.id ?? '', repair_action_workflow: raw?.id ?? '' },
  };
  return [entry];
}

function statsOf(entries: Entry[]): JsonObject {
  const countBy = (key: 'type' | 'severity' | 'component'): JsonObject => {
    const counts = new Map<string, number>();
    for (const entry of entries) if (entry[key]) counts.set(entry[key], (counts.get(entry[key]) ?? 0) + 1);
    return objectFrom(counts);
  };
  const distinct = (values: string[]): string[] => [...new Set(values)].sort();
  return {
    total: entries.length,
    groups: distinct(entries.map(({ group }) => group)).length,
    by_type: countBy('type'),
    by_severity: countBy('severity'),
    by_component: countBy('component'),
    platforms: distinct(entries.flatMap(({ product_ids }) => product_ids)),
    syslog_mnemonics: distinct(entries.flatMap(({ syslog_mnemonics = [] }) => syslog_mnemonics)),
  };
}

/** A listing is what the index and the checks across groups need of one file. */
export interface Listing extends Pick<Artifact, 'file' | 'kind' | 'id' | 'name'> {
  isGuide: boolean;
  entries: Entry[];
}

export function listingOf(artifact: Artifact): Listing {
  const { file, kind, id, name, guide } = artifact;
  return { file, kind, id, name, isGuide: Boolean(guide), entries: entryOf(artifact) };
}

export interface Index {
  artifacts: Entry[];
  stats: JsonObject;
  /** These files are not indexed, because they cannot be read or have no name or number. */
  skipped: string[];
}

/** Returns the parts of `index.json` that are derived from the published files. */
export const indexOf = (library: Library): Index => indexFrom(artifactsOf(library).map(listingOf));

export function indexFrom(listings: Listing[]): Index {
  const files = listings
    .filter(({ file, kind }) => file.startsWith(`${PUBLISHED}/`) && kind !== 'bundle' && kind !== 'settings')
    .sort((a, b) => Number(a.isGuide) - Number(b.isGuide) || compareText(a.file, b.file));
  const entries = files.flatMap((listing) => listing.entries);
  const byAlert = groupBy(entries, ({ alert_def_id }) => alert_def_id);
  const alerts = [...byAlert.keys()]
    .filter(Boolean)
    .sort()
    .flatMap((id) => alertEntry(id, byAlert.get(id) ?? []));
  const artifacts = [...alerts, ...entries];
  const listed = new Set(entries.map(({ file }) => file));
  return {
    artifacts,
    stats: statsOf(artifacts),
    skipped: files.map(({ file }) => file).filter((file) => !listed.has(file)),
  };
}
