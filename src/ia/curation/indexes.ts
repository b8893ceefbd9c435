import { posix } from 'node:path';
import type { FileChange, Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { orUndefined, refusal } from '../../base/errors.ts';
import { quoteFinding } from '../../base/findings.ts';
import type { Remote } from '../../base/git/remote.ts';
import { equal, isObject, type Json, parseOrUndefined } from '../../base/json.ts';
import { dayOf, plural } from '../../base/text.ts';
import { isoTime } from '../../base/times.ts';
import { type Index, indexOf } from '../catalog/entries.ts';
import { explorerPage, isOurPage } from '../explorer/page.ts';
import type { Library } from '../files/library.ts';
import { EXPLORER, INDEX_JSON, INDEX_MARKDOWN, PUBLISHED } from '../files/places.ts';
import type { Reader } from '../files/reader.ts';
import { withChangeRemark } from './drafts.ts';
import { indexMarkdown } from './index-markdown.ts';

/** Formats JSON on one line, with the spacing that Python uses. */
function oneLine(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(', ')}]`;
  return isObject(value)
    ? `{${Object.entries(value)
        .map(([key, inner]) => `${JSON.stringify(key)}: ${oneLine(inner)}`)
        .join(', ')}}`
    : JSON.stringify(value);
}

const textOrEmpty = (reader: Reader, file: string): string => orUndefined(() => reader.text(file)) ?? '';

function jsonChanges(reader: Reader, { artifacts, stats }: Index, remote: Remote, now: Date): FileChange[] {
  const old = textOrEmpty(reader, INDEX_JSON);
  const stored = parseOrUndefined(old);
  const generated = isoTime(now.getTime());
  const index = {
    version: '1.0.0',
    generated,
    source: PUBLISHED,
    repo_url: remote.url,
    default_branch: remote.defaultBranch,
    artifacts,
    stats,
  };
  if (isObject(stored) && equal({ ...stored, generated }, index)) return [];
  const text = old.startsWith('{\n') ? JSON.stringify(index, null, 2) : oneLine(index);
  return withChangeRemark(
    `generated, with ${plural(artifacts.length, 'entry', 'entries')}`,
    textChanges(reader.root, INDEX_JSON, `${text}\n`),
  );
}

/**
 * Throws if a published file cannot be read, because dropping its row from `index.md` would lose its dates and pull
 * request.
 */
function requireReadable({ groups }: Library, { skipped }: Index): void {
  const error = groups
    .flatMap(({ artifacts }) => artifacts)
    .flatMap(({ file, kind, findings }) => (kind && skipped.includes(file) ? findings : []))
    .find(({ severity }) => severity === 'error');
  if (error)
    throw refusal(`${quoteFinding(error)} Fix this first, because the index would otherwise lose this file's rows.`);
}

/** Returns the changes to both indexes. `published` holds the names of the folders that this change set publishes. */
export function indexChanges(library: Library, remote: Remote, now: Date, published = new Set<string>()): FileChange[] {
  const { reader } = library;
  const index = indexOf(library);
  requireReadable(library, index);
  const markdown = indexMarkdown(index.artifacts, textOrEmpty(reader, INDEX_MARKDOWN), published, dayOf(now));
  return [...textChanges(reader.root, INDEX_MARKDOWN, markdown), ...jsonChanges(reader, index, remote, now)];
}

function requirePublished(library: Library): Index {
  const index = indexOf(library);
  if (index.artifacts.length + index.skipped.length > 0 || library.reader.isFile(INDEX_JSON)) return index;
  throw refusal(`${PUBLISHED}/ holds no artifacts yet. Run \`tend ia new\` to draft one.`);
}

const leftOutWarnings = ({ skipped }: Index): string[] =>
  skipped.map((file) => `${file} is skipped: it cannot be read, or it has no name or number.`);

export function planIndex(library: Library, remote: Remote, now: Date): Plan<{ total: number; left_out: string[] }> {
  const index = requirePublished(library);
  const changes = indexChanges(library, remote, now);
  return {
    set: { title: 'index the artifacts', changes },
    summary:
      changes.length > 0 ? `Wrote ${changes.map(({ path }) => path).join(' and ')}.` : 'The index is up to date.',
    warnings: leftOutWarnings(index),
    result: { total: index.artifacts.length, left_out: index.skipped },
  };
}

/** Returns someone else's page that writing this one would replace, or would hide as the front page of a web site. */
export function foreignPage(reader: Reader, file = EXPLORER): string | undefined {
  if (reader.isFile(file)) return isOurPage(textOrEmpty(reader, file)) ? undefined : file;
  const frontPages = posix.basename(file) === 'index.html' ? ['index.md', 'README.md'] : [];
  return frontPages.map((name) => posix.join(posix.dirname(file), name)).find((page) => reader.isFile(page));
}

export function explorerChanges(library: Library, remote: Remote, file = EXPLORER): FileChange[] {
  return withChangeRemark(
    'the explorer page, generated',
    textChanges(
      library.reader.root,
      file,
      explorerPage(indexOf(library).artifacts, remote, (file) => library.reader.text(file)),
    ),
  );
}

export function planExplorer(library: Library, remote: Remote, file = EXPLORER, force = false): Plan<{ file: string }> {
  const index = requirePublished(library);
  if (!force && library.reader.isFile(file) && foreignPage(library.reader, file))
    throw refusal(`${file} was not written by tend. Name another file with --output, or replace it with --force.`);
  const hidden = library.reader.isFile(file) ? undefined : foreignPage(library.reader, file);
  const remarks = hidden ? [`A web site made from this folder now opens on ${file}, and no longer on ${hidden}.`] : [];
  return {
    set: { title: 'write the explorer page', changes: explorerChanges(library, remote, file) },
    summary: `Open ${file} in a browser.`,
    warnings: [...remarks, ...leftOutWarnings(index)],
    result: { file },
  };
}
