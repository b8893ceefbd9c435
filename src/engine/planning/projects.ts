import { applyEdits, modify } from 'jsonc-parser';
import type { FileChange, Plan } from '../../base/changes/change-set.ts';
import { readWorkFile, textChanges } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { own, parseOrUndefined } from '../../base/json.ts';
import { withLineEndingsOf } from '../../base/line-endings.ts';
import { collapseSpace, plainText } from '../../base/text.ts';
import { changeSetForCommit, type Overrides, positionOf } from './commits.ts';
import { FORMATS, textWith } from './documents/documents.ts';
import type { History } from './history.ts';
import { DOCUMENTS } from './models.ts';
import { CONFIG, PLANNING_FOLDER } from './places.ts';
import { DOCUMENT_NAMES, docOf, type Planning, planningOf } from './reading.ts';
import { chooseProject, documentsIn, type Project, type Registry, readDocument, SLUG } from './registry.ts';

type ProjectEntry = { slug: string; name: string };

function slugFor(title: string): string {
  return (
    title
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/^-/, '')
      .slice(0, 64)
      .replace(/-$/, '') || 'default'
  );
}

/**
 * Returns the text of `config.json` with the project registered. Other keys, their order and the indentation are kept.
 */
function configWith({ text = '{}\n', error }: Registry, { slug, name }: ProjectEntry, activates: boolean): string {
  if (error) throw error;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0];
  const isOneLine = !indent && /\w/.test(text);
  const formattingOptions = isOneLine
    ? undefined
    : { insertSpaces: indent?.[0] !== '\t', tabSize: indent?.[0] === ' ' ? indent.length : 2, eol: '\n' };
  const listed = own(parseOrUndefined(text), 'projects');
  const set = (json: string, path: (string | number)[], value: unknown): string =>
    applyEdits(json, modify(json, path, value, { formattingOptions }));
  const isListed = [listed].flat().some((entry) => (own(entry, 'slug') ?? entry) === slug);
  let updated = text;
  if (!isListed)
    updated = Array.isArray(listed)
      ? set(text, ['projects', -1], { slug, name })
      : set(text, ['projects'], [{ slug, name }]);
  return activates ? set(updated, ['active_project'], slug) : updated;
}

const registeredProject = ({ slug, name }: ProjectEntry, isFirst: boolean): Project => ({
  slug,
  name,
  isFirst,
  folder: `${PLANNING_FOLDER}/${slug}`,
  kind: 'registered',
});

/**
 * Returns the project as a migration will leave it, and that migration if there is anything to move. Another tool's
 * files are copied instead of moved.
 */
function prepareMigration(
  planning: Planning,
  wantedSlug?: string,
): { planning: Planning; migration?: Plan<{ slug: string }> } {
  const { registry, project, sources } = planning;
  const { root } = registry;
  const name = docOf(sources.project).title?.title ?? '';
  const slug =
    project.slug ??
    wantedSlug ??
    registry.projects.find(({ kind }) => kind === 'unregistered' && project.kind === 'flat')?.slug ??
    (name || project.name === PLANNING_FOLDER || project.kind === 'foreign' ? slugFor(name) : project.name);
  const target = registeredProject(
    { slug: requireSlug(slug), name: project.slug ? project.name : name || slug },
    project.isFirst,
  );
  const isCopy = project.kind === 'foreign';
  const taken = documentsIn(root, target.folder);
  if (isCopy && taken.length > 0) throw refusal(`${target.folder}/ has documents already. Name another with --slug.`);
  const moving = DOCUMENT_NAMES.filter(
    (each) =>
      !sources[each].file.startsWith(`${target.folder}/`) &&
      !taken.includes(DOCUMENTS[each]) &&
      (sources[each].text !== undefined || sources[each].error),
  );
  if (moving.length === 0 && project.slug) return { planning };

  const pathOf = (each: (typeof DOCUMENT_NAMES)[number]): string => `${target.folder}/${DOCUMENTS[each]}`;
  const moves = moving.flatMap((each): FileChange[] => {
    const { file, error } = sources[each];
    const isBinary = error !== undefined;
    const bytes = readWorkFile(root, file, isBinary);
    const created: FileChange = {
      kind: 'file',
      path: pathOf(each),
      before: undefined,
      after: bytes,
      isBinary,
      remark: `${isCopy ? 'copied' : 'moved'} from ${file}`,
    };
    return isCopy
      ? [created]
      : [created, { kind: 'file', path: file, before: bytes, after: undefined, isBinary, remark: 'moved' }];
  });
  const text = configWith(registry, { slug, name: target.name }, true);
  const after: Planning = {
    ...planning,
    registry: { ...registry, text },
    project: target,
    sources: Object.fromEntries(
      DOCUMENT_NAMES.map((each) => [
        each,
        moving.includes(each)
          ? { ...sources[each], file: pathOf(each) }
          : readDocument(root, { ...target, isFirst: false }, each),
      ]),
    ) as Planning['sources'],
  };
  const title = `${isCopy ? `copy ${project.folder}` : 'move the planning files'} to ${target.folder}`;
  const set = changeSetForCommit(root, {
    title,
    type: 'chore',
    changes: [...moves, ...textChanges(root, CONFIG, text)],
    blocks: [positionOf(after)],
  });
  return {
    planning: after,
    migration: {
      set,
      summary: `${isCopy ? 'Copied' : 'Moved'} the planning files to ${target.folder}/, and committed that.`,
      result: { slug },
    },
  };
}

