import { splitFrontMatter } from '../../../base/front-matter.ts';
import { parseMarkdown, type Token } from '../../../base/markdown.ts';
import { collapseSpace } from '../../../base/text.ts';
import { type ProjectFiles, quote } from '../project-files.ts';
import type { Fact } from './project.ts';
import { isAtRoot, type Projects } from './projects.ts';

const MAX_READ = 30_000;
const MAX_LENGTH = 240;
const MIN_WORDS = 4;
const OVERVIEW_HEADING = /^\W*(about|overview|introduction|description|what is|project overview|purpose|summary)/i;
const DEFINITION =
  /^(?:the |this )?((?:[\w.@/+-]+ ){0,5}?)(?:\([^()]*\) )?(?:is|are|provides|contains|implements) (?:an?|the|our)\b/i;
/** These sentences advertise, warn or give directions. */
const ASIDE =
  /\b(hiring|sponsor\w*|donat\w+|thanks|join (us|our)|sign up|licensed?|copyright|this (file|document|guide|page|branch)|guidelines|click|please|survey|discord|based repository)\b|^(see|use|run|read|note|warning|install|visit|check|looking|get started)\b|[|·•]/i;

const SLOGAN = /\b(we|our|us|i)\b/i;

interface Paragraph {
  text: string;
  /** The paragraph comes before any section, or in one that introduces the project. */
  isOverview: boolean;
}

function plainWords({ children }: Token): string {
  const words = children?.map(({ type, content }) => {
    if (type === 'text' || type === 'code_inline') return content;
    return type.endsWith('break') ? ' ' : '';
  });
  return words?.join('') ?? '';
}

/** Returns the paragraphs in a block of HTML. One that lies inside a link, or starts with one, is a menu or an advert. */
function htmlParagraphs(html: string): string[] {
  return html
    .replace(/<(h\d)\b[\s\S]*?<\/\1>|<a\b[^>]*>\s*<[\s\S]*?(<\/a>|$)/g, '<p>')
    .split(/<\/?(?:p|div|br)\b[^>]*>/)
    .filter((text) => !/^\s*<a\b/.test(text))
    .map((text) => text.replace(/<[^>]*>/g, '').replaceAll('&amp;', '&'));
}

function paragraphsOf(document: string): Paragraph[] {
  const tokens = parseMarkdown(splitFrontMatter(document.slice(0, MAX_READ)).body.replace(/<!--[\s\S]*?(-->|$)/g, ''));
  let headings = 0;
  let isOverview = true;
  return tokens.flatMap((token, nth): Paragraph[] => {
    const opening = tokens[nth - 1];
    if (token.type === 'inline' && opening?.type === 'heading_open') {
      isOverview = headings++ === 0 || OVERVIEW_HEADING.test(plainWords(token));
      return [];
    }
    const html = token.type === 'html_block' ? htmlParagraphs(token.content) : [];
    const texts =
      token.type === 'inline' && token.level <= 2 && tokens[nth - 2]?.type !== 'list_item_open'
        ? [plainWords(token)]
        : html;
    return texts.map((text) => ({ text: collapseSpace(text), isOverview }));
  });
}

/** Returns the first sentence, if it can stand alone as a description. */
function firstSentence(text: string): string | undefined {
  const [sentence = ''] = text.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|a\.k\.a|vs|etc)\.) (?=[A-Z])/);
  const isUsable =
    sentence.split(' ').length >= MIN_WORDS && sentence.length <= MAX_LENGTH && !/[:?]$|^\W/.test(sentence);
  return isUsable && !ASIDE.test(sentence) ? quote(sentence) : undefined;
}

const nameKey = (name: string): string => name.toLowerCase().replace(/^@.*\/|.*\/(?=[^/]{3,}$)|[^a-z\d]/g, '');

/**
 * Returns what the project is, in its maintainers' words, or nothing if no text plainly says so. A sentence that
 * defines the project by its name is trusted most, because a README may start with anything.
 */
export function purposeFacts(
  survey: ProjectFiles,
  { all, main }: Projects,
  guides: string[],
  repositoryName: string,
): Fact[] {
  const [readme = ''] = survey.matching(/^(\.github\/)?readme(\.(md|markdown|rst|txt))?$/i);
  const title =
    /^# +(.*)|<h[12][^>]*>([^<]+)/m.exec(survey.text(readme).slice(0, MAX_READ))?.slice(1).find(Boolean) ?? '';
  const names = [repositoryName, title, ...main.filter(isAtRoot).map(({ name = '' }) => name)]
    .map(nameKey)
    .filter(Boolean);
  const isOwnName = (subject: string): boolean =>
    /^(repository|repo|project|package|library|)$/i.test(subject.trim()) ||
    names.some(
      (name) => nameKey(subject).length > 1 && (name.includes(nameKey(subject)) || nameKey(subject).includes(name)),
    );
  const sentencesIn = (source: string): (Fact & Paragraph)[] =>
    paragraphsOf(survey.text(source)).flatMap(({ text, isOverview }) => {
      const sentence = firstSentence(text);
      return sentence ? { text: sentence, source, isOverview } : [];
    });
  const defines = ({ text, isOverview }: Paragraph): boolean => {
    const subject = DEFINITION.exec(text)?.[1];
    return subject !== undefined && isOwnName(subject) && (isOverview || names.includes(nameKey(subject)));
  };
  const inReadme = sentencesIn(readme);
  const described = [
    ...main.filter((project) => isAtRoot(project) || main.length === 1),
    ...all.filter(({ name = '' }) => names.includes(nameKey(name))),
  ].flatMap(({ description = '', manifest }) => {
    const text = firstSentence(collapseSpace(description));
    return text && !/\b(monorepo|workspace|root|parent)\b/i.test(text) ? { text, source: manifest } : [];
  });
  const purpose =
    inReadme.find((each) => each.isOverview && defines(each)) ??
    described[0] ??
    guides.flatMap(sentencesIn).find(defines) ??
    inReadme.find(({ isOverview, text }) => isOverview && !SLOGAN.test(text));
  return purpose ? [{ text: purpose.text, source: purpose.source }] : [];
}

/** Returns what the root's manifest says of itself. That may be too short or too vague to lead the context. */
export function descriptionFacts({ all }: Projects): Fact[] {
  const project = all.find((each) => isAtRoot(each) && each.description);
  return project ? [{ text: `Its manifest says: ${quote(project.description ?? '')}`, source: project.manifest }] : [];
}
