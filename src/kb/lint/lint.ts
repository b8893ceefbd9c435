import { attempt, TendError } from '../../base/errors.ts';
import { findingFrom, sortFindings } from '../../base/findings.ts';
import { groupBy } from '../../base/groups.ts';
import { mapInSlices } from '../../base/slices.ts';
import { preferBusinessRules, readPolicy } from '../context/policy.ts';
import { MANIFEST } from '../places.ts';
import { isLintReport, isOfType } from '../vault/layout.ts';
import { Mentions } from '../vault/mentions.ts';
import { listSources, type Source } from '../vault/sources.ts';
import type { Vault } from '../vault/vault.ts';
import { unwrittenIn, withoutBaseline } from './accepted.ts';
import { type KbFinding, reporter } from './finding.ts';
import { checkIndexes } from './indexes.ts';
import { checkLinks, deadLinkFindings } from './links.ts';
import { canBeOrphan, checkConventions, checkFrontMatter, checkSections } from './pages.ts';

export interface LintResult {
  findings: KbFinding[];
  /** These are the sources that are new or have changed. */
  waiting: Source[];
  counts: {
    pages: number;
    wikilinks: number;
    wikilinks_in_front_matter: number;
    dead_links: number;
    dead_targets: number;
  };
}

/** Checks that the policy values can be parsed and agree with each other, because a live repair reads them. */
function checkPolicy(vault: Vault, findings: KbFinding[]): void {
  const { responses, windows } = readPolicy(vault);
  for (const [level, statements] of groupBy(responses, (response) => response.level)) {
    const [rule] = preferBusinessRules(statements);
    for (const { page, start, value } of statements.filter((each) => each.value !== rule?.value))
      reporter(vault, page, findings)(
        'warning',
        'policy-conflict',
        start,
        `the response time for ${level} is ${value} here, and ${rule?.value} in ${rule?.page.name}.`,
      );
  }
  const rules = preferBusinessRules(windows);
  for (const { page, start, value } of windows) {
    const report = reporter(vault, page, findings);
    if (typeof value === 'string') report('warning', 'unreadable-window', start, `${value}.`);
    else if (
      !rules.some(
        (rule) =>
          typeof rule.value === 'string' || (rule.value.start === value.start && rule.value.length === value.length),
      )
    )
      report('warning', 'policy-conflict', start, `the global window here is not the one in ${rules[0]?.page.name}.`);
  }
}

function checkSources(vault: Vault, findings: KbFinding[]): Source[] {
  const sources = attempt(() => listSources(vault));
  if (sources instanceof TendError) {
    findings.push({ ...findingFrom(sources, vault.fileOf(MANIFEST)), path: MANIFEST });
    return [];
  }
  for (const { path } of sources.filter(({ state }) => state === 'changed'))
    reporter(vault, { path, text: '' }, findings)(
      'warning',
      'changed-source',
      0,
      'this source has changed since it was ingested, so its pages may be stale.',
    );
  return sources.filter(({ state }) => state !== 'ingested');
}

/**
 * Checks a vault. Without the standard layout, it reports only what is broken in Obsidian, and `all` adds orphans and
 * empty sections.
 */
export async function lint(vault: Vault, all = false, usesBaseline = true): Promise<LintResult> {
  const findings: KbFinding[] = vault.problems.map((problem) => ({ ...problem, path: vault.pathOf(problem.file) }));
  const pages = vault.pages.filter(({ path }) => !isLintReport(path));
  const entities = new Mentions(pages.filter((page) => isOfType(page, 'entity')));
  const isUnwritten = unwrittenIn(vault);
  const linkedToFromOthers = new Set<string | undefined>();
  const dead = await mapInSlices(pages, (page) => {
    const report = reporter(vault, page, findings);
    const linked = new Set(page.links.map(({ path }) => vault.resolver.resolve(path, page.path)));
    for (const path of linked) if (path !== page.path) linkedToFromOthers.add(path);
    checkFrontMatter(page, report);
    if (vault.hasLayout) checkConventions(vault, page, entities, linked, report);
    else if (all) checkSections(page, report);
    return checkLinks(vault, page, report).filter(({ link }) => !isUnwritten(link.path));
  }).then((lists) => lists.flat());
  for (const page of vault.hasLayout || all ? pages : [])
    if (!linkedToFromOthers.has(page.path) && canBeOrphan(vault, page))
      reporter(vault, page, findings)('warning', 'orphan', 0, `no page links to ${page.name}.`);
  if (vault.hasLayout) checkPolicy(vault, findings);
  const waiting = vault.hasLayout ? checkSources(vault, findings) : [];
  const wikilinks = pages.flatMap(({ links }) => links.filter(({ form }) => form === 'wiki'));
  const found = sortFindings([
    ...findings,
    ...deadLinkFindings(vault, dead),
    ...(vault.hasLayout ? checkIndexes(vault) : []),
  ]);
  return {
    findings: usesBaseline ? withoutBaseline(vault, found) : found,
    waiting,
    counts: {
      pages: pages.length,
      wikilinks: wikilinks.length,
      wikilinks_in_front_matter: wikilinks.filter(({ within }) => within === 'properties' || within === 'single-quotes')
        .length,
      dead_links: dead.length,
      dead_targets: new Set(dead.map(({ link }) => link.path.toLowerCase())).size,
    },
  };
}
