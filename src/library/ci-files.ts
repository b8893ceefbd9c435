import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Plan } from '../base/changes/change-set.ts';
import { TendError } from '../base/errors.ts';
import { requireNoLink, statOf } from '../base/files.ts';
import { openRepo } from '../base/git/repo.ts';
import { planModel, planPhaseStatus, planRequirementStatus } from '../engine/planning/changes.ts';
import { requireCanCommit } from '../engine/planning/commits.ts';
import type { Models } from '../engine/planning/documents/documents.ts';
import { type History, readHistory } from '../engine/planning/history.ts';
import { modelFrom } from '../engine/planning/model-input.ts';
import type {
  ArchitectureMd,
  DocumentName,
  PhaseStatus,
  ProjectMd,
  RequirementStatus,
  RequirementsMd,
  RoadmapMd,
} from '../engine/planning/models.ts';
import { CONFIG, PLANNING_FOLDER } from '../engine/planning/places.ts';
import { planInit, planMigration, planUse } from '../engine/planning/projects.ts';
import { modelOf, type Planning, planningOf } from '../engine/planning/reading.ts';
import { chooseProject, type Project, type Registry, readDocument, readRegistry } from '../engine/planning/registry.ts';
import { apply, recoverFirst } from '../workspace/changes.ts';

/**
 * Reads and writes the planning files of a repository. Reading is synchronous. Each write is committed at once, with
 * its block.
 */
export class CiFiles {
  private readonly root: string;
  private readonly slug: string | undefined;

  /** `root` is the top of the work tree. Without a slug, each call uses the project that is active at that time. */
  constructor(root: string, slug?: string) {
    this.root = realpathSync.native(root);
    this.slug = slug;
  }

  ensureCIDir(): void {
    requireNoLink(this.root, PLANNING_FOLDER);
    mkdirSync(join(this.root, PLANNING_FOLDER), { recursive: true });
  }

  isInitialized(): boolean {
    return statOf(join(this.root, CONFIG)) !== undefined;
  }

  readProjectMd(): ProjectMd | null {
    return this.read('project');
  }

  readRoadmapMd(): RoadmapMd | null {
    return this.read('roadmap');
  }

  readRequirementsMd(): RequirementsMd | null {
    return this.read('requirements');
  }

  readArchitectureMd(): ArchitectureMd | null {
    return this.read('architecture');
  }

  writeProjectMd(project: ProjectMd, reason: string): Promise<void> {
    return this.write('project', project, reason);
  }

  writeRoadmapMd(roadmap: RoadmapMd): Promise<void> {
    return this.write('roadmap', roadmap);
  }

  writeRequirementsMd(requirements: RequirementsMd): Promise<void> {
    return this.write('requirements', requirements);
  }

  writeArchitectureMd(architecture: ArchitectureMd): Promise<void> {
    return this.write('architecture', architecture);
  }

  updateRequirementStatus(id: string, status: RequirementStatus): Promise<void> {
    return this.change((planning) => planRequirementStatus(planning, id, status));
  }

  /** Sets a phase's status. Pass a phase such as `2.10` as a string, because as a number it equals `2.1`. */
  updatePhaseStatus(phase: number | string, status: PhaseStatus): Promise<void> {
    return this.change((planning) => planPhaseStatus(planning, phase, status));
  }

  listProjects(): { slug: string; name: string }[] {
    return readRegistry(this.root).projects.flatMap(({ slug, name, kind }) =>
      slug && kind === 'registered' ? { slug, name } : [],
    );
  }

  /** Adds a project with its four documents, and makes it the active one. */
  addProject(slug: string, name = slug): Promise<void> {
    return this.commit((registry, history) => planInit(registry, history, { slug, name }));
  }

  setActiveProject(slug: string): Promise<void> {
    return this.commit((registry, history) => planUse(registry, history, slug));
  }

  migrateFlatToProject(slug?: string): Promise<void> {
    return this.commit((registry, history) =>
      planMigration(planningOf(registry, registry.projects[0] ?? chooseProject(registry), history), slug),
    );
  }

  private read<Name extends DocumentName>(name: Name): Models[Name] | null {
    const registry = readRegistry(this.root);
    if (registry.projects.length === 0) return null;
    const source = readDocument(this.root, chooseProject(registry, this.slug), name);
    if (source.error) throw source.error;
    return modelOf(name, source);
  }

  private write<Name extends DocumentName>(name: Name, model: Models[Name], reason?: string): Promise<void> {
    return this.change((planning) => planModel(planning, name, modelFrom(name, model), { reason }));
  }

  /** Plans and commits a change to the project. If there is no project yet, the first write registers one. */
  private change(plan: (planning: Planning) => Plan): Promise<void> {
    const firstProject: Project = {
      slug: undefined,
      isFirst: true,
      name: this.slug ?? 'default',
      folder: PLANNING_FOLDER,
      kind: 'flat',
    };
    return this.commit((registry, history) =>
      plan(
        planningOf(registry, registry.projects.length > 0 ? chooseProject(registry, this.slug) : firstProject, history),
      ),
    );
  }

  private async commit(plan: (registry: Registry, history: History) => Plan): Promise<void> {
    const repo = await openRepo(this.root);
    if (repo.root !== this.root)
      throw new TendError(`planning files belong at the top of the work tree, ${repo.root}.`);
    await recoverFirst(repo);
    await requireCanCommit(repo);
    await apply(repo, plan(readRegistry(this.root), await readHistory(this.root)).set);
  }
}
