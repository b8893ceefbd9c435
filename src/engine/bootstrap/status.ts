import { join } from 'node:path';
import { linkOnPath, statOf } from '../../base/files.ts';
import { findSameNamedFile } from '../clients/same-named-files.ts';
import { CONTEXT_FILES, CONTEXT_FOLDER, type ContextFile, ENTRY, META } from './context-files.ts';
import { type Signals, signalsOf } from './fingerprints.ts';
import { changesBetween, type InputChange, type Inputs, kindOf, readInputs, shortHash } from './inputs.ts';
import { isMarked, isOriginalOutput, markerMention } from './markers.ts';
import { differingKeys, expectedMeta, type MetaKey, readMeta, type Verdict, verdictOf } from './meta.ts';
import { type ContextRecord, readRecord } from './record.ts';
import { SAMPLES } from './samples.ts';
import { readTree, type Tree, textAt } from './tree.ts';

export type FileState = 'absent' | 'generated' | 'edited' | 'frozen';

export interface FileStatus extends ContextFile {
  state: FileState;
  text: string | undefined;
  isRelevant: boolean;
  /** The file is the unedited output of repo-bootstrap.sh. */
  isScaffold: boolean;
  /** This is the symbolic link on the file's path, if there is one. */
  link: string | undefined;
  /** These are the changes to the repository since the file was written or confirmed. */
  predates: string[];
}

export interface ContextStatus {
  tree: Tree;
  verdict: Verdict;
  signals: Signals;
  record: ContextRecord;
  inputs: Inputs;
  /** These are the changes since the last bootstrap, including those that the fingerprints do not cover. */
  changes: InputChange[];
  files: FileStatus[];
}

export const inputsHash = ({ files, entries, ignored }: Inputs): string =>
  shortHash(JSON.stringify([files, entries.filter((name) => !ignored.includes(name))]));

/**
 * Returns the changes that the record cannot explain, because another tool wrote the meta file or there is no record.
 */
function metaChanges(
  meta: Map<string, string> | undefined,
  differing: MetaKey[],
  expected: Record<MetaKey, string>,
  hasRecord: boolean,
): InputChange[] {
  const harmless = (text: string): InputChange[] => [{ kind: 'layout', text, isHarmless: true }];
  if (!meta) return harmless(`there is no ${META}`);
  const unusable = differing.filter(
    (key) =>
      key === 'schema' ||
      key === 'version' ||
      !(key === 'signals' ? /^build=/ : /^[0-9a-f]{64}$/).test(meta.get(key) ?? ''),
  );
  if (unusable.length > 0) return harmless(`${META} has no usable ${unusable.join(', ')}`);
  return differing.map((key): InputChange => {
    if (key === 'signals')
      return {
        kind: 'layout',
        text: `the signals were ${meta.get(key)}, and are ${expected[key]}`,
        isHarmless: hasRecord,
      };
    if (key === 'top_level_fingerprint')
      return { kind: 'layout', text: "the root's entries are not those in the meta file", isHarmless: hasRecord };
    const text = hasRecord
      ? "the root's manifests differ from the meta file's, perhaps only in line endings"
      : 'a manifest at the root changed';
    return { kind: 'manifest', text, isHarmless: hasRecord };
  });
}

function stateOf(file: ContextFile, text: string | undefined, exists: boolean, record: ContextRecord): FileState {
  if (!exists) return 'absent';
  if (text === undefined || !isMarked(text)) return 'frozen';
  return record.generated[file.path] === shortHash(text) || isOriginalOutput(file, text) ? 'generated' : 'edited';
}

/** Returns the changes that affect this file, unless someone has confirmed it since. */
export function missedChanges(
  { record, inputs, changes }: Pick<ContextStatus, 'record' | 'inputs' | 'changes'>,
  { path, dependsOn }: ContextFile,
  text = '',
): string[] {
  const missed = record.outdated[path];
  const fresh =
    record.confirmed[path] === inputsHash(inputs)
      ? []
      : changes.filter(({ kind, isHarmless }) => !isHarmless && dependsOn.includes(kind));
  return [
    ...new Set([...(missed?.hash === shortHash(text) ? missed.changes : []), ...fresh.map((change) => change.text)]),
  ];
}

