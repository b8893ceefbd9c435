import { plainText } from '../../base/text.ts';

const TIME = /(\d{4}-\d\d-\d\d)[T ](\d\d)[:-](\d\d)[:-](\d\d)(?:\.\d+)?(?:Z| ?UTC|\+00:?00)?/;
const HEADING = /^ {0,6}## +(.*)/;
const FIELD = /^ {0,6}[-*] +(?:\*\*)?([\w -]{1,60}?)(?:\*\*)?:(?:\*\*)?(?:\s+|$)(.*)/;
const FENCE = /^ {0,6}(```|~~~)/;

export interface Block {
  /** `start` and `end` are the range of the block's lines. */
  start: number;
  end: number;
  /** The time of day in the heading, such as `08:15:41`. */
  clock: string | undefined;
  /** The heading's words in upper case, joined by `_`. */
  event: string;
  fields: Map<string, string>;
  /** Maps each field that is a list to its items. */
  lists: Map<string, string[]>;
  fenced: string[];
}

export interface ParsedLog {
  lines: string[];
  /** The first block holds everything above the first heading. */
  blocks: Block[];
}

const unquoted = (value: string): string => value.trim().replace(/^`([^`]*)`$/, '$1');

function blockAt(start: number, heading: string): Block {
  const [time = '', , ...clock] = TIME.exec(heading) ?? [];
  const words =
    heading
      .replace(time, '')
      .toUpperCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return {
    start,
    end: start + 1,
    clock: time ? clock.join(':') : undefined,
    event: words.join('_'),
    fields: new Map(),
    lists: new Map(),
    fenced: [],
  };
}

/**
 * Parses a session log leniently, because a model wrote the original tool's logs. The last of `lines` may be
 * incomplete, so it belongs to no block.
 */
export function parseLog(text: string): ParsedLog {
  const lines = plainText(text).split('\n');
  let block = blockAt(0, '');
  const blocks = [block];
  let isFenced = false;
  let list: string[] | undefined;
  for (const [at, line] of lines.slice(0, -1).entries()) {
    const heading = HEADING.exec(line)?.[1];
    const [, key, value = ''] = FIELD.exec(line) ?? [];
    const item = /^\s+(?:[-*]|\d+\.) (.*)/.exec(line)?.[1];
    if (heading !== undefined) {
      block = blockAt(at, heading);
      blocks.push(block);
      isFenced = false;
      list = undefined;
    } else if (FENCE.test(line)) isFenced = !isFenced;
    else if (isFenced) block.fenced.push(line);
    else if (key) {
      const name = key.trim().toLowerCase().replace(/[ -]/g, '_');
      block.fields.set(name, unquoted(value));
      list = /^[|>]?$/.test(value.trim()) ? [] : undefined;
      if (list) block.lists.set(name, list);
    } else if (list && /^\s+\S/.test(line)) list.push(unquoted(item ?? line));
    block.end = at + 1;
  }
  return { lines, blocks };
}

/** Returns the value of the first of these fields that the block has. */
export function fieldOf({ fields, lists }: Block, ...keys: string[]): string | undefined {
  return keys.map((key) => lists.get(key)?.join('; ') ?? fields.get(key)).find(Boolean);
}

/** Summarizes a block in a few words. The label says what happened, and the detail says to what. */
export function summarizeBlock(block: Block): { label: string; detail: string } {
  const { event } = block;
  const step = fieldOf(block, 'step_id');
  const pair = (a: string, b: string, between: string): string =>
    [fieldOf(block, a), fieldOf(block, b)].filter(Boolean).join(between);
  if (/STEP_.*COMPLETE/.test(event))
    return { label: `step ${step ?? ''}`.trim(), detail: pair('step_name', 'action_selected', ' → ') };
  if (event === 'COMMAND_OUTPUT')
    return {
      label: fieldOf(block, 'purpose') === 'recheck' ? 'read again' : 'read',
      detail: fieldOf(block, 'command') ?? '',
    };
  const label = event
    .toLowerCase()
    .replaceAll('_', ' ')
    .replace(/^(kb|ia|webex)\b/, (name) => (name === 'webex' ? 'Webex' : name.toUpperCase()));
  const keys = [
    'details',
    'line',
    'alert_vars',
    'reason',
    'verification_result',
    'commands',
    'command',
    'fault_name',
    'severity',
  ];
  const detail = fieldOf(block, ...keys, 'outcome', 'error', 'status', 'decision') ?? '';
  const rest = detail.startsWith(`${label} `) ? detail.slice(label.length + 1) : detail;
  return { label, detail: rest.replace(new RegExp(TIME, 'g'), '$2:$3:$4') };
}
