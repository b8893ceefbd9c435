import { fenced, labelledList } from '../../base/markdown.ts';
import { findSection, HEADER_LABELS, LABELS, labelledIn, readGuide, SECTIONS } from '../files/guide.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';
import { QUESTIONS } from './answers.ts';

type SectionKey = keyof typeof SECTIONS;
type Wanted = [label: string, found: RegExp, gap: string, isBullet?: boolean];

const gap = (question: string): string => `[GAP: ${question}]`;

const OF_A_STEP: Wanted[] = [
  ['Commands', /^(commands?|actions?)/i, 'Which commands does this step run?'],
  ['What to Look For', /look for|^actions?/i, 'What in the output shows the fault?'],
  ['Decision Point', /decision/i, 'What comes next, for each result?'],
];

/** What each section has to say: as free text, or under labels. */
const WANTED: Record<SectionKey, string | Wanted[]> = {
  overview: 'What is the fault, and what does it do to the service?',
  applicability: [
    ['Products', LABELS.products, 'Which products have this fault?', true],
    ['Operating Systems', LABELS.systems, 'Which operating systems and versions?', true],
    ['Component', LABELS.component, 'Which component is at fault?', true],
    ['Severity', LABELS.severity, 'How severe is it?', true],
  ],
  events: [['Example Message', LABELS.example, 'Which log message announces the fault? Quote one.', true]],
  symptoms: 'What do operators and users notice?',
  steps: OF_A_STEP,
  escalation: [
    ['When to Escalate', /when/i, 'When should a person take over?'],
    ['Evidence to Collect Before Escalating', LABELS.evidence, 'Which commands collect the evidence?'],
  ],
  verification: [
    ['Commands', LABELS.commands, 'Which commands show that the repair worked?'],
    ['Expected Healthy Output', LABELS.healthy, 'What do they print when all is well?'],
  ],
};

/** The text with a block after the last line with text before line `end`, counted from 0. */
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
  const wanted = WANTED[key];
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

/** The guide with every section and label of the template. What it does not say becomes a gap marker. */
export function withGaps(text: string): string {
  return (Object.keys(SECTIONS) as SectionKey[]).reduce(
    (edited, key) => withContent(withSection(edited, key), key),
    text,
  );
}

/** The guide with a title, and with a draft's ids in its header. */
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

/** All that a sample line tells, and gaps for the rest. */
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
