import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { distance } from 'fastest-levenshtein';
import { refusal, TendError } from '../../base/errors.ts';
import { readText, statOf } from '../../base/files.ts';
import { currentDate } from '../../base/host.ts';
import { isObject, type Json, type JsonObject, objectFrom, own, textAt } from '../../base/json.ts';
import { plainText } from '../../base/text.ts';
import { digitsOf, numberOf } from '../../ia/files/library.ts';
import type { Reader } from '../../ia/files/reader.ts';
import { rulesOf, signatureGroups } from '../../ia/matching/loading.ts';
import { scanLog, UNKNOWN_DEVICE } from '../../ia/matching/scan.ts';
import { variableFrom } from '../../ia/workflow/variables.ts';
import { MAX_ALERT_BYTES, parseBody } from './alert.ts';

/** An alert as a person gives it. `alert`, `device` and `variables` override the values in `source`. */
export interface AlertRequest {
  /** The source holds a JSON alert or one log line. */
  source?: { name: string; text: string };
  alert?: string;
  device?: string;
  /** Each variable is written as `name=value`. */
  variables?: string[];
}

/** Reads the argument as a file if that file exists, and otherwise treats it as a log line. */
export function sourceFrom(typed: string, folder: string): NonNullable<AlertRequest['source']> {
  const path = resolve(folder, typed);
  if (statOf(path)) return { name: typed, text: readText(path, typed, MAX_ALERT_BYTES) ?? '' };
  if (/[\s{]/.test(typed) && !/\.json$/i.test(typed)) return { name: 'the alert', text: typed };
  throw new TendError('no such file. Give a file, or a whole log line in quotes.', { place: { file: typed } });
}

/** This error says that a line matches a signature which needs more than one line. */
export class NotRaised extends TendError {
  readonly line: string;
  readonly device: string | undefined;

  constructor(alertId: string, line: string, device: string | undefined) {
    super(
      `this line matches ${alertId}, but does not raise it on its own. To start that repair anyway, add --alert ${alertId}.`,
      { exitCode: 1 },
    );
    this.line = line;
    this.device = device;
  }
}

async function resultOfLine(
  reader: Reader,
  line: string,
  { alert: wanted, device: given }: AlertRequest,
): Promise<JsonObject> {
  const groups = signatureGroups(reader).filter((group) => !wanted || numberOf(group) === digitsOf(wanted));
  const hits = new Map<string, JsonObject>();
  async function* chunks(): AsyncGenerator<Buffer> {
    yield Buffer.from(line);
  }
  const { faults } = await scanLog(chunks(), 'the line', rulesOf(groups).rules, {
    now: currentDate(),
    onHit({ file }, _event, variables, { device }) {
      const id = /AD\d{6}/.exec(file)?.[0] ?? '';
      hits.set(id, { ...variables, alert_def_id: id, ...(device !== UNKNOWN_DEVICE && { device_name: device }) });
    },
  });
  const [hit, secondHit] = hits.values();
  if (secondHit) throw refusal(`this line matches ${[...hits.keys()].join(' and ')}. Choose one with --alert.`);
  if (!hit && !wanted) throw refusal('no published signature matches this line. `tend ia match` shows the nearest.');
  if (hit && !wanted && faults.length === 0)
    throw new NotRaised(String(hit.alert_def_id), line, given ?? textAt(hit, 'device_name'));
  return { ...hit, _raw: line };
}

async function bodyOfSource(reader: Reader, request: AlertRequest): Promise<Json> {
  const { source } = request;
  if (!source) return { result: {} };
  // A line copied from `grep --color` or `journalctl` may contain colour codes.
  const text = stripVTControlCharacters(plainText(source.text)).trim();
  if (/^(\{|\[\s*[{\]])/.test(text) || /\.json$/i.test(source.name)) {
    const body = parseBody(source.text, source.name);
    // An alert that is already normalised, or a fault that `ia scan` printed, keeps its variables in `alert_vars`.
    const variables = own(body, 'alert_vars');
    if (!isObject(body) || !isObject(variables)) return body;
    const device = body.device_hostname ?? body.device ?? null;
    return { ...body, result: { ...variables, alert_def_id: body.alert_def_id ?? null, device_name: device } };
  }
  if (text === '' || text.includes('\n'))
    throw new TendError('must be a JSON alert or one log line. `tend ia scan` finds the faults in a whole log.', {
      place: { file: source.name },
    });
  return { result: await resultOfLine(reader, text, request) };
}

/** Returns the body that Splunk would post for this alert. */
export async function composeBody(reader: Reader, request: AlertRequest): Promise<Json> {
  const { source, alert, device, variables = [] } = request;
  if (!source && !alert) throw new TendError('give an alert file, a log line, or an alert id and a device.');
  const body = await bodyOfSource(reader, request);
  const given = own(body, 'result');
  if (!isObject(body) || !isObject(given)) return body;
  const named = objectFrom([...variables.map(variableFrom), ['alert_def_id', alert], ['device_name', device]]);
  const result = { ...given, ...named };
  if (!result.device_name && !result.system) throw new TendError('the alert names no device. Give one with --device.');
  return { ...body, result };
}

/**
 * Warns about each given variable whose name nearly matches one in the alert. A misspelt name overrides nothing, so the
 * repair would continue with the alert's own value.
 */
export function misspellingWarnings(body: Json, variables: string[]): string[] {
  const result = own(body, 'result');
  const typed = variables.map((pair) => variableFrom(pair)[0]);
  const others = Object.keys(isObject(result) ? result : {}).filter((name) => !typed.includes(name));
  return typed.flatMap((name) =>
    others
      .filter((other) => distance(name.toLowerCase(), other.toLowerCase()) <= 1)
      .map((other) => `${name} does not replace the alert's ${other}. Is it misspelt?`),
  );
}
