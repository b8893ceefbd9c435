import { join } from 'node:path';
import { attemptAsync, TendError } from '../../base/errors.ts';
import { statOf } from '../../base/files.ts';
import type { Repo } from '../../base/git/repo.ts';
import { readGitState } from '../../base/git/state.ts';
import type { Catalog, NodeStatus } from '../../engine/annotations/freshness/catalog.ts';
import { judge } from '../../engine/annotations/freshness/judge.ts';
import { annotationLines, boundaryLines } from '../../engine/annotations/reports/short-text.ts';
import { storePath } from '../../engine/annotations/store/location.ts';
import { loadStore } from '../../engine/annotations/working-store.ts';
import { GraphBuilder } from '../../engine/graph/builder.ts';
import { printBlock } from '../../engine/planning/blocks.ts';
import { positionOf } from '../../engine/planning/commits.ts';
import { endingOf } from '../../engine/planning/decisions.ts';
import { parseRequirements } from '../../engine/planning/documents/requirements.ts';
import { idsIn } from '../../engine/planning/documents/roadmap.ts';
import { readHistory } from '../../engine/planning/history.ts';
import { docOf, type Planning, planningOf } from '../../engine/planning/reading.ts';
import { readRegistry } from '../../engine/planning/registry.ts';

/** This is about 6,000 tokens. */
const MAX_LENGTH = 24_000;
/** No kind of knowledge takes more than this share, so that a long list of one leaves room for the others. */
const MAX_SHARE = 0.5;
const EXCLUDING = /\b(out of scope|not (in scope|covered|included|part of)|non-goals?|excluded|deferred|follow-up)\b/i;

/** This is what a repository's annotations and plan say about a piece of work. */
export interface Knowledge {
  /** The text is empty if they say nothing. */
  text: string;
  /** A commit with this `---ci---` block records the requirements that the work names as covered. */
  coverage: string | undefined;
}

export function repoAt(root: string): Repo {
  const gitDir = join(root, '.git');
  return { root, gitDir, stateDir: join(gitDir, 'tend') };
}

/** Returns the freshness of a checkout's annotations. One with no store, or with a broken one, has none. */
export async function catalogAt(root: string): Promise<Catalog | undefined> {
  const repo = repoAt(root);
  const read = async (): Promise<Catalog | undefined> => {
    if (!statOf(join(root, storePath(repo)))) return undefined;
    const working = await loadStore(repo, await readGitState(repo));
    return judge(working, await new GraphBuilder(repo, { readOnly: true }).build());
  };
  const catalog = await attemptAsync(read());
  return catalog instanceof TendError ? undefined : catalog;
}

/** Returns the annotations of the files that a text names by path, by the end of a path or by folder, in that order. */
function annotationsNamedIn(catalog: Catalog | undefined, text: string): NodeStatus[] {
  const words = new Set(text.match(/[\p{L}\p{N}_@./+-]+/gu)?.map((word) => word.replace(/^\.?\/|\.+$/g, '')));
  const rankOf = (file: string): number => {
    const parts = file.split('/');
    const folders = parts.slice(1).map((_part, at) => parts.slice(0, at + 1).join('/'));
    if (words.has(file)) return 0;
    if (parts.some((_part, at) => words.has(parts.slice(at).join('/')))) return 1;
    return folders.some((folder) => words.has(`${folder}/`) || (folder.includes('/') && words.has(folder))) ? 2 : -1;
  };
  return [...(catalog?.statuses.values() ?? [])]
    .flatMap((status) => (status.entry && status.file ? { status, rank: rankOf(status.file) } : []))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ status }) => status);
}

/** Returns the active project, unless only another one has the requirements that the text names. */
async function planningFor(root: string, ids: string[]): Promise<Planning | undefined> {
  const read = async (): Promise<Planning[]> => {
    const registry = readRegistry(root);
    if (registry.projects.length === 0) return [];
    const history = await readHistory(root);
    return registry.projects
      .toSorted((a, b) => Number(b.slug === registry.active) - Number(a.slug === registry.active))
      .map((project) => planningOf(registry, project, history));
  };
  const plannings = await attemptAsync(read());
  if (plannings instanceof TendError) return undefined;
  return plannings.find((planning) => requirementsIn(planning, ids).length > 0) ?? plannings[0];
}

const requirementsIn = ({ sources }: Planning, ids: string[]): { id: string; text: string }[] =>
  parseRequirements(docOf(sources.requirements)).flatMap(({ id, definitions: [first] }) =>
    first && ids.includes(id) ? { id, text: first.description } : [],
  );

/** Returns a spec without the sections, lists and sentences that say what it leaves out. */
function inScope(spec: string): string {
  return spec
    .split(/^(?=#+ )/m)
    .filter((section) => !(section.startsWith('#') && EXCLUDING.test(section.split('\n', 1).join())))
    .flatMap((section) => section.split(/(?<=[.;])\s+(?![\s*-])|(?<!:\**\s*)\n(?![ \t]*[-*] )/))
    .filter((sentence) => !EXCLUDING.test(sentence))
    .join('\n');
}

/** Joins the sections in order. An item that does not fit is left out whole, and counted. */
function withinLimit(sections: [heading: string, items: string[]][]): string {
  let room = MAX_LENGTH;
  return sections
    .flatMap(([heading, items], nth) => {
      const isLast = sections.slice(nth + 1).every(([, later]) => later.length === 0);
      let share = isLast ? room : Math.min(room, MAX_LENGTH * MAX_SHARE);
      const kept = items.filter(({ length }) => {
        if (length > share) return false;
        share -= length;
        room -= length;
        return true;
      });
      const rest =
        kept.length < items.length
          ? [`(${items.length - kept.length} more are left out for length. Your tools can read them.)`]
          : [];
      return items.length > 0 ? [`${heading}:`, ...kept, ...rest].join('\n') : [];
    })
    .join('\n\n');
}

/** `spec` names the requirements, and `spec` and `more` together name the files. */
export async function readKnowledge(root: string, spec: string, more = ''): Promise<Knowledge> {
  const annotated = annotationsNamedIn(await catalogAt(root), `${spec}\n${more}`);
  const ids = idsIn(spec);
  const planning = await planningFor(root, ids);
  const requirements = planning ? requirementsIn(planning, ids) : [];
  const standing = planning?.state.decisions.filter((decision) => !decision.rejects && !endingOf(decision)) ?? [];
  const risks = annotated.flatMap(({ file, entry }) =>
    boundaryLines(entry?.annotation ?? {}).map((line) => `- ${file}: ${line}`),
  );
  const annotations = annotated.map(({ id, file, state, entry }) => {
    const annotation = entry?.annotation ?? {};
    const lines = annotationLines(annotation).slice(boundaryLines(annotation).length);
    return `- ${file} (${id}${state === 'stale' ? ', stale' : ''}): ${lines.join('\n').replaceAll('\n', '\n  ')}`;
  });
  const covered = idsIn(inScope(spec)).filter((id) => requirements.some((each) => each.id === id));
  return {
    text: withinLimit([
      ['Boundary risks, which say what must not be edited in place', risks],
      ['Requirements', requirements.map(({ id, text }) => `- ${id}: ${text}`)],
      [
        'Standing decisions, newest first',
        standing.map(({ id, decision, rationale }) => `- ${id}: ${decision}${rationale ? ` (${rationale})` : ''}`),
      ],
      ['Annotations', annotations],
    ]),
    coverage:
      planning && covered.length > 0
        ? printBlock({ ...positionOf(planning), requirements: { covered, partial: [] } })
        : undefined,
  };
}
