export const LAYER = '.opencode';
export const POINTER = 'AGENTS.md';
export const ENTRY = `${LAYER}/AGENTS.md`;
export const META = `${LAYER}/.bootstrap-meta`;
export const RECORD = `${LAYER}/.tend-context.json`;

/**
 * A change to one of these kinds of file can make a context file out of date. `layout` stands for the root's entries.
 */
export type InputKind = 'manifest' | 'lock' | 'ci' | 'deploy' | 'style' | 'layout';
export type SkillName = 'repo-context' | 'conventions' | 'architecture' | 'build-and-test' | 'deployment';

export interface LayerFile {
  name: SkillName | 'pointer' | 'entry';
  path: string;
  owner: string;
  holds: string;
  dependsOn: InputKind[];
}

const skill = (name: SkillName, owner: string, holds: string, dependsOn: InputKind[]): LayerFile => ({
  name,
  path: `${LAYER}/skills/${name}/SKILL.md`,
  owner,
  holds,
  dependsOn,
});

export const LAYER_FILES: LayerFile[] = [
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
  skill('repo-context', 'Explorer', 'purpose, structure, entry points and dependencies', ['manifest', 'layout']),
  skill('conventions', 'Maintainer', 'style, naming and workflow', ['style', 'manifest']),
  skill('architecture', 'Architect', 'components, boundaries and rules', ['manifest', 'layout']),
  skill('build-and-test', 'Builder and Tester', 'the commands that build, test and lint', ['manifest', 'lock', 'ci']),
  skill('deployment', 'whoever deploys', 'targets, packaging and runtime', ['deploy', 'ci']),
];

export const isSkill = ({ name }: LayerFile): boolean => name !== 'pointer' && name !== 'entry';
