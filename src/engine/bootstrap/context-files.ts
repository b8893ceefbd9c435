export const CONTEXT_FOLDER = '.opencode';
export const POINTER = 'AGENTS.md';
export const ENTRY = `${CONTEXT_FOLDER}/AGENTS.md`;
export const META = `${CONTEXT_FOLDER}/.bootstrap-meta`;
export const RECORD = `${CONTEXT_FOLDER}/.tend-context.json`;

/**
 * A change to one of these kinds of file can make a context file out of date. `layout` stands for the root's entries.
 */
export type InputKind = 'manifest' | 'lock' | 'ci' | 'deploy' | 'style' | 'layout';
export type SkillName = 'repo-context' | 'conventions' | 'architecture' | 'build-and-test' | 'deployment';

export interface ContextFile {
  name: SkillName | 'pointer' | 'entry';
  path: string;
  owner: string;
  holds: string;
  dependsOn: InputKind[];
}

const skill = (name: SkillName, owner: string, holds: string, dependsOn: InputKind[]): ContextFile => ({
  name,
  path: `${CONTEXT_FOLDER}/skills/${name}/SKILL.md`,
  owner,
  holds,
  dependsOn,
});

export const CONTEXT_FILES: ContextFile[] = [
  {
    name: 'pointer',
    path: POINTER,
    owner: 'Orchestrator',
    holds: 'the way to the entry file',
    dependsOn: ['manifest'],
  },
  {
    name: 'entry',
    path: ENTRY,
    owner: 'Orchestrator',
    holds: 'the overview, and the rules for agents',
    dependsOn: ['manifest', 'layout'],
  },
  skill('repo-context', 'Explorer', 'structure and entry points', ['manifest', 'layout']),
  skill('conventions', 'Maintainer', 'style, naming and workflow', ['style', 'manifest']),
  skill('architecture', 'Architect', 'components, boundaries and rules', ['manifest', 'layout']),
  skill('build-and-test', 'Builder and Tester', 'the commands that build, test and lint', ['manifest', 'lock', 'ci']),
  skill('deployment', 'whoever deploys', 'targets, packaging and runtime', ['deploy', 'ci']),
];

export const isSkill = ({ name }: ContextFile): boolean => name !== 'pointer' && name !== 'entry';
