import { TendError } from '../../base/errors.ts';
import { isObject, type MaybeJson, own, parseOrUndefined, prettyJson } from '../../base/json.ts';
import { CONTEXT_FILES, RECORD } from './context-files.ts';
import { type Inputs, shortHash } from './inputs.ts';
import { textAt } from './tree.ts';

const VERSION = 1;

/**
 * The record holds what `tend` knows beyond the meta file. It is committed inside `.opencode/`, where neither
 * fingerprint covers it.
 */
export interface ContextRecord {
  /** Each file has the hash of the text that was generated for it. */
  generated: Record<string, string>;
  inputs: Inputs | undefined;
  /** These are the changes that each hand-written file has missed. They apply while its text still has this hash. */
  outdated: Record<string, { hash: string; changes: string[] }>;
  /** Each file has the hash of the inputs against which a person last confirmed it. */
  confirmed: Record<string, string>;
}

const isTexts = (value: MaybeJson): boolean => Array.isArray(value) && value.every((item) => typeof item === 'string');
const isMapOf = (value: MaybeJson, isItem: (item: MaybeJson) => boolean): boolean =>
  isObject(value) && Object.values(value).every(isItem);
const isText = (value: MaybeJson): boolean => typeof value === 'string';

/**
 * Recovers the hashes from a record with a merge conflict, which two branches leave if both bootstrap. A file still
 * counts as generated if either side has its hash.
 */
function recoverHashes(root: string, text: string | undefined): ContextRecord['generated'] {
  const hashes = (text ? CONTEXT_FILES : []).map(({ path }) => [path, shortHash(textAt(root, path) ?? '')]);
  return Object.fromEntries(hashes.filter(([path, hash]) => text?.includes(`"${path}": "${hash}"`)));
}

/** Reads the record. A damaged part counts as absent, which at worst makes a generated file count as edited. */
export function readRecord(root: string): ContextRecord {
  const text = textAt(root, RECORD);
  const data = parseOrUndefined(text);
  const version = own(data, 'version');
  const generated = own(data, 'generated');
  const inputs = own(data, 'inputs');
  const outdated = own(data, 'outdated');
  const confirmed = own(data, 'confirmed');
  if (typeof version === 'number' && version > VERSION)
    throw new TendError('a newer tend wrote this. Upgrade tend.', { place: { file: RECORD } });
  const hasInputs =
    isMapOf(own(inputs, 'files'), isText) && isTexts(own(inputs, 'entries')) && isTexts(own(inputs, 'ignored'));
  return {
    generated: isMapOf(generated, isText) ? generated : recoverHashes(root, text),
    inputs: hasInputs ? inputs : undefined,
    outdated: isMapOf(outdated, (missed) => isTexts(own(missed, 'changes'))) ? outdated : {},
    confirmed: isMapOf(confirmed, isText) ? confirmed : {},
  } as ContextRecord;
}

export const recordText = (record: ContextRecord): string => prettyJson({ version: VERSION, ...record });
