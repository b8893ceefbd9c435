import { visible } from '../../base/safe-text.ts';
import type { Step } from '../thread/records.ts';
import { withoutSecrets } from './secrets.ts';

/** The log is kept in the run's reply, so that every machine can show it. These limits keep that comment small. */
const MAX_STEPS = 120;
const MAX_LENGTH = 120;
const LEFT_OUT = '  …';

/** Adds a line to a step log. A full log loses the oldest of the agent's tool calls, which are the indented lines. */
export function withStep(steps: Step[], ms: number, text: string): Step[] {
  const line = visible(withoutSecrets(text).replace(/\s*\n\s*/g, ' '))
    .slice(0, MAX_LENGTH)
    .toWellFormed();
  const all = [...steps, { ms, text: line }];
  const oldest = all.findIndex((step) => step.text.startsWith(' ') && step.text !== LEFT_OUT);
  if (all.length <= MAX_STEPS || oldest < 0) return all;
  const isMarked = all[oldest - 1]?.text === LEFT_OUT;
  return all.toSpliced(oldest, 1, ...(isMarked ? [] : [{ ms: all[oldest]?.ms ?? 0, text: LEFT_OUT }]));
}
