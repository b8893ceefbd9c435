import { basename, join, posix } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { namesIn, pathInside, readText, statOf } from '../../base/files.ts';
import { type Finding, fileFinding, findingFrom } from '../../base/findings.ts';
import { isObject, type MaybeJson, own } from '../../base/json.ts';
import { parseStrictJson } from '../../base/strict-json.ts';
import { plainText } from '../../base/text.ts';
import type { Scope } from './history.ts';
import { DOCUMENTS, type DocumentName } from './models.ts';
import { CONFIG, FOREIGN_FOLDERS, PLANNING_FOLDER } from './places.ts';

export const SLUG = /^[a-z0-9][a-z0-9._-]{0,63}$/;
export const MAX_DOCUMENT_BYTES = 5 * 1024 * 1024;
const DEFAULT_THRESHOLD = 0.6;

export interface Project extends Scope {
  name: string;
  /** The folder is relative to the repository's root. */
  folder: string;
  /** A `flat` project is directly in `.ciagent/`, and a `foreign` one is in another tool's folder. */
  kind: 'registered' | 'unregistered' | 'flat' | 'foreign';
}

export interface Registry {
  root: string;
  /** This is the text of `config.json`, if it exists and can be read. */
  text: string | undefined;
  /** This says why `config.json` cannot be read. Such a file is never written. */
  error: TendError | undefined;
  projects: Project[];
  active: string | undefined;
  /** A decision whose confidence is below this threshold is escalated. */
  threshold: number;
  findings: Finding[];
}

/** Returns the path of the file with this name, in any letter case. */
function pathIn(root: string, folder: string, name: string): string {
  const names = namesIn(join(root, folder)).filter((each) => each.toLowerCase() === name.toLowerCase());
  return posix.join(folder, names.length === 1 ? (names[0] ?? name) : name);
}

export const documentsIn = (root: string, folder: string): string[] =>
  Object.values(DOCUMENTS).filter((name) => statOf(join(root, pathIn(root, folder, name)))?.isFile());

/** Returns another tool's planning folder. Unrelated tools use the same names, so it must hold the right files. */
function foreignFolder(root: string): string | undefined {
  return FOREIGN_FOLDERS.find(
    (folder) => documentsIn(root, folder).length > 0 && (folder !== '.ci' || statOf(join(root, folder, 'config.json'))),
  );
}

export const foreignProject = (root: string, folder: string): Project => ({
  slug: undefined,
  isFirst: true,
  name: basename(join(root, folder)),
  folder,
  kind: 'foreign',
});

function readConfig(root: string): { text: string | undefined; data: MaybeJson } {
  const raw = readText(pathInside(root, CONFIG), CONFIG, MAX_DOCUMENT_BYTES);
  const text = raw && plainText(raw);
  const data = text === undefined ? {} : parseStrictJson(text, CONFIG);
  if (isObject(data) && Array.isArray(data.projects ?? [])) return { text, data };
  throw new TendError('must be an object, whose "projects" is a list.', {
    rule: 'invalid-registry',
    place: { file: CONFIG },
  });
}

