// The package's library. Whatever is exported here is kept working in every later release.

export { TendError } from './base/errors.ts';
export type { Finding } from './base/findings.ts';
export type {
  ArchitectureMd,
  CiBlock,
  Compound,
  Decision,
  Escalation,
  Phase,
  PhaseStatus,
  PlanningBranch,
  PlanningState,
  ProjectMd,
  RequirementStatus,
  RequirementsMd,
  RoadmapMd,
} from './engine/planning/models.ts';
export { CiFiles } from './library/ci-files.ts';
export { type CiCommit, GitContext } from './library/git-context.ts';
export * from './library/operations.ts';
