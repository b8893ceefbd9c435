import { fenced, labelledList } from '../../base/markdown.ts';
import { findSection, HEADER_LABELS, LABELS, labelledIn, readGuide, SECTIONS } from '../files/guide.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';
import { QUESTIONS } from './answers.ts';

type SectionKey = keyof typeof SECTIONS;
type RequiredLabel = [label: string, found: RegExp, gap: string, isBullet?: boolean];

/** A workflow can answer these questions. */
export const WORKFLOW_QUESTIONS = {
  escalation: 'When should a person take over?',
  evidence: 'Which commands collect the evidence?',
  verification: 'Which commands show that the repair worked?',
};

export const gap = (question: string): string => `[GAP: ${question}]`;

const STEP_LABELS: RequiredLabel[] = [
  ['Commands', /^(commands?|actions?)/i, 'Which commands does this step run?'],
  ['What to Look For', /look for|^actions?/i, 'What in the output shows the fault?'],
  ['Decision Point', /decision/i, 'What comes next, for each result?'],
];

/** This is what each section must contain: either free text, or text under labels. */
const REQUIRED_CONTENT: Record<SectionKey, string | RequiredLabel[]> = {
  overview: 'What is the fault, and what does it do to the service?',
  applicability: [
    ['Products', LABELS.products, 'Which products have this fault?', true],
    ['Operating Systems', LABELS.systems, 'Which operating systems and versions?', true],
    ['Component', LABELS.component, 'Which component is at fault?', true],
    ['Severity', LABELS.severity, 'How severe is it?', true],
  ],
  events: [['Example Message', LABELS.example, 'Which log message announces the fault? Quote one.', true]],
  symptoms: 'What do operators and users notice?',
  steps: STEP_LABELS,
  escalation: [
    ['When to Escalate', /when/i, WORKFLOW_QUESTIONS.escalation],
    ['Evidence to Collect Before Escalating', LABELS.evidence, WORKFLOW_QUESTIONS.evidence],
  ],
  verification: [
    ['Commands', LABELS.commands, WORKFLOW_QUESTIONS.verification],
    ['Expected Healthy Output', LABELS.healthy, 'What do they print when all is well?'],
  ],
};

/** Inserts a block after the last line of content that comes before line `end`. Lines count from 0. */
export function withBlockBefore(text: string, end: number, block: string): string {
  const lines = text.split('\n');
  const last = lines.slice(0, end).findLastIndex((line) => !/^(\s*|---+)$/.test(line));
  const joinsList = block.startsWith('- ') && lines[last]?.startsWith('- ');
  const follows = lines[last + 1] === '' ? [] : [''];
  return lines.toSpliced(last + 1, 0, ...(joinsList || last < 0 ? [] : ['']), block, ...follows).join('\n');
}

function withSection(text: string, key: SectionKey): string {
  const { sections, lines } = readGuide(text);
  if (findSection(sections, SECTIONS[key])) return text;
  const names = Object.values(SECTIONS);
  const next = [...names.slice(names.indexOf(SECTIONS[key]) + 1), 'References', QUESTIONS]
    .map((name) => findSection(sections, name))
    .find(Boolean);
  return withBlockBefore(
    text,
    next?.start ?? lines.length,
    `## ${SECTIONS[key]}${key === 'steps' ? '\n\n### Step 1: Confirm the fault' : ''}`,
  );
}

function withContent(text: string, key: SectionKey): string {
  const guide = readGuide(text);
  const section = findSection(guide.sections, SECTIONS[key]);
  const wanted = REQUIRED_CONTENT[key];
  const parts = key === 'steps' && section?.parts.length ? section.parts : [section ?? []].flat();
  return parts.reduceRight((edited, part) => {
    const isEmpty = guide.lines.slice(part.start + 1, part.end).every((line) => /^(\s*|---+)$/.test(line));
    if (typeof wanted === 'string') return isEmpty ? withBlockBefore(edited, part.end, gap(wanted)) : edited;
    const labels = [...labelledIn(guide, part).map(({ label }) => label), ...part.parts.map(({ title }) => title)];
    const missing = wanted.filter(([, found]) => !labels.some((label) => found.test(label)));
    const block = missing
      .map(([label, , question, isBullet]) => `${isBullet ? '- ' : ''}**${label}:** ${gap(question)}`)
      .join(missing[0]?.[3] ? '\n' : '\n\n');
    return block ? withBlockBefore(edited, part.end, block) : edited;
  }, text);
}

/**
 * Adds the template's missing sections and labels to a guide, with a gap marker for each thing that it does not say.
 */
export function withGaps(text: string): string {
  return (Object.keys(SECTIONS) as SectionKey[]).reduce(
    (edited, key) => withContent(withSection(edited, key), key),
    text,
  );
}

/** Gives a guide a title if it has none, and puts a draft's ids in its header. */
export function withDraftHeader(text: string, title: string): string {
  const titled = readGuide(text).title ? text : `# Remediation Guide: ${title}\n\n${text}`;
  const { header, lines } = readGuide(titled);
  const oldNumber = Object.values(header)[0]?.id.slice(-6);
  const missing = Object.entries(HEADER_LABELS).flatMap(([prefix, label]) =>
    prefix in header ? [] : `> **${label}:** ${prefix}${DRAFT_NUMBER}`,
  );
  const renumbered = titled.replace(/\b(AD|FS|RAW|RG)(\d{6})(?!\d)/g, (id, prefix: string, number: string) =>
    number === oldNumber || Object.values(header).some((own) => own.id === id) ? prefix + DRAFT_NUMBER : id,
  );
  return missing.length > 0
    ? withBlockBefore(renumbered, lines.findIndex((line) => line.startsWith('# ')) + 1, missing.join('\n'))
    : renumbered;
}

interface Facts {
  title: string;
  products: string[] | undefined;
  systems: string[] | undefined;
  component: string;
  severity: string;
  mnemonic: string;
  line: string;
  variables: string[];
}

/** Returns a guide that holds what is known from a sample line, with gap markers for the rest. */
export function guideFor({ title, products, systems, component, severity, mnemonic, line, variables }: Facts): string {
  const known = [
    `## ${SECTIONS.applicability}`,
    labelledList({
      Products: products?.join(', '),
      'Operating Systems': systems?.join(', '),
      Component: component === 'UNKNOWN' ? undefined : component,
      Severity: severity,
    }),
    `## ${SECTIONS.events}`,
    `### Event 1: ${title}`,
    [
      labelledList({ Type: 'Syslog', 'Message ID': mnemonic }),
      '- **Example Message:**',
      fenced(line).replace(/^/gm, '  '),
      labelledList({ 'Key Values to Extract': variables.join(', ') || 'none' }),
    ].join('\n'),
  ];
  return withGaps(withDraftHeader(`${known.join('\n\n')}\n`, title));
}
