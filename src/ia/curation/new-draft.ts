import { posix } from 'node:path';
import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal, TendError } from '../../base/errors.ts';
import { firstError } from '../../base/findings.ts';
import { fenced } from '../../base/markdown.ts';
import { kebabCase, plural, snakeCase } from '../../base/text.ts';
import { writeYaml } from '../../base/yaml.ts';
import { type Library, loadGroup } from '../files/library.ts';
import { DRAFTS, GROUP_SETTINGS } from '../files/places.ts';
import { overlapWarnings } from '../matching/lookup.ts';
import { DRAFT_NUMBER } from '../schemas/common.ts';
import { extractedBy, type Signature } from '../schemas/signature.ts';
import { flowChartOf } from '../workflow/outline.ts';
import { chooseCaptures } from './captures.ts';
import { examplesFor } from './draft-examples.ts';
import { draftSignature } from './draft-signature.ts';
import { type DraftSource, offeredCaptures, suggestedName } from './draft-source.ts';
import { draftWorkflow } from './draft-workflow.ts';
import { gitignoreChanges } from './drafts.ts';
import { schemaChanges, withActionHelp, withSchemaLine } from './editor-help.ts';
import { guideFor, withDraftHeader, withGaps } from './guide-text.ts';
import { testSkeletons } from './test-skeletons.ts';

const MAX_NAME_LENGTH = 80;
const RULE = `# ${'─'.repeat(78)}`;

export interface DraftRequest {
  name?: string;
  /** The captures are in the form that `chooseCaptures` accepts. By default they are those that name the subject. */
  captures?: string[];
}

export type NewDraft = Plan<{
  folder: string;
  files: string[];
  captures: { name: string; value: string; captured: boolean }[];
}>;

function withQuestions(kind: 'fs' | 'raw', questions: (string | false)[], content: object): string {
  const items = questions.filter(Boolean).map((question, at) => `#  ${at + 1}. ${question}`);
  const text = withSchemaLine([RULE, '# OPEN DESIGN QUESTIONS', ...items, RULE, writeYaml(content)].join('\n'), kind);
  return kind === 'raw' ? withActionHelp(text) : text;
}

function nameFrom(typed: string, { config }: Library): string {
  const { rules, artifact_rules: byType } = config.settings;
  const prefix = byType?.fault_signature?.naming_prefix || rules?.naming_prefix || '';
  const words = snakeCase(typed)
    .toUpperCase()
    .replace(/_(REPAIR|GUIDE)$/, '');
  const name = words.startsWith(prefix) ? words : prefix + words;
  if (/^[A-Z][A-Z0-9_]+$/.test(name) && name.length <= MAX_NAME_LENGTH) return name;
  throw new TendError(
    `"${typed}" cannot name a fault. Give a name that starts with a letter and has 2 to ${MAX_NAME_LENGTH} characters, such as PORT_FLAP.`,
  );
}

function clearWarnings({ recovery }: DraftSource, signature: Signature): string[] {
  const shared = signature.conditions.events[0]?.event.clear_event?.correlation_variables ?? [];
  const ignored = extractedBy(signature).filter((name) => !shared.includes(name));
  if (!recovery) return [];
  return [
    `Check that this line says the fault has cleared: ${recovery.line}`,
    ...(ignored.length > 0 ? [`That line has no ${ignored.join(' or ')}, so it clears the fault for every one.`] : []),
  ];
}

