import { attempt, TendError } from '../../base/errors.ts';
import { summarizeCounts } from '../../base/findings.ts';
import { groupBy } from '../../base/groups.ts';
import { plural } from '../../base/text.ts';
import { planFixes } from '../../kb/curation/fixes.ts';
import { fromVault, textOf } from '../../kb/curation/incoming.ts';
import type { KbSnapshot } from '../../kb/inbox.ts';
import { type KbFinding, safelyFixable } from '../../kb/lint/finding.ts';
import { type Page, propertyOf } from '../../kb/pages/page.ts';
import { NO_HIT } from '../../kb/search/search.ts';
import { termRangesIn } from '../../kb/search/terms.ts';
import type { Source } from '../../kb/vault/sources.ts';
import type { Vault } from '../../kb/vault/vault.ts';
import { patchText } from '../../ui/diff.ts';
import { clipStart, type Line, span } from '../../ui/line.ts';
import { type Pane, textPane } from '../../ui/pane.ts';
import { preview } from '../../workspace/changes.ts';
import { findingText } from '../findings.ts';
import type { KbModel } from './model.ts';
import type { Row } from './rows.ts';
import type { Visit } from './visit.ts';

const SHOWN_CHARACTERS = 20_000;
const SHOWN_NAMES = 200;

/** The line with the words that were searched for marked. */
export function withMarks(line: Line, terms: string[]): Line {
  if (terms.length === 0) return line;
  return line.flatMap(({ text, tone }) => {
    const marks = tone === 'selected' ? [] : termRangesIn(text, terms);
    return [
      ...marks.flatMap(({ start, end }, at) => [
        span(text.slice(marks[at - 1]?.end, start), tone),
        span(text.slice(start, end), 'found'),
      ]),
      span(text.slice(marks.at(-1)?.end), tone),
    ];
  });
}

function pagePane({ vault, terms, trail }: KbModel, visit: Visit, page: Page): Pane {
  const back = trail.length > 0 ? '‹ ' : '';
  return {
    title: (width) => back + clipStart(page.path, width - back.length),
    note: ['type', 'status', 'updated'].flatMap((key) => propertyOf(page, key) ?? []).join(' · '),
    body(size) {
      const window = visit.window(vault, page, size);
      return { ...window, rows: window.rows.map((row) => withMarks(row, terms)) };
    },
  };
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
    ...(safe > 0 ? [span('\nF', 'title'), span(` shows the safe fixes for ${safe} of them, as one diff.`)] : []),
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
  return [...findingText(finding, undefined), span('f', 'title'), span(` to ${fix.label}:\n\n`), ...outcome];
}

function sourceText(vault: Vault, { path, state }: Source): Line {
  const text = attempt(() => textOf(fromVault(vault, path), vault.fileOf(path)));
  if (text instanceof TendError) return [span(text.message, 'bad')];
  return [
    span('i', 'title'),
    span(
      state === 'new'
        ? ' gives this source its page.\n\n'
        : ' brings its page up to date: it has changed since it was ingested.\n\n',
    ),
    span(text?.slice(0, SHOWN_CHARACTERS) ?? 'It is not plain text.', 'dim'),
  ];
}

function rowText({ reading, vault }: KbModel, row: Row): [title: string, text: Line] {
  const listed = (names: string[]): Line => [span(names.slice(0, SHOWN_NAMES).join('\n'))];
  switch (row.kind) {
    case 'lint':
      return ['Lint', lintText(reading)];
    case 'finding':
      return [row.finding.rule, fixText(vault, row.finding)];
    case 'sources':
      return [
        'To ingest',
        [
          span('i', 'title'),
          span(' gives each of these a page:\n\n'),
          ...listed(reading.waiting.map(({ path }) => path)),
        ],
      ];
    case 'source':
      return [row.source.path, sourceText(vault, row.source)];
    default:
      return [row.id, row.kind === 'folder' ? listed(row.pages.map(({ name }) => name)) : []];
  }
}

const texts = new WeakMap<Row, ReturnType<typeof rowText>>();

export function detailPane(model: KbModel): Pane {
  const { visit, page, row, scrollers } = model;
  if (visit && page) return pagePane(model, visit, page);
  if (!row) return textPane('Page', [span(NO_HIT, 'dim')], scrollers.detail);
  const [title, text] = texts.get(row) ?? rowText(model, row);
  texts.set(row, [title, text]);
  return textPane(title, text, scrollers.detail);
}
