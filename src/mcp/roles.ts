import { GRANTS, type Grant, type RoleName } from '../agents/roles.ts';
import { systemsFor } from '../workspace/catalog.ts';
import { type Tool, toolsOf } from './tools.ts';

export interface Role {
  tools(): Promise<Tool[]>;
  instructions: string;
}

const READING = `This repository keeps notes on its modules, which agents write and share through git.
- Call read_annotations with the paths that you are about to read or edit, all in one call. A fresh note can stand in for reading the file; a stale one comes with what changed.
- search_context finds a module or a function, map_context gives an overview, analyze_dependencies says what a change affects, and inspect_node has all about one module.
- If you work in a git worktree, give absolute paths. The path decides whose notes are read and written.
- Never edit the annotation store (repovine.annots.json) by hand.`;

const WRITING = `- After you change a module, call refresh_context and then write_annotation, with every field that the note has.
- Also call refresh_context after moving files, before a hand-off, and between the phases of a task.
- Drain the queue in batches: get_annotation_status with view "queue", write those notes, and ask again until needsWork is 0.
- After a pull, merge or rebase, call get_annotation_merge_status and then validate_annotations. If the store is in conflict: resolve the code, merge_annotations, git add the store, refresh_context, validate_annotations, and rewrite each marked field.
- Commit the store together with the code that it describes.
- Writing notes is routine work: give it to a cheap model.`;

const IA_READING = `This repository holds fault signatures, repair workflows and guides.
- To identify a fault, call ia_match with the alert's id or its raw log lines, and return its result unchanged. Never match patterns in your head.`;

const IA_CURATING = `- Work in drafts: ia_new for a new fault, ia_revise for a published one. ia_write saves a file and returns its findings.
- Write the guide first, and have the person review it. Then make the signature and the workflow follow it.
- Give every branch a test: ia_add writes skeletons, and ia_test runs them. Mark made-up output "source: synthetic", and use documentation addresses.
- Publish only when the person asks, after showing them ia_publish with dryRun.`;

const KB_READING = `This repository has a knowledge base of runbooks, incidents and business rules.
- For a fault, call kb_context and return its yaml unchanged. Never replace an "unknown" with a guess.
- For a question, call kb_query, and kb_read for more of a page. Answer from the vault alone, cite as (Source: [[Page]]), and name a gap.`;

const KB_CURATING = `- After kb_ingest, write the source page's summary, then a page for each entity and concept in it. Search first, so that no subject gets two.
- kb_list says what belongs in each folder. kb_save files a new text, in the present tense; kb_write changes a page.
- When sources conflict, keep both claims, and give both pages a > [!contradiction] callout that links the other.
- Call kb_lint when you are done. Show the person kb_fix with dryRun before you apply it.`;

const PLANNING = `- Before a task, call context_status; unless it is fresh, context_bootstrap. Then read .opencode/AGENTS.md.
- If there is a plan, plan_show says where the work stands. Record decisions and lessons with plan_record, never in its files, and change those only between phases. A decision with rejectedBy or supersededBy no longer stands.`;

const TROUBLESHOOTING = `fault_start hands an alert to the relay, and fault_show follows its repair.
- Only a person can approve a change, with \`tend faults\` or on its Webex card. No tool can.`;

const INSTRUCTIONS: Record<RoleName, string[]> = {
  general: [READING, WRITING, PLANNING],
  annotator: [READING, WRITING],
  planner: [PLANNING],
  reader: [READING],
  troubleshooter: [TROUBLESHOOTING],
  'ia-reader': [IA_READING],
  'ia-curator': [IA_READING, IA_CURATING],
  'kb-reader': [KB_READING],
  'kb-curator': [KB_READING, KB_CURATING],
};

/** Returns the granted tools, with those that other systems add to the granted systems' groups of commands. */
async function grantedTools(grants: Grant[]): Promise<Tool[]> {
  const tools: Tool[] = [];
  for (const { system, allows } of grants) {
    const { name, group } = system;
    for (const contributor of systemsFor(group?.name ?? name)) {
      const operations = await contributor.operations();
      const own =
        contributor.name === name
          ? operations
          : operations.filter(({ command }) => command?.startsWith(`${group?.name} `));
      tools.push(...own.flatMap(toolsOf).filter((tool) => allows?.(tool) ?? true));
    }
  }
  return tools;
}

export const DEFAULT_ROLE = 'general';

export const ROLES = new Map<string, Role>(
  (Object.keys(GRANTS) as RoleName[]).map((name) => [
    name,
    { tools: () => grantedTools(GRANTS[name]), instructions: INSTRUCTIONS[name].join('\n') },
  ]),
);
