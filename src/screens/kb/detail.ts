import { attempt, TendError } from '../../base/errors.ts';
import { summarizeCounts } from '../../base/findings.ts';
import { groupBy } from '../../base/groups.ts';
import { plural } from '../../base/text.ts';
import { planFixes } from '../../kb/curation/fixes.ts';
import { fromVault, textOf } from '../../kb/curation/incoming.ts';
import type { KbSnapshot } from '../../kb/inbox.ts';
import { type KbFinding, safelyFixable } from '../../kb/lint/finding.ts';
import { termRangesIn } from '../../kb/search/terms.ts';
import type { Source } from '../../kb/vault/sources.ts';
import type { Vault } from '../../kb/vault/vault.ts';
import { patchText } from '../../ui/text/diff.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { prose } from '../../ui/text/prose.ts';
import { preview } from '../../workspace/changes.ts';
import { findingText } from '../shared/findings.ts';
import type { Row } from './rows.ts';

const SHOWN_CHARACTERS = 20_000;
const SHOWN_NAMES = 200;

/** Returns the line with the words that were searched for marked. */
export function withMarks(line: Line, terms: string[]): Line {
  if (terms.length === 0) return line;
  return line.flatMap(({ text, tone }) => {
    const marks = tone === 'selected' ? [] : termRangesIn(text, terms);
    return [
      ...marks.flatMap(({ start, end }, at) => [
        span(text.slice(marks[at - 1]?.end, start), tone),
        span(text.slice(start, end), 'match'),
      ]),
      span(text.slice(marks.at(-1)?.end), tone),
    ];
  });
}

function lintText({ findings, counts }: KbSnapshot): Line {
  const safe = safelyFixable(findings).length;
  const byRule = [...groupBy(findings, ({ rule }) => rule)].sort(([, a], [, b]) => b.length - a.length);
  return [
    span(
      `${summarizeCounts(findings) || 'No problems'} in ${plural(counts.pages, 'page')}.\n\n`,
      findings.length > 0 ? 'strong' : 'good',
    ),
    ...byRule.map(([rule, { length }]) => span(`${String(length).padStart(5)}  ${rule}\n`)),
    ...(safe > 0 ? prose(`\nPress \`F\` to see the safe fixes for ${safe} of them, as one diff.`) : []),
  ];
}

function fixText(vault: Vault, finding: KbFinding): Line {
  const { fix, path } = finding;
  const plan = fix && attempt(() => planFixes(vault, [finding], new Date()));
  if (!fix || !plan) return findingText(finding, vault.page(path)?.text);
  const outcome =
    plan instanceof TendError
      ? [span(plan.message, 'bad')]
      : [...(plan.warnings ?? []).map((warning) => span(warning, 'bad')), ...patchText(preview(plan.set))];
  return [...findingText(finding, undefined), ...prose('Press `f`'), span(` to ${fix.label}:\n\n`), ...outcome];
}

function sourceText(vault: Vault, { path, state }: Source): Line {
  const text = attempt(() => textOf(fromVault(vault, path), vault.fileOf(path)));
  if (text instanceof TendError) return [span(text.message, 'bad')];
  const advice =
    state === 'new'
      ? 'Press `i` to give this source its page.'
      : 'This source has changed since it was ingested. Press `i` to bring its page up to date.';
  return [...prose(`${advice}\n\n`), span(text?.slice(0, SHOWN_CHARACTERS) ?? 'It is not plain text.', 'dim')];
}

/** Returns the title and the text of the pane beside a row that is no page. */
export function detailOf(row: Row, snapshot: KbSnapshot): { title: string; text: Line } {
  const { vault, waiting } = snapshot;
  const listed = (names: string[]): Line => [span(names.slice(0, SHOWN_NAMES).join('\n'))];
  switch (row.kind) {
    case 'lint':
      return { title: 'Lint', text: lintText(snapshot) };
    case 'finding':
      return { title: row.finding.rule, text: fixText(vault, row.finding) };
    case 'sources':
      return {
        title: 'To ingest',
        text: [...prose('Press `i` to give each of these a page:\n\n'), ...listed(waiting.map(({ path }) => path))],
      };
    case 'source':
      return { title: row.source.path, text: sourceText(vault, row.source) };
    default:
      return { title: row.id, text: row.kind === 'folder' ? listed(row.pages.map(({ name }) => name)) : [] };
  }
}
