import type { Path } from '../../base/yaml.ts';
import { parseLogic } from '../patterns/logic.ts';
import { bareName, placeholdersIn, withDummies } from '../patterns/placeholders.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import { search } from '../patterns/search.ts';
import { requireSameAsPython } from '../patterns/structure.ts';
import { extractedBy, type Signature, type SignatureEvent } from '../schemas/signature.ts';
import { evaluate, isTrue, namesIn } from '../workflow/conditions.ts';
import type { Report } from './report.ts';

const eventPath = (at: number): Path => ['conditions', 'events', at, 'event'];

function checkEvaluation({ evaluation, message_sample: sample }: SignatureEvent, path: Path, report: Report): void {
  const { type, value = '', parameters = [] } = evaluation;
  const place = (...rest: Path): Path => [...path, 'evaluation', ...rest];
  if (type === 'range' || type === 'state-change')
    report.warning('not-evaluated', place('type'), `the format gives ${type} no fields, so this event never occurs`);
  const pattern = type === 'regex' ? report.catchError(place('value'), () => compilePattern(value)) : undefined;
  if (
    pattern &&
    sample !== undefined &&
    report.catchError(place('value'), () => search(pattern, sample) === undefined)
  ) {
    report.error('sample-mismatch', [...path, 'message_sample'], 'the sample does not match its own pattern');
  }
  for (const [at, { source }] of parameters.entries()) {
    const group = /^match\.group\((\d+)\)$/.exec(source.trim())?.[1];
    if (group === undefined)
      report.error(
        'invalid-source',
        place('parameters', at, 'source'),
        'source must be match.group(N), with N counted from 1',
      );
    else if (pattern && Number(group) > pattern.groupCount) {
      report.error(
        'invalid-source',
        place('parameters', at, 'source'),
        `the pattern has no group ${group}: it has ${pattern.groupCount}`,
      );
    } else if (pattern) report.catchError(place('value'), () => requireSameAsPython(pattern, Number(group)));
  }
}

function checkClearing({ clear_event: clear }: SignatureEvent, path: Path, extracted: string[], report: Report): void {
  if (!clear) return;
  report.catchError([...path, 'clear_event', 'pattern'], () => compilePattern(withDummies(clear.pattern)));
  const uses = { pattern: placeholdersIn(clear.pattern), correlation_variables: clear.correlation_variables ?? [] };
  for (const [key, names] of Object.entries(uses)) {
    for (const name of names.filter((used) => !extracted.includes(bareName(used)))) {
      report.error('unknown-variable', [...path, 'clear_event', key], `no event extracts ${name}`);
    }
  }
}

export function checkSignature(signature: Signature, report: Report): void {
  const { logic, logic_lookback_time: lookback = 0 } = signature.conditions;
  const events = signature.conditions.events.map(({ event }) => event);
  const ids = events.map(({ id }) => id);
  const logicPath = ['conditions', 'logic'];
  report.requireUnique('duplicate-event', 'event id', ids, (at) => [...eventPath(at), 'id']);
  const expression = report.catchError(logicPath, () => parseLogic(logic));
  const used = expression && namesIn(expression);
  for (const id of new Set(used))
    if (!ids.includes(id))
      report.error('unknown-event', logicPath, `the logic names ${id}, which is not among the events`);
  if (expression && isTrue(evaluate(expression, {})))
    report.warning('true-without-events', logicPath, 'the logic is true when no event has occurred');
  if (/\bAND\b/.test(logic) && lookback === 0) {
    report.warning(
      'and-without-window',
      logicPath,
      'with a logic_lookback_time of 0, AND is true only if its events have exactly the same time stamp',
    );
  }
  for (const [at, event] of events.entries()) {
    const path = eventPath(at);
    if (used && !used.includes(event.id))
      report.warning('unused-event', [...path, 'id'], `the logic does not use ${event.id}`);
    if (event.match_count > 1 && event.match_period === 0) {
      report.warning(
        'count-without-period',
        [...path, 'match_period'],
        `with a match_period of 0, all ${event.match_count} hits must have exactly the same time stamp`,
      );
    }
    checkEvaluation(event, path, report);
    checkClearing(event, path, extractedBy(signature), report);
  }
}
