import type { Token } from '../../base/markdown.ts';
import { capitalized } from '../../base/text.ts';
import { type Page, spliced } from './page.ts';
import { CALLOUT, escapeMarkdown, parser } from './syntax.ts';

const WARNING_CALLOUTS = new Set(
  'warning caution attention failure fail missing danger error bug contradiction stale'.split(' '),
);

/** Splits a callout's first line off as its title. */
parser.core.ruler.before('inline', 'callout', (state) => {
  const { tokens, Token } = state;
  state.tokens = tokens.flatMap((token, at) => {
    if (token.type === 'inline') token.content = token.content.replace(/(^|\s)\^[A-Za-z\d-]+$/, '');
    const words = tokens[at + 1];
    const opensQuote = token.type === 'paragraph_open' && tokens[at - 1]?.type === 'blockquote_open';
    const [line, type = '', title] = (opensQuote && CALLOUT.exec(words?.content ?? '')) || [];
    if (!line || !words) return token;
    words.content = words.content.slice(line.length + 1);
    const kind = type.toLowerCase().replaceAll('-', ' ');
    const content = [capitalized(kind), title].filter(Boolean).join(': ');
    return [
      Object.assign(new Token('callout_open', '', 1), {
        info: WARNING_CALLOUTS.has(kind) ? 'alarm' : '',
        map: token.map,
      }),
      Object.assign(new Token('inline', '', 0), { content, children: [] }),
      new Token('callout_close', '', -1),
      token,
    ];
  });
});

/** Returns tokens for the properties that do not fit in the heading line. Their links are kept. */
function propertyTokens({ properties }: Page): Token[] {
  const lines = [...properties]
    .filter(([key, { values }]) => values.length > 0 && !/^(type|status|updated|title)$/.test(key))
    .map(
      ([, { key, values }]) =>
        `**${escapeMarkdown(key)}:** ${values.map((value) => (/^\[\[.*\]\]$/.test(value) ? value : escapeMarkdown(value))).join(', ')}`,
    );
  const tokens = lines.length > 0 ? parser.parse(`***\n${lines.join('\n')}`, {}) : [];
  return tokens.map((token) => Object.assign(token, { map: [0, 1] }));
}

/**
 * Returns tokens that show the page like Obsidian's reading view, up to the offset `end`, followed by its properties.
 * The tokens keep the file's line numbers.
 */
export function displayTokens(page: Page, end: number): Token[] {
  const { text, bodyStart, comments } = page;
  const hidden = [{ start: 0, end: bodyStart }, ...comments.filter(({ start }) => start < end)];
  const blanks = hidden.map((range) => ({ ...range, text: text.slice(range.start, range.end).replace(/[^\n]+/g, '') }));
  const rest =
    end < text.length ? parser.parse('*The rest of the page is too long to show. Open it in your editor.*', {}) : [];
  return [
    ...parser.parse(spliced(text.slice(0, end), blanks), {}),
    ...rest.map((token) => Object.assign(token, { map: null })),
    ...propertyTokens(page),
  ];
}