export async function readStatus(root: string): Promise<ContextStatus> {
  const reading = readTree(root);
  const meta = readMeta(root);
  const expected = expectedMeta(root);
  const signals = signalsOf(root);
  const record = readRecord(root);
  const differing = differingKeys(meta, expected);
  const verdict = verdictOf(root, differing);
  const tree = await reading;
  const inputs = readInputs(tree);
  const recorded = record.inputs ? changesBetween(record.inputs, inputs) : [];
  const isExplained = meta && recorded.some(({ text }) => !text.includes('/'));
  const changes =
    verdict === 'missing'
      ? []
      : [...recorded, ...(isExplained ? [] : metaChanges(meta, differing, expected, record.inputs !== undefined))];

  const blank = shortHash('');
  const kinds = new Set(
    Object.keys(inputs.files)
      .filter((file) => !SAMPLES.test(file) && inputs.files[file] !== blank)
      .map(kindOf),
  );
  const hasProjects = kinds.has('manifest');
  const relevance: Partial<Record<ContextFile['name'], boolean>> = {
    architecture: signals.code || hasProjects,
    'build-and-test': signals.build || hasProjects,
    deployment: signals.deploy || kinds.has('deploy') || kinds.has('ci'),
  };
  const files = CONTEXT_FILES.map((file): FileStatus => {
    const link = linkOnPath(root, file.path);
    const text = textAt(root, file.path);
    const state = link ? 'frozen' : stateOf(file, text, statOf(join(root, file.path)) !== undefined, record);
    const known = { record, inputs, changes: state === 'generated' ? [] : changes };
    return {
      ...file,
      state,
      text,
      link,
      isRelevant: (relevance[file.name] ?? true) && !findSameNamedFile(root, file.path),
      isScaffold: state === 'generated' && isOriginalOutput(file, text ?? ''),
      predates: text === undefined ? [] : missedChanges(known, file, text),
    };
  });
  return { tree, verdict, signals, record, inputs, changes, files };
}

export interface Remark {
  rule: string;
  file: string;
  line?: number;
  text: string;
}

const listed = (items: string[]): string =>
  items.slice(0, 3).join('; ') + (items.length > 3 ? `; and ${items.length - 3} more` : '');

/** Returns what a person should know about one file. */
export function remarksOn({
  path,
  name,
  state,
  text = '',
  link,
  isRelevant,
  isScaffold,
  predates,
}: FileStatus): Remark[] {
  const mention = state === 'frozen' && !link ? markerMention(text) : undefined;
  const remarks: [unknown, string, string, number?][] = [
    [state === 'absent' && isRelevant, 'absent-context', 'is absent. `tend context bootstrap` writes it'],
    [
      state === 'edited',
      'edited-context',
      `was edited, but has its marker, so repo-bootstrap.sh would overwrite it. \`tend context freeze ${path}\` protects it`,
    ],
    [
      mention,
      'marker-mention',
      'mentions the marker, so repo-bootstrap.sh would overwrite it. Reword that line',
      mention,
    ],
    [
      predates.length > 0,
      'outdated-context',
      `was written before a change: ${listed(predates)}. ${state === 'generated' ? 'Run `tend context refresh`' : 'Edit it'}, or run \`tend context confirm ${path}\``,
    ],
    [
      state !== 'absent' && !isRelevant && !link,
      'leftover-context',
      'is no longer relevant. Delete it, unless it is still right',
    ],
    [isScaffold && name !== 'pointer', 'empty-context', 'holds only placeholders. `tend context refresh` fills it in'],
    [
      name === 'pointer' && state === 'frozen' && !text.includes(CONTEXT_FOLDER),
      'no-pointer',
      `does not lead agents to ${CONTEXT_FOLDER}/AGENTS.md. ${link ? 'Name it in the file that this link leads to' : '`tend context link` adds a line that does'}`,
    ],
  ];
  return remarks.flatMap(([applies, rule, words, line]) => (applies ? { rule, file: path, line, text: words } : []));
}

/** Returns why the context is stale, and any problems that it has even if it is fresh. */
export function reasonsOf({ verdict, changes, files }: ContextStatus): string[] {
  if (verdict === 'missing') return [`there is no ${CONTEXT_FOLDER}/ folder`];
  const isHarmless =
    changes.length > 0 && changes.every((change) => change.isHarmless && /ignores it$/.test(change.text));
  return [
    ...changes.map(({ text }) => (verdict === 'fresh' ? `${text}, which the fingerprints do not cover` : text)),
    ...(isHarmless ? ['only ignored entries changed, so no text is outdated'] : []),
    ...files.flatMap(remarksOn).map(({ file, text }) => `${file} ${text}`),
  ];
}

export interface ContextReport {
  status: Verdict;
  root: string;
  signals: Signals;
  reasons: string[];
  files: { path: string; owner: string; state: FileState; relevant: boolean; predates: string[] }[];
}

export function statusReport(status: ContextStatus): ContextReport {
  const files = status.files.filter(({ state, isRelevant }) => isRelevant || state !== 'absent');
  return {
    status: status.verdict,
    root: status.tree.root,
    signals: status.signals,
    reasons: reasonsOf(status),
    files: files.map(({ path, owner, state, isRelevant: relevant, predates }) => ({
      path,
      owner,
      state,
      relevant,
      predates,
    })),
  };
}

/** Returns whether the context has been bootstrapped. An `.opencode/` folder or an AGENTS.md alone does not show that. */
export const isContextBootstrapped = ({ files, record }: ContextStatus): boolean =>
  record.inputs !== undefined || files.some(({ path, state }) => path === ENTRY && state !== 'absent');