export function planMigration(planning: Planning, slug?: string): Plan<{ slug: string }> {
  const unchanged = {
    set: { title: 'migrate', changes: [] },
    summary: 'There is nothing to migrate.',
    result: { slug: planning.project.slug ?? '' },
  };
  return prepareMigration(planning, slug).migration ?? unchanged;
}

/**
 * Plans a change, preceded by a separate migration commit if the documents are still flat. `plan` receives the project
 * as the migration will leave it.
 */
export function afterMigration<Result extends object>(
  before: Planning,
  plan: (planning: Planning) => Plan<Result>,
): Plan<Result> {
  const { planning, migration } = before.project.kind === 'foreign' ? { planning: before } : prepareMigration(before);
  const planned = plan(planning);
  if (!migration || !planned.set.commit) return planned;
  const moved = new Map(
    migration.set.changes.flatMap((change) => (change.kind === 'file' ? [[change.path, change.after]] : [])),
  );
  const changes = planned.set.changes.map((change) => {
    const was = change.kind === 'file' ? moved.get(change.path) : undefined;
    return change.kind === 'file' && was !== undefined
      ? { ...change, before: was, after: withLineEndingsOf(was, plainText(change.after ?? '')) }
      : change;
  });
  return {
    ...planned,
    set: { ...planned.set, changes, prelude: migration.set },
    summary: `${migration.summary} ${planned.summary}`,
  };
}

function requireSlug(slug: string): string {
  if (SLUG.test(slug) && slug !== 'config.json') return slug;
  throw new TendError(`"${slug}" cannot be a slug: use up to 64 lower-case letters, digits, and . _ -`);
}

export interface NewProject extends Overrides {
  name: string;
  slug?: string;
  coreValue?: string;
}

/** Registers a project with its four documents, and makes it the active one. */
export function planInit(
  registry: Registry,
  history: History,
  request: NewProject,
): Plan<{ slug: string; folder: string }> {
  const name = collapseSpace(request.name);
  if (!name) throw new TendError('a project needs a name.');
  const slug = requireSlug(request.slug ?? slugFor(name));
  const build = (current: Registry, others: Project[]): Plan<{ slug: string; folder: string }> => {
    const project = registeredProject({ slug, name }, others.length === 0);
    const { root } = current;
    if (documentsIn(root, project.folder).length > 0)
      throw refusal(`there is a project ${slug} already. Name another with --slug.`);
    const texts = DOCUMENT_NAMES.map((each) => FORMATS[each].outline(name));
    const empty = FORMATS.project.read(docOf({ file: '', text: texts[0] }));
    texts[0] = textWith('project', texts[0], { ...empty, coreValue: request.coreValue ?? '' }, name);
    const changes = [
      ...DOCUMENT_NAMES.flatMap((each, at) =>
        textChanges(root, `${project.folder}/${DOCUMENTS[each]}`, texts[at] ?? ''),
      ),
      ...textChanges(root, CONFIG, configWith(current, { slug, name }, true)),
    ];
    const set = changeSetForCommit(root, {
      title: `start planning ${name}`,
      changes,
      blocks: [positionOf(planningOf(current, project, history), request)],
      body: 'The project starts.',
    });
    return {
      set,
      summary: `Created ${project.folder}/, and committed it. Run \`tend plan add phase NAME\` to add a phase.`,
      result: { slug, folder: project.folder },
    };
  };
  const [first] = registry.projects;
  if (first?.kind !== 'flat')
    return build(
      registry,
      registry.projects.filter(({ kind }) => kind !== 'foreign'),
    );
  return afterMigration(planningOf(registry, first, history), (moved) => {
    if (moved.project.slug === slug)
      throw refusal(`there is a project ${slug} already. \`tend plan migrate\` gives it a folder.`);
    return build(moved.registry, [moved.project]);
  });
}

export function planUse(registry: Registry, history: History, typed: string): Plan<{ slug: string }> {
  const project = chooseProject(registry, typed);
  const { slug = '', name } = project;
  const changes = textChanges(registry.root, CONFIG, configWith(registry, { slug: requireSlug(slug), name }, true));
  const title = `work on ${slug}`;
  const set =
    changes.length > 0
      ? changeSetForCommit(registry.root, {
          title,
          type: 'chore',
          changes,
          blocks: [positionOf(planningOf(registry, project, history))],
        })
      : { title, changes };
  return { set, summary: `${slug} is the active project.`, result: { slug } };
}
