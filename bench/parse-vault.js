// The least that a linter has to do: read each page, and parse its front matter and its Markdown.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import markdownIt from 'markdown-it';
import { parse } from 'yaml';

const markdown = markdownIt({ html: true });
let tokens = 0;
for (const file of readdirSync('kb/wiki', { recursive: true }).filter((name) => name.endsWith('.md'))) {
  const [, front = '', body] = /^(?:---\n([\s\S]*?)\n---\n)?([\s\S]*)/.exec(
    readFileSync(join('kb/wiki', file), 'utf8'),
  );
  parse(front);
  tokens += markdown.parse(body, {}).length;
}
console.log(tokens);
