import * as z from 'zod';
import { isExpected, refusal } from '../../base/errors.ts';
import type { Finding } from '../../base/findings.ts';
import { gitAnswer } from '../../base/git/run.ts';
import type { Context } from '../../base/operations/context.ts';
import { field, optionalSwitch, textList } from '../../base/operations/fields.ts';
import { defineOperation, foundProblems, type Outcome } from '../../base/operations/operation.ts';
import { requireWritable } from '../../base/operations/writable.ts';
import { plural } from '../../base/text.ts';
import { type Counts, findFile, planBootstrap, planConfirm, planFreeze, planPointer } from './changes.ts';
import { type ContextCheck, checkContext } from './check.ts';
import { planRenames } from './claims/fixes.ts';
import { manifestProblems } from './facts/facts.ts';
import { filesOfClients } from './instructions/clients.ts';
import { readInstructions } from './instructions/files.ts';
import { BROKEN_SYMLINK, isAboutLoading } from './instructions/loading.ts';
import type { Verdict } from './meta.ts';
import { contextFileNamed, openContextFiles, rootField } from './operation-input.ts';
import { ProjectFiles } from './project-files.ts';
import { projectRoot } from './root.ts';
import { type ContextStatus, readStatus, remarksOn, statusReport } from './status.ts';
import { readTree } from './tree.ts';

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
  input: { root?: string; except?: string[] },
  rewritesAll: boolean,
): Promise<Bootstrapped> {
  requireWritable(context);
  const { target, status } = await openContextFiles(context, input);
  const leftOut = (input.except ?? []).map((name) => findFile(status, name).path);
  const plan = await planBootstrap(status, rewritesAll, context.now(), leftOut).catch((error: unknown) => {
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
  example: 'tend context refresh --except conventions --dry-run',
  input: z.object({
    root: rootField,
    except: field(textList, 'leave this file or skill as it is', { value: 'file' }),
  }),
  failsWithOne: true,
  plan: (context, input) => planContextFiles(context, input, true),
});

async function findingsIn(status: ContextStatus, onlyClaims = false): Promise<ContextCheck> {
  const project = new ProjectFiles(status.tree);
  const check = await checkContext(status, project);
  const namesWhatIsGone = (finding: Finding): boolean => finding.rule === BROKEN_SYMLINK || !isAboutLoading(finding);
  if (onlyClaims) return { ...check, findings: check.instructionFindings.filter(namesWhatIsGone) };
  return { ...check, findings: [...check.findings, ...manifestProblems(project)] };
}

export const checkClaims = defineOperation({
  command: 'context check',
  tool: {
    name: 'context_check',
    description:
      'Finds what AGENTS.md, CLAUDE.md, rules and skills say that the repository contradicts: paths, commands, symbols and versions.',
    fixed: { fix: false },
  },
  summary: 'Find what agent instruction files say that is no longer true',
  example: 'tend context check --claims --strict',
  input: z.object({
    root: rootField,
    claims: optionalSwitch.describe(
      'report only what the files say that is false, and not how fresh the context is or how clients load it',
    ),
    fix: optionalSwitch.describe('correct the paths that git moved, as one diff to approve'),
  }),
  hasFindings: true,
  asksFirst: true,
  plansIf: ({ fix }) => fix,
  async run(
    context,
    input,
  ): Promise<Outcome<{ findings: Finding[] }> & { fixableCount: number; fileCount: number; lacksHistory: boolean }> {
    const { target, status } = await openContextFiles(context, input);
    const { findings, fixable, files } = await findingsIn(status, input.claims);
    const outcome = {
      ...foundProblems(findings),
      fixableCount: input.fix ? 0 : fixable.length,
      fileCount: files.length,
      lacksHistory:
        files.length > 0 && (await gitAnswer(target.root, ['rev-parse', '--is-shallow-repository'])) !== 'false',
    };
    if (!input.fix) return outcome;
    return {
      ...outcome,
      ...planRenames(target.root, fixable),
      result: outcome.result,
      target,
      afterwards: async () => ({
        result: { findings: (await findingsIn(await readStatus(target.root), input.claims)).findings },
      }),
    };
  },
});

export const showClientFiles = defineOperation({
  command: 'context files',
  summary: 'List the instruction files that each agent client loads, with their sizes',
  example: 'tend context files',
  input: z.object({ root: rootField }),
  async run(context, { root }) {
    const tree = await readTree(await projectRoot(context.folder, root));
    const clients = filesOfClients(readInstructions(new ProjectFiles(tree)));
    const count = clients.filter(({ files }) => files.length > 0).length;
    return {
      result: { clients },
      summary: `${plural(count, 'client loads', 'clients load')} files from this repository.`,
    };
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
