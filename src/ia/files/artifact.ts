import type * as z from 'zod';
import { attempt, TendError } from '../../base/errors.ts';
import { type Finding, findingFrom } from '../../base/findings.ts';
import { isObject, type Json, type MaybeJson, own } from '../../base/json.ts';
import { schemaFindings } from '../../base/schema-messages.ts';
import { type Path, readYaml, type YamlFile } from '../../base/yaml.ts';
import { type Bundle, bundleSchema, runnableBundleSchema } from '../schemas/bundle.ts';
import { type GroupSettings, groupSettingsSchema } from '../schemas/group-settings.ts';
import { OLDER_SPELLINGS } from '../schemas/older.ts';
import { type Signature, signatureSchema } from '../schemas/signature.ts';
import { type Workflow, workflowSchema } from '../schemas/workflow.ts';
import { type Guide, readGuide } from './guide.ts';

export const TYPES = {
  FS: { key: 'fault_signature', label: 'Fault Signature' },
  RG: { key: 'remediation_guide', label: 'Remediation Guide' },
  RAW: { key: 'repair_action_workflow', label: 'Repair Action Workflow' },
  CL: { key: 'collection_list', label: 'Diagnostic Data Collection List' },
  PARSE: { key: 'parser', label: 'Diagnostic Data Parser' },
  HCR: { key: 'health_check_rule', label: 'Health Check Rule' },
};

export type Kind = keyof typeof TYPES | 'bundle' | 'settings';

/** Returns whether files of this kind have a name and an id, and so a place in the index. */
export const isNamedKind = (kind: Kind | undefined): kind is keyof typeof TYPES =>
  kind !== undefined && Object.hasOwn(TYPES, kind);

/**
 * An artifact is one parsed file. Its typed content is set only if it fits its schema, and otherwise `findings` says
 * why.
 */
export interface Artifact {
  file: string;
  kind: Kind | undefined;
  id: string | undefined;
  name: string | undefined;
  text: string;
  findings: Finding[];
  /** Creates a finding at a YAML path or a line number in this file. */
  findingAt(severity: Finding['severity'], rule: string, place: Path | number, message: string): Finding;
  /** This is the parsed YAML, whether or not it fits the schema. */
  data?: Json;
  signature?: Signature;
  workflow?: Workflow;
  bundle?: Bundle;
  guide?: Guide;
  settings?: GroupSettings;
  /** For a workflow, this is the `tend.yml` beside it, even if that cannot be read. */
  settingsFile?: Artifact;
}

const KINDS_BY_NAME: [RegExp, Kind][] = [
  [/_REPAIR$/, 'RAW'],
  [/_GUIDE$/, 'RG'],
  [/^PARSE_/, 'PARSE'],
  [/_HEALTH_(CHECK|RULE)$/, 'HCR'],
  [/_(DIAGNOSTICS|COLLECTION|DATA)$/, 'CL'],
];
const KINDS_BY_KEYS: [string[], Kind][] = [
  [['workflow'], 'RAW'],
  [['diagnosis_steps'], 'RG'],
  [['repair_steps'], 'RG'],
  [['collections'], 'CL'],
  [['parser', 'output'], 'PARSE'],
  [['requires', 'actions'], 'HCR'],
];

export const isBundlePath = (file: string): boolean => /\.tests\.ya?ml$/.test(file);

export const isSettingsPath = (file: string): boolean => /(^|\/)tend\.ya?ml$/.test(file);

function kindOfPath(file: string): Kind | undefined {
  if (isSettingsPath(file)) return 'settings';
  return isBundlePath(file) ? 'bundle' : undefined;
}

export function kindOfId(text: string): Kind | undefined {
  return /^(FS|RAW|RG|CL|PARSE|HCR)\d{6}(?!\d)/.exec(text)?.[1] as Kind | undefined;
}

function identify(data: Json, file: string): Pick<Artifact, 'kind' | 'id' | 'name'> {
  const firstText = (...values: MaybeJson[]): string | undefined => values.find((value) => typeof value === 'string');
  const inWorkflow = own(own(data, 'workflow'), 'metadata');
  const metadata = own(data, 'metadata');
  const id = firstText(own(data, 'id'), own(inWorkflow, 'id'), own(metadata, 'id'));
  const name = firstText(own(inWorkflow, 'name'), own(metadata, 'name'), own(data, 'name'));
  const byName = KINDS_BY_NAME.find(([pattern]) => pattern.test(name ?? ''))?.[1];
  const byKeys = own(own(data, 'conditions'), 'events')
    ? 'FS'
    : KINDS_BY_KEYS.find(([keys]) => keys.every((key) => own(data, key)))?.[1];
  return { id, name, kind: kindOfPath(file) ?? kindOfId(id ?? '') ?? byName ?? byKeys };
}

