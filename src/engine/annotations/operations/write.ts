import * as z from 'zod';
import { TendError } from '../../../base/errors.ts';
import { isObject, type JsonObject } from '../../../base/json.ts';
import type { Context } from '../../../base/operations/context.ts';
import { field, optionalSwitch, optionalText } from '../../../base/operations/fields.ts';
import { defineOperation, type Outcome } from '../../../base/operations/operation.ts';
import { hasPipedInput, nameOfFile, readNamedText, STANDARD_INPUT } from '../../../base/operations/texts.ts';
import { parseStrictJson } from '../../../base/strict-json.ts';
import { plainText, plural } from '../../../base/text.ts';
import { groupsByCause, planConfirmGroup, stillStale } from '../editing/confirm.ts';
import { annotationFromDocument } from '../editing/document.ts';
import { moduleKindOf } from '../editing/quality.ts';
import { AnnotationError, annotationOf, planWrite } from '../editing/write.ts';
import type { NodeStatus } from '../freshness/catalog.ts';
import { findNode } from '../freshness/find.ts';
import { qualityOf } from '../reports/annotation.ts';
import { sessionOf } from '../session.ts';
import { annotationDescription } from '../store/description.ts';
import { counterOf } from '../store/schema.ts';
import { resolvePathArgument } from './shared.ts';

const UNSEEN_CHANGE =
  'The file changed after you inspected it, so the annotation is stale. Check it against the new code, call refresh_context, and write it again.';

const nodeId = field(z.string(), 'an id, or a file path', { value: 'node' });

type Write = Parameters<typeof planWrite>[2];

async function planSaving(
  context: Context,
  node: string,
  submitted: JsonObject,
  writeFor: (status: NodeStatus) => Write,
): Promise<Outcome<object>> {
  const session = await sessionOf(context);
  const catalog = await session.catalog();
  const status = findNode(catalog, resolvePathArgument(context, node));
  const write = writeFor(status);
  const seen = session.inspectedHashes.get(status.id);
  const hasUnseenChange = seen !== undefined && status.hashes?.includes(seen) === false;
  const { set, entry, warnings } = planWrite(
    catalog,
    hasUnseenChange ? { ...status, hashes: [seen], hasOtherText: false } : status,
    write,
    context.now(),
  );
  if (hasUnseenChange) warnings.push(UNSEEN_CHANGE);
  const chars = JSON.stringify(submitted).length;
  const result = {
    status: context.isDryRun ? 'dry-run' : 'saved',
    nodeId: status.id,
    pass: counterOf(entry, 'pass'),
    contentHash: entry.contentHash,
    schemaVersion: counterOf(entry, 'schemaVersion'),
    merged: status.entry !== undefined,
    moduleKind: moduleKindOf(status),
    importBaseline: entry.importBaseline,
    importBaselineRefreshed: write.kind === 'baseline' || undefined,
    quality: qualityOf(catalog, { ...status, entry }),
    submittedAnnotation: { chars, estimatedTokens: Math.ceil(chars / 4), estimateMethod: 'chars/4' },
    warnings: warnings.length > 0 ? warnings : undefined,
    persistence: { durable: !context.isDryRun, persisted: !context.isDryRun },
  };
  return {
    set,
    result,
    summary: [`${context.isDryRun ? 'Would save' : 'Saved'} ${status.id}.`, ...warnings].join(' '),
  };
}

const writeInput = z.object({
  nodeId,
  annotation: field(z.looseObject({}).optional(), 'the fields', { only: 'tool', forTools: annotationDescription }),
  value: field(optionalText, 'the fields; by default they are read from stdin', {
    only: 'command',
    value: 'json',
    conflictsWith: ['file'],
  }),
  file: field(optionalText, 'read the fields from this file', { only: 'command', value: 'path' }),
  summary: field(optionalText, 'the summary', { only: 'command', value: 'text' }),
  refreshImportBaseline: optionalSwitch.describe('the annotation still holds although its imports changed'),
  propagationSlice: field(z.looseObject({}).optional(), '{anchor, entrypointId?, path, reviewedAt?}', { only: 'tool' }),
});

