import { changesOf, type Plan } from '../../base/changes/change-set.ts';
import { refusal } from '../../base/errors.ts';
import { currentDate } from '../../base/host.ts';
import { fenced } from '../../base/markdown.ts';
import { capitalized, plainText } from '../../base/text.ts';
import { planFixes } from '../../kb/curation/fixes.ts';
import { planSave } from '../../kb/curation/save.ts';
import type { KbFinding } from '../../kb/lint/finding.ts';
import { lint } from '../../kb/lint/lint.ts';
import { readFrontMatter } from '../../kb/pages/front-matter.ts';
import { nameOf } from '../../kb/pages/page.ts';
import { HOT, INDEX, LOG, WIKI } from '../../kb/places.ts';
import { loadVault } from '../../kb/vault/load.ts';
import { requireLayout, type Vault } from '../../kb/vault/vault.ts';
import { ANSWER, requireNoFindings, type Task } from './task.ts';

const AUTO_FIXED_RULES = ['unlisted-page', 'wrong-count'];
const UNFINISHED_PAGE_RULES = ['front-matter-gap', 'empty-section', 'missing-heading', 'unquoted-link'];
const CITATION = /\(Source:[^)]*\[\[/;
const SOURCE_TEXT = /^## Source Text\s+((`{3,})\w+\n[\s\S]*?\n\2$)/m;
const GAP = /^\W*(\[!gap\]|gap\b)/im;

/**
 * Returns the first line of the old body that the new text lacks. The front matter may change, and a line may gain
 * links.
 */
function lostLine(before: string, after: string): string | undefined {
  const unlinked = (text: string): string => text.replace(/\[\[([^\]|]*\|)?|\]\]/g, '');
  const kept = unlinked(after);
  const lines = before.slice(readFrontMatter(before).bodyStart).split('\n');
  return lines.find((line) => !line.startsWith('<!--') && !kept.includes(unlinked(line).trim()));
}

const keyOf = ({ rule, file, message }: KbFinding): string => `${rule} ${file} ${message}`;

/**
 * Returns the task of summarizing source pages, whose paths are relative to the repository's root. `start` is the plan
 * that ingests them, if they do not exist yet.
 */
export function summaryTask(vault: Vault, pages: string[], start?: Plan): Task {
  const wiki = requireLayout(vault).fileOf(WIKI);
  return {
    title: `summarize ${pages.map(nameOf).join(', ')}`,
    modelClass: 'cheap',
    initialChanges: start && changesOf(start.set, 'file'),
    scope: [`${wiki}/*.md`],
    folders: [wiki],
    prompt: `These pages each hold the text of a source: ${pages.join(', ')}. Write each one's summary, and leave the source's own text as it is.
Then, for each entity and concept in it, add to its page in ${wiki}/ or make one like its neighbours. Search first, so that no subject gets two.
A page needs type, status, created, updated and tags in its front matter, and links its source as [[Page]]. Link only to pages that exist.
Where the source contradicts a page, keep both claims under a > [!contradiction] callout. Leave the indexes, the log and hot.md alone.`,
    async check({ copy, written, altered, originals }) {
      const startOf = (file: string): string => plainText(originals.get(file) ?? '');
      const unwritten = pages.find((page) => !altered.has(page));
      if (unwritten) throw refusal(`${unwritten} has no summary yet.`);
      const derivedPage = [INDEX, LOG, HOT].map((path) => vault.fileOf(path)).find((file) => altered.has(file));
      if (derivedPage) throw refusal(`${derivedPage} is kept by tend, and has to stay as it was.`);
      const cut = [...written].find(([file, text]) => !text.includes(SOURCE_TEXT.exec(startOf(file))?.[1] ?? ''));
      if (cut) throw refusal(`the fenced text under Source Text in ${cut[0]} has to stay as it was.`);
      for (const [file, text] of written) {
        const lost = pages.includes(file) ? undefined : lostLine(startOf(file), text);
        if (lost) throw refusal(`${file} may only be added to, and has lost the line: ${lost}`);
      }
      const known = new Set((await lint(vault)).findings.map(keyOf));
      const after = await loadVault({ ...vault.place, root: copy });
      const fresh = (await lint(after)).findings.filter((finding) => !known.has(keyOf(finding)));
      requireNoFindings(
        fresh.filter(
          ({ severity, rule, file }) =>
            written.has(file) && (severity === 'error' || UNFINISHED_PAGE_RULES.includes(rule)),
        ),
      );
      const derived = fresh.filter(({ rule, fix }) => fix && AUTO_FIXED_RULES.includes(rule));
      return changesOf(planFixes(after, derived, currentDate()).set, 'file');
    },
  };
}

export function questionTask(vault: Vault, question: string): Task {
  if (!question.trim()) throw refusal('there is no question.');
  return {
    title: 'answer a question',
    modelClass: 'strong',
    scope: [ANSWER],
    folders: [vault.fileOf(WIKI)],
    prompt: `Answer this from the pages in ${vault.fileOf('.')} alone:\n\n${fenced(question)}\n
Write the answer to ${ANSWER}, as Markdown without a title. End each claim with its page, as (Source: [[Page]]).
Name what the pages do not say on a line that starts with "Gap:", and never fill it from what you know.`,
    async check({ answer }) {
      if (!CITATION.test(answer) && !GAP.test(answer))
        throw refusal('the answer cites no page as (Source: [[Page]]), and names no gap.');
      for (const [, name = ''] of answer.matchAll(/\[\[([^\]|#]+)/g)) vault.pageNamed(name.replace(/\\$/, ''));
      return [];
    },
    preview: ({ answer }) => `\n${answer.trim()}`,
    async plan({ answer, mark }) {
      const now = await loadVault(vault.place, vault);
      const properties = { question, answer_quality: 'draft' };
      const title = capitalized(question);
      const text = `<!-- ${mark} -->\n\n## Answer\n\n${answer}`;
      return planSave(now, { title, text, type: 'question', from: "a model's answer", properties }, currentDate()).set;
    },
  };
}
