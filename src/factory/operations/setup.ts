import * as z from 'zod';
import { attemptAsync, TendError } from '../../base/errors.ts';
import { field, optionalSwitch, optionalText } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { requireWritable } from '../../base/operations/writable.ts';
import { connectToRead, NO_FORGE } from '../connection.ts';
import { planInit } from '../setup/init.ts';
import { repoField } from './shared.ts';

export const setUpFactory = defineOperation({
  command: 'factory init',
  summary: 'Write the workflow and the Dockerfile, and create the labels',
  example: 'tend factory init --provider-key OPENAI_API_KEY',
  input: z.object({
    forge: field(
      z.enum(['forgejo', 'gitea']).optional(),
      'by default, the forge is asked; with this, no forge need be set',
      { value: 'kind' },
    ),
    image: field(optionalText, "the workflow's container image", { value: 'name' }),
    providerKey: field(optionalText, "the secret that holds your model provider's key; by default, ANTHROPIC_API_KEY", {
      value: 'variable',
    }),
    reusable: optionalSwitch.describe('write a reusable workflow and a thin caller'),
    force: optionalSwitch.describe('replace files that differ'),
    repo: repoField,
  }),
  async plan(context, input) {
    requireWritable(context);
    const repo = await context.repo();
    const found = await attemptAsync(connectToRead({ repo, named: input.repo }));
    if (found instanceof TendError && found.rule !== NO_FORGE) throw found;
    if (found instanceof TendError && !input.forge)
      throw new TendError(`${found.message} To write the files without one, add --forge gitea or --forge forgejo.`, {
        rule: NO_FORGE,
      });
    const factory = found instanceof TendError ? undefined : found;
    const plan = await planInit(repo.root, factory, { ...input, kind: input.forge, named: input.repo });
    for (const label of plan.result.labels) {
      if (!context.isDryRun) await factory?.forge.createLabel(label);
      context.commandLine?.say(`${context.isDryRun ? 'Would create' : 'Created'} the label ${label.name}.`);
    }
    return plan;
  },
});
