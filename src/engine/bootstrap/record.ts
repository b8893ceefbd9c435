import { TendError } from '../../base/errors.ts';
import { isObject, type MaybeJson, own, parseOrUndefined } from '../../base/json.ts';
import { type Inputs, shortHash } from './inputs.ts';
import { LAYER_FILES, RECORD } from './layer.ts';
import { textAt } from './tree.ts';

const VERSION = 1;

/** What `tend` knows beyond the meta file. It is committed with the layer, where neither fingerprint sees it. */
export interface ContextRecord {
  /** A hash of each file as it was generated. */
  generated: Record<string, string>;
  inputs: Inputs | undefined;
  /** The changes that a hand-written file has not caught up with, for as long as its text has this hash. */
  outdated: Record<string, { hash: string; changes: string[] }>;
  /** The inputs, as a hash, against which a person last found a file true. */
  confirmed: Record<string, string>;
}

const isTexts = (value: MaybeJson): boolean => Array.isArray(value) && value.every((item) => typeof item === 'string');
const isMapOf = (value: MaybeJson, isItem: (item: MaybeJson) => boolean): boolean =>
  isObject(value) && Object.values(value).every(isItem);
const isText = (value: MaybeJson): boolean => typeof value === 'string';

/** Two branches that both bootstrap leave a conflict here. A file is still generated if either side has its hash. */
function salvaged(root: string, text: string | undefined): ContextRecord['generated'] {
  const hashes = (text ? LAYER_FILES : []).map(({ path }) => [path, shortHash(textAt(root, path) ?? '')]);
  return Object.fromEntries(hashes.filter(([path, hash]) => text?.includes(`"${path}": "${hash}"`)));
}

/** A damaged part counts as absent, which at worst makes a generated file count as edited. */
export function readRecord(root: string): ContextRecord {
  const text = textAt(root, RECORD);
  const data = parseOrUndefined(text);
  const [version, generated, inputs, outdated, confirmed] = [
    'version',
    'generated',
    'inputs',
    'outdated',
    'confirmed',
  ].map((key) => own(data, key));
  if (typeof version === 'number' && version > VERSION)
    throw new TendError('a newer tend wrote this. Upgrade tend.', { place: { file: RECORD } });
  const hasInputs =
    isMapOf(own(inputs, 'files'), isText) && isTexts(own(inputs, 'entries')) && isTexts(own(inputs, 'ignored'));
  return {
    generated: isMapOf(generated, isText) ? generated : salvaged(root, text),
    inputs: hasInputs ? inputs : undefined,
    outdated: isMapOf(outdated, (flag) => isTexts(own(flag, 'changes'))) ? outdated : {},
    confirmed: isMapOf(confirmed, isText) ? confirmed : {},
  } as ContextRecord;
}

export const recordText = (record: ContextRecord): string =>
  `${JSON.stringify({ version: VERSION, ...record }, null, 2)}\n`;
