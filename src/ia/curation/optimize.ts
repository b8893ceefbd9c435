import { posix } from 'node:path';
import type { Plan } from '../../base/changes/change-set.ts';
import { textChanges } from '../../base/changes/work-files.ts';
import { refusal } from '../../base/errors.ts';
import { fenced } from '../../base/markdown.ts';
import { dayOf, kebabCase, plural } from '../../base/text.ts';
import { findSection, type Guide, gapMarkers, hasSection, readGuide, SECTIONS } from '../files/guide.ts';
import { DRAFTS, PUBLISHED, RESEARCH } from '../files/places.ts';
import type { Reader } from '../files/reader.ts';
import { type Answers, QUESTIONS, type Question, readAnswers } from './answers.ts';
import { withBlockBefore, withGaps } from './guide-text.ts';
import { questionsFor, questionsText, withAnswers, withNotes } from './questions.ts';

const SOURCE = 'Original Source Reference';

export type Optimized = Plan<{
  mode: 'questionnaire' | 'first-draft' | 'refinement';
  file: string;
  gaps: number;
  questions: Pick<Question, 'code' | 'text'>[];
}>;

const isInDraftsOrResearch = (file: string): boolean =>
  [DRAFTS, RESEARCH].some((parent) => file.startsWith(`${parent}/`));

function planOf(
  reader: Reader,
  mode: Optimized['result']['mode'],
  file: string,
  text: string,
  open: Question[],
  summary: string,
): Optimized {
  const changes = textChanges(reader.root, file, text);
  return {
    set: { title: `optimize ${posix.basename(file)}`, changes },
    summary,
    result: { mode, file, gaps: open.length, questions: open.map(({ code, text: asked }) => ({ code, text: asked })) },
  };
}

function questionnaireFor(source: string): string {
  const stem = posix.parse(source).name;
  const name = `${stem}-questionnaire.md`;
  if (source.startsWith(`${DRAFTS}/`)) return `${source.split('/', 2).join('/')}/docs/${name}`;
  if (isInDraftsOrResearch(source)) return `${posix.dirname(source)}/${name}`;
  return `${RESEARCH}/${kebabCase(stem) || 'guide'}/${name}`;
}

/**
 * Returns the guide if it has a section of questions, or else its questionnaire if that would still change the guide.
 */
export function fileWithQuestions(reader: Reader, source: string): string | undefined {
  const text = reader.text(source);
  const file = questionnaireFor(source);
  if (hasSection(readGuide(text), QUESTIONS)) return source;
  if (!reader.isFile(file)) return undefined;
  const { questions, notes } = readAnswers(reader.text(file));
  const marked = withGaps(text);
  return withNotes(withAnswers(marked, questions).text, notes) === marked ? undefined : file;
}

function planQuestionnaire(reader: Reader, source: string, text: string, guide: Guide): Optimized {
  const file = questionnaireFor(source);
  const questions = questionsFor(withGaps(text));
  if (questions.length === 0)
    return {
      set: { title: 'optimize', changes: [] },
      summary: `${source} has no gaps.`,
      result: { mode: 'questionnaire', file: source, gaps: 0, questions },
    };
  if (fileWithQuestions(reader, source))
    throw refusal(
      `${file} holds answers or notes. Run \`tend ia optimize\` on that file to put them in the guide, or move it away to start again.`,
    );
  const missing = Object.values(SECTIONS).filter((name) => !hasSection(guide, name));
  const blocks = [
    `# Optimization Questionnaire: ${guide.title?.replace(/^Remediation Guide:\s*/, '') ?? posix.parse(source).name}`,
    '## Analysis Summary',
    `The guide has ${plural(questions.length, 'gap')}${missing.length > 0 ? `, and lacks the sections ${missing.join(', ')}` : ''}. Answer what you can, then run \`tend ia optimize\` on this file.`,
    `## ${QUESTIONS}`,
    questionsText(questions),
    `## ${SOURCE}`,
    `**Source:** ${source}`,
    fenced(text.trimEnd(), 'markdown'),
  ];
  return planOf(
    reader,
    'questionnaire',
    file,
    `${blocks.join('\n\n')}\n`,
    questions,
    `Answer the ${plural(questions.length, 'question')} in ${file}, then optimize that file.`,
  );
}

