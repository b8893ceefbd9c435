import markdownIt, { type Token } from 'markdown-it';

export type { Token };

const parser = markdownIt({ html: true });

/**
 * Parses the blocks (headings, fences, tables and so on) with their line numbers. The text inside them is left
 * unparsed.
 */
export function parseBlocks(text: string): Token[] {
  const tokens: Token[] = [];
  parser.block.parse(text, parser, {}, tokens);
  return tokens;
}

export function parseMarkdown(text: string): Token[] {
  return parser.parse(text, {});
}

/** Wraps the text in a code fence that is longer than any run of backticks in it. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Returns a bullet list of the items that have a text, each after its label in bold. */
export function labelledList(items: Record<string, string | undefined>): string {
  return Object.entries(items)
    .flatMap(([label, text]) => (text ? `- **${label}:** ${text}` : []))
    .join('\n');
}
