import { snakeCase } from '../../base/text.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';
import { extractedBy, type Signature } from '../schemas/signature.ts';
import type { Action, Step, Workflow } from '../schemas/workflow.ts';
import { capturesIn, patternFor, patternWithValues } from './captures.ts';
import { hasChanges, type Seed, type SeedStep } from './seed.ts';
import { escalation, stepOf } from './skeletons.ts';

const SETTLE_SECONDS = 30;
const RESULT: SeedStep = { title: 'check result', reads: [], laterReads: [], config: [], others: [], sign: undefined };

/** What follows a comma is mostly a time or a count, which no other output would repeat. */
function signPattern(sign: string | undefined): string {
  const text = sign?.split(', ')[0];
  // A guide's numbers may be what it looks for, as in `0 errors`.
  return text
    ? patternFor(
        text,
        capturesIn(text).filter(({ kind }) => kind !== 'number'),
      )
    : 'TODO';
}

function changesOf({ config, others }: SeedStep): Action[] {
  return [
    ...others.map((command) => ({ exec_cli: { command: command.trim() } })),
    ...(config.length > 0 ? [{ config_cli: { commands: config } }] : []),
  ];
}

/** Each step that reads becomes a step, and the guide's changes become the actions of the step before them. Reads after a change go to the next step. */
function stepsOf(seed: Seed, fallback: SeedStep): Step[] {
  const stages: { check: SeedStep; changes: Action[]; laterReads: string[] }[] = [];
  const stageOf = (check: SeedStep): (typeof stages)[number] => ({ check, changes: [], laterReads: [] });
  for (const step of seed.steps) {
    if (step.reads.length > 0) stages.push(stageOf(step));
    else if (hasChanges(step) && stages.length === 0) stages.push(stageOf(fallback));
    stages.at(-1)?.changes.push(...changesOf(step));
    stages.at(-1)?.laterReads.push(...step.laterReads);
  }
  const lastChange = stages.findLastIndex(({ changes }) => changes.length > 0);
  // After the last change, a guide's steps look for health, and its verification says how.
  const verification = lastChange >= 0 && seed.verification?.reads.length ? seed.verification : undefined;
  const checks = lastChange >= 0 ? stages.slice(0, lastChange + 1) : stages.length > 0 ? stages : [stageOf(fallback)];
  const closing = verification ?? (checks.at(-1)?.laterReads.length ? RESULT : undefined);
  const all = closing ? [...checks, stageOf(closing)] : checks;
  return all.map(({ check, changes }, at) => {
    const id = String(at + 1);
    const waited = changes.length > 0 ? [...changes, { wait: { duration: SETTLE_SECONDS } }] : [];
    const isVerification = check === verification;
    const ending = isVerification
      ? { resolve: { message: 'The repair was made, and verified.' } }
      : escalation(
          `The fault is confirmed. TODO: ${lastChange >= 0 ? 'verify the repair' : 'repair it'} here.`,
          seed.evidence,
        );
    return stepOf({
      id,
      name: snakeCase(check.title) || `step_${id}`,
      commands: [...new Set([...(all[at - 1]?.laterReads ?? []), ...check.reads])],
      pattern: check === fallback ? (check.sign ?? '') : signPattern(check.sign),
      variable: isVerification ? 'is_healthy' : at === 0 ? 'is_confirmed' : `is_confirmed_${id}`,
      ifFound: [...waited, at < all.length - 1 ? { goto: { step_id: String(at + 2) } } : ending],
      otherwise: [
        escalation(
          isVerification
            ? 'The repair was made, but the device is not healthy.'
            : `Step ${id} did not confirm the fault.`,
          seed.evidence,
        ),
      ],
    });
  });
}

/** It resolves only where the guide says how to verify a repair. Every other path escalates. */
export function draftWorkflow(seed: Seed, signature: Signature, names: Map<string, string>): Workflow {
  const { name } = signature.metadata;
  const [sample] = seed.samples;
  const sign = sample && patternWithValues(sample, seed.samples.length === 1 ? names : new Map());
  const fallback = { title: 'confirm fault', reads: ['show logging'], laterReads: [], config: [], others: [], sign };
  const renamed = JSON.stringify(seed, (key, value: unknown) =>
    typeof value === 'string' && key !== 'text'
      ? value.replace(/\{\{ (\w+) \}\}/g, (written, offered: string) =>
          names.has(offered) ? `{{ ${names.get(offered)} }}` : written,
        )
      : value,
  );
  // Any one event raises the fault, so only what all of them extract can be required.
  const isInAll = (variable: string): boolean =>
    signature.conditions.events.every(({ event }) =>
      event.evaluation.parameters?.some((parameter) => parameter.name === variable),
    );
  return {
    metadata: {
      name: `${name}_REPAIR`,
      id: `RAW${DRAFT_NUMBER}`,
      alert_def_id: `AD${DRAFT_NUMBER}`,
      version: '1.0.0',
      description: `Diagnoses and repairs ${name}.`,
    },
    inputs: [...new Set(extractedBy(signature))]
      .filter(isInAll)
      .map((variable) => ({ name: variable, type: 'string', source: `{{ alert_vars.${variable} }}` })),
    steps: stepsOf(JSON.parse(renamed) as Seed, fallback),
  };
}
