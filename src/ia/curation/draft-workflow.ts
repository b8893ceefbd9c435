import { collapseSpace, snakeCase } from '../../base/text.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';
import { extractedBy, type Signature } from '../schemas/signature.ts';
import type { Action, Step, Workflow } from '../schemas/workflow.ts';
import { capturesIn, patternFor, patternWithValues } from './captures.ts';
import { type DraftSource, type GuideStep, hasChanges } from './draft-source.ts';
import { UNDECIDED } from './publish-blockers.ts';
import { escalation, stepOf } from './skeletons.ts';

const WAIT_AFTER_CHANGE_SECONDS = 30;
const RESULT_STEP: GuideStep = {
  title: 'check result',
  reads: [],
  laterReads: [],
  config: [],
  otherCommands: [],
  expectedOutput: undefined,
};

/**
 * Returns a pattern for a sample line of output, up to its first comma. The rest is usually a time or a count, which
 * other outputs would not repeat.
 */
function outputPattern(line: string | undefined): string {
  const text = line?.split(', ')[0];
  // Numbers stay literal, because they may be what the guide looks for, as in `0 errors`.
  return text
    ? patternFor(
        text,
        capturesIn(text).filter(({ kind }) => kind !== 'number'),
      )
    : 'TODO';
}

function changesOf({ config, otherCommands }: GuideStep): Action[] {
  return [
    ...otherCommands.map((command) => ({ exec_cli: { command: command.trim() } })),
    ...(config.length > 0 ? [{ config_cli: { commands: config } }] : []),
  ];
}

const REPLACES = /\b(replac\w*|RMA|swap\w*|exchang\w*|(re)?fit(ted)?|re-?seat\w*)\b/i;
/** Every drafted path that does not resolve escalates, so a guide's step that only does this is not lost. */
const ESCALATES = /\b(escalat\w*|evidence|support|TAC)\b/i;

/** A drafted step goes on to the next one if it finds the fault. A guide that decides otherwise needs a person. */
function questionOn(step: GuideStep, { steps }: DraftSource): string | undefined {
  const { decision = '' } = step;
  const next = steps.indexOf(step) + 2;
  const skips = Array.from(decision.matchAll(/\bstep (\d+)/gi), ([, number]) => Number(number)).some(
    (number) => number > next,
  );
  return skips || REPLACES.test(decision)
    ? `the branches do not follow the guide, which says: ${collapseSpace(decision).slice(0, 300)}`
    : undefined;
}

/**
 * Turns each guide step that reads into a workflow step. The guide's changes become the actions of the step before
 * them, and reads that follow a change go to the next step.
 */
function stepsOf(draftSource: DraftSource, fallback: GuideStep): Step[] {
  const stages: { check: GuideStep; changes: Action[]; laterReads: string[] }[] = [];
  const stageOf = (check: GuideStep): (typeof stages)[number] => ({ check, changes: [], laterReads: [] });
  for (const step of draftSource.steps) {
    if (step.reads.length > 0) stages.push(stageOf(step));
    else if (hasChanges(step) && stages.length === 0) stages.push(stageOf(fallback));
    stages.at(-1)?.changes.push(...changesOf(step));
    stages.at(-1)?.laterReads.push(...step.laterReads);
  }
  const lastChange = stages.findLastIndex(({ changes }) => changes.length > 0);
  // The steps after the last change only check for health, so the guide's verification replaces them.
  const verification = lastChange >= 0 && draftSource.verification?.reads.length ? draftSource.verification : undefined;
  if (stages.length === 0) stages.push(stageOf(fallback));
  const checks = lastChange >= 0 ? stages.slice(0, lastChange + 1) : stages;
  const closing = verification ?? (checks.at(-1)?.laterReads.length ? RESULT_STEP : undefined);
  const all = closing ? [...checks, stageOf(closing)] : checks;
  const dropped = draftSource.steps.filter(
    (step) =>
      step.reads.length === 0 &&
      !hasChanges(step) &&
      (REPLACES.test(`${step.title} ${step.decision}`) || !ESCALATES.test(step.title)),
  );
  return all.map(({ check, changes }, at) => {
    const id = String(at + 1);
    const waited = changes.length > 0 ? [...changes, { wait: { duration: WAIT_AFTER_CHANGE_SECONDS } }] : [];
    const isVerification = check === verification;
    const ending = isVerification
      ? { resolve: { message: 'The repair was made, and verified.' } }
      : escalation(
          `The fault is confirmed. TODO: ${lastChange >= 0 ? 'verify the repair' : 'repair it'} here.`,
          draftSource.evidence,
        );
    const confirmed = at === 0 ? 'is_confirmed' : `is_confirmed_${id}`;
    const step = stepOf({
      id,
      name: snakeCase(check.title) || `step_${id}`,
      commands: [...new Set([...(all[at - 1]?.laterReads ?? []), ...check.reads])],
      pattern: check === fallback ? (check.expectedOutput ?? '') : outputPattern(check.expectedOutput),
      variable: isVerification ? 'is_healthy' : confirmed,
      ifFound: [...waited, at < all.length - 1 ? { goto: { step_id: String(at + 2) } } : ending],
      otherwise: [
        escalation(
          isVerification
            ? 'The repair was made, but the device is not healthy.'
            : `Step ${id} did not confirm the fault.`,
          draftSource.evidence,
        ),
      ],
    });
    const questions = [
      at < all.length - 1 && questionOn(check, draftSource),
      at === all.length - 1 &&
        dropped.length > 0 &&
        `no step was made of the guide's ${dropped.map(({ title }) => `"${title}"`).join(', ')}`,
    ].filter(Boolean);
    return questions.length > 0 ? { ...step, description: `${UNDECIDED}${questions.join('; ')}]` } : step;
  });
}

/** Drafts a workflow. It resolves only if the guide says how to verify the repair, and every other path escalates. */
export function draftWorkflow(draftSource: DraftSource, signature: Signature, names: Map<string, string>): Workflow {
  const { name } = signature.metadata;
  const [sample] = draftSource.samples;
  const pattern = sample && patternWithValues(sample, draftSource.samples.length === 1 ? names : new Map());
  const fallback: GuideStep = {
    title: 'confirm fault',
    reads: ['show logging'],
    laterReads: [],
    config: [],
    otherCommands: [],
    expectedOutput: pattern,
  };
  const renamed = JSON.stringify({ ...draftSource, lines: [] }, (key, value: unknown) =>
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
    steps: stepsOf(JSON.parse(renamed) as DraftSource, fallback),
  };
}
