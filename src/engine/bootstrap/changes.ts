import { basename, join } from 'node:path';
import type { FileChange, Plan } from '../../base/changes/change-set.ts';
import { bytesChanges, textChanges } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { requireNoLink, statOf } from '../../base/files.ts';
import { formatFinding } from '../../base/findings.ts';
import { gitAnswer } from '../../base/git/run.ts';
import { findSameNamedFile } from '../clients/same-named-files.ts';
import { CONTEXT_FOLDER, ENTRY, META, POINTER, RECORD } from './context-files.ts';
import { gatherFacts } from './facts/facts.ts';
import { fallbackInstructions, hiddenInstructions, listingInstructions } from './hidden-files.ts';
import { shortHash } from './inputs.ts';
import { withoutMarker } from './markers.ts';
import { differingKeys, expectedMeta, metaText, readMeta } from './meta.ts';
import { type ContextRecord, recordText } from './record.ts';
import { type ContextStatus, type FileStatus, inputsHash, isContextBootstrapped, missedChanges } from './status.ts';
import { contextTexts, POINTER_LINE } from './texts.ts';
import { textAt } from './tree.ts';

export interface Counts {
  created: number;
  updated: number;
  skipped_fresh: number;
  manual_preserved: number;
}

/** `texts` holds the new text of each file that may be written, by path. */
export interface GeneratedTexts {
  texts: Map<string, string>;
  warnings: string[];
}

function recordChanges(root: string, record: ContextRecord): FileChange[] {
  requireNoLink(root, RECORD);
  const text = recordText(record);
  const changes = textAt(root, RECORD) === text ? [] : bytesChanges(root, RECORD, Buffer.from(text));
  return changes.map((change) => ({ ...change, remark: 'records what was generated, and from which inputs' }));
}

/**
 * Generates the texts to write. Generated files are rewritten if `force` is set, or if any of their inputs has
 * changed.
 */
export async function generateTexts(
  { tree, files, verdict, changes }: ContextStatus,
  force: boolean,
): Promise<GeneratedTexts> {
  const isDue = force || verdict !== 'fresh' || changes.length > 0;
  const present = files.filter(({ isRelevant }) => isRelevant);
  const wanted = files.filter(({ state, isRelevant }) =>
    state === 'absent' ? isRelevant : state === 'generated' && isDue,
  );
  if (wanted.length === 0) return { texts: new Map(), warnings: [] };
  const skipped = files.flatMap(({ path }) => {
    const namesake = findSameNamedFile(tree.root, path);
    return namesake ? `${path} is not written, because it would hide ${namesake}.` : [];
  });
  // Each clone's folder may have another name, and the title should not change with it.
  const entry = files.find(({ path }) => path === ENTRY);
  const name =
    /^# AGENTS\.md — Repository Intelligence for `([^`]+)`$/m.exec(entry?.text ?? '')?.[1] ?? basename(tree.root);
  const { facts, problems } = await gatherFacts(tree, name);
  const isEntryHandWritten = entry?.state === 'edited' || entry?.state === 'frozen';
  return {
    texts: contextTexts(wanted, { facts, name, present, isEntryHandWritten, handWritten: fallbackInstructions(tree) }),
    warnings: [...skipped, ...problems.map(formatFinding)],
  };
}

/**
 * Plans to write the texts and mark the context fresh. For a file that is left alone, the changes that it missed are
 * recorded.
 */
export async function planContext(
  status: ContextStatus,
  { texts, warnings }: GeneratedTexts,
  now: Date,
): Promise<Plan<Counts>> {
  const { tree, files, record, inputs } = status;
  const { root } = tree;
  requireNoLink(root, META);
  if (statOf(join(root, CONTEXT_FOLDER))?.isDirectory() === false)
    throw new TendError('is a file, but the context needs a folder here.', {
      place: { file: CONTEXT_FOLDER },
      exitCode: 1,
    });
  const expected = expectedMeta(root, [CONTEXT_FOLDER, ...(texts.has(POINTER) ? [POINTER] : [])]);
  const head = (tree.isInGit && (await gitAnswer(root, ['rev-parse', '--short', 'HEAD']))) || '';
  const meta =
    differingKeys(readMeta(root), expected).length > 0
      ? bytesChanges(root, META, Buffer.from(metaText(expected, head, now)))
      : [];

  const generated = files.flatMap(({ path, state }) => {
    const text = texts.get(path);
    const hash = text === undefined ? record.generated[path] : shortHash(text);
    return hash && state !== 'frozen' ? [[path, hash]] : [];
  });
  const outdated = files.flatMap((file) => {
    const changes = file.text === undefined || texts.has(file.path) ? [] : missedChanges(status, file, file.text);
    return changes.length > 0 ? [[file.path, { hash: shortHash(file.text ?? ''), changes }]] : [];
  });
  const next = {
    generated: Object.fromEntries(generated),
    inputs,
    outdated: Object.fromEntries(outdated),
    confirmed: {},
  };
  const count = (isCounted: (file: FileStatus) => boolean): number =>
    files.filter((file) => file.isRelevant && isCounted(file)).length;
  const written = [...texts].flatMap(([path, text]) => textChanges(root, path, text));
  const isPointerOurs =
    texts.has(POINTER) || files.some(({ path, state }) => path === POINTER && state === 'generated');
  const hidden = isPointerOurs ? hiddenInstructions(tree) : undefined;
  const listing = hidden ? [listingInstructions(root, hidden)] : [];
  const remarks = listing.map(({ path }) => `${POINTER} would hide ${hidden} from opencode, so ${path} now lists it.`);
  return {
    set: {
      title: `${isContextBootstrapped(status) ? 'refresh' : 'bootstrap'} the context`,
      changes: [...listing, ...written, ...recordChanges(root, next), ...meta],
    },
    summary: `The context is fresh. ${written.length} of its files changed.`,
    warnings: [...remarks, ...warnings],
    result: {
      created: count(({ state, path }) => state === 'absent' && texts.has(path)),
      updated: count(({ state, path }) => state === 'generated' && texts.has(path)),
      skipped_fresh: count(({ state, path }) => state === 'generated' && !texts.has(path)),
      manual_preserved: count(({ state }) => state === 'edited' || state === 'frozen'),
    },
  };
}