export function readRegistry(root: string): Registry {
  const config = attempt(() => readConfig(root));
  const { text, data } = config instanceof TendError ? { text: undefined, data: {} } : config;
  const findings = config instanceof TendError ? [findingFrom(config, CONFIG)] : [];
  const report = (severity: Finding['severity'], rule: string, message: string, file = CONFIG): unknown =>
    findings.push(fileFinding(severity, rule, file, message));
  const projects: Project[] = [];
  for (const entry of [own(data, 'projects') ?? []].flat()) {
    const slug = typeof entry === 'string' ? entry : own(entry, 'slug');
    const name = own(entry, 'name');
    if (typeof slug !== 'string' || !SLUG.test(slug))
      report(
        'error',
        'invalid-slug',
        `the slug ${JSON.stringify(slug ?? null)} is left out: a slug is lower-case letters, digits, and . _ -`,
      );
    else if (projects.some((project) => project.slug === slug))
      report('error', 'duplicate-id', `${slug} is registered twice.`);
    else
      projects.push({
        slug,
        isFirst: projects.length === 0,
        name: typeof name === 'string' ? name : slug,
        folder: `${PLANNING_FOLDER}/${slug}`,
        kind: 'registered',
      });
  }
  const flat = documentsIn(root, PLANNING_FOLDER);
  for (const { slug, folder, isFirst } of projects) {
    if (!statOf(join(root, folder)) && !(isFirst && flat.length > 0))
      report('warning', 'project-folder', `${slug} is registered, but there is no ${folder}/.`);
    for (const name of isFirst ? documentsIn(root, folder).filter((each) => flat.includes(each)) : [])
      report(
        'warning',
        'flat-document',
        `${folder}/${name} is used, and this copy is not. Merge them, and delete this one.`,
        `${PLANNING_FOLDER}/${name}`,
      );
  }
  if (projects.length === 0 && flat.length > 0)
    projects.push({ slug: undefined, isFirst: true, name: PLANNING_FOLDER, folder: PLANNING_FOLDER, kind: 'flat' });
  for (const slug of namesIn(join(root, PLANNING_FOLDER)).sort()) {
    const folder = `${PLANNING_FOLDER}/${slug}`;
    if (!SLUG.test(slug) || projects.some((project) => project.slug === slug) || documentsIn(root, folder).length === 0)
      continue;
    projects.push({ slug, isFirst: projects.length === 0, name: slug, folder, kind: 'unregistered' });
    if (!(config instanceof TendError))
      report('warning', 'project-folder', `${folder}/ is not registered. \`tend plan use ${slug}\` registers it.`);
  }
  const other = projects.length === 0 && foreignFolder(root);
  const named = own(data, 'active_project');
  const active = projects.find(({ slug }) => slug?.toLowerCase() === String(named).toLowerCase())?.slug ?? named;
  const threshold = own(own(data, 'autonomy'), 'decision_confidence_threshold');
  if (typeof active === 'string' && active && !projects.some(({ slug }) => slug === active))
    report('warning', 'project-folder', `active_project is ${active}, but there is no such project.`);
  return {
    root,
    text,
    error: config instanceof TendError ? config : undefined,
    projects: other ? [foreignProject(root, other)] : projects,
    active: typeof active === 'string' ? active : undefined,
    threshold: typeof threshold === 'number' ? threshold : DEFAULT_THRESHOLD,
    findings,
  };
}

/** Returns the named project, or else the active one, or else the only one. */
export function chooseProject({ projects, active }: Registry, named?: string): Project {
  const wanted = named?.trim().toLowerCase();
  const found =
    wanted === undefined
      ? (projects.find(({ slug }) => slug === active) ?? (projects.length === 1 ? projects[0] : undefined))
      : (projects.find(({ slug }) => slug === wanted) ?? projects.find(({ name }) => name.toLowerCase() === wanted));
  if (found) return found;
  const slugs = projects.flatMap(({ slug }) => slug ?? []).join(', ');
  if (projects.length === 0)
    throw new TendError(`there are no planning files in ${PLANNING_FOLDER}/. \`tend plan init NAME\` creates them.`);
  throw new TendError(
    named === undefined
      ? `there are several projects: ${slugs}. Name one with --project, or \`tend plan use\`.`
      : `there is no project "${named}".${slugs ? ` There are: ${slugs}.` : ''}`,
  );
}

export interface Source {
  file: string;
  /** The text has LF line endings. It is undefined if the file is missing or cannot be read. */
  text: string | undefined;
  error?: TendError;
}

/** Reads a document. After an interrupted migration, some of the first project's documents are still flat. */
export function readDocument(root: string, { folder, isFirst, kind }: Project, name: DocumentName): Source {
  const own = pathIn(root, folder, DOCUMENTS[name]);
  const flat = pathIn(root, PLANNING_FOLDER, DOCUMENTS[name]);
  const file = isFirst && kind !== 'foreign' && !statOf(join(root, own)) && statOf(join(root, flat)) ? flat : own;
  const text = attempt(() => readText(pathInside(root, file), file, MAX_DOCUMENT_BYTES));
  return text instanceof TendError ? { file, text: undefined, error: text } : { file, text: text && plainText(text) };
}
