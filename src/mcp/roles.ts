import { IA_CURATING_TOOLS } from './ia-curating-tools.ts';
import { IA_CHECKING_TOOLS, IA_READING_TOOLS } from './ia-tools.ts';
import { READING_TOOLS } from './reading-tools.ts';
import type { Tool } from './tool.ts';
import { WRITING_TOOLS } from './writing-tools.ts';

export interface Role {
  tools: Tool[];
  instructions: string;
}

const READING = `This repository keeps notes on its modules, which agents write and share through git.
- Before you explore a module, read its note: inspect_node, or search_context to find it. A fresh note can stand in for reading the file; check a stale one against the code.
- Never edit the annotation store (repovine.annots.json) by hand.`;

const WRITING = `- After you change a module, call refresh_context and then write_annotation, with every field that the note has.
- Also call refresh_context after moving files, before a hand-off, and between the phases of a task.
- Drain the queue in batches: get_annotation_status with view "queue", write those notes, and ask again until needsWork is 0.
- After a pull, merge or rebase, call get_annotation_merge_status and then validate_annotations. If the store is in conflict: settle the code, merge_annotations, git add the store, refresh_context, validate_annotations, and rewrite each marked field.
- Commit the store together with the code that it describes.
- Writing notes is routine work: give it to a cheap model.`;

const IA_READING = `This repository holds fault signatures, repair workflows and guides.
- To identify a fault, call ia_match with the alert's id or its raw log lines, and return its result unchanged. Never match patterns in your head.`;

const IA_CURATING = `- Work in drafts: ia_new for a new fault, ia_revise for a published one. ia_write saves a file and returns its findings.
- Write the guide first, and have the person review it. Then make the signature and the workflow follow it.
- Give every branch a test: ia_add writes skeletons, and ia_test runs them. Mark made-up output "source: synthetic", and use documentation addresses.
- Publish only when the person asks, after showing them ia_publish with dryRun.`;

export const DEFAULT_ROLE = 'annotator';

export const ROLES = new Map<string, Role>([
  ['annotator', { tools: [...READING_TOOLS, ...WRITING_TOOLS], instructions: `${READING}\n${WRITING}` }],
  ['reader', { tools: READING_TOOLS, instructions: READING }],
  ['ia-reader', { tools: IA_READING_TOOLS, instructions: IA_READING }],
  [
    'ia-curator',
    {
      tools: [...IA_READING_TOOLS, ...IA_CHECKING_TOOLS, ...IA_CURATING_TOOLS],
      instructions: `${IA_READING}\n${IA_CURATING}`,
    },
  ],
]);
