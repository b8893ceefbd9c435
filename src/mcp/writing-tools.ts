import { z } from 'zod';
import { orProblem, TendError } from '../base/errors.ts';
import type { JsonObject } from '../base/json.ts';
import { mergeNotes } from '../engine/annotations/operations/merge.ts';
import { refreshNotes } from '../engine/annotations/operations/refresh.ts';
import { writeNote } from '../engine/annotations/operations/write.ts';
import { EFFECT_KINDS, RISK_SCOPES } from '../engine/annotations/store/schema.ts';
import { defineTool, type Tool } from './tool.ts';

const texts = z.array(z.string());
const map = z.record(z.string(), z.string());
const textOrMap = z.union([z.string(), map]);

/** Only describes a note to the model. The engine checks it, with the messages that the commands give too. */
const noteSchema = z.toJSONSchema(
  z
    .object({
      summary: z.string().describe('What the module is for, in 12 characters or more. A new note needs it.'),
      keyExports: map.describe('Export name to purpose.'),
      assumptions: texts,
      sideEffects: z
        .array(
          z.object({ kind: z.enum(EFFECT_KINDS), subtype: z.string().optional(), description: z.string().optional() }),
        )
        .min(1),
      risks: z
        .array(z.union([z.string(), z.object({ text: z.string(), scope: z.enum(RISK_SCOPES).optional() })]))
        .describe('Scope consumer: importers must check something. Scope boundary: do not edit in place.'),
      patterns: texts,
      flowDescription: z.string(),
      invariants: texts,
      extensionPoints: texts,
      integrationPoints: textOrMap,
      stateShape: textOrMap,
      dataFlow: textOrMap,
      envDependencies: map.describe('Variable name to purpose. Never a value.'),
    })
    .partial(),
);

const refreshContext = defineTool({
  name: 'refresh_context',
  description:
    'Reads the code again, and moves the notes of renamed files. With cleanupOrphans it also deletes the notes whose files are gone.',
  writes: true,
  input: {
    cleanupOrphans: z.boolean().optional().describe('Look at the orphans view first.'),
    orphanNodeType: z.enum(['all', 'domain', 'module', 'runtime-resource', 'template', 'export-symbol']).optional(),
  },
  run: refreshNotes,
});

const writeAnnotation = defineTool({
  name: 'write_annotation',
  description:
    "Saves a module's note at once. Each field replaces the old one whole, and settles its merge review. If the code has changed, submit every field that the note has, or it stays stale.",
  writes: true,
  input: {
    nodeId: z.string().describe('An id, or a file path.'),
    annotation: z.looseObject({}).meta({ properties: noteSchema.properties }).optional(),
    refreshImportBaseline: z.boolean().optional().describe('The note still holds although its imports changed.'),
    propagationSlice: z.looseObject({}).optional().describe('{anchor, entrypointId?, path, reviewedAt?}'),
  },
  async run(session, { annotation, propagationSlice, ...request }) {
    const slice = propagationSlice && {
      propagationSlice: { reviewedAt: new Date().toISOString(), ...propagationSlice },
    };
    return writeNote(session, { ...request, annotation: { ...annotation, ...slice } as JsonObject });
  },
});

const mergeAnnotations = defineTool({
  name: 'merge_annotations',
  description:
    'Merges a conflicted annotation store, note by note. What it cannot decide becomes a review on that field. It stages nothing.',
  writes: true,
  input: {
    dryRun: z.boolean().optional(),
    fromIndex: z
      .boolean()
      .optional()
      .describe("Use git's index stages if the file cannot be read. Answers in a valid file are always kept."),
  },
  async run(session, { dryRun, fromIndex = false }) {
    const mergesAgain = fromIndex && (await orProblem(session.store())) instanceof TendError;
    const done = await orProblem(mergeNotes(dryRun ? session.forDryRun() : session, mergesAgain));
    return done instanceof TendError
      ? { summary: done.message, result: { merge: { status: 'error', wroteFile: false, message: done.message } } }
      : done;
  },
});

export const WRITING_TOOLS: Tool[] = [refreshContext, writeAnnotation, mergeAnnotations];
