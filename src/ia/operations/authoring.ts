import { text as readAll } from 'node:stream/consumers';
import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { objectFrom } from '../../base/json.ts';
import { commandLineOf, pathFrom } from '../../base/operations/context.ts';
import { field, optionalSwitch, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { STANDARD_INPUT } from '../../base/operations/texts.ts';
import { groupNamed } from '../catalog/scope.ts';
import { planGuideFromWorkflow } from '../curation/guide-from-workflow.ts';
import { describeDeviceError, describeValues, planKeep, tryStep } from '../curation/step-trial.ts';
import { variableFrom } from '../workflow/variables.ts';
import { draftName, libraryOf } from './shared.ts';

export const fillGuide = defineOperation({
  command: 'ia fill',
  summary: "Fill the gaps in a draft's guide from its workflow",
  example: 'tend ia fill port-down',
  input: z.object({ draft: draftName }),
  positional: ['draft'],
  asksFirst: true,
  async plan(context, { draft }) {
    const library = await libraryOf(context);
    return planGuideFromWorkflow(library, groupNamed(library, draft));
  },
});

export const benchStep = defineOperation({
  command: 'ia try',
  summary: "Show what a step captures from a device's output, and which branch it takes",
  example: 'tend ia try port-down 1 output.txt --keep',
  input: z.object({
    group: z.string().describe("a group's name, id or folder"),
    step: z.string(),
    output: z.string().default(STANDARD_INPUT).describe('a file, or - for stdin'),
    keep: optionalSwitch.describe('add a test with this output to the draft'),
    variables: field(textList, "values in place of those of the test's alert", { flag: 'var', value: 'name=value' }),
  }),
  positional: ['group', 'step', 'output'],
  async plan(context, { group: name, step, output, keep, variables }) {
    const library = await libraryOf(context);
    const group = groupNamed(library, name);
    const text =
      output === STANDARD_INPUT
        ? await readAll(commandLineOf(context).input)
        : readText(pathFrom(context, output), output);
    if (text === undefined) throw new TendError('no such file.', { place: { file: output } });
    const trial = tryStep(library, group, step, text, Object.fromEntries(variables.map(variableFrom)));
    const { isMatched, captures, branch, problem, deviceError, borrowed } = trial;
    const kept = keep ? planKeep(library, group, step, trial) : undefined;
    const outcome = branch ? `It takes branch ${branch.action_id}, ${branch.name}.` : `It takes no branch: ${problem}.`;
    const sentences = [
      `The pattern ${isMatched ? 'matches' : 'does not match'}${captures.length > 0 ? `, ${describeValues(captures)}` : ''}.`,
      !isMatched && borrowed.length > 0 && `It was given ${describeValues(borrowed)}, which --var can change.`,
      deviceError ? describeDeviceError(deviceError) : outcome,
      kept?.summary,
    ];
    return {
      set: kept?.set ?? { title: 'try a step', changes: [] },
      warnings: kept?.warnings,
      summary: sentences.filter(Boolean).join(' '),
      result: {
        matched: isMatched,
        captures: objectFrom(captures),
        action_id: (!deviceError && branch?.action_id) || null,
        device_error: deviceError ?? null,
        variables: objectFrom(borrowed),
        test: kept?.result.test ?? null,
      },
    };
  },
});
