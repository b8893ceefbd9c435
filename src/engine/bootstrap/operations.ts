import * as z from 'zod';
import { isExpected, refusal } from '../../base/errors.ts';
import { type Context, requireWritable } from '../../base/operations/context.ts';
import { field, optionalSwitch } from '../../base/operations/fields.ts';
import { defineOperation, foundProblems, type Outcome } from '../../base/operations/operation.ts';
import { type Counts, planBootstrap, planConfirm, planFreeze, planPointer } from './changes.ts';
import { checkContext } from './check.ts';
import { manifestProblems } from './facts/facts.ts';
import type { Verdict } from './meta.ts';
import { contextFileNamed, openContextFiles, rootField } from './operation-input.ts';
import { projectRoot } from './root.ts';
import { type ContextStatus, readStatus, remarksOn, statusReport } from './status.ts';

const fileInput = z.object({ file: z.string().describe('its path, or the name of a skill'), root: rootField });

export const showContextStatus = defineOperation({
  command: 'context status',
  tool: {
    name: 'context_status',
    description: 'Says whether the files in .opencode/ are fresh, stale or missing, why, and who owns each.',
  },
  summary: 'Say whether the context is fresh, stale or missing, and why',
  example: 'tend context status',
  input: z.object({ root: rootField }),
  async run(context, { root }) {
    const status = await readStatus(await projectRoot(context.folder, root));
    return {
      result: statusReport(status),
      summary: `The context is ${status.verdict}.`,
      needsPerson: status.verdict !== 'fresh',
      status,
    };
  },
});

export type Bootstrapped = Outcome<Counts & { before: Verdict }> & { status: ContextStatus; remarks: string[] };

async function planContextFiles(
  context: Context,
  input: { root?: string },
  rewritesAll: boolean,
): Promise<Bootstrapped> {
  requireWritable(context);
  const { target, status } = await openContextFiles(context, input);
  const plan = await planBootstrap(status, rewritesAll, context.now()).catch((error: unknown) => {
    throw isExpected(error) ? refusal(error.message) : error;
  });
  const remarksAfterwards = async (): Promise<Partial<Bootstrapped>> => {
    const { files } = await readStatus(target.root);
    return { remarks: files.flatMap(remarksOn).map(({ file, text }) => `${file} ${text}.`) };
  };
  return {
    ...plan,
    target,
    status,
    result: { before: status.verdict, ...plan.result },
    remarks: [],
    afterwards: remarksAfterwards,
  };
}

export const bootstrapContext = defineOperation({
  command: 'context bootstrap',
  tool: {
    name: 'context_bootstrap',
    description:
      'Writes the files in .opencode/ that are absent or out of date, from what the repository shows. It keeps every hand-written file.',
  },
  summary: 'Write the context files that are absent, and generated ones that are out of date',
  example: 'tend context bootstrap --root ~/shop',
  input: z.object({
    root: rootField,
    refresh: field(optionalSwitch, 'write every generated file again, as refresh does', { flag: 'force' }),
  }),
  failsWithOne: true,
  plan: (context, input) => planContextFiles(context, input, Boolean(input.refresh)),
});

export const refreshContext = defineOperation({
  command: 'context refresh',
  summary: 'Write every generated context file again',
  example: 'tend context refresh --dry-run',
  input: z.object({ root: rootField }),
  failsWithOne: true,
  plan: (context, input) => planContextFiles(context, input, true),
});

export const checkClaims = defineOperation({
  command: 'context check',
  tool: {
    name: 'context_check',
    description: 'Finds the paths, scripts and make targets that the files in .opencode/ name, and that do not exist.',
  },
  summary: 'Find paths, scripts and targets that the context names, and that do not exist',
  example: 'tend context check',
  input: z.object({ root: rootField }),
  hasFindings: true,
  async run(context, { root }) {
    const status = await readStatus(await projectRoot(context.folder, root));
    return foundProblems([...(await checkContext(status)), ...manifestProblems(status.tree)]);
  },
});

export const freezeFile = defineOperation({
  command: 'context freeze',
  tool: {
    name: 'context_freeze',
    description: 'Removes the marker from a file that you have added to, so that no later run rewrites it.',
  },
  summary: "Remove a file's marker, so that no tool rewrites it",
  example: 'tend context freeze conventions',
  input: fileInput,
  positional: ['file'],
  async plan(context, input) {
    const { target, status } = await openContextFiles(context, input);
    return { target, ...planFreeze(status, contextFileNamed(context, status, input.file)) };
  },
});

export const confirmFile = defineOperation({
  command: 'context confirm',
  summary: 'Say that a hand-written file is still right after a change',
  example: 'tend context confirm build-and-test',
  input: fileInput,
  positional: ['file'],
  async plan(context, input) {
    const { target, status } = await openContextFiles(context, input);
    return { target, ...planConfirm(status, contextFileNamed(context, status, input.file)) };
  },
});

export const linkContext = defineOperation({
  command: 'context link',
  summary: 'Add a line to a hand-written AGENTS.md that leads agents to the context',
  example: 'tend context link',
  input: z.object({ root: rootField }),
  async plan(context, input) {
    const { target, status } = await openContextFiles(context, input);
    return { target, ...planPointer(status) };
  },
});
