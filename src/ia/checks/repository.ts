import type { Finding } from '../../base/findings.ts';
import { fileFinding } from '../../base/findings.ts';
import { equal, type Json, own } from '../../base/json.ts';
import type { Path } from '../../base/yaml.ts';
import { indexFrom, type Listing, listingOf } from '../catalog/entries.ts';
import type { Artifact, Kind } from '../files/artifact.ts';
import { artifactsOf, type Library } from '../files/library.ts';
import { DRAFTS, INDEX_JSON, PUBLISHED } from '../files/places.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';

/** These are the fields in which health artifacts refer to other artifacts. A `*` stands for each item of a list. */
const REFERENCES: [path: string[], target: Kind][] = [
  [['collections', '*', 'cli', 'parser_ref'], 'PARSE'],
  [['requires', 'collection_lists', '*'], 'CL'],
  [['requires', 'parsers', '*'], 'PARSE'],
  [['actions', '*', 'collect_more', 'collection_list_ref'], 'CL'],
  [['actions', '*', 'remediate', 'workflow_ref'], 'RAW'],
];

function valuesAt(value: Json | undefined, [step, ...rest]: string[], path: Path = []): { value: Json; path: Path }[] {
  if (value === undefined) return [];
  if (step === undefined) return [{ value, path }];
  if (step !== '*') return valuesAt(own(value, step), rest, [...path, step]);
  return Array.isArray(value) ? value.flatMap((item, at) => valuesAt(item, rest, [...path, at])) : [];
}

function unknownReferences(artifacts: Artifact[], listings: Listing[]): Finding[] {
  const names = new Set(listings.map(({ kind, name }) => `${kind} ${name}`));
  return artifacts.flatMap(({ data, findingAt }) =>
    REFERENCES.flatMap(([steps, kind]) =>
      valuesAt(data, steps)
        .filter(({ value }) => !names.has(`${kind} ${value}`))
        .map(({ value, path }) =>
          findingAt('warning', 'unknown-reference', path, `no ${kind} artifact is named ${value}`),
        ),
    ),
  );
}

/** A draft may share its number with the group that it revises, so only published ids have to be unique. */
function duplicateIds(published: Listing[]): Finding[] {
  const owners = new Map<string, string>();
  return published.flatMap(({ id, file }): Finding[] => {
    const owner = id && !id.endsWith(DRAFT_NUMBER) ? owners.get(id) : undefined;
    if (id && !owner) owners.set(id, file);
    const message = `${id} is also the id of ${owner}. If two branches took one number, move one group to ${DRAFTS}/ and publish it again.`;
    return owner ? [{ severity: 'error', rule: 'duplicate-id', file, line: 1, column: 1, message }] : [];
  });
}

function indexFindings(library: Library, published: Listing[]): Finding[] {
  const findingsWith = (severity: Finding['severity'], rule: string, cause: string): Finding[] => [
    fileFinding(severity, rule, INDEX_JSON, `${cause}. Run \`tend ia index\` to write it.`),
  ];
  if (!library.reader.isFile(INDEX_JSON)) return findingsWith('note', 'no-index', 'there is no index');
  const stored = library.reader.json(INDEX_JSON);
  const entries = own(stored, 'artifacts');
  if (!Array.isArray(entries)) return findingsWith('warning', 'stale-index', 'the index cannot be read');
  // The format's own indexer also lists questionnaires, with no id, and counts them.
  const listed = entries.filter((entry) => own(entry, 'id') !== '' || own(entry, 'group') !== 'docs');
  const { artifacts, stats } = indexFrom(published);
  const isCurrent = equal(listed, artifacts) && (listed.length < entries.length || equal(own(stored, 'stats'), stats));
  return isCurrent ? [] : findingsWith('warning', 'stale-index', 'the index differs from the files');
}

function misnamedGroup(file: string): Finding {
  const message =
    'this folder is skipped by scans and tests. Rename it to AD, six digits and a slug, as in AD000101-port-flap.';
  return fileFinding('error', 'misnamed-group', file, message);
}

/**
 * Checks for problems that no single group shows, such as duplicate ids and a stale index. `listings` is given if the
 * library has not loaded every group.
 */
export function checkRepository(library: Library, listings = artifactsOf(library).map(listingOf)): Finding[] {
  const published = listings.filter(({ file }) => file.startsWith(`${PUBLISHED}/`));
  return [
    ...library.config.findings,
    ...library.misnamed.map(misnamedGroup),
    ...duplicateIds(published),
    ...unknownReferences(artifactsOf(library), listings),
    ...(published.length > 0 ? indexFindings(library, published) : []),
  ];
}
