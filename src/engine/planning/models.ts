export const PHASE_STATUSES = ['not_started', 'in_progress', 'complete', 'deferred'] as const;
export const REQUIREMENT_STATUSES = ['pending', 'in_progress', 'complete', 'blocked'] as const;
export const RECORD_KINDS = [
  'decision',
  'escalation',
  'resolution',
  'lesson',
  'compound',
  'covered',
  'partial',
  'stage',
  'rejection',
] as const;
export const RESOLUTIONS = ['human', 'auto', 'timeout'] as const;
export type PhaseStatus = (typeof PHASE_STATUSES)[number];
export type RequirementStatus = (typeof REQUIREMENT_STATUSES)[number];

export const DOCUMENTS = {
  project: 'PROJECT.md',
  roadmap: 'ROADMAP.md',
  requirements: 'REQUIREMENTS.md',
  architecture: 'ARCHITECTURE.md',
} as const;
export type DocumentName = keyof typeof DOCUMENTS;

export interface ProjectMd {
  name: string;
  coreValue: string;
  requirements: { validated: string[]; active: string[]; outOfScope: string[] };
  constraints: string[];
  context: string;
  keyDecisions: { decision: string; rationale: string; outcome: string }[];
}

export interface Phase {
  number: number;
  /** The label is the number as written, if `number` cannot represent it: `2.10` is not `2.1`. */
  label?: string;
  name: string;
  description: string;
  status: PhaseStatus;
  dependsOn: number[];
  requirements: string[];
  successCriteria: string[];
}

export interface RoadmapMd {
  overview: string;
  phases: Phase[];
}

export interface RequirementGroup {
  category: string;
  items: { id: string; description: string }[];
}

export interface RequirementsMd {
  v1: RequirementGroup[];
  v2: RequirementGroup[];
  outOfScope: { feature: string; reason: string }[];
  /** `phase` is null where the row names none. */
  traceability: { requirement: string; phase: number | null; status: RequirementStatus }[];
}

export interface ArchitectureMd {
  overview: string;
  components: { name: string; description: string; boundaries: string; dependsOn: string[] }[];
  dataFlow: string;
  buildOrder: string[];
}

export interface Decision {
  id: string;
  decision: string;
  rationale: string;
  /** The confidence is from 0 to 1, or null if the block gives none. */
  confidence: number | null;
  alternatives: string[];
  /** These name an earlier decision that this one replaces, or takes back with nothing in its place. */
  supersedes?: string;
  rejects?: string;
}

/** A decision that no longer stands names the one that ended it. */
export interface LoggedDecision extends Decision, Origin {
  supersededBy?: string;
  rejectedBy?: string;
}

export interface Escalation {
  id: string;
  type: string;
  description: string;
  /** The resolution is `pending`, `human`, `auto` or `timeout`. */
  resolution: string;
}

export interface Compound {
  category: string;
  problem: string;
  solution: string;
}

/** This is the content of one `---ci---` block. */
export interface CiBlock {
  project?: string;
  /** The phase number is as written, without leading zeros. */
  phase?: string;
  milestone?: string;
  plan?: string;
  task?: string;
  status?: string;
  decisions: Decision[];
  escalations: Escalation[];
  requirements: { covered: string[]; partial: string[] };
  lessons: string[];
  compound?: Compound;
  /** These are the keys that the format does not define. */
  extra?: Record<string, string>;
}

/** An origin says where in the log something was recorded. */
export interface Origin {
  commit: string;
  date: string;
  phase: number | null;
  /** The label is the phase as written, if `phase` cannot represent it, as with `2.10`. */
  phaseLabel?: string;
  milestone: string | null;
}

export interface PlanningBranch {
  name: string;
  kind: 'phase' | 'milestone' | 'hotfix';
  /** The id is the phase's number, or the milestone's version. */
  id: string | null;
  status: 'in_progress' | 'complete';
}

/** This is the state of one project according to the whole log. Its lists are newest first. */
export interface PlanningState {
  phase: number | null;
  /** The label is the phase as written, if `phase` cannot represent it, as with `2.10`. */
  phaseLabel?: string;
  milestone: string | null;
  stage: string | null;
  decisions: LoggedDecision[];
  escalations: (Escalation & Origin)[];
  lessons: ({ lesson: string } & Origin)[];
  compounds: (Compound & Origin)[];
  coverage: { covered: string[]; partial: string[] };
  completedPhases: Pick<Origin, 'phase' | 'phaseLabel' | 'milestone'>[];
  /** The clone lacks older commits, and with them whatever they recorded. */
  shallow: boolean;
}

/** A phase's number may have decimal parts and letters, as in `2.10` and `2A`. The pattern must ignore letter case. */
export const PHASE_NUMBER = String.raw`\d{1,6}[a-z]?(?:\.\d{1,6}[a-z]?)*`;
export const WHOLE_PHASE_NUMBER = /^\d+[a-zA-Z]?(\.\d+[a-zA-Z]?)*$/;

/** Normalises a phase number: `02` becomes `2`, `2a` becomes `2A`, and `2.10` stays as it is. */
export const phaseKey = (text: string | number): string =>
  String(text)
    .trim()
    .toUpperCase()
    .replace(/(^|\.)0+(?=\d)/g, '$1');

/** Returns the key of the phase in which something was recorded. */
export const phaseOf = ({ phase, phaseLabel }: Pick<Origin, 'phase' | 'phaseLabel'>): string | undefined =>
  phaseLabel ?? phase?.toString();

export const comparePhases = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });
