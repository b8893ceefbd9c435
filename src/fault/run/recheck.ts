import { isDeepStrictEqual } from 'node:util';
import { host } from '../../base/host.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';
import { advance } from '../../ia/workflow/engine.ts';
import type { Observation, RunEvent, RunState } from '../../ia/workflow/state.ts';
import type { Capture } from '../state/journal.ts';
import { type DeviceConnection, Halt } from './connection.ts';
import { outputBlocks } from './log-entries.ts';
import type { DeviceOutput } from './recorder.ts';

function differenceOf(now: RunState, then: RunState): string | undefined {
  const at = then.branches.findIndex((branch, index) => !isDeepStrictEqual(branch, now.branches[index]));
  const [approved, branch] = [then.branches[at], now.branches[at]];
  if (approved)
    return `step ${approved.stepId} now takes ${branch ? `branch ${branch.actionId}` : 'no branch'}, and not ${approved.actionId}`;
  return isDeepStrictEqual([now.stepPath, now.effect], [then.stepPath, then.effect])
    ? undefined
    : 'the step now gives other commands';
}

/** This is where a recheck has led, in place of the approved change. */
export interface Rechecked {
  kind: 'rechecked';
  state: RunState;
  observations: Observation[];
  captures: Capture[];
  difference: string;
}

/**
 * Runs the workflow again from its last change, with fresh reads and no waits, because minutes may have passed since the
 * request. Returns undefined if that leads the same way to the same commands. If it leads to other commands or to an
 * end, the run goes on from there. Anything else throws a `Halt`.
 */
export async function recheck(
  connection: DeviceConnection,
  workflow: Workflow,
  approved: RunState,
): Promise<Rechecked | undefined> {
  const { recorder } = connection;
  const { start = approved, at = 0, approvedReads = [] } = recorder.history.sinceChange ?? {};
  const earlierReads = [...approvedReads];
  const outputs: DeviceOutput[] = [];
  const seen: Observation[] = [];
  let state = start;
  let problem: string | undefined;
  const feed = (event: RunEvent): void => {
    const next = advance(workflow, state, event);
    state = next.state;
    seen.push(...next.observations);
  };
  // Evidence is collected only on the way to an escalation.
  while (!problem && state.phase.kind !== 'collecting') {
    const { effect } = state;
    const [command, earlier = ''] = earlierReads[0] ?? [];
    // A read that needed approval may have side effects, so its earlier output is reused.
    if (effect.kind === 'approval' && effect.about === 'read' && effect.commands[0] === command) {
      earlierReads.shift();
      feed({ kind: 'decision', isApproved: true });
      feed({ kind: 'output', text: earlier });
    } else if (effect.kind === 'wait') feed({ kind: 'done' });
    else if (effect.kind === 'read' || effect.kind === 'logs') {
      // A log line that the first reads found must not have left the window merely because time has passed.
      const widened =
        effect.kind === 'logs' ? { ...effect, seconds: effect.seconds + (host().now() - at) / 1000 } : effect;
      const read = await connection.read(widened, state, 'recheck');
      outputs.push(read.output);
      problem = read.problem;
      if (!problem) feed({ kind: 'output', text: read.output.text });
    } else break;
  }
  if (outputs.length === 0) return undefined;
  const difference = problem ?? differenceOf(state, approved);
  const stepId = approved.stepPath.at(-1);
  const { log, captures } = outputBlocks(recorder, outputs, seen);
  const details = difference ?? 'the workflow takes the same branches to the same commands';
  recorder.record({ type: 'noted' }, log + recorder.block('RECHECKED', { step_id: stepId, details }), captures);
  if (!difference) return undefined;
  if (!problem && !isDeepStrictEqual(state.effect, approved.effect))
    return { kind: 'rechecked', state, observations: seen, captures, difference };
  throw new Halt('escalated', `The approved change of step ${stepId} was not sent: ${difference}`);
}

/** Reads the device after a report that the fault has cleared, and returns the result only if the workflow now resolves. */
export async function recheckIfResolved(
  connection: DeviceConnection,
  workflow: Workflow,
  asked: RunState,
): Promise<Rechecked | undefined> {
  const result = await recheck(connection, workflow, asked).catch((error: unknown) => {
    if (error instanceof Halt) return undefined;
    throw error;
  });
  const effect = result?.state.effect;
  return result && effect?.kind === 'end' && effect.outcome === 'resolution'
    ? { ...result, difference: 'the fault has cleared' }
    : undefined;
}
