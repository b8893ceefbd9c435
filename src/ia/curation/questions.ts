import { fenced } from '../../base/markdown.ts';
import { collapseSpace } from '../../base/text.ts';
import { findSection, type Guide, gapMarkers, readGuide, SECTIONS } from '../files/guide.ts';
import { withBlockBefore } from './guide-text.ts';

export const QUESTIONS = 'Clarifying Questions';
const UNANSWERED = '<your answer here>';
/** The section that each code asks about. */
const TOPICS = {
  A: SECTIONS.applicability,
  TE: SECTIONS.events,
  D: SECTIONS.steps,
  E: SECTIONS.escalation,
  S: SECTIONS.symptoms,
  T: SECTIONS.steps,
};
/** What follows these labels is code. */
const BEFORE_CODE = /\*\*(Commands|Example Message|Evidence[^*]*|[^*]*Output[^*]*):\*\* *$/;

export interface Question {
  code: string;
  text: string;
  answer?: string;
}

type Gap = Question & { marker: string; offset: number };

/** One question for each gap marker. */
export function questionsFor(text: string): Gap[] {
  const { sections } = readGuide(text);
  const counts = new Map<string, number>();
  return gapMarkers(text).map(({ marker, offset, line }) => {
    const section = sections.findLast(({ start }) => start < line);
    const part = section?.parts.findLast(({ start }) => start < line);
    const byTopic = Object.entries(TOPICS).find(([, name]) => section && findSection([section], name))?.[0];
    const letters = marker.startsWith('[THRESHOLD')
      ? 'T'
      : (byTopic ?? (section && findSection([section], SECTIONS.verification) ? 'D' : 'S'));
    counts.set(letters, (counts.get(letters) ?? 0) + 1);
    const asked = collapseSpace(marker.slice(marker.indexOf(':') + 1, -1));
    return {
      code: `${letters}${counts.get(letters)}`,
      text: `${asked}${section ? ` (${(part ?? section).title})` : ''}`,
      marker,
      offset,
    };
  });
}

export function questionsText(questions: Question[]): string {
  return questions.map(({ code, text }) => `**${code}.** ${text}\n> **Answer:** ${UNANSWERED}`).join('\n\n');
}

export function questionsIn({ sections, lines }: Guide): Question[] {
  const section = findSection(sections, QUESTIONS);
  const text = section ? lines.slice(section.start + 1, section.end).join('\n') : '';
  return text.split(/^(?=\*\*[A-Z]+\d+\.\*\*)/m).flatMap((block) => {
    const [, code, rest = ''] = /^\*\*([A-Z]+\d+)\.\*\*(.*)/s.exec(block) ?? [];
    const [asked = '', ...answered] = rest.split(/^>? *\*\*Answer:\*\*/m);
    const answer = answered
      .join('')
      .replace(UNANSWERED, '')
      .replace(/^> ?|^(#{3,} .*|---+)$/gm, '')
      .trim();
    return code ? { code, text: collapseSpace(asked), answer: answer || undefined } : [];
  });
}

function inPlaceOf({ offset }: Gap, text: string, answer: string): string {
  const before = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
  const indent = before.startsWith('- ') ? '\n  ' : '\n';
  const isCode = BEFORE_CODE.test(before);
  const block = isCode && !answer.includes('```') ? fenced(answer.replace(/^`([^`]+)`$/gm, '$1')) : answer;
  return `${isCode ? '\n' : ''}${block}`.replaceAll('\n', indent);
}

export function isInGuide(guideText: string, answer: string): boolean {
  const text = guideText.replaceAll('`', '');
  return answer.split('\n').every((line) => text.includes(line.replaceAll('`', '').trim()));
}

/** Each answer takes the place of its gap marker. One whose marker is gone goes to the end of its section, so that none is lost. */
export function withAnswers(guideText: string, asked: Question[]): { text: string; open: Question[] } {
  const left = new Set(asked);
  const paired = questionsFor(guideText).map((gap) => {
    const inner = collapseSpace(gap.marker.slice(gap.marker.indexOf(':') + 1, -1));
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

  const isOurs = (question: Question): boolean => /\(.+\)$/.test(question.text);
  for (const question of left) {
    if (!question.answer || (isOurs(question) && isInGuide(guideText, question.answer))) continue;
    const { sections, lines } = readGuide(text);
    const section = findSection(
      sections,
      TOPICS[question.code.replace(/\d+/, '') as keyof typeof TOPICS] ?? SECTIONS.overview,
    );
    text = withBlockBefore(text, section?.end ?? lines.length, `**${question.text}** ${question.answer}`);
  }
  const stillOpen = paired.flatMap(({ gap, question }) => (question?.answer ? [] : (question ?? gap)));
  return { text, open: [...stillOpen, ...[...left].filter((question) => !question.answer && !isOurs(question))] };
}
