import { collapseSpace } from '../../base/text.ts';
import { findSection, readGuide } from '../files/guide.ts';

export const QUESTIONS = 'Clarifying Questions';
export const UNANSWERED = '<your answer here>';
const QUESTION = /^\*\*([A-Z]+\d+)\.\*\*/;
const ANSWER = /^>? *\*\*Answer:\*\*/;
const HEADING = /^#{3,} /;
const RULE = /^---+\s*$/;
/** Markdown ignores a code fence that opens on the label's line, and would read its closing line as an opening one. */
const FENCE_AFTER_LABEL = /^(>? *\*\*Answer:\*\*) *(?=(`{3,})[^`\n]*\n.*?^(> ?)?\2)/gms;

export interface Question {
  code: string;
  text: string;
  answer?: string;
}

/** A text that has been split into its section of questions and the rest. */
export interface Answers {
  /** The body is the text without the section of questions. */
  body: string;
  questions: Question[];
  /** Notes are any other text in the section of questions. */
  notes: string[];
}

const joined = (lines: string[]): string =>
  lines
    .join('\n')
    .replace(/^\s*\n/, '')
    .trimEnd();

/**
 * Returns the text of an answer. A leading `>` counts as a Markdown quote only if every line has one. Otherwise it is
 * device output, such as the mark of a best route.
 */
function answerFrom([first = '', ...more]: string[]): string {
  const isQuoted = first.startsWith('>') && more.every((line) => line.startsWith('>') || line.trim() === '');
  const rest = isQuoted ? more.map((line) => line.replace(/^> ?/, '')) : more;
  return joined([first.replace(ANSWER, '').replace(UNANSWERED, '').trim(), ...rest]);
}

function questionFrom(block: string[]): Question[] {
  const code = QUESTION.exec(block[0] ?? '')?.[1];
  const label = block.findIndex((line) => ANSWER.test(line));
  const text = collapseSpace((label < 0 ? block : block.slice(0, label)).join(' ').replace(QUESTION, ''));
  return code ? [{ code, text, answer: (label >= 0 && answerFrom(block.slice(label))) || undefined }] : [];
}

export function readAnswers(text: string): Answers {
  const { sections, lines, fences } = readGuide(text.replace(FENCE_AFTER_LABEL, '$1\n$3'));
  const { start = 0, end = 0 } = findSection(sections, QUESTIONS) ?? {};
  const blocks: string[][] = [[]];
  for (let at = start + 1; at < end; at++) {
    const line = lines[at] ?? '';
    const previous = lines[at - 1] ?? '';
    const isProse = !fences.some((fence) => fence.start <= at && at < fence.end);
    // Dashes directly below other text underline a table's header, so they are not a horizontal rule.
    const isRule = isProse && RULE.test(line) && (previous.trim() === '' || previous.includes(UNANSWERED));
    const endsUnanswered = line.trim() === '' && previous.trimEnd().endsWith(UNANSWERED);
    if (isRule || (isProse && (QUESTION.test(line) || HEADING.test(line) || endsUnanswered))) blocks.push([]);
    if (!isRule) blocks.at(-1)?.push(line);
  }
  const texts = blocks.map(joined).filter(Boolean);
  const headsQuestions = (block: string, at: number): boolean =>
    HEADING.test(block) && !block.includes('\n') && QUESTION.test(texts[at + 1] ?? '');
  return {
    body: lines.toSpliced(start, end - start).join('\n'),
    questions: blocks.flatMap(questionFrom),
    notes: texts.filter((block, at) => !QUESTION.test(block) && !headsQuestions(block, at)),
  };
}
