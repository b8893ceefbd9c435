const NOTES = ['refresh_context', 'write_annotation', 'merge_annotations'];
const PLANNING = ['context_bootstrap', 'context_freeze'].concat(
  ['init', 'set_phase', 'set_requirement', 'write', 'record'].map((name) => `plan_${name}`),
);

/** The tools of each role of `tend mcp` that change the repository's content. A test holds this to the server. */
export const CHANGING_TOOLS = new Map<string, string[]>([
  ['general', [...NOTES, ...PLANNING]],
  ['annotator', NOTES],
  ['planner', PLANNING],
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

/** The role that this command serves, if it is `tend mcp`. */
export function roleOf(command: string[]): string | undefined {
  const line = command.join(' ');
  if (!/(^|[ /])tend(-workbench)?(@\S+)? (.* )?mcp( |$)/.test(line)) return undefined;
  return command.includes('--read-only') ? 'reader' : (/--role[ =](\S+)/.exec(line)?.[1] ?? 'general');
}