/** Plans a new draft with a valid signature, workflow and guide that refer to each other, and tests that pass. */
export function planNew(library: Library, draftSource: DraftSource, request: DraftRequest, now: Date): NewDraft {
  const { reader, config } = library;
  const broken = firstError(config.findings);
  if (broken) throw new TendError(`${broken.message} A draft takes its defaults from this file.`, { place: broken });
  const name = nameFrom(request.name ?? suggestedName(draftSource), library);
  const slug = kebabCase(name);
  const folder = `${DRAFTS}/AD${DRAFT_NUMBER}-${slug}`;
  if (reader.walk(folder).length > 0) throw refusal(`${folder} already exists. Give this draft another name.`);
  const offered = offeredCaptures(draftSource);
  const names = chooseCaptures(offered, request.captures);
  const signature = draftSignature(draftSource, name, names, config.settings, now);
  const workflow = draftWorkflow(draftSource, signature, names);
  const { product_ids: products, os_versions: systems, component, severity } = signature.metadata;
  const [{ message_type: mnemonic = '', message_sample: line = '' } = {}] = signature.conditions.events.map(
    ({ event }) => event,
  );
  const title = slug.replaceAll('-', ' ').replace(/^./, (letter) => letter.toUpperCase());
  const source = draftSource.guide
    ? `the guide ${posix.basename(draftSource.guide.file)}`
    : plural(draftSource.lines?.length ?? 1, 'sample line');
  const analysis = (id: string, ...blocks: string[]): string =>
    `${[`# Analysis of ${id}`, `Drafted by tend from ${source}, with no model.`, ...blocks].join('\n\n')}\n`;

  const texts = {
    [`FS${DRAFT_NUMBER}-${name}.yml`]: withQuestions(
      'fs',
      [
        names.size > 0 && 'Does each captured value identify the fault? A counter makes every line a new fault.',
        draftSource.samples.length > 1
          ? 'Are the logic and its window right? Does any one event raise the fault, or only several together?'
          : 'Is one message enough, or only several within a period?',
        !draftSource.recovery && 'Which message says that the fault has cleared?',
        'Are the severity, the component and os_versions right? They were guessed.',
      ],
      signature,
    ),
    [`RAW${DRAFT_NUMBER}-${name}_REPAIR.yml`]: withQuestions(
      'raw',
      draftSource.steps.length > 0
        ? [
            "Does each pattern tell the fault from health? They come from the guide's sample outputs.",
            "Do the branches follow the guide's decision points? Its prose was not read.",
          ]
        : ['Which command confirms the fault?', 'What repairs it, and what shows that the repair worked?'],
      { workflow },
    ),
    [`RG${DRAFT_NUMBER}-${slug}.md`]: draftSource.guide
      ? withGaps(withDraftHeader(draftSource.guide.text, title))
      : guideFor({ title, products, systems, component, severity, mnemonic, line, variables: extractedBy(signature) }),
    [`docs/FS${DRAFT_NUMBER}.analysis.md`]: analysis(
      `FS${DRAFT_NUMBER}`,
      '## Messages',
      fenced(draftSource.samples.map((sample) => sample.line).join('\n')),
      'The open design questions at the top of the signature are the points to review.',
    ),
    [`docs/RAW${DRAFT_NUMBER}.analysis.md`]: analysis(
      `RAW${DRAFT_NUMBER}`,
      '## Flow, as first drafted',
      fenced(flowChartOf(workflow), 'mermaid'),
    ),
  };
  const written = Object.entries(texts).flatMap(([file, text]) => textChanges(reader.root, `${folder}/${file}`, text));
  const planned = reader.after(written);
  const tests = testSkeletons({ ...library, reader: planned }, loadGroup(planned, folder), false);
  const { examples, missed } = examplesFor(draftSource, signature);
  const settings = {
    version: 1,
    signature: examples,
    tests: tests.pins.length > 0 ? Object.fromEntries(tests.pins) : undefined,
  };
  const files = written.toSpliced(
    3,
    0,
    ...(tests.added.length > 0 ? textChanges(reader.root, tests.file, withSchemaLine(tests.text, 'tests')) : []),
    ...(examples || settings.tests
      ? textChanges(reader.root, `${folder}/${GROUP_SETTINGS}`, withSchemaLine(writeYaml(settings), 'tend'))
      : []),
  );

  return {
    set: { title: `draft ${name}`, changes: [...files, ...gitignoreChanges(reader), ...schemaChanges(reader.root)] },
    summary: `Drafted ${folder}, capturing ${[...names.values()].join(', ') || 'nothing'}.`,
    warnings: [
      ...overlapWarnings(reader, signature),
      ...(draftSource.guide ? [] : clearWarnings(draftSource, signature)),
      ...(missed[0]
        ? [`The pattern misses ${plural(missed.length, 'line')} of those that it was made from, such as: ${missed[0]}`]
        : []),
    ],
    result: {
      folder,
      files: files.map(({ path }) => path),
      captures: offered.map(({ name: offer, value }) => ({
        name: names.get(offer) ?? offer,
        value,
        captured: names.has(offer),
      })),
    },
  };
}
