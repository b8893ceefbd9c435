import { Doc } from './documents/doc.ts';
import { FORMATS, type Models } from './documents/documents.ts';
import { type History, readHistory, stateOf } from './history.ts';
import { DOCUMENTS, type DocumentName, type PlanningState } from './models.ts';
import {
  chooseProject,
  foreignProject,
  type Project,
  type Registry,
  readDocument,
  readRegistry,
  type Source,
} from './registry.ts';

export const DOCUMENT_NAMES = Object.keys(DOCUMENTS) as DocumentName[];

/** This is one project, as read from its files and the log. */
export interface Planning {
  registry: Registry;
  project: Project;
  sources: Record<DocumentName, Source>;
  history: History;
  state: PlanningState;
}

/** A project is chosen by its slug, or by the path of any folder of documents, relative to the root. */
export interface Choice {
  project?: string;
  folder?: string;
}

export function planningOf(registry: Registry, project: Project, history: History): Planning {
  const sources = Object.fromEntries(
    DOCUMENT_NAMES.map((name) => [name, readDocument(registry.root, project, name)]),
  ) as Planning['sources'];
  return { registry, project, sources, history, state: stateOf(history, project) };
}

export async function readPlanning(root: string, { project, folder }: Choice = {}): Promise<Planning> {
  const history = readHistory(root);
  const registry = readRegistry(root);
  const chosen =
    folder === undefined
      ? chooseProject(registry, project)
      : (registry.projects.find((each) => each.folder === folder) ?? foreignProject(root, folder));
  return planningOf(registry, chosen, await history);
}

export const docOf = ({ text }: Source): Doc => new Doc(text ?? '');

export function modelOf<Name extends DocumentName>(name: Name, source: Source): Models[Name] | null {
  return source.text === undefined ? null : FORMATS[name].read(docOf(source));
}

export type PlanReport = { [Name in DocumentName]: Models[Name] | null } & {
  state: PlanningState;
  slug: string | null;
  folder: string;
};

export function planReport({ sources, state, project }: Planning): PlanReport {
  return {
    project: modelOf('project', sources.project),
    roadmap: modelOf('roadmap', sources.roadmap),
    requirements: modelOf('requirements', sources.requirements),
    architecture: modelOf('architecture', sources.architecture),
    state,
    slug: project.slug ?? null,
    folder: project.folder,
  };
}
