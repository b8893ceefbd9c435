import markdownIt, { type Token } from 'markdown-it';

export type { Token };

const parser = markdownIt({ html: true });

/** Headings, fences, tables and so on, with their lines. The text inside them is left unparsed. */
export function parseBlocks(text: string): Token[] {
  const tokens: Token[] = [];
  parser.block.parse(text, parser, {}, tokens);
  return tokens;
}

export function parseMarkdown(text: string): Token[] {
  return parser.parse(text, {});
}

/** A code fence that the text cannot close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** A bullet for each item that has a text, under its label in bold. */
export function labelledList(items: Record<string, string | undefined>): string {
  return Object.entries(items)
    .flatMap(([label, text]) => (text ? `- **${label}:** ${text}` : []))
    .join('\n');
}
