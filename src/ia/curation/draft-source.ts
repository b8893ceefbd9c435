import { TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { plainText, snakeCase } from '../../base/text.ts';
import {
  findSection,
  firstParagraph,
  type Guide,
  LABELS,
  type LabelledBlock,
  labelledIn,
  readGuide,
  SECTIONS,
  type Section,
} from '../files/guide.ts';
import { PROMPT, SHORT_SHOW, STARTS_CONFIG, WRAPS_CONFIG } from '../files/guide-lines.ts';
import { MAX_ARTIFACT_BYTES } from '../files/reader.ts';
import { type Capture, MNEMONIC, readSample, type Sample } from './captures.ts';
import { samplesOf } from './common-sample.ts';

const READS = /^\s*(show|ping|traceroute)\s/;

/** One step of a guide, reduced to what can be parsed from it. */
export interface GuideStep {
  title: string;
  reads: string[];
  /** These reads come after one of the step's changes. */
  laterReads: string[];
  config: string[];
  /** These commands neither read nor configure. An example is `clear`. */
  otherCommands: string[];
  /** This is the text of the step's decision point. */
  decision?: string;
  /** The step looks for this line of output. */
  expectedOutput: string | undefined;
}

/** The facts that a new draft is made from. They come from a log line or a guide. */
export interface DraftSource {
  title: string | undefined;
  samples: Sample[];
  recovery?: Sample;
  /** The signature must match these real lines, and not the other ones. */
  lines?: string[];
  otherLines?: string[];
  steps: GuideStep[];
  verification?: GuideStep;
  evidence: string[];
  overview?: string;
  /** This field and the six below it are free text, as the guide gives them. */
  severity?: string;
  component?: string;
  products?: string;
  systems?: string;
  logic?: string;
  timeWindow?: string;
  recoveryWindow?: string;
  /** This is the text and path of the guide, if the draft is made from one. */
  guide?: { text: string; file: string };
}

export const hasChanges = ({ config, otherCommands }: GuideStep): boolean => config.length + otherCommands.length > 0;

export function sourceFromLine(...lines: string[]): DraftSource {
  return { title: undefined, samples: samplesOf(lines), steps: [], evidence: [], ...(lines.length > 1 && { lines }) };
}

const linesOf = (items: LabelledBlock[]): string[] =>
  items.flatMap(({ code }) => code.flatMap((text) => text.split('\n'))).filter((line) => line.trim() !== '');
const labelled = (items: LabelledBlock[], label: RegExp): LabelledBlock[] =>
  items.filter((item) => label.test(item.label));

function messagesIn(items: LabelledBlock[]): Sample[] {
  return items.flatMap((item) => linesOf([item])[0] ?? /`([^`]*%[^`]+)`/.exec(item.text)?.[1] ?? []).map(readSample);
}

/**
 * Puts placeholders into a command. A guide writes a value as `<neighbor-ip>`, or uses the one from its example
 * message.
 */
function withPlaceholders(command: string, captures: Capture[]): string {
  const named = command.replace(/<([A-Za-z][\w -]*)>/g, (_, words: string) => `{{ ${snakeCase(words)} }}`);
  return named.replace(/\S+/g, (word) => {
    const capture = captures.find(
      ({ value, kind }) => value === word && ['ip', 'interface', 'location', 'prefix', 'mac'].includes(kind),
    );
    return capture ? `{{ ${capture.name} }}` : word;
  });
}

function commandsIn(items: LabelledBlock[], captures: Capture[]): string[] {
  return linesOf(items).map((line) =>
    withPlaceholders(line.replace(PROMPT, '').replace(SHORT_SHOW, 'show '), captures).trimEnd(),
  );
}

function stepFrom(guide: Guide, section: Section, captures: Capture[], wanted: RegExp): GuideStep {
  const items = labelledIn(guide, section);
  const step: GuideStep = {
    title: section.title.replace(/^Step \w+\s*[:.—-]\s*/i, ''),
    reads: [],
    laterReads: [],
    config: [],
    otherCommands: [],
    expectedOutput: undefined,
    decision: labelled(items, /decision/i)[0]?.text,
  };
  let isConfiguring = false;
  for (const command of commandsIn(labelled(items, LABELS.commands), captures)) {
    if (STARTS_CONFIG.test(command) || command.trim() === 'end') isConfiguring = command.trim() !== 'end';
    else if (READS.test(command)) (hasChanges(step) ? step.laterReads : step.reads).push(command.trim());
    else if (!WRAPS_CONFIG.test(command) && !/^\s*[!#]/.test(command))
      (isConfiguring ? step.config : step.otherCommands).push(command);
  }
  const outputs = labelled(items, /output/i);
  const shown = labelled(outputs, wanted)[0] ?? outputs.find(({ label }) => !/healthy/i.test(label));
  const elsewhere = new Set(linesOf(outputs.filter((item) => item !== shown)).map((line) => line.trim()));
  step.expectedOutput = linesOf(shown ? [shown] : [])
    .map((line) => line.trim())
    .find((line) => !elsewhere.has(line) && !PROMPT.test(line));
  return step;
}

export function sourceFromGuide(text: string, file: string): DraftSource {
  const guide = readGuide(text);
  const section = (name: keyof typeof SECTIONS): Section | undefined => findSection(guide.sections, SECTIONS[name]);
  const itemsOf = (name: keyof typeof SECTIONS): LabelledBlock[] =>
    [section(name) ?? []].flat().flatMap((found) => labelledIn(guide, found));
  const examples = messagesIn(labelled(itemsOf('events'), LABELS.example));
  // A guide that does not follow the template still quotes its message somewhere.
  const quoted = guide.fences.flatMap((fence) => fence.text.split('\n')).find((line) => MNEMONIC.test(line));
  const samples = examples.length > 0 || !quoted ? examples : [readSample(quoted)];
  if (samples.length === 0)
    throw new TendError(
      'it quotes no log message. Put one in a code fence under "**Example Message:**", in "## Triggering Events".',
      { place: { file } },
    );
  const captures = samples.flatMap((sample) => sample.captures);
  const field = (name: keyof typeof SECTIONS, label: RegExp): string | undefined =>
    labelled(itemsOf(name), label)[0]?.text.split(/ (?:#{3,} |---)/)[0];
  const verification = section('verification');
  const checked = verification && stepFrom(guide, verification, captures, LABELS.healthy);
  return {
    title: guide.title?.replace(/^Remediation Guide:\s*/i, ''),
    samples,
    recovery: messagesIn(labelled(itemsOf('events'), /recovery event/i))[0],
    steps: (section('steps')?.parts ?? []).map((part) => stepFrom(guide, part, captures, /fault/i)),
    verification: checked && { ...checked, reads: [...checked.reads, ...checked.laterReads] },
    evidence: commandsIn(labelled(itemsOf('escalation'), LABELS.evidence), captures)
      .filter((command) => READS.test(command))
      .map((command) => command.trim()),
    overview: firstParagraph(guide, section('overview')),
    severity: field('applicability', LABELS.severity),
    component: field('applicability', LABELS.component),
    products: field('applicability', LABELS.products),
    systems: field('applicability', LABELS.systems),
    logic: field('events', /^logic/i),
    timeWindow: field('events', /time window/i),
    recoveryWindow: field('events', /recovery window/i),
    guide: { text, file },
  };
}

export const isGuidePath = (typed: string): boolean => /^[^%]*\.(md|markdown)$/i.test(typed);

/** Reads the guide at `path`. Error messages refer to the file as `name`. */
export function sourceFromFile(path: string, name: string): DraftSource {
  const text = readText(path, name, MAX_ARTIFACT_BYTES);
  if (text === undefined) throw new TendError('no such file.', { place: { file: name } });
  return sourceFromGuide(plainText(text), name);
}

/** Returns the captures of all samples, with each name listed once. */
export function offeredCaptures({ samples }: DraftSource): Capture[] {
  return samples
    .flatMap(({ captures }) => captures.filter(({ kind }) => kind !== 'space'))
    .filter(({ name }, at, all) => all.findIndex((other) => other.name === name) === at);
}

export function suggestedName({ title, samples: [sample] }: DraftSource): string {
  const fromLine =
    sample?.mnemonic?.replace(/-\d-/, '-') ??
    sample?.message
      .match(/[A-Za-z]{2,}/g)
      ?.slice(0, 4)
      .join(' ');
  return snakeCase(title ?? '').toUpperCase() || snakeCase(fromLine ?? '').toUpperCase();
}
