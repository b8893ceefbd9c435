import { collapseSpace, dayOf, kebabCase } from '../../base/text.ts';
import type { Settings } from '../files/config.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';
import { COMPONENTS, SEVERITIES, type Signature, type SignatureEvent } from '../schemas/signature.ts';
import { type Capture, patternFor, patternWithValues, type Sample } from './captures.ts';
import type { DraftSource } from './draft-source.ts';
import { logicIn, namesListedIn, repeatsIn, secondsIn } from './guide-fields.ts';

const CLEAR_WINDOW_SECONDS = 3600;
const LOGIC_WINDOW_SECONDS = 300;
/** This is the default author in the format's own tools. */
const AUTHOR = 'CX Intelligence Team';
/** Matches a location such as `0/RP0/CPU0`, which says where the fault is but not which component has it. */
const LOCATION = /\S*\d\/\S*/g;
/** The index is the syslog level, which counts from 0. */
const SEVERITY_BY_LEVEL = ['CRITICAL', 'CRITICAL', 'CRITICAL', 'MAJOR', 'WARNING'];
const COMPONENT_SYNONYMS: Record<string, string> = {
  LINK: 'INTERFACE',
  LINEPROTO: 'INTERFACE',
  POWER: 'PSU',
  TEMP: 'TEMPERATURE',
  TRANSCEIVER: 'OPTICS',
};

function firstNamed<Name extends string>(
  names: readonly Name[],
  ...texts: (string | null | undefined)[]
): Name | undefined {
  const words = texts
    .flatMap((text) => text?.toUpperCase().match(/ROUTE.PROCESSOR|[A-Z]+/g) ?? [])
    .map((word) => COMPONENT_SYNONYMS[word] ?? word.replace(' ', '_'));
  return words.find((word): word is Name => names.includes(word as Name));
}

/** Only these systems can be told from a line. A wrong guess would have the repair refused on the right device. */
const SYSTEMS: [name: string, marks: RegExp][] = [
  ['IOS-XR', /\b(?:RP|LC)\/\d+\/|%[\w-]+-\d-\w+ : /],
  ['FRR', /\[\w{5}-\w{5}\]/],
  ['Junos', /\b(?:rpd|mgd|chassisd|mib2d|bfdd|l2cpd)(?:\[\d+\]|:| \d+ [A-Z])/],
];
const systemsOf = (line: string): string[] =>
  SYSTEMS.flatMap(([name, marks]) => (marks.test(line) ? name : [])).slice(0, 1);

function eventOf(
  { line, message, mnemonic, captures }: Sample,
  at: number,
  names: Map<string, string>,
  name: string,
  { logic = '', timeWindow }: DraftSource,
): SignatureEvent {
  const repeats = repeatsIn(logic, `E${at + 1}`);
  const kept = captures.flatMap((capture) => names.get(capture.name) ?? []);
  const parameters = kept.map((variable, group) => ({
    type: 'extract_to_variable' as const,
    name: variable,
    source: `match.group(${group + 1})`,
  }));
  return {
    id: `E${at + 1}`,
    type: 'syslog',
    path: 'syslog',
    message_type: mnemonic ?? name,
    message_sample: line,
    evaluation: {
      type: 'regex',
      value: patternFor(message, captures, (pattern, capture) => (names.has(capture.name) ? `(${pattern})` : pattern)),
      ...(kept.length > 0 && { parameters }),
    },
    match_count: repeats?.count ?? 1,
    match_period: repeats ? (repeats.seconds ?? secondsIn(timeWindow) ?? LOGIC_WINDOW_SECONDS) : 0,
  };
}

/** The clear line may word its subject differently. A capture that has no namesake there is paired with one of its kind. */
function withNamesOf(raising: Sample, clearing: Sample): Sample {
  const lacksNamesake = (others: Capture[]) => (capture: Capture) =>
    capture.isSubject && !others.some(({ name }) => name === capture.name);
  const free = raising.captures.filter(lacksNamesake(clearing.captures));
  const captures = clearing.captures.map((capture) => {
    const at = lacksNamesake(raising.captures)(capture) ? free.findIndex(({ kind }) => kind === capture.kind) : -1;
    return { ...capture, name: (at >= 0 && free.splice(at, 1)[0]?.name) || capture.name };
  });
  return { ...clearing, captures };
}

function clearEventOf(
  sample: Sample,
  names: Map<string, string>,
  { recoveryWindow }: DraftSource,
): SignatureEvent['clear_event'] {
  const shared = sample.captures.flatMap(({ name }) => names.get(name) ?? []);
  return {
    pattern: patternWithValues(sample, names),
    lookback_period: secondsIn(recoveryWindow) ?? CLEAR_WINDOW_SECONDS,
    ...(shared.length > 0 && { correlation_variables: shared }),
  };
}

function logicOf(
  { logic: written = '', timeWindow }: DraftSource,
  ids: string[],
): Omit<Signature['conditions'], 'events'> {
  const logic = logicIn(written, ids) ?? ids.join(' OR ');
  const window =
    secondsIn(timeWindow) ?? (logic.includes('AND') ? (secondsIn(written) ?? LOGIC_WINDOW_SECONDS) : undefined);
  return { logic, logic_lookback_time: window };
}

/** Drafts a signature. `names` maps the offered name of each chosen capture to its variable. */
export function draftSignature(
  draftSource: DraftSource,
  name: string,
  names: Map<string, string>,
  { defaults, workspace }: Settings,
  now: Date,
): Signature {
  const [first] = draftSource.samples;
  const events = draftSource.samples.map((sample, at) => eventOf(sample, at, names, name, draftSource));
  if (events[0] && first && draftSource.recovery)
    events[0].clear_event = clearEventOf(withNamesOf(first, draftSource.recovery), names, draftSource);
  const component =
    firstNamed(COMPONENTS, draftSource.component, first?.mnemonic, name, first?.message.replace(LOCATION, '')) ??
    'UNKNOWN';
  const level = SEVERITY_BY_LEVEL[Number(/-(\d)-/.exec(first?.mnemonic ?? '')?.[1])];
  const tags = [
    ...(defaults?.tags ?? []),
    workspace?.customer ?? '',
    component === 'UNKNOWN' ? '' : component,
    'syslog',
  ].map(kebabCase);
  const overview = collapseSpace(draftSource.overview ?? '');
  const nonEmpty = (list: string[] | undefined | null): string[] | undefined => (list?.length ? list : undefined);
  return {
    schema_version: '0.0.1',
    metadata: {
      name,
      id: `FS${DRAFT_NUMBER}`,
      alert_def_id: `AD${DRAFT_NUMBER}`,
      version: '1.0.0',
      description: overview.length >= 10 ? overview : `Detects the message ${first?.mnemonic ?? name}.`,
      severity: firstNamed(SEVERITIES, draftSource.severity, defaults?.severity, level) ?? 'WARNING',
      component,
      created_date: dayOf(now),
      modified_date: dayOf(now),
      author: defaults?.author || AUTHOR,
      tags: [...new Set(tags.filter((tag) => /^[a-z]/.test(tag)))],
      product_ids: nonEmpty(namesListedIn(draftSource.products)) ?? nonEmpty(defaults?.platforms),
      os_versions:
        nonEmpty(namesListedIn(draftSource.systems)) ??
        nonEmpty(defaults?.os_types) ??
        nonEmpty(systemsOf(first?.line ?? '')),
      repair_action_workflow_ref: `${name}_REPAIR`,
    },
    conditions: {
      ...logicOf(
        draftSource,
        events.map(({ id }) => id),
      ),
      events: events.map((event) => ({ event })),
    },
  };
}
