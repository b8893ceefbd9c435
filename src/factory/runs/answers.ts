import { collapseSpace } from '../../base/text.ts';
import { code } from '../../engine/bootstrap/project-files.ts';
import type { Remark } from '../thread/feedback.ts';
import { quotedAgent } from './report.ts';

const MAX_EXCERPT = 80;
const ANSWER_LINE = /^[ \t>*-]*\[(\d+)\][ \t:.*–—-]*(.*)$/gm;

/**
 * Returns paragraphs that say what became of each remark: the agent's own answer and, for a remark on a line, whether
 * its file changed. `changed` has the paths that the revision changed.
 */
export function answersText(remarks: Remark[], said: string, changed: string[]): string[] {
  const answers = new Map([...said.matchAll(ANSWER_LINE)].map(([, id, text = '']) => [Number(id), text]));
  const items = remarks.map(({ id, user, body, url, line }) => {
    const text = collapseSpace(body);
    const excerpt = code(text.length > MAX_EXCERPT ? `${text.slice(0, MAX_EXCERPT).toWellFormed()}…` : text);
    const place = line ? ` on ${code(`${line.path}:${line.number}`)}` : '';
    const seen = line ? ` That file ${changed.includes(line.path) ? 'changed' : 'did not change'}.` : '';
    const answer = answers.get(id);
    return `- [${user.login}](${url})${place}: ${excerpt}${seen}\n  ${answer ? `> ${answer}` : 'The agent gave no answer of its own to this.'}`;
  });
  const rest = said
    .replace(ANSWER_LINE, (whole, id: string) => (remarks.some((remark) => remark.id === Number(id)) ? '' : whole))
    .trim();
  return [...(items.length > 0 ? [items.join('\n')] : []), ...(rest ? ['The agent says:', quotedAgent(rest)] : [])];
}
