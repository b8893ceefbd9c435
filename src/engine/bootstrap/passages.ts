import { splitFrontMatter } from '../../base/front-matter.ts';
import { parseBlocks } from '../../base/markdown.ts';

const SHELLS = /^(|sh|bash|zsh|shell|console|terminal|shell-session|fish|pwsh|powershell)$/i;
const ANNOUNCES_COMMANDS = /\b((run|running)( this| these| it)?|commands?)\W*$/i;
const MAX_LEAD_LENGTH = 300;
export const MAX_LINE_LENGTH = 2000;
/** A file may also open with a horizontal rule, and then no key follows it. */
const STARTS_WITH_KEY = /^---.*\n(?:[ \t]*(?:#.*)?\n)*["']?[\w-]+["']? ?:/;

/** A passage is a paragraph, an item of a list, a row of a table or a block of code, as it stands in the file. */
export interface Passage {
  /** A block of code has the language that its fence names, which may be empty. Other passages have none. */
  language: string | undefined;
  lines: string[];
  /** This is the number of its first line. */
  line: number;
  heading: string;
  /** This is the sentence that leads to the block or the list with a colon, if there is one. */
  introduction: string;
  /** An item of a nested list is deeper than the item above it. */
  depth: number;
  /** A row of a table has the titles of its columns. */
  columns?: string[];
}

/** Splits a Markdown document into passages. Front matter and comments are left out. */
export function passagesOf(text: string): Passage[] {
  const blanked = (hidden: string): string => hidden.replace(/[^\n]/g, ' ');
  const { frontMatter, body } = STARTS_WITH_KEY.test(text) ? splitFrontMatter(text) : { frontMatter: '', body: text };
  const lines = (
    blanked(frontMatter) +
    body.replace(/`[^`\n]*`|<!--[\s\S]*?(-->|$)/g, (match) => (match.startsWith('`') ? match : blanked(match)))
  )
    .split('\n')
    .map((line) => (line.length > MAX_LINE_LENGTH ? '' : line));
  const tokens = parseBlocks(lines.join('\n'));
  const passages: Passage[] = [];
  let heading = '';
  let leads: { sentence: string; level: number }[] = [];
  let columns: string[] = [];
  let end = 0;
  for (const [nth, { type, map, info, level, content }] of tokens.entries()) {
    if (!map || map[0] < end || !['fence', 'code_block', 'inline', 'tr_open'].includes(type)) continue;
    const isCode = type === 'fence' || type === 'code_block';
    end = map[1];
    // A paragraph's text lies one level deeper than a fence beside it.
    const depth = type === 'inline' ? level - 1 : level;
    leads = leads.filter((lead) => (isCode ? lead.level <= depth : lead.level < depth));
    // An indented block cannot say what it holds, so it counts only after words that announce commands.
    if (type === 'code_block' && !ANNOUNCES_COMMANDS.test(leads.at(-1)?.sentence ?? '')) continue;
    const isHeading = tokens[nth - 1]?.type === 'heading_open';
    if (isHeading) heading = content.slice(0, MAX_LEAD_LENGTH);
    if (tokens[nth - 1]?.type === 'thead_open') columns = (lines[map[0]] ?? '').split('|');
    const start = map[0] + (type === 'fence' ? 1 : 0);
    passages.push({
      language: isCode ? (info.trim().split(/\s/)[0] ?? '') : undefined,
      lines: lines.slice(start, isCode ? start + content.split('\n').length - 1 : end),
      line: start + 1,
      heading,
      depth,
      columns: type === 'tr_open' ? columns : undefined,
      introduction: leads.at(-1)?.sentence ?? '',
    });
    if (isCode) leads = leads.filter((lead) => lead.level < depth);
    else if (/:\**$/.test(content))
      leads.push({
        sentence:
          content
            .slice(-MAX_LEAD_LENGTH)
            .split(/(?<!e\.g)\.\s/)
            .at(-1) ?? '',
        level: depth,
      });
  }
  return passages;
}

export interface ShellLine {
  /** The text includes the lines that continue it. */
  text: string;
  line: number;
  /** These are the comments above the command and beside it. */
  comment: string;
  /** A blank line stands between this command and the one before. */
  startsGroup: boolean;
}

/** Returns the commands of a shell block. Output and here-documents are not commands. */
export function shellLinesOf({ language, lines, line }: Passage): ShellLine[] {
  if (language === undefined || !SHELLS.test(language)) return [];
  const hasPrompts = lines.some((text) => /^\s*\$ /.test(text));
  const found: ShellLine[] = [];
  let hereDocument: string | undefined;
  let above = '';
  let startsGroup = true;
  for (const [at, text] of lines.entries()) {
    const last = found.at(-1);
    if (hereDocument) hereDocument = text.trim() === hereDocument ? undefined : hereDocument;
    else if (last && /[^&|;\s]\s*\\$/.test(lines[at - 1] ?? '')) {
      if (last.text.length < MAX_LINE_LENGTH) last.text = `${last.text.replace(/\s*\\$/, '')} ${text.trim()}`;
    } else if (text.trim() === '') {
      above = '';
      startsGroup = true;
    } else if (/^\s*#/.test(text)) above = text.replace(/^\s*#+\s*/, '');
    else if (!hasPrompts || /^\s*\$ /.test(text)) {
      hereDocument = /<<-?\s*['"]?(\w+)/.exec(text)?.[1];
      found.push({ text, line: line + at, comment: /\s#\s*(.*)/.exec(text)?.[1] ?? above, startsGroup });
      startsGroup = false;
    }
  }
  return found;
}
