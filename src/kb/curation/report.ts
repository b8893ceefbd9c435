import type { Plan } from '../../base/changes/change-set.ts';
import { readWorkFile } from '../../base/changes/work-files.ts';
import { groupBy } from '../../base/groups.ts';
import { isObject, own, parseOrUndefined } from '../../base/json.ts';
import { fenced } from '../../base/markdown.ts';
import { plainText, plural } from '../../base/text.ts';
import type { KbFinding } from '../lint/finding.ts';
import type { LintResult } from '../lint/lint.ts';
import { escapeMarkdown } from '../pages/syntax.ts';
import { DASHBOARD } from '../places.ts';
import { contentFolders } from '../vault/layout.ts';
import { requireLayout, type Vault } from '../vault/vault.ts';
import { VaultDraft } from './draft.ts';
import { applyFixes } from './fixes.ts';
import { pageText } from './templates.ts';

const CANVAS = 'wiki/meta/overview.canvas';
const MAX_LISTED = 1000;
const OTHER = 'Other Findings';
const SECTIONS = Object.entries({
  'Orphan Pages': ['orphan'],
  'Dead Links': ['dead-link', 'missing-heading', 'missing-block', 'ambiguous-link'],
  'Missing Pages': ['missing-page'],
  'Frontmatter Gaps': ['front-matter-gap', 'invalid-front-matter', 'unquoted-link'],
  'Stale Claims': ['stale-claim', 'changed-source', 'policy-conflict'],
  'Cross-Reference Gaps': ['unlinked-mention'],
  'Empty Content Folders': ['empty-folder'],
});
const LISTS = Object.entries({
  'Latest Pages': 'TABLE type, status, updated FROM "wiki" SORT updated DESC LIMIT 15',
  Seeds: 'LIST FROM "wiki" WHERE status = "seed"',
  'Entities Without Sources': 'LIST FROM "wiki/entities" WHERE type = "entity" AND !sources',
  'Draft Answers': 'LIST FROM "wiki/questions" WHERE answer_quality = "draft"',
});

function reportBody({ vault, today }: VaultDraft, { findings, counts }: LintResult, fixed: Set<KbFinding>): string {
  const bullet = (finding: KbFinding): string => {
    const { path, line, message, fix } = finding;
    const place = vault.page(path) ? `${vault.resolver.linkTo(path)}, line ${line}` : escapeMarkdown(path);
    return `- ${place}: ${escapeMarkdown(message)}${fix ? ` ${fixed.has(finding) ? 'Fixed' : 'Suggestion'}: ${escapeMarkdown(fix.label)}.` : ''}`;
  };
  const bySection = groupBy(findings, ({ rule }) => SECTIONS.find(([, rules]) => rules.includes(rule))?.[0] ?? OTHER);
  const sections = [...SECTIONS.map(([title]) => title), ...(bySection.has(OTHER) ? [OTHER] : [])].map((title) => {
    const all = bySection.get(title) ?? [];
    const more = all.length > MAX_LISTED ? [`- And ${all.length - MAX_LISTED} more.`] : [];
    return `## ${title}\n\n${[...all.slice(0, MAX_LISTED).map(bullet), ...more].join('\n') || 'None.'}`;
  });
  const summary = `- Pages scanned: ${counts.pages}\n- Issues found: ${findings.length}\n- Auto-fixed: ${fixed.size}\n- Needs review: ${findings.length - fixed.size}`;
  return [`# Lint Report: ${today}`, `## Summary\n\n${summary}`, ...sections].join('\n\n');
}

/** Adds a canvas node for each folder index that has none. Existing nodes stay where a person has put them. */
function updateCanvas(draft: VaultDraft): void {
  const { vault } = draft;
  const text = readWorkFile(vault.place.root, vault.fileOf(CANVAS));
  const canvas = parseOrUndefined(plainText(text ?? '{"nodes": [], "edges": []}'));
  const nodes = own(canvas, 'nodes');
  if (!isObject(canvas) || !Array.isArray(nodes)) return;
  const top = Math.max(0, ...nodes.map((node) => Number(own(node, 'y')) + Number(own(node, 'height')) + 40 || 0));
  const added = contentFolders(vault)
    .filter(({ index }) => !nodes.some((node) => own(node, 'file') === index.path))
    .map(({ name, index }, at) => ({
      id: `index-${name}`,
      type: 'file',
      file: index.path,
      x: (at % 4) * 440,
      y: top + Math.floor(at / 4) * 340,
      width: 400,
      height: 300,
    }));
  if (added.length > 0)
    draft.put(CANVAS, `${JSON.stringify({ ...canvas, nodes: [...nodes, ...added] }, null, '\t')}\n`);
}

/**
 * Plans today's lint report, the dashboard and the canvas, together with the fixes that the report lists as applied.
 */
export function planReport(
  vault: Vault,
  lint: LintResult,
  toFix: KbFinding[],
  now: Date,
): Plan<{ report: string; fixed: number }> {
  const draft = new VaultDraft(requireLayout(vault), now);
  const warnings = applyFixes(
    draft,
    toFix.flatMap(({ fix }) => fix ?? []),
  );
  draft.setUpdatedDates();
  const path = `wiki/meta/lint-report-${draft.today}.md`;
  const properties = { status: 'developing', tags: ['meta', 'lint'] };
  draft.put(
    path,
    pageText('meta', `Lint Report ${draft.today}`, draft.today, properties, reportBody(draft, lint, new Set(toFix))),
  );
  const lists = LISTS.map(([title, query]) => `## ${title}\n\n${fenced(query, 'dataview')}`);
  if (!draft.exists(DASHBOARD))
    draft.create(
      DASHBOARD,
      pageText('meta', 'Dashboard', draft.today, { status: 'evergreen' }, ['# Dashboard', ...lists].join('\n\n')),
    );
  updateCanvas(draft);
  const fixed = toFix.length - warnings.length;
  return {
    set: { title: 'write the lint report', changes: draft.changes() },
    summary: `Wrote ${vault.fileOf(path)}${fixed > 0 ? `, and fixed ${plural(fixed, 'finding')}` : ''}.`,
    warnings,
    result: { report: vault.fileOf(path), fixed },
  };
}
