import { changesFiles } from '../base/operations/operation.ts';
import type { System } from '../base/system.ts';
import { annotationsSystem } from '../engine/annotations/system.ts';
import { contextSystem } from '../engine/bootstrap/system.ts';
import { planSystem } from '../engine/planning/system.ts';
import { faultSystem } from '../fault/system.ts';
import { artifactsSystem } from '../ia/system.ts';
import { kbSystem } from '../kb/system.ts';

/** A grant gives a role the tools of one system: all of them, or those that `allows` accepts. */
export interface Grant {
  system: System;
  allows?(tool: { name: string; writes: boolean }): boolean;
}

/** The original's reader only looks faults up, and its troubleshooter also checks and tests them. */
const IA_CHECKS = ['ia_validate', 'ia_test'];

/** The workspace adds these changing tools to a system. It is a layer above this one, so they cannot be read from it. */
const ADDED_CHANGING_TOOLS = new Map([[artifactsSystem, ['ia_publish']]]);

const all = (system: System): Grant => ({ system });
const reading = (system: System): Grant => ({ system, allows: ({ writes }) => !writes });

/** Says which tools each role of `tend mcp` has. The server and the audit both read this. */
export const GRANTS = {
  general: [annotationsSystem, contextSystem, planSystem].map(all),
  annotator: [all(annotationsSystem)],
  planner: [contextSystem, planSystem].map(all),
  reader: [annotationsSystem, contextSystem, planSystem].map(reading),
  troubleshooter: [all(faultSystem), { system: artifactsSystem, allows: ({ name }) => IA_CHECKS.includes(name) }],
  'ia-reader': [{ system: artifactsSystem, allows: ({ name, writes }) => !writes && !IA_CHECKS.includes(name) }],
  'ia-curator': [all(artifactsSystem)],
  'kb-reader': [reading(kbSystem)],
  'kb-curator': [all(kbSystem)],
} satisfies Record<string, Grant[]>;

export type RoleName = keyof typeof GRANTS;

export const isRole = (name: string | undefined): name is RoleName => name !== undefined && Object.hasOwn(GRANTS, name);

/** Returns the names of the role's tools that change the repository's content. */
export async function changingToolsOf(role: RoleName): Promise<string[]> {
  const names: string[] = [];
  for (const { system, allows } of GRANTS[role] as Grant[]) {
    const own = (await system.operations()).flatMap((operation) =>
      operation.tools.filter((tool) => changesFiles(operation, tool)).map(({ name }) => name),
    );
    const changing = [...own, ...(ADDED_CHANGING_TOOLS.get(system) ?? [])];
    names.push(...changing.filter((name) => allows?.({ name, writes: true }) ?? true));
  }
  return names.sort();
}

/** Returns the role that a command serves, or undefined if the command is not `tend mcp`. */
export function roleOf(command: string[]): string | undefined {
  const line = command.join(' ');
  if (!/(^|[ /])tend(-workbench)?(@\S+)? (.* )?mcp( |$)/.test(line)) return undefined;
  return command.includes('--read-only') ? 'reader' : (/--role[ =](\S+)/.exec(line)?.[1] ?? 'general');
}
