import { parseBlocks } from '../../base/markdown.ts';

export const HEADER_LABELS = {
  AD: 'Alert Definition',
  RG: 'Guide ID',
  FS: 'Linked Fault Signature',
  RAW: 'Linked Repair Action Workflow',
};
export const SECTIONS = {
  overview: 'Overview',
  applicability: 'Applicability',
  events: 'Triggering Events',
  symptoms: 'Symptoms',
  steps: 'Diagnosis & Repair Steps',
  escalation: 'Escalation',
  verification: 'Post-Repair Verification',
};
/** These patterns match the labels that drafting reads, in the various wordings that guides use. */
export const LABELS = {
  products: /product|platform/i,
  systems: /operating|^os/i,
  component: /component/i,
  severity: /severity/i,
  example: /example|sample/i,
  commands: /^commands?/i,
  evidence: /evidence/i,
  healthy: /healthy|expected/i,
};
const GAP_MARKER = /\[(?:GAP|THRESHOLD NEEDED):(?:[^[\]]|\[[^[\]]*\]){0,2000}\]/g;

export type Prefix = keyof typeof HEADER_LABELS;

/** A section is a `##` or `###` heading with the text under it. Lines count from 0, and `end` is exclusive. */
export interface Section {
  title: string;
  start: number;
  end: number;
  parts: Section[];
}

export interface Guide {
  title: string | undefined;
  header: Partial<Record<Prefix, { id: string; line: number }>>;
  sections: Section[];
  lines: string[];
  fences: { start: number; end: number; text: string }[];
}

function headerOf(text: string): Guide['header'] {
  const found = Object.entries(HEADER_LABELS).flatMap(([prefix, label]) => {
    const match = new RegExp(`\\*\\*${label}:\\*\\*\\s*(${prefix}\\d{6})`).exec(text);
    return match ? [[prefix, { id: match[1], line: text.slice(0, match.index).split('\n').length }]] : [];
  });
  return Object.fromEntries(found);
}

export function readGuide(text: string): Guide {
  const lines = text.split('\n');
  const guide: Guide = { title: undefined, header: headerOf(text), sections: [], lines, fences: [] };
  const tokens = parseBlocks(text);
  for (const [at, { type, markup, map, content, level }] of tokens.entries()) {
    const [start = 0, end = 0] = map ?? [];
    if (type === 'fence') guide.fences.push({ start, end, text: content.replace(/\n$/, '') });
    if (type !== 'heading_open' || level > 0) continue;
    const title = tokens[at + 1]?.content ?? '';
    if (markup === '#') guide.title ??= title;
    const section = guide.sections.at(-1);
    const siblings = { '##': guide.sections, '###': section?.parts }[markup];
    for (const ended of siblings ? [siblings.at(-1), section?.parts.at(-1)] : []) if (ended) ended.end = start;
    siblings?.push({ title, start, end: lines.length, parts: [] });
  }
  return guide;
}

const simplified = (heading: string): string => heading.toLowerCase().replace(/(?<![a-z])and(?![a-z])|[^a-z]/g, '');

/** Finds the section whose title starts with `name`. Case is ignored, and `and` is the same as `&`. */
export function findSection(sections: Section[], name: string): Section | undefined {
  return sections.find(({ title }) => simplified(title).startsWith(simplified(name)));
}

export const hasSection = ({ sections }: Guide, name: string): boolean => findSection(sections, name) !== undefined;

/** The text from one bold label, such as `**Commands:**`, up to the next label. */
export interface LabelledBlock {
  label: string;
  text: string;
  /** Each item is the content of one code fence. */
  code: string[];
}

export function labelledIn({ lines, fences }: Guide, { start, end }: Section): LabelledBlock[] {
  const found: LabelledBlock[] = [];
  for (let at = start + 1; at < end; at++) {
    const fence = fences.find((candidate) => candidate.start === at);
    const [, label, rest = lines[at]] = /^\s*(?:[-*]\s+)?\*\*([^*]+?)(?::\*\*|\*\*:)(.*)/.exec(lines[at] ?? '') ?? [];
    if (label) found.push({ label, text: '', code: [] });
    const current = found.at(-1);
    if (fence) {
      current?.code.push(fence.text);
      at = fence.end - 1;
    } else if (current) current.text = `${current.text} ${rest?.trim()}`.trim();
  }
  return found;
}

export function firstParagraph({ lines }: Guide, section: Section | undefined): string {
  const text = section ? lines.slice(section.start + 1, section.end).join('\n') : '';
  return text.trim().split(/\n\s*\n/)[0] ?? '';
}

/** Returns the markers of the unfinished parts of a guide. Lines count from 1. */
export function gapMarkers(text: string): { marker: string; offset: number; line: number }[] {
  let line = 1;
  let counted = 0;
  return [...text.matchAll(GAP_MARKER)].map(({ 0: marker, index: offset }) => {
    line += text.slice(counted, offset).split('\n').length - 1;
    counted = offset;
    return { marker, offset, line };
  });
}