function withStatus(text: string, gaps: number, source: string, now: Date): string {
  const status = `**Status:** ${gaps === 0 ? 'Final' : `Draft — ${gaps} gaps remaining`}`;
  if (/\*\*Status:\*\*/.test(text)) return text.replace(/\*\*Status:\*\*.*/, status);
  const title = text.split('\n').findIndex((line) => line.startsWith('# '));
  return withBlockBefore(text, title + 1, `> **Source:** ${source}\n> **Generated:** ${dayOf(now)}\n> ${status}`);
}

/** Puts the answers into the guide. Open questions stay in their own section at the end. */
function planAnswers(
  reader: Reader,
  mode: 'first-draft' | 'refinement',
  file: string,
  { body, questions, notes }: Answers,
  source: string,
  now: Date,
): Optimized {
  const { text: answered, open } = withAnswers(`${body.trimEnd()}\n`, questions);
  const text = withNotes(answered, notes);
  const gaps = Math.max(open.length, gapMarkers(text).length);
  const whole = withStatus(
    open.length > 0 ? `${text}\n## ${QUESTIONS}\n\n${questionsText(open)}\n` : text,
    gaps,
    source,
    now,
  );
  return planOf(
    reader,
    mode,
    file,
    whole,
    open,
    gaps === 0
      ? `${file} is final.`
      : `${file} has ${plural(gaps, 'gap')} left. Answer them at its end, then optimize it again.`,
  );
}

/** Writes a questionnaire if the file is a guide. If the file holds answers, this puts them into the guide. */
export function planOptimize(reader: Reader, file: string, now: Date): Optimized {
  if (file.startsWith(`${PUBLISHED}/`))
    throw refusal(`${file} is published. Run \`tend ia revise\` to make a draft of its group.`);
  const text = reader.text(file);
  const asked = readAnswers(text);
  const guide = readGuide(asked.body);
  if (!hasSection(readGuide(text), QUESTIONS)) return planQuestionnaire(reader, file, text, guide);
  if (!asked.questions.some(({ answer }) => answer))
    throw refusal(`${file}: no question is answered yet. Replace <your answer here> with an answer.`);
  const reference = hasSection(guide, SECTIONS.steps) ? undefined : findSection(guide.sections, SOURCE);
  if (!reference) return planAnswers(reader, 'refinement', file, asked, file, now);

  const quoted = guide.lines.slice(reference.start + 1, reference.end).join('\n');
  const source = posix.normalize(/^\*\*Source:\*\* (.+)$/m.exec(quoted)?.[1] ?? file);
  const isEditable = source !== file && isInDraftsOrResearch(source) && reader.isFile(source);
  const target = isEditable ? source : `${file.replace(/(-questionnaire)?\.md$/, '')}-guide.md`;
  // An existing guide may hold earlier answers and edits, so the new answers go into it.
  const original = reader.isFile(target)
    ? reader.text(target)
    : `${guide.fences.find(({ start }) => start > reference.start)?.text ?? quoted.trim()}\n`;
  const titled = readGuide(original).title
    ? original
    : `# Remediation Guide: ${guide.title?.replace(/^[^:]*:\s*/, '')}\n\n${original}`;
  const own = readAnswers(titled);
  const both = {
    body: withGaps(own.body),
    questions: [...own.questions.filter(({ answer }) => answer), ...asked.questions],
    notes: [...own.notes, ...asked.notes],
  };
  return planAnswers(reader, 'first-draft', target, both, source, now);
}
