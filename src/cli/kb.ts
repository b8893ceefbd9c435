import { columns } from '../base/columns.ts';
import { TendError } from '../base/errors.ts';
import { formatFinding } from '../base/findings.ts';
import { repoAround } from '../base/git/repo.ts';
import { plural } from '../base/text.ts';
import { published, safelyFixable } from '../kb/lint/finding.ts';
import { lint as lintVault } from '../kb/lint/lint.ts';
import { query as ask } from '../kb/search/query.ts';
import { NO_HIT, parseQuery, searchReport } from '../kb/search/search.ts';
import { loadVault } from '../kb/vault/load.ts';
import { backlinkFacts, pageInFull, vaultFacts } from '../kb/vault/reports.ts';
import { requireVault, type Vault } from '../kb/vault/vault.ts';
import { carryOut, changeReport, requireApproval, runPlan, type Target } from './changes.ts';
import { reportFindings } from './findings.ts';
import { answerByModel, withModel } from './model-help.ts';
import { type Options, pathFrom } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';
import { vaultPlaceFrom } from './vault.ts';

const DEFAULT_LIMIT = 20;

export async function vaultFrom(options: Options): Promise<{ target: Target; vault: Vault }> {
  const { target, place } = await vaultPlaceFrom(options);
  return { target, vault: requireVault(await loadVault(place)) };
}

export async function search(options: Options, ...words: string[]): Promise<ExitCode> {
  const query = parseQuery(words.join(' '), options);
  if (query.terms.length + query.filters.length === 0) throw new TendError('give words to look for, or a filter.');
  const report = searchReport((await vaultFrom(options)).vault, query, options.limit ?? DEFAULT_LIMIT);
  const { total, results } = report;
  if (options.json) printJson(report);
  else print(results.map(({ file, line, snippet }) => `${file}:${line}: ${snippet}`));
  if (total === 0) say(NO_HIT);
  else if (total > results.length) say(`${results.length} of ${plural(total, 'page')}. --limit shows more.`);
  return 0;
}

export async function query(options: Options, ...words: string[]): Promise<ExitCode> {
  const { target, vault } = await vaultFrom(options);
  if (options.withModel) {
    const task = (await import('../engine/agents/help/kb-tasks.ts')).questionTask(vault, words.join(' '));
    return options.save ? withModel(target, task, options) : answerByModel(target.root, task, options);
  }
  const answer = ask(vault, words.join(' '), options.mode);
  const { passages, gap, pages_read: read, mode } = answer;
  const quoted = passages.flatMap(({ text, citation, file, line }) => [
    ...text.split('\n'),
    `${citation} ${file}:${line}`,
    '',
  ]);
  if (!options.json)
    print([...quoted, ...(gap ? [`Gap: ${gap}`, ''] : []), `Pages read (${mode}): ${read.join(', ') || 'none'}`]);
  if (options.save && passages.length > 0) {
    const plan = (await import('../kb/curation/save.ts')).planSaveAnswer(vault, answer, new Date());
    return runPlan(target, { ...plan, result: { ...answer, ...plan.result } }, options);
  }
  if (options.json) printJson(answer);
  else if (passages.length > 0 && mode !== 'quick' && vault.hasLayout) say('--save files this answer as a page.');
  return passages.length > 0 ? 0 : 1;
}

export async function context(options: Options): Promise<ExitCode> {
  const [{ faultContext }, { contextYaml }] = await Promise.all([
    import('../inbox/fault-context.ts'),
    import('../kb/context/context.ts'),
  ]);
  const { vault } = await vaultFrom(options);
  // A vault that is kept elsewhere still answers for this repository's signatures.
  const { root } = (await repoAround(pathFrom(options))) ?? vault.place;
  const found = faultContext(vault, root, { ...options, alert: options.alert ?? '', device: options.device ?? '' });
  if (options.json) printJson({ ...found.block, sources: found.sources, related: found.related });
  else print(contextYaml(found).trimEnd().split('\n'));
  return 0;
}

export async function list(options: Options): Promise<ExitCode> {
  const facts = vaultFacts((await vaultFrom(options)).vault);
  const { folders, sources } = facts;
  if (options.json) printJson(facts);
  else {
    print(columns(folders.map(({ folder, pages, purpose }) => [folder, String(pages), purpose])));
    print(
      sources.flatMap(({ file, state }) => (state === 'ingested' ? [] : `${file} waits to be ingested (${state})`)),
    );
    say(`${plural(facts.pages, 'page')}.`);
  }
  return 0;
}

export async function show(options: Options, ...words: string[]): Promise<ExitCode> {
  const { vault } = await vaultFrom(options);
  const page = vault.pageNamed(words.join(' '));
  if (options.json) printJson(pageInFull(vault, page));
  else print(page.text.replace(/\n$/, '').split('\n'));
  return 0;
}

export async function backlinks(options: Options, ...words: string[]): Promise<ExitCode> {
  const { vault } = await vaultFrom(options);
  const found = backlinkFacts(vault, vault.fileNamed(words.join(' ')));
  if (options.json) printJson({ backlinks: found });
  else print(found.map(({ file, line, column, text }) => `${file}:${line}:${column}: ${text}`));
  if (found.length === 0) say('No page links to it.');
  return 0;
}

export async function lint(options: Options): Promise<ExitCode> {
  const { target, vault } = await vaultFrom(options);
  const before = await lintVault(vault, options.all);
  const fixable = safelyFixable(before.findings);
  if (!options.fix && !options.report) {
    const exitCode = reportFindings(before.findings.map(published), options, before.counts);
    if (fixable.length > 0 && !options.json) say(`--fix mends ${fixable.length} of them.`);
    return exitCode;
  }
  const {
    set,
    summary,
    warnings = [],
    result,
  } = options.report
    ? (await import('../kb/curation/report.ts')).planReport(vault, before, options.fix ? fixable : [], new Date())
    : (await import('../kb/curation/fixes.ts')).planFixes(vault, fixable, new Date());
  const writes = set.changes.length > 0;
  if (options.fix && fixable.length > 0) {
    if (!options.json) print(fixable.map((finding) => `${formatFinding(finding)} Fix: ${finding.fix?.label}.`));
    await requireApproval(set, options, warnings);
  }
  if (writes) await carryOut(target, set, options);
  if (!writes || !options.dryRun) say(summary);
  const { findings, counts } =
    writes && !options.dryRun ? await lintVault(await loadVault(vault.place, vault), options.all) : before;
  return reportFindings(findings.map(published), options, {
    ...counts,
    ...result,
    warnings,
    ...changeReport(set, options),
  });
}
