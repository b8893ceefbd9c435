import { TendError } from '../../base/errors.ts';
import { type Json, objectFrom } from '../../base/json.ts';
import { fillCommand, fillPattern, lookUp, type Scope } from '../patterns/placeholders.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import { search } from '../patterns/search.ts';
import { requireSameAsPython } from '../patterns/structure.ts';
import { outputsIn, type Validation } from '../schemas/workflow.ts';
import { compare } from './conditions.ts';
import type { Effect, Observation, TraceEvent } from './state.ts';
import { assign, convert } from './variables.ts';

const OPERATORS = { eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' };

export type Progress = { needs: Effect } | { problem: string } | { matched: boolean };

/** Parses the source of an output: whether the pattern matched, the whole text, or a capture group counted from 1. */
export function outputSource(source: string): 'matched' | 'output' | number | undefined {
  const [, word, group] = /result\.(?:(matched|output)\b|groups\[(\d+)\])/.exec(source) ?? [];
  return group === undefined ? (word as 'matched' | 'output' | undefined) : Number(group) + 1;
}

function holds({ var_name, operator, value }: NonNullable<Validation['eval_var']>, { variables }: Scope): boolean {
  const isOrdering = operator !== 'eq' && operator !== 'ne';
  const [left = null, right = null] = [lookUp(variables, var_name) ?? null, value as Json].map((side) =>
    isOrdering ? convert(side, 'float') : (convert(side, 'boolean') ?? side),
  );
  return compare(left, OPERATORS[operator], right);
}

/**
 * Evaluates a step's validation with the outputs read so far. It starts over after each read, so the run's state needs
 * to store only those outputs.
 */
export class ValidationPass {
  scope: Scope;
  readonly trace: TraceEvent[] = [];
  readonly observations: Observation[] = [];
  private readonly stepId: string;
  private readonly unread: string[];
  private readonly written = new Set<string>();

  constructor(stepId: string, scope: Scope, reads: string[]) {
    this.stepId = stepId;
    this.scope = scope;
    this.unread = reads.toReversed();
  }

  run(validation: Validation): Progress {
    const progress = this.evaluate(validation);
    // A variable that only a skipped check would set must not keep its value from an earlier visit.
    for (const { name } of 'matched' in progress ? outputsIn(validation) : []) {
      if (!this.written.has(name)) this.scope = assign(this.scope, name, null);
    }
    return progress;
  }

  private evaluate(validation: Validation): Progress {
    if (validation.eval_var) return { matched: holds(validation.eval_var, this.scope) };
    const children = validation.and ?? validation.or;
    if (!children) return this.match(validation);
    const decisive = validation.or !== undefined;
    for (const child of children) {
      const progress = this.evaluate(child);
      if (!('matched' in progress) || progress.matched === decisive) return progress;
    }
    return { matched: !decisive };
  }

  private match({ eval_cli: cli, eval_logs: logs }: Validation): Progress {
    const { pattern: template = '', outputs = [] } = cli ?? logs ?? {};
    const pattern = fillPattern(template, this.scope);
    const filled = (cli?.commands ?? []).map((command) => fillCommand(command, this.scope));
    const commands: string[] = [];
    for (const command of filled) {
      if ('problem' in command) return command;
      commands.push(command.text);
    }
    if ('problem' in pattern) return pattern;
    const effects: Effect[] = logs
      ? [{ kind: 'logs', seconds: logs.lookback_time }]
      : commands.map((command) => ({ kind: 'read', command, isEvidence: false }));
    const missing = effects[this.unread.length];
    if (missing) return { needs: missing };

    const text = effects
      .map(() => this.unread.pop())
      .join('\n')
      .replaceAll('\r\n', '\n');
    const compiled = compilePattern(pattern.text);
    const groups = search(compiled, text);
    const matched = (groups !== undefined) !== Boolean(cli?.negate);
    const values = outputs.map(({ name, source, type }) => {
      const from = outputSource(source);
      if (from === undefined) throw new TendError(`output ${name} has an unknown source: ${source}`);
      if (typeof from === 'number') requireSameAsPython(compiled, from);
      const value = convert(typeof from === 'number' ? groups?.[from] : { matched, output: text }[from], type);
      this.scope = assign(this.scope, name, value, type);
      this.written.add(name);
      return [name, value] as const;
    });
    const details = objectFrom(
      Object.entries({
        commands: cli && commands,
        lookback_time: logs?.lookback_time,
        matched,
        outputs: objectFrom(values),
      }),
    );
    this.trace.push({ type: cli ? 'eval_cli' : 'eval_logs', step_id: this.stepId, ...details });
    this.observations.push({ commands, pattern: pattern.text, matched, found: groups });
    return { matched };
  }
}
