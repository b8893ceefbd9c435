import { equal } from '../../base/json.ts';
import type { Workflow } from '../../ia/schemas/workflow.ts';
import { advance } from '../../ia/workflow/engine.ts';
import type { Observation, RunEvent, RunState } from '../../ia/workflow/state.ts';
import type { DeviceConnection } from './connection.ts';
import { outputBlocks } from './log-entries.ts';
import type { DeviceOutput, Recorder } from './recorder.ts';
import type { ApprovalEffect } from './requests.ts';

function differenceOf(now: RunState, then: RunState, { commands }: ApprovalEffect): string | undefined {
  const visit = then.stepPath.length - 1;
  const branch = now.branches[visit]?.actionId;
  const approved = then.branches[visit]?.actionId;
  if (branch !== approved)
    return `the step now takes ${branch ? `branch ${branch}` : 'no branch'}, and not ${approved}`;
  const isSame =
    now.stepPath.length === visit + 1 && now.effect.kind === 'approval' && equal(now.effect.commands, commands);
  return isSame ? undefined : 'the step now gives other commands';
}

/**
 * Repeats the step's reads, because minutes may have passed since the request. Returns the reason not to send the
 * change, if there is one.
 */
export async function recheck(
  recorder: Recorder,
  connection: DeviceConnection,
  workflow: Workflow,
  approved: RunState,
  approvalEffect: ApprovalEffect,
): Promise<string | undefined> {
  const { start, approvedReads } = recorder.history.visit;
  if (!start) return undefined;
  const outputs: DeviceOutput[] = [];
  const seen: Observation[] = [];
  let state = start;
  let problem: string | undefined;
  const feed = (event: RunEvent): void => {
    const next = advance(workflow, state, event);
    state = next.state;
    seen.push(...next.observations);
  };
  while (!problem && state.stepPath.length === start.stepPath.length) {
    const { effect } = state;
    // A read that needed approval may have side effects, so its earlier output is reused.
    const earlier =
      effect.kind === 'approval' && effect.about === 'read' ? approvedReads.get(effect.commands[0] ?? '') : undefined;
    if (earlier !== undefined) {
      feed({ kind: 'decision', isApproved: true });
      feed({ kind: 'output', text: earlier });
    } else if (effect.kind === 'wait') feed({ kind: 'done' });
    else if (effect.kind === 'read' || effect.kind === 'logs') {
      const read = await connection.read(effect, state, 'recheck');
      outputs.push(read.output);
      problem = read.problem;
      if (!problem) feed({ kind: 'output', text: read.output.text });
    } else break;
  }
  problem ??= differenceOf(state, approved, approvalEffect);
  const { log, captures } = outputBlocks(recorder, outputs, seen);
  const details = problem ?? 'the step gives the same branch and the same commands';
  recorder.record(
    { type: 'noted' },
    log + recorder.block('RECHECKED', { step_id: start.stepPath.at(-1), details }),
    captures,
  );
  return problem;
}