function withContent(artifact: Artifact, yaml: YamlFile): Artifact {
  const { file, findings, findingAt } = artifact;
  const parsed = <Value>(schema: z.ZodType<Value>): Value | undefined => {
    const { data, error } = schema.safeParse(yaml.data);
    if (error) for (const finding of schemaFindings(error, yaml, file, OLDER_SPELLINGS)) findings.push(finding);
    return data;
  };
  for (const { key, ...position } of yaml.duplicateKeys) {
    findings.push({
      severity: 'warning',
      rule: 'duplicate-key',
      file,
      ...position,
      message: `"${key}" appears twice, and only this one is used.`,
    });
  }
  const identity = identify(yaml.data, file);
  const { kind = artifact.kind } = identity;
  const known = { ...artifact, ...identity, kind, data: yaml.data };
  if (kind === 'settings') known.settings = yaml.data === null ? {} : parsed(groupSettingsSchema);
  else if (!isObject(yaml.data)) findings.push(findingAt('error', 'not-a-mapping', 1, 'the file must hold a mapping'));
  else if (!identity.kind)
    findings.push(
      findingAt(
        'error',
        'unknown-kind',
        1,
        'this file is not a signature, a workflow or another artifact: it has no id such as FS000001',
      ),
    );
  else if (kind === 'RG')
    findings.push(
      findingAt('error', 'unsupported-guide', 1, 'a guide in YAML is no longer supported. Write it in Markdown'),
    );
  else if (kind === 'FS') known.signature = parsed(signatureSchema);
  else if (kind === 'RAW') known.workflow = parsed(workflowSchema)?.workflow;
  else if (kind === 'bundle') known.bundle = parsed(bundleSchema) ?? runnableBundleSchema.safeParse(yaml.data).data;
  return known;
}

/** Parses one file. Bad content becomes a finding and never throws, so that the other files still load. */
export function readArtifact(file: string, read: () => string): Artifact {
  let yaml: YamlFile | undefined;
  const findingAt: Artifact['findingAt'] = (severity, rule, place, message) => {
    const position =
      typeof place === 'number' ? { line: place, column: 1 } : (yaml?.positionOf(place) ?? { line: 1, column: 1 });
    return { severity, rule, file, ...position, message: `${message}.` };
  };
  const kind = kindOfPath(file) ?? kindOfId(file.slice(file.lastIndexOf('/') + 1));
  const artifact: Artifact = { file, kind, id: undefined, name: undefined, text: '', findings: [], findingAt };
  const loaded = attempt((): Artifact => {
    artifact.text = read();
    if (file.endsWith('.md')) {
      const guide = readGuide(artifact.text);
      return { ...artifact, kind: 'RG', id: guide.header.RG?.id, name: guide.title, guide };
    }
    yaml = readYaml(artifact.text, file);
    return withContent(artifact, yaml);
  });
  return loaded instanceof TendError ? { ...artifact, findings: [findingFrom(loaded, file)] } : loaded;
}

/** Returns an artifact's metadata and its YAML path. Health artifacts keep these fields at the root. */
export function metadataOf({ kind, data }: Artifact): { metadata: MaybeJson; path: string[] } {
  let path: string[] = [];
  if (kind === 'FS') path = ['metadata'];
  else if (kind === 'RAW') path = ['workflow', 'metadata'];
  return { metadata: path.reduce<MaybeJson>(own, data), path };
}

/** Counts the numbered questions in the comment block at the top of a generated file. */
export function countDesignQuestions(text: string): number {
  const lines = text.split('\n');
  const title = lines.findIndex((line) => line.includes('OPEN DESIGN QUESTIONS'));
  const rest = title < 0 ? [] : lines.slice(title + 1);
  const end = rest.findIndex((line) => line.startsWith('# ─') || (line.trim() !== '' && !line.startsWith('#')));
  return rest.slice(0, end < 0 ? undefined : end).filter((line) => /^#\s+\d+\./.test(line)).length;
}
