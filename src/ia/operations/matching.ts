import { text as readAll } from 'node:stream/consumers';
import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import type { Context } from '../../base/operations/context.ts';
import { field, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { hasPipedInput, STANDARD_INPUT } from '../../base/operations/texts.ts';
import { plainText } from '../../base/text.ts';
import { Reader } from '../files/reader.ts';
import { lookUpFault } from '../matching/lookup.ts';

/** A command takes the lines from a pipe if it is given none, and needs either a line or an id. */
async function linesToMatch(context: Context, given: string[], id: string | undefined): Promise<string[]> {
  const { commandLine } = context;
  const readsInput =
    commandLine &&
    (given.includes(STANDARD_INPUT) || (given.length === 0 && id === undefined && hasPipedInput(context)));
  const texts = readsInput ? [plainText(await readAll(commandLine.input))] : given;
  const lines = texts.flatMap((text) => text.split(/\r?\n/)).filter((line) => line.trim() !== '');
  if (commandLine && lines.length === 0 && id === undefined)
    throw new TendError('give a log line in quotes, or --id ID.');
  return lines;
}

export const matchFault = defineOperation({
  command: 'ia match',
  tool: {
    name: 'ia_match',
    description:
      'Finds the published group for an alert id or for raw log lines. Returns the ia-reader block, with the whole signature and workflow.',
  },
  summary: 'Find the published group for log lines, or for an id',
  example: "tend ia match '%LINK-3-UPDOWN: Interface Te0/1, changed state to down'",
  input: z.object({
    lines: field(textList, 'raw log lines', { value: 'line', argument: 'event_texts' }),
    id: field(optionalText, "any of a group's ids, with or without its zeros", { argument: 'alert_def_id' }),
    device: field(optionalText, 'accepted as the original agent sends it, and not used', {
      only: 'tool',
      argument: 'device_hostname',
    }),
  }),
  positional: ['lines...'],
  async run(context, { lines, id }) {
    const reader = new Reader((await context.repo()).root);
    const { block, problems } = lookUpFault(reader, id, await linesToMatch(context, lines, id));
    const isUnknown = block.alert_def_id === 'unknown';
    return {
      result: problems.length > 0 ? { ...block, problems } : block,
      summary: isUnknown ? 'No single group matches.' : `${block.alert_def_id} ${block.fault_name}`,
      warnings: problems,
      needsPerson: isUnknown,
      block,
    };
  },
});