/** Reads the fields given to the command, either as JSON or as the `## field` sections that the editor uses. */
async function readCommandFields(
  context: Context,
  { value, file, summary, refreshImportBaseline }: z.output<typeof writeInput>,
): Promise<JsonObject> {
  const isPiped = value === undefined && summary === undefined && !refreshImportBaseline && hasPipedInput(context);
  const source = file || (isPiped ? STANDARD_INPUT : undefined);
  const name = source ? nameOfFile(source) : '--value';
  const text = source ? await readNamedText(context, source) : plainText(value ?? '');
  const fields = /^\s*(#|<!--|$)/.test(text) ? annotationFromDocument(text) : parseStrictJson(text, name);
  if (!isObject(fields)) throw new AnnotationError(`${name} must hold an object, such as {"summary": "…"}`);
  return summary === undefined ? fields : { ...fields, summary };
}

export const writeAnnotation = defineOperation({
  command: 'annotations write',
  tool: {
    name: 'write_annotation',
    description:
      "Saves a module's annotation at once. Each field replaces the old one whole, and resolves its merge review. If the code has changed, submit every field that the annotation has, or it stays stale.",
  },
  summary: 'Save fields of an annotation, given as JSON or as "## field" sections',
  example: `tend annotations write src/money.ts --value '{"summary": "Money as whole cents."}'`,
  input: writeInput,
  positional: ['nodeId'],
  hasFixedResult: true,
  plansAgain: true,
  async plan(context, input) {
    const { annotation, propagationSlice, refreshImportBaseline } = input;
    const slice = propagationSlice && {
      propagationSlice: { reviewedAt: context.now().toISOString(), ...propagationSlice },
    };
    const fields = { ...(await readCommandFields(context, input)), ...annotation, ...slice } as JsonObject;
    if (Object.keys(fields).length === 0 && !refreshImportBaseline)
      throw new AnnotationError('no field was submitted. Give at least one, or refresh the import baseline');
    return planSaving(context, input.nodeId, fields, () => ({
      kind: refreshImportBaseline ? 'baseline' : 'fields',
      fields,
    }));
  },
});

function confirmingWrite(status: NodeStatus): Write {
  if (!status.entry) throw new AnnotationError(`${status.id} has no annotation to confirm`);
  return { kind: 'whole', fields: annotationOf(status) };
}

async function planConfirmCause(context: Context, node: string): Promise<Outcome<object>> {
  const catalog = await (await sessionOf(context)).catalog();
  const groups = groupsByCause(catalog);
  // A module that is gone is no node, and its group has its id.
  const { file = node } =
    groups.find((each) => each.file === node) ?? findNode(catalog, resolvePathArgument(context, node));
  const group = groups.find((each) => each.file === file) ?? { file, members: [] };
  const confirmed = group.members.map(({ status }) => status.id);
  const rest = stillStale(group);
  const remark =
    rest.length > 0 ? ` ${plural(rest.length, 'of them stays', 'of them stay')} stale for another cause.` : '';
  return {
    set: planConfirmGroup(catalog, group, context.now()),
    result: { confirmed, stillStale: rest },
    summary:
      confirmed.length > 0
        ? `${context.isDryRun ? 'Would confirm' : 'Confirmed'} ${plural(confirmed.length, 'annotation')}.${remark}`
        : `No annotation is stale because of ${file}.`,
  };
}

async function planConfirmSeveral(context: Context, nodes: string[]): Promise<Outcome<object>> {
  const catalog = await (await sessionOf(context)).catalog();
  const found = nodes.map((node) => findNode(catalog, resolvePathArgument(context, node)));
  const statuses = [...new Map(found.map((status) => [status.id, status])).values()];
  const writes = statuses.map((status) => planWrite(catalog, status, confirmingWrite(status), context.now()));
  const count = plural(statuses.length, 'annotation');
  return {
    set: {
      title: `confirm ${count}`,
      changes: writes.flatMap(({ set }) => set.changes),
      locks: [catalog.working.path],
    },
    result: { confirmed: statuses.map(({ id }) => id), stillStale: [] },
    summary: [
      `${context.isDryRun ? 'Would confirm' : 'Confirmed'} ${count}.`,
      ...writes.flatMap(({ warnings }) => warnings),
    ].join(' '),
  };
}

export const confirmAnnotation = defineOperation({
  command: 'annotations confirm',
  summary: 'Say that stale annotations still hold',
  example: 'tend annotations confirm --caused-by src/money.ts',
  input: z.object({
    nodeId: field(z.array(z.string()).optional(), 'ids, or file paths', { value: 'node' }),
    causedBy: field(optionalText, "confirm every annotation that this file's change made stale, for that change only", {
      value: 'node',
    }),
  }),
  positional: ['nodeId...'],
  hasFixedResult: true,
  plansAgain: true,
  check({ nodeId: nodes = [], causedBy }) {
    if (nodes.length > 0 === (causedBy !== undefined))
      throw new TendError('give one or more nodes, or else --caused-by NODE.');
  },
  plan(context, { nodeId: nodes = [], causedBy }) {
    const [first, second] = nodes;
    if (causedBy !== undefined) return planConfirmCause(context, causedBy);
    return first !== undefined && second === undefined
      ? planSaving(context, first, {}, confirmingWrite)
      : planConfirmSeveral(context, nodes);
  },
});
