import { TendError } from '../../base/errors.ts';
import { parseOrUndefined } from '../../base/json.ts';
import { collapseSpace } from '../../base/text.ts';
import { type CiBlock, phaseKey, WHOLE_PHASE_NUMBER } from './models.ts';

export const OPENING = '---ci---';
export const CLOSING = '---/ci---';
const SCALARS = ['project', 'phase', 'milestone', 'plan', 'task', 'status'] as const;
const LISTS = ['alternatives', 'covered', 'partial'];
/** These are the keys that the items of each section may have. */
const SECTIONS: Record<string, string[]> = {
  decisions: ['id', 'decision', 'rationale', 'confidence', 'alternatives', 'supersedes', 'rejects'],
  escalations: ['id', 'type', 'description', 'resolution'],
  requirements: ['covered', 'partial'],
  compound: ['category', 'problem', 'solution'],
  lessons: [],
};
const PAIR = /^([\w-]+):(?:\s+|$|(?!\/\/))(.*)/;
const PLAIN_SCALAR = new RegExp(`^(${SCALARS.join('|')}): ([\\w.-]+)$`);
const STARTS_KEY = /^\w+:( |$)/;

type Scalar = (typeof SCALARS)[number];

export interface FoundBlock {
  block: CiBlock;
  /** The block is indented, as it is in a message that `git merge --squash` quoted. */
  isIndented: boolean;
}

type Fields = Map<string, string[]>;

function unquote(text: string): string {
  if (text.startsWith('"')) {
    const json = parseOrUndefined(text);
    if (typeof json === 'string') return json;
  }
  return /^("[^"]*"|'[^']*')$/.test(text) ? text.slice(1, -1) : text;
}

function parseList(values: string[] | undefined): string[] {
  if (!values) return [];
  const [first = '', ...items] = values;
  const inBrackets = first.replace(/^\[(.*)\]$/, '$1').match(/\s*("(?:[^"\\]|\\.)*"|'[^']*')\s*(?=,|$)|[^,]+/g) ?? [];
  return [...inBrackets, ...items].map((item) => unquote(item.trim())).filter(Boolean);
}

/** Returns the items of each section. A scalar, a lesson and a mapping each count as one item. */
function parseSections(lines: string[]): Map<string, Fields[]> {
  const sections = new Map<string, Fields[]>();
  let name = '';
  let key = '';
  let keyIndent = 0;
  let items: Fields[] = [];
  for (const line of lines) {
    const text = line.trim();
    if (text === '') continue;
    const indent = line.length - line.trimStart().length;
    const isItem = text.startsWith('- ') || text === '-';
    const rest = isItem ? text.slice(2).trimStart() : text;
    const [, found, value = ''] = PAIR.exec(rest) ?? [];
    const values = items.at(-1)?.get(key);
    const known = Object.hasOwn(SECTIONS, name) ? SECTIONS[name] : undefined;
    const isKey =
      found !== undefined &&
      known !== undefined &&
      known.length > 0 &&
      (known.includes(found) || (!isItem && indent === keyIndent && /^[a-z_]+$/.test(found)));
    if (indent === 0 && found && !isItem) {
      name = found;
      key = '';
      items = sections.get(name) ?? [];
      if (value && value !== '[]') items.push(new Map([['', [value]]]));
      sections.set(name, items);
    } else if (isItem && values && LISTS.includes(key) && indent >= keyIndent && !(found === 'id')) values.push(rest);
    else if (isKey || isItem) {
      if (isItem || items.length === 0) items.push(new Map());
      key = isKey ? found : '';
      keyIndent = line.trimEnd().length - rest.length;
      items.at(-1)?.set(key, [isKey ? value : rest]);
    } else if (values) values.push(`${values.pop()} ${text}`.trim());
    else items.push(new Map([['', [text]]]));
  }
  return sections;
}

