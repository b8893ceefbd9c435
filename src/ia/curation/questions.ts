import { fenced } from '../../base/markdown.ts';
import { collapseSpace } from '../../base/text.ts';
import { findSection, gapMarkers, readGuide, SECTIONS, type Section } from '../files/guide.ts';
import { type Question, UNANSWERED } from './answers.ts';
import { withBlockBefore } from './guide-text.ts';

const NOTES = 'Notes';
const FENCE = /^\s*(```|~~~)/;
/** Maps the letters of a question's code to the section that it asks about. */
const TOPICS = {
  A: SECTIONS.applicability,
  TE: SECTIONS.events,
  D: SECTIONS.steps,
  E: SECTIONS.escalation,
  S: SECTIONS.symptoms,
  T: SECTIONS.steps,
};
/** Matches the labels that are followed by code. */
const BEFORE_CODE = /\*\*(Commands|Example Message|Evidence[^*]*|[^*]*Output[^*]*):\*\* *$/;

type Gap = Question & { marker: string; offset: number };

const askedBy = (marker: string): string => collapseSpace(marker.slice(marker.indexOf(':') + 1, -1));

function codeLettersFor(marker: string, section: Section | undefined): string {
  if (marker.startsWith('[THRESHOLD')) return 'T';
  const isIn = (name: string): boolean => section !== undefined && findSection([section], name) !== undefined;
  const topic = Object.entries(TOPICS).find(([, name]) => isIn(name))?.[0];
  return topic ?? (isIn(SECTIONS.verification) ? 'D' : 'S');
}

/** Returns one question for each gap marker. */
export function questionsFor(text: string): Gap[] {
  const { sections } = readGuide(text);
  const counts = new Map<string, number>();
  return gapMarkers(text).map(({ marker, offset, line }) => {
    const section = sections.findLast(({ start }) => start < line);
    const part = section?.parts.findLast(({ start }) => start < line);
    const letters = codeLettersFor(marker, section);
    counts.set(letters, (counts.get(letters) ?? 0) + 1);
    return {
      code: `${letters}${counts.get(letters)}`,
      text: `${askedBy(marker)}${section ? ` (${(part ?? section).title})` : ''}`,
      marker,
      offset,
    };
  });
}

export function questionsText(questions: Question[]): string {
  return questions.map(({ code, text }) => `**${code}.** ${text}\n> **Answer:** ${UNANSWERED}`).join('\n\n');
}

/** Returns the answer with any line breaks that its code fences need, since a fence must be on a line of its own. */
function withFenceBreaks(before: string, answer: string, after: string): string {
  const opens = FENCE.test(answer) && before.trim() !== '';
  const closes = FENCE.test(answer.slice(answer.lastIndexOf('\n') + 1)) && after.trim() !== '';
  return `${opens ? '\n' : ''}${answer}${closes ? '\n' : ''}`;
}

function inPlaceOf({ offset, marker }: Gap, text: string, answer: string): string {
  const before = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
  const after = text.slice(offset + marker.length).split('\n', 1)[0] ?? '';
  const isCode = BEFORE_CODE.test(before);
  const block = isCode && !/```|^~~~/m.test(answer) ? fenced(answer.replace(/^`([^`]+)`$/gm, '$1')) : answer;
  return withFenceBreaks(before, block, after).replaceAll('\n', before.startsWith('- ') ? '\n  ' : '\n');
}

function isInGuide(guideText: string, answer: string): boolean {
  const text = guideText.replaceAll('`', '');
  return answer.split('\n').every((line) => text.includes(line.replaceAll('`', '').trim()));
}

/**
 * Replaces each gap marker with its answer. An answer whose marker is gone is added to the end of its section, so that
 * it is not lost.
 */
export function withAnswers(guideText: string, asked: Question[]): { text: string; open: Question[] } {
  const left = new Set(asked);
  const paired = questionsFor(guideText).map((gap) => {
    const inner = askedBy(gap.marker);
    const tests = [
      ({ text }: Question) => text === gap.text,
      ({ code, text }: Question) => inner.split(/\W+/).includes(code) || text === inner,
    ];
    const question = tests.map((test) => [...left].find(test)).find(Boolean);
    if (question) left.delete(question);
    return { gap, question };
  });
  let text = paired.reduceRight((edited, { gap, question }) => {
    if (!question?.answer) return edited;
    const inserted = inPlaceOf(gap, edited, question.answer);
    const head = edited.slice(0, gap.offset);
    return (
      (inserted.startsWith('\n') ? head.trimEnd() : head) + inserted + edited.slice(gap.offset + gap.marker.length)
    );
  }, guideText);

  const isGenerated = (question: Question): boolean => /\(.+\)$/.test(question.text);
  for (const question of left) {
    const wasAsked = isGenerated(question) || isInGuide(guideText, question.text);
    if (!question.answer || (wasAsked && isInGuide(guideText, question.answer))) continue;
    const label = `**${question.text}** `;
    const { sections, lines } = readGuide(text);
    const section = findSection(
      sections,
      TOPICS[question.code.replace(/\d+/, '') as keyof typeof TOPICS] ?? SECTIONS.overview,
    );
    text = withBlockBefore(text, section?.end ?? lines.length, label + withFenceBreaks(label, question.answer, ''));
  }
  const stillOpen = paired.flatMap(({ gap, question }) => (question?.answer ? [] : (question ?? gap)));
  return { text, open: [...stillOpen, ...[...left].filter((question) => !question.answer && !isGenerated(question))] };
}

/** Adds the notes in a section of their own, so that a later run cannot mistake them for an answer. */
export function withNotes(guideText: string, notes: string[]): string {
  const added = notes.filter((note) => !guideText.includes(note)).join('\n\n');
  const { sections, lines } = readGuide(guideText);
  const section = sections.find(({ title }) => title === NOTES);
  const block = section ? added : `## ${NOTES}\n\n${added}`;
  return added ? withBlockBefore(guideText, section?.end ?? lines.length, block) : guideText;
}
