import type { Finding } from '../../base/findings.ts';
import { withinTime } from '../../base/time-limit.ts';
import type { Path } from '../../base/yaml.ts';
import { type Group, memberOf } from '../files/library.ts';
import { messageOf } from '../matching/log-line.ts';
import { type EventRule, eventRulesOf, type Variables } from '../matching/rules.ts';
import type { GroupSettings } from '../schemas/group-settings.ts';
import type { Signature } from '../schemas/signature.ts';
import type { Report } from './report.ts';

// Tries a signature on lines: the examples of its `tend.yml`, and lines that no signature should match.

const LIMIT_MS = 1000;
const TOO_SLOW = 'the signature takes over a second on this line. Remove the nested repetition from its pattern';
const UNRELATED_LINES = [
  'Nov  2 08:15:40 host-1 CRON[4711]: (root) CMD (run-parts /etc/cron.hourly)',
  '2026-11-02T09:30:00Z 192.0.2.7 ntpd[81]: synchronized to 198.51.100.1, stratum 2',
];

const hitOf = ({ test }: EventRule, line: string): Variables | undefined =>
  withinTime(LIMIT_MS, () => test(line, () => messageOf(line)))?.value;

/** Returns what is wrong with each example that the signature does not treat as it says. */
export function failedExamples(
  signature: Signature,
  { signature: examples }: GroupSettings,
): { place: Path; message: string }[] {
  const events = eventRulesOf(signature);
  if (!events) return [];
  const hitsOn = (line: string): Variables[] | undefined =>
    withinTime(LIMIT_MS, () =>
      events.map(({ test }) => test(line, () => messageOf(line))).filter((hit) => hit !== undefined),
    )?.value;
  const missed = (examples?.must_match ?? []).flatMap((example, at) => {
    const { line, captures = {} } = typeof example === 'string' ? { line: example } : example;
    const place = ['signature', 'must_match', at];
    const hits = hitsOn(line);
    if (!hits) return { place, message: TOO_SLOW };
    if (hits.length === 0) return { place, message: 'the signature does not match this line' };
    const found: Variables = Object.assign({}, ...hits);
    return Object.entries(captures)
      .filter(([name, value]) => found[name] !== String(value))
      .map(([name, value]) => ({
        place: [...place, 'captures', name],
        message: `the signature captures ${Object.hasOwn(found, name) ? `"${found[name]}"` : 'nothing'} as ${name}, and not "${value}"`,
      }));
  });
  const matched = (examples?.must_not_match ?? []).flatMap((line, at) => {
    const hits = hitsOn(line);
    const place = ['signature', 'must_not_match', at];
    return hits?.length === 0 ? [] : { place, message: hits ? 'the signature matches this line' : TOO_SLOW };
  });
  return [...missed, ...matched];
}

export function exampleFindings(group: Group): Finding[] {
  const [{ signature } = {}, file] = [memberOf(group, 'FS'), memberOf(group, 'settings')];
  if (!signature || !file?.settings) return [];
  return failedExamples(signature, file.settings).map(({ place, message }) =>
    file.findingAt('error', 'example-failed', place, message),
  );
}

export function checkLooseness(signature: Signature, report: Report): void {
  for (const [at, rule] of (eventRulesOf(signature) ?? []).entries()) {
    const path = ['conditions', 'events', at, 'event'];
    const { message_sample: sample = '' } = rule.event;
    if (UNRELATED_LINES.every((line) => hitOf(rule, line)))
      report.warning(
        'loose-pattern',
        [...path, 'evaluation', 'value'],
        `this matches almost any line, such as "${UNRELATED_LINES[0]}"`,
      );
    const variables = hitOf(rule, sample);
    if (variables && withinTime(LIMIT_MS, () => rule.clearing?.clears(variables, sample))?.value)
      report.warning(
        'clears-itself',
        [...path, 'clear_event', 'pattern'],
        'this also matches the line that raises the fault, so a repeat would clear it',
      );
  }
}