function parseBlock(lines: string[], problems: string[]): CiBlock {
  // Most lines of a long log are plain scalars. This fast path avoids the objects that `parseSections` allocates for each.
  const plain: Partial<Record<Scalar, string>> = {};
  let start = 0;
  for (; start < lines.length; start++) {
    const found = PLAIN_SCALAR.exec(lines[start] ?? '');
    if (!found || !STARTS_KEY.test(lines[start + 1] ?? 'end:')) break;
    plain[found[1] as Scalar] ??= found[2];
  }
  const sections = parseSections(lines.slice(start));
  const text = (fields: Fields | undefined, key = ''): string =>
    unquote(fields?.get(key)?.[0]?.replace(/^[|>]-?(\s+|$)/, '') ?? '');
  const itemsOf = (name: string): Fields[] => sections.get(name) ?? [];
  const coverage = itemsOf('requirements')[0];
  const compound = itemsOf('compound')[0];
  const block: CiBlock = {
    decisions: itemsOf('decisions').map((item) => {
      const written = text(item, 'confidence');
      const confidence = written !== '' && Number(written) >= 0 && Number(written) <= 1 ? Number(written) : null;
      if (written && confidence === null) problems.push(`confidence "${written}" is not a number from 0 to 1`);
      return {
        id: text(item, 'id'),
        decision: text(item, 'decision') || text(item),
        rationale: text(item, 'rationale'),
        confidence,
        alternatives: parseList(item.get('alternatives')),
        ...(item.has('supersedes') && { supersedes: text(item, 'supersedes') }),
        ...(item.has('rejects') && { rejects: text(item, 'rejects') }),
      };
    }),
    escalations: itemsOf('escalations').map((item) => ({
      id: text(item, 'id'),
      type: text(item, 'type'),
      description: text(item, 'description') || text(item),
      resolution: text(item, 'resolution').toLowerCase() || 'pending',
    })),
    requirements: { covered: parseList(coverage?.get('covered')), partial: parseList(coverage?.get('partial')) },
    lessons: itemsOf('lessons').map((item) => text(item)),
  };
  Object.assign(block, plain);
  if (compound)
    block.compound = {
      category: text(compound, 'category'),
      problem: text(compound, 'problem'),
      solution: text(compound, 'solution'),
    };
  for (const [name, items] of sections) {
    const value = text(items[0]);
    if (SCALARS.some((scalar) => scalar === name)) block[name as Scalar] ??= value || undefined;
    else if (!Object.hasOwn(SECTIONS, name))
      block.extra = { ...block.extra, [name]: items.map((item) => text(item)).join('\n') };
  }
  for (const key of ['phase', 'milestone', 'status'] as const) if (!block[key]) problems.push(`it has no ${key}`);
  const isNumber = WHOLE_PHASE_NUMBER.test(block.phase ?? '');
  if (block.phase && !isNumber) problems.push(`phase "${block.phase}" is not a number`);
  block.phase = isNumber ? phaseKey(block.phase ?? '') : undefined;
  return block;
}

/**
 * Parses the blocks of a commit message, and never throws. It reads line by line, because real blocks are not valid
 * YAML.
 */
export function parseBlocks(message: string): { blocks: FoundBlock[]; problems: string[] } {
  const blocks: FoundBlock[] = [];
  const problems: string[] = [];
  const lines = message.split(/\r?\n/);
  const isFence = (line: string): boolean => /^\s*(```[^`]*|~~~.*)$/.test(line);
  const lastFence = message.includes('```') || message.includes('~~~') ? lines.findLastIndex(isFence) : -1;
  let open: { indent: number; lines: string[] } | undefined;
  let isFenced = false;
  for (const [at, line] of lines.entries()) {
    const text = line.trim();
    // A fence that nothing closes would hide a real block.
    if (!open && at <= lastFence && isFence(line)) isFenced = !isFenced && at < lastFence;
    else if (text === OPENING && !isFenced) {
      if (open) problems.push('a block is never closed, and is ignored');
      open = { indent: line.indexOf(OPENING), lines: [] };
    } else if (open && text === CLOSING) {
      blocks.push({ block: parseBlock(open.lines, problems), isIndented: open.indent > 0 });
      open = undefined;
    } else open?.lines.push(line.slice(Math.min(open.indent, line.length - line.trimStart().length)));
  }
  if (open) problems.push('a block is never closed, and is ignored');
  return { blocks, problems };
}

/** Returns what a commit message says after its blocks. */
export const bodyOf = (message: string): string =>
  message
    .split(/^---\/ci---$/m)
    .slice(1)
    .at(-1)
    ?.trim() ?? '';

export function requireNoMarker(text: string): string {
  if (text.split('\n').some((line) => [OPENING, CLOSING].includes(line.trim())))
    throw new TendError(`the text has a line that is ${OPENING} or ${CLOSING}, which would be read as a block.`);
  return text;
}

function formatValue(value: string, isInList = false): string {
  const line = collapseSpace(value.replace(/\p{Cc}/gu, ' '));
  return /^["'|>]|^\[\]$/.test(line) || (isInList && /[,\]]/.test(line)) ? JSON.stringify(line) : line;
}

export function printBlock(block: Partial<CiBlock>): string {
  const { decisions = [], escalations = [], requirements, lessons = [], compound } = block;
  const pairs = (fields: object): string[] =>
    Object.entries(fields).flatMap(([key, value]: [string, string | string[] | undefined]) => {
      if (value === undefined) return [];
      return `${key}: ${Array.isArray(value) ? `[${value.map((item) => formatValue(item, true)).join(', ')}]` : formatValue(value)}`.trimEnd();
    });
  const item = (fields: object): string[] => pairs(fields).map((line, at) => `${at === 0 ? '- ' : '  '}${line}`);
  const section = (name: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${name}:`, ...lines.map((line) => `  ${line}`)] : [];
  return [
    OPENING,
    ...pairs(Object.fromEntries(SCALARS.map((key) => [key, block[key]]))),
    ...section(
      'decisions',
      decisions.flatMap(({ id, decision, rationale, confidence, alternatives, supersedes, rejects }) =>
        item({ id, decision, rationale, confidence: confidence?.toFixed(2), alternatives, supersedes, rejects }),
      ),
    ),
    ...section(
      'escalations',
      escalations.flatMap(({ id, type, description, resolution }) => item({ id, type, description, resolution })),
    ),
    ...section(
      'requirements',
      requirements && requirements.covered.length + requirements.partial.length > 0 ? pairs(requirements) : [],
    ),
    ...section(
      'lessons',
      lessons.map((lesson) => `- ${formatValue(lesson)}`),
    ),
    ...section('compound', compound ? pairs(compound) : []),
    CLOSING,
  ].join('\n');
}
