import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { unifiedDiff } from '../base/changes/preview.ts';
import { TendError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { findingFrom } from '../base/findings.ts';
import { isObject, type JsonObject } from '../base/json.ts';
import { parseStrictJson } from '../base/strict-json.ts';
import { decode, plainText, plural } from '../base/text.ts';
import { checkFreshness, checkStore } from '../engine/annotations/check.ts';
import type { Catalog } from '../engine/annotations/freshness/catalog.ts';
import { codeChangesOf } from '../engine/annotations/freshness/code-changes.ts';
import { emptyScopes, findNode } from '../engine/annotations/freshness/find.ts';
import { noteAsDocument, noteFromDocument } from '../engine/annotations/notes/document.ts';
import { NoteError, wholeNote } from '../engine/annotations/notes/write.ts';
import { refreshNotes } from '../engine/annotations/operations/refresh.ts';
import { type WriteRequest, writeNote } from '../engine/annotations/operations/write.ts';
import { bucketOf, countedStandings, coverageReport } from '../engine/annotations/reports/coverage.ts';
import { inspect, linksOf } from '../engine/annotations/reports/inspect.ts';
import { orphanReport } from '../engine/annotations/reports/orphans.ts';
import { queueInScope, queueReport } from '../engine/annotations/reports/queue.ts';
import { search as searchNotes } from '../engine/annotations/reports/search.ts';
import { validation } from '../engine/annotations/reports/validation.ts';
import { listReviews } from '../engine/annotations/review/list.ts';
import { DEFAULT_STORE } from '../engine/annotations/store/location.ts';
import { reportFindings } from './findings.ts';
import { withModel } from './model-help.ts';
import { type Options, pathFrom } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';
import { sessionFrom } from './session.ts';

/** With `--json`, the `result` of the command's MCP twin. */
function report(options: Options, result: object, lines: string[], message?: string): void {
  if (options.json) printJson(result);
  else print(lines);
  if (message && !options.json) say(message);
}

/** A node or scope that is a path counts from the current folder, as in git. */
function located(options: Options, name: string): string {
  const path = pathFrom(options, name);
  return name !== '' && existsSync(path) ? join(realpathSync(dirname(path)), basename(path)) : name;
}

function scopeFrom(options: Options, catalog: Catalog | TendError): string | undefined {
  const scope = options.scope === undefined ? undefined : located(options, options.scope);
  if (scope === undefined || catalog instanceof TendError || emptyScopes(catalog, [scope]).length === 0) return scope;
  throw new TendError(`--scope ${options.scope} covers no node. Give a folder, an id or pkg:NAME.`);
}

async function scopedCatalog(options: Options): Promise<[Catalog, Options]> {
  const catalog = await (await sessionFrom(options)).catalog();
  return [catalog, { ...options, scope: scopeFrom(options, catalog) }];
}

export async function refresh(options: Options): Promise<ExitCode> {
  const { result, summary } = await refreshNotes(await sessionFrom(options), options);
  report(options, result, [
    ...result.refresh.renamed.map(({ from, to }) => `${from} -> ${to}`),
    ...(result.cleanup?.removedNodeIds ?? []).map((id) => `removed ${id}`),
    summary,
  ]);
  return 0;
}

export async function queue(options: Options): Promise<ExitCode> {
  const [catalog, query] = await scopedCatalog(options);
  if (options.withModel) {
    const { BATCH, notesTask } = await import('../engine/agents/help/note-tasks.ts');
    const listed = queueReport(catalog, { ...query, limit: query.limit ?? BATCH }).items.map(({ nodeId }) => nodeId);
    const batch = queueInScope(catalog, []).flatMap(({ standing }) => (listed.includes(standing.id) ? standing : []));
    const session = await sessionFrom(options);
    return withModel(
      session.repo,
      notesTask(catalog, batch, () => session.store()),
      options,
    );
  }
  const result = queueReport(catalog, query);
  const lines = result.items.map(
    ({ status, nodeId, reason }) => `${status.padEnd(11)}  ${nodeId}${status === 'stale' ? `  (${reason})` : ''}`,
  );
  const more = result.nextOffset === undefined ? '' : ` The next page is --offset ${result.nextOffset}.`;
  report(
    options,
    { queue: result },
    lines,
    `${plural(result.totalRemaining, 'node needs', 'nodes need')} work.${more}`,
  );
  return 0;
}

export async function coverage(options: Options): Promise<ExitCode> {
  const [catalog, { scope }] = await scopedCatalog(options);
  const { total, fresh, stale, unannotated } = bucketOf(countedStandings(catalog, scope));
  report(options, { coverage: coverageReport(catalog, scope) }, [
    `${plural(total, 'node')}: ${fresh} fresh, ${stale} stale, ${unannotated} unannotated.`,
  ]);
  return 0;
}

export async function orphans(options: Options): Promise<ExitCode> {
  const result = await orphanReport(await (await sessionFrom(options)).catalog(), options);
  const lines = result.orphaned.map(
    ({ nodeId, renamedTo, summaryPreview }) => `${nodeId}  ${renamedTo ? `-> ${renamedTo}` : summaryPreview}`,
  );
  const advice =
    result.total > 0
      ? ' `tend annotations refresh` moves the renamed ones, and with --cleanup-orphans removes the rest.'
      : '';
  report(options, { orphans: result }, lines, `${plural(result.total, 'orphan')}.${advice}`);
  return 0;
}

export async function search(options: Options, ...words: string[]): Promise<ExitCode> {
  const [catalog, scoped] = await scopedCatalog(options);
  const result = searchNotes(catalog, words.join(' '), scoped);
  const lines = result.matches.map(
    ({ nodeId, state, summary }) => `${nodeId}  (${state})${summary ? `  ${summary}` : ''}`,
  );
  report(options, result, lines, `${plural(result.total, 'match', 'matches')}.`);
  return 0;
}

export async function show(options: Options, name = ''): Promise<ExitCode> {
  const catalog = await (await sessionFrom(options)).catalog();
  const standing = findNode(catalog, located(options, name));
  const result = await inspect(catalog, standing.id, {});
  const changes =
    standing.state === 'stale' && !options.json ? await codeChangesOf(catalog.working.repo, standing) : [];
  const sections = [
    [standing.id, result.description],
    standing.entry ? noteAsDocument(wholeNote(standing), []).split('\n') : [],
    listReviews(catalog.working, [standing.id]).map(({ field }) => `${field} waits for review: run \`tend review\`.`),
    linksOf(standing.node).map(({ relation, target }) => `${relation.padEnd(11)}  ${target.id}`),
    ...changes.map((change) =>
      change.isKnown
        ? unifiedDiff(change)
        : [`git does not have ${change.target} as it was when the note was written.`],
    ),
  ];
  report(
    options,
    result,
    sections.filter((lines) => lines.length > 0).flatMap((lines, at) => (at > 0 ? ['', ...lines] : lines)),
  );
  return 0;
}

/** From `--value`, a file or stdin: JSON, or the sections that the editor gets. */
async function submittedFields(options: Options): Promise<JsonObject> {
  const { value, file, summary, refreshImportBaseline } = options;
  const readsStdin =
    file === '-' ||
    (!file && value === undefined && summary === undefined && !refreshImportBaseline && !process.stdin.isTTY);
  const name = readsStdin ? 'stdin' : (file ?? '--value');
  const source = readsStdin
    ? decode(await buffer(process.stdin), name)
    : file
      ? readText(pathFrom(options, file), file)
      : (value ?? '');
  if (source === undefined) throw new TendError('no such file.', { place: { file: name } });
  const text = plainText(source);
  const fields = /^\s*(#|<!--|$)/.test(text) ? noteFromDocument(text) : parseStrictJson(text, name);
  if (!isObject(fields)) throw new NoteError(`${name} must hold an object, such as {"summary": "…"}`);
  return summary === undefined ? fields : { ...fields, summary };
}

async function save(options: Options, request: WriteRequest): Promise<ExitCode> {
  const { result, summary } = await writeNote(await sessionFrom(options), {
    ...request,
    nodeId: located(options, request.nodeId),
  });
  report(options, result, [], summary);
  return 0;
}

export async function write(options: Options, nodeId = ''): Promise<ExitCode> {
  return save(options, {
    nodeId,
    annotation: await submittedFields(options),
    refreshImportBaseline: options.refreshImportBaseline,
  });
}

export function confirm(options: Options, nodeId = ''): Promise<ExitCode> {
  return save(options, { nodeId, confirm: true });
}

export async function validate(options: Options): Promise<ExitCode> {
  const catalog = await (await sessionFrom(options)).catalogOrProblem();
  const scope = scopeFrom(options, catalog);
  const result = validation(catalog, scope === undefined ? [] : [scope]);
  const findings =
    catalog instanceof TendError
      ? [findingFrom(catalog, DEFAULT_STORE)]
      : [...checkStore(catalog.working), ...checkFreshness(catalog)];
  const exitCode = reportFindings(findings, options, { validation: result });
  if (options.scope !== undefined && !options.json)
    say(`${plural(Number(result.needsWorkInScope ?? 0), 'node needs', 'nodes need')} work in ${options.scope}.`);
  return result.status === 'clean' ? exitCode : 1;
}
