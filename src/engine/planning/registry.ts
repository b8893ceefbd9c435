import { basename, join, posix } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { namesIn, pathInside, readText, statOf } from '../../base/files.ts';
import { type Finding, fileFinding, findingFrom } from '../../base/findings.ts';
import { isObject, type MaybeJson, own } from '../../base/json.ts';
import { parseStrictJson } from '../../base/strict-json.ts';
import { plainText } from '../../base/text.ts';
import type { Scope } from './history.ts';
import { DOCUMENTS, type DocumentName } from './models.ts';
import { CONFIG, HOME, LOOK_ALIKES } from './places.ts';

export const SLUG = /^[a-z0-9][a-z0-9._-]{0,63}$/;
export const MAX_DOCUMENT_BYTES = 5 * 1024 * 1024;
const DEFAULT_THRESHOLD = 0.6;

export interface Project extends Scope {
  name: string;
  /** From the root. */
  folder: string;
  /** `flat`: directly in `.ciagent/`. `foreign`: in a folder of some other tool's. */
  kind: 'registered' | 'unregistered' | 'flat' | 'foreign';
}

export interface Registry {
  root: string;
  /** Of `config.json`, if there is one that can be read. */
  text: string | undefined;
  /** It cannot be read, and so is never written. */
  error: TendError | undefined;
  projects: Project[];
  active: string | undefined;
  /** A decision with less confidence goes to a person. */
  threshold: number;
  findings: Finding[];
}

/** The path of the file that has this name, in whatever letter case. */
function pathIn(root: string, folder: string, name: string): string {
  const names = namesIn(join(root, folder)).filter((each) => each.toLowerCase() === name.toLowerCase());
  return posix.join(folder, names.length === 1 ? (names[0] ?? name) : name);
}

export const documentsIn = (root: string, folder: string): string[] =>
  Object.values(DOCUMENTS).filter((name) => statOf(join(root, pathIn(root, folder, name)))?.isFile());

/** Other tools use these names too, so they count only if they hold the right files. */
function lookAlike(root: string): string | undefined {
  return LOOK_ALIKES.find(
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
    const [slug, name] = [typeof entry === 'string' ? entry : own(entry, 'slug'), own(entry, 'name')];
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
        folder: `${HOME}/${slug}`,
        kind: 'registered',
      });
  }
  const flat = documentsIn(root, HOME);
  for (const { slug, folder, isFirst } of projects) {
    if (!statOf(join(root, folder)) && !(isFirst && flat.length > 0))
      report('warning', 'project-folder', `${slug} is registered, but there is no ${folder}/.`);
    for (const name of isFirst ? documentsIn(root, folder).filter((each) => flat.includes(each)) : [])
      report(
        'warning',
        'flat-document',
        `${folder}/${name} is used, and this copy is not. Merge them, and delete this one.`,
        `${HOME}/${name}`,
      );
  }
  if (projects.length === 0 && flat.length > 0)
    projects.push({ slug: undefined, isFirst: true, name: HOME, folder: HOME, kind: 'flat' });
  for (const slug of namesIn(join(root, HOME)).sort()) {
    const folder = `${HOME}/${slug}`;
    if (!SLUG.test(slug) || projects.some((project) => project.slug === slug) || documentsIn(root, folder).length === 0)
      continue;
    projects.push({ slug, isFirst: projects.length === 0, name: slug, folder, kind: 'unregistered' });
    if (!(config instanceof TendError))
      report('warning', 'project-folder', `${folder}/ is not registered. \`tend plan use ${slug}\` registers it.`);
  }
  const other = projects.length === 0 && lookAlike(root);
  const named = own(data, 'active_project');
  const [active, threshold] = [
    projects.find(({ slug }) => slug?.toLowerCase() === String(named).toLowerCase())?.slug ?? named,
    own(own(data, 'autonomy'), 'decision_confidence_threshold'),
  ];
  if (typeof active === 'string' && active && !projects.some(({ slug }) => slug === active))
    report('warning', 'project-folder', `active_project is ${active}, which is no project.`);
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

/** The one that is named, else the active one, else the only one. */
export function chooseProject({ projects, active }: Registry, named?: string): Project {
  const wanted = named?.trim().toLowerCase();
  const found =
    wanted === undefined
      ? (projects.find(({ slug }) => slug === active) ?? (projects.length === 1 ? projects[0] : undefined))
      : (projects.find(({ slug }) => slug === wanted) ?? projects.find(({ name }) => name.toLowerCase() === wanted));
  if (found) return found;
  const slugs = projects.flatMap(({ slug }) => slug ?? []).join(', ');
  if (projects.length === 0)
    throw new TendError(`there are no planning files in ${HOME}/. \`tend plan init NAME\` makes them.`);
  throw new TendError(
    named === undefined
      ? `there are several projects: ${slugs}. Name one with --project, or \`tend plan use\`.`
      : `there is no project "${named}".${slugs ? ` There are: ${slugs}.` : ''}`,
  );
}

export interface Source {
  file: string;
  /** With LF line endings. None if there is no such file, or it cannot be read. */
  text: string | undefined;
  error?: TendError;
}

/** After an interrupted migration, some of the first project's documents are still flat. */
export function readDocument(root: string, { folder, isFirst, kind }: Project, name: DocumentName): Source {
  const [own, flat] = [pathIn(root, folder, DOCUMENTS[name]), pathIn(root, HOME, DOCUMENTS[name])];
  const file = isFirst && kind !== 'foreign' && !statOf(join(root, own)) && statOf(join(root, flat)) ? flat : own;
  const text = attempt(() => readText(pathInside(root, file), file, MAX_DOCUMENT_BYTES));
  return text instanceof TendError ? { file, text: undefined, error: text } : { file, text: text && plainText(text) };
}
