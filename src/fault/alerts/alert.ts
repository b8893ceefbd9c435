import { TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { isObject, type Json, type JsonObject, type MaybeJson, objectFrom, own } from '../../base/json.ts';
import { parseStrictJson } from '../../base/strict-json.ts';
import { plainText } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import { MODES, type Mode } from '../../kb/search/query.ts';

export const MAX_ALERT_BYTES = 1024 * 1024;

const REMEDIATION_MODES = ['strict', 'hybrid-reasoning'];
const ENVELOPE = ['incident_id', 'alert_def_id', 'device_name', 'system', 'mode'];
const FROM_SPLUNK = ['sid', 'search_name', 'app', 'owner', 'results_link'];
/** Ids and device names become part of file names, so they must be short and never a path, option or hidden file. */
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.:@#+-]*$/u;
const MAX_NAME_BYTES = 100;

/** An alert after normalisation. Its keys are those of the original relay. */
export interface Alert {
  incident_id: string;
  alert_def_id: string;
  device_hostname: string;
  mode: string;
  alert_vars: JsonObject;
  raw_message: string | null;
  kb_query_mode?: Mode;
  /** This says how the alert arrived, unless it was posted in Splunk's form. */
  via?: string;
}

let lastId = { seconds: 0, count: 0 };
/** In a storm, ids run at most this far ahead of the clock, and are then numbered. */
const MAX_AHEAD_SECONDS = 60;

/** Returns an id that is unique within this process, even if several alerts arrive in the same second. */
function newIncidentId(now: number): string {
  const seconds = Math.max(Math.floor(now / 1000), lastId.seconds + 1);
  lastId = seconds > now / 1000 + MAX_AHEAD_SECONDS ? { ...lastId, count: lastId.count + 1 } : { seconds, count: 1 };
  return `INC-${isoTime(lastId.seconds * 1000).replace(/[-:]/g, '')}${lastId.count > 1 ? `-${lastId.count}` : ''}`;
}

/** Returns the first value that is not absent, null or blank, as trimmed text. */
function firstText(field: string, ...values: MaybeJson[]): string | undefined {
  for (const value of values) {
    const single = Array.isArray(value) && value.length === 1 ? value[0] : value;
    if (typeof single === 'object' && single !== null) throw new TendError(`Fault alert ${field} must be one text`);
    const text = String(single ?? '').trim();
    if (text) return text;
  }
  return undefined;
}

export function checkedName(field: string, name: string): string {
  if (NAME.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES) return name;
  throw new TendError(
    `${field} ${JSON.stringify(name.slice(0, 40))} must be at most ${MAX_NAME_BYTES} letters, digits or . _ - : @ # +, and start with a letter or digit`,
  );
}

function choiceOf<Choice extends string>(field: string, choices: readonly Choice[], text: string): Choice {
  const choice = choices.find((each) => each === text.toLowerCase());
  if (choice) return choice;
  throw new TendError(`Fault alert ${field} ${JSON.stringify(text.slice(0, 40))} must be ${choices.join(' or ')}`);
}

function splunkValue(body: JsonObject, key: string): MaybeJson {
  const value = own(body, key) ?? undefined;
  const uiHost = host().env.SPLUNK_UI_HOST || 'localhost';
  return key === 'results_link' && typeof value === 'string'
    ? value.replace(/(?<=^https?:\/\/)splunk-server1(?=[:/?#]|$)/i, () => uiHost)
    : value;
}

export function parseBody(text: string, name: string): Json {
  // The parser takes 32 bytes for each blank of a run, so padding alone could exhaust a relay's memory.
  if (/(?<![ \t])[ \t]{1000000}/.test(text))
    throw new TendError('it has a run of over a million blanks.', { place: { file: name } });
  return parseStrictJson(plainText(text), name);
}

/** Builds an alert from the body of Splunk's webhook. The first three error messages copy the original relay's. */
export function alertFrom(body: Json, now: number): Alert {
  const result = own(body, 'result');
  if (!isObject(body) || !isObject(result))
    throw new TendError('Unsupported fault alert format: expected a top-level result object');
  const alertId = firstText('alert_def_id', result.alert_def_id);
  if (!alertId) throw new TendError('Fault alert result is missing alert_def_id');
  const device = firstText('device_name', result.device_name, result.system);
  if (!device) throw new TendError('Fault alert result is missing device_name (or legacy system) field');
  const incidentId = firstText('incident_id', result.incident_id, body.incident_id);
  const mode = firstText('mode', result.mode, body.mode, host().env.REMEDIATION_MODE) ?? 'strict';
  const queryMode = firstText('kb_query_mode', body.kb_query_mode);
  return {
    incident_id: incidentId ? checkedName('incident_id', incidentId) : newIncidentId(now),
    alert_def_id: checkedName('alert_def_id', alertId),
    device_hostname: checkedName('device_name', device),
    mode: choiceOf('mode', REMEDIATION_MODES, mode),
    alert_vars: objectFrom([
      ...Object.entries(result).filter(([key]) => !ENVELOPE.includes(key)),
      ...FROM_SPLUNK.map((key) => [`splunk_${key}`, splunkValue(body, key)] as const),
    ]),
    raw_message: firstText('raw_message', body.raw_message) ?? null,
    ...(queryMode && { kb_query_mode: choiceOf('kb_query_mode', MODES, queryMode) }),
  };
}

/** Builds an alert from a source that names its fault, device and variables directly. */
export function alertOf(
  facts: { alertId: string; device: string; variables: JsonObject; line?: string; via: string },
  now: number,
): Alert {
  const alert = alertFrom({ result: { alert_def_id: facts.alertId, device_name: facts.device } }, now);
  return { ...alert, alert_vars: facts.variables, raw_message: facts.line ?? null, via: facts.via };
}

/** Returns the log lines that came with the alert. */
export function eventTextsOf({ raw_message: message, alert_vars: variables }: Alert): string[] {
  return [message ?? variables._raw].flat().filter((text) => typeof text === 'string');
}