export const without = (generated: GeneratedTexts, paths: string[]): GeneratedTexts => ({
  ...generated,
  texts: new Map([...generated.texts].filter(([path]) => !paths.includes(path))),
});

export async function planBootstrap(
  status: ContextStatus,
  force: boolean,
  now: Date,
  leftOut: string[] = [],
): Promise<Plan<Counts>> {
  return planContext(status, without(await generateTexts(status, force), leftOut), now);
}

/** Finds a context file by its path, or a skill by its name. */
export function findFile({ files }: ContextStatus, ...typed: string[]): FileStatus {
  const names = typed.map((name) => name.replace(/^\.\/|\/$/g, '').toLowerCase());
  const file = names
    .map((name) =>
      files.find(({ path, name: own }) =>
        [own, path, path.replace('/SKILL.md', '')].some((each) => each.toLowerCase() === name),
      ),
    )
    .find(Boolean);
  if (!file)
    throw new TendError(
      `"${typed.at(-1)}" is not a context file. Use one of ${files.map(({ path, name }) => (path.includes('skills') ? name : path)).join(', ')}.`,
    );
  return file;
}

/** Finds a context file that exists. */
export function fileNamed(status: ContextStatus, ...typed: string[]): FileStatus {
  const file = findFile(status, ...typed);
  if (file.state === 'absent')
    throw refusal(`there is no ${file.path}. \`tend context bootstrap\` writes what is relevant.`);
  return file;
}

export function planFreeze({ tree: { root }, record }: ContextStatus, { path, text = '', state }: FileStatus): Plan {
  const title = `freeze ${path}`;
  if (state === 'frozen')
    return { set: { title, changes: [] }, summary: `${path} is frozen already.`, result: { file: path } };
  const frozen = withoutMarker(text);
  // Freezing a file does not confirm it, so the changes that it missed stay in the record.
  const missed = record.outdated[path];
  const recordUpdate =
    missed?.hash === shortHash(text)
      ? recordChanges(root, {
          ...record,
          outdated: { ...record.outdated, [path]: { ...missed, hash: shortHash(frozen) } },
        })
      : [];
  return {
    set: { title, changes: [...textChanges(root, path, frozen), ...recordUpdate] },
    summary: `Froze ${path}: no tool rewrites it now.`,
    result: { file: path },
  };
}

export function planConfirm({ tree: { root }, record, inputs }: ContextStatus, { path, predates }: FileStatus): Plan {
  const { [path]: _missed, ...outdated } = record.outdated;
  const changes =
    predates.length > 0
      ? recordChanges(root, { ...record, outdated, confirmed: { ...record.confirmed, [path]: inputsHash(inputs) } })
      : [];
  return {
    set: { title: `confirm ${path}`, changes },
    summary: changes.length > 0 ? `Confirmed ${path}.` : `Nothing has changed since ${path} was written.`,
    result: { file: path },
  };
}

/** Plans to add a line that points to the context at the end of a hand-written AGENTS.md. */
export function planPointer(status: ContextStatus): Plan {
  const { text = '' } = fileNamed(status, POINTER);
  const { root } = status.tree;
  requireNoLink(root, POINTER);
  const gap = text.endsWith('\n') ? '\n' : '\n\n';
  const changes = text.includes(CONTEXT_FOLDER)
    ? []
    : textChanges(root, POINTER, `${text && text + gap}${POINTER_LINE}\n`);
  return {
    set: { title: `point ${POINTER} to the context`, changes },
    summary: `${POINTER} leads to ${ENTRY}.`,
    result: { file: POINTER },
  };
}
