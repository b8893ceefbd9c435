import { attempt, TendError } from '../../base/errors.ts';
import { parseLogic } from '../patterns/logic.ts';
import type { Signature } from '../schemas/signature.ts';

import { type Analysis, compileEvents, type Rule } from './rules.ts';

/** This is a group's signature as plain data, or the reason why it has none that can be used. */
export type Source = { file: string; signature: Signature; analyses?: Analysis[] } | { problem: string };

export interface Rules {
  rules: Rule[];
  /** There is a message for each signature that cannot be used. */
  skipped: string[];
  /** These add the events that can never occur. */
  problems: string[];
}

function ruleOf(source: Source): Rule {
  if ('problem' in source) throw new TendError(source.problem);
  const { file, signature, analyses } = source;
  const compiled = attempt(() => ({
    logic: parseLogic(signature.conditions.logic),
    events: compileEvents(signature, analyses),
  }));
  if (compiled instanceof TendError)
    throw new TendError(`${file}: ${compiled.message}. This signature is skipped in scans.`);
  return { file, signature, ...compiled };
}

export function compileRules(sources: Source[]): Rules {
  const compiled = sources.map((source) => attempt(() => ruleOf(source)));
  const rules = compiled.filter((rule): rule is Rule => !(rule instanceof TendError));
  const unevaluated = rules.flatMap(({ file, events }) =>
    events.flatMap(({ event: { id, evaluation } }) =>
      evaluation.type === 'range' || evaluation.type === 'state-change'
        ? `${file}: ${id} is not evaluated, since the format gives ${evaluation.type} no fields.`
        : [],
    ),
  );
  const skipped = compiled.flatMap((rule) => (rule instanceof TendError ? rule.message : []));
  return { rules, skipped, problems: [...skipped, ...unevaluated] };
}
