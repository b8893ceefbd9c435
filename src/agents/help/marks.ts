import type { FileChange } from '../../base/changes/change-set.ts';
import { splitFrontMatter } from '../../base/front-matter.ts';
import { withLineEndingsOf } from '../../base/line-endings.ts';
import { plainText } from '../../base/text.ts';

const OLD_MARK = /^(# |<!-- )Model-written by .*, \d{4}-\d\d-\d\d\.( -->)?\n/m;

/**
 * Adds the mark as a comment: at the top of YAML, and under the title in Markdown, where no later edit mistakes it for
 * content.
 */
function marked(path: string, text: string, mark: string): string {
  const bare = text.replace(OLD_MARK, '');
  if (/\.ya?ml$/.test(path)) return `# ${mark}\n${bare}`;
  if (!path.endsWith('.md')) return text;
  const { frontMatter, body } = splitFrontMatter(bare);
  const head = frontMatter + (/^\s*# .*\n/.exec(body)?.[0] ?? '');
  return `${head.replace(/[^\n]$/, '$&\n')}<!-- ${mark} -->\n${bare.slice(head.length)}`;
}

export function markedChange(change: FileChange, mark: string): FileChange {
  const { path, before = '', after = '' } = change;
  return { ...change, after: withLineEndingsOf(before, marked(path, plainText(after), mark)) };
}
