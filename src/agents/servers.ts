const ANNOTATION_TOOLS = ['refresh_context', 'write_annotation', 'merge_annotations'];
const PLANNING_TOOLS = ['context_bootstrap', 'context_freeze'].concat(
  ['init', 'set_phase', 'set_requirement', 'write', 'record'].map((name) => `plan_${name}`),
);

/**
 * Lists, for each role of `tend mcp`, the tools that change the repository's content. A test checks this against the
 * server.
 */
export const CHANGING_TOOLS = new Map<string, string[]>([
  ['general', [...ANNOTATION_TOOLS, ...PLANNING_TOOLS]],
  ['annotator', ANNOTATION_TOOLS],
  ['planner', PLANNING_TOOLS],
  ['reader', []],
  ['troubleshooter', []],
  ['ia-reader', []],
  ['kb-reader', []],
  [
    'ia-curator',
    'start research new revise write add optimize publish index explore'.split(' ').map((name) => `ia_${name}`),
  ],
  ['kb-curator', 'init ingest save new write set rename fix report'.split(' ').map((name) => `kb_${name}`)],
]);

/** Returns the role that a command serves, or undefined if the command is not `tend mcp`. */
export function roleOf(command: string[]): string | undefined {
  const line = command.join(' ');
  if (!/(^|[ /])tend(-workbench)?(@\S+)? (.* )?mcp( |$)/.test(line)) return undefined;
  return command.includes('--read-only') ? 'reader' : (/--role[ =](\S+)/.exec(line)?.[1] ?? 'general');
}
