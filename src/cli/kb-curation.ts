import { buffer } from 'node:stream/consumers';
import { TendError } from '../base/errors.ts';
import { statOf } from '../base/files.ts';
import { decode } from '../base/text.ts';
import { incidentOf } from '../fault/run/incident.ts';
import { planIncident } from '../kb/curation/incident.ts';
import { incomingFrom } from '../kb/curation/incoming.ts';
import { planIngest } from '../kb/curation/ingest.ts';
import { planInit } from '../kb/curation/init.ts';
import { planNewPage, planSetProperty } from '../kb/curation/pages.ts';
import { planRename } from '../kb/curation/rename.ts';
import { type PagePlan, planSave } from '../kb/curation/save.ts';
import { loadVault, readPlainText } from '../kb/vault/load.ts';
import { requireLayout } from '../kb/vault/vault.ts';
import { runPlan, type Target } from './changes.ts';
import { bookFrom } from './fault.ts';
import { vaultFrom } from './kb.ts';
import { withModel } from './model-help.ts';
import { type Options, pathFrom } from './options.ts';
import { type ExitCode, hasTerminal, print, say } from './output.ts';
import { vaultPlaceFrom } from './vault.ts';

export async function init(options: Options): Promise<ExitCode> {
  const { target, place } = await vaultPlaceFrom(options);
  return runPlan(target, planInit(await loadVault(place), new Date()), options);
}

export async function ingest(options: Options, ...named: string[]): Promise<ExitCode> {
  const { target, vault } = await vaultFrom(options);
  const now = new Date();
  const sources = await Promise.all(
    named.map((typed) => incomingFrom(requireLayout(vault), pathFrom(options), typed, now)),
  );
  const plan = planIngest(vault, { ...options, sources: named.length > 0 ? sources : undefined }, now);
  const { ingested, failed } = plan.result;
  if (options.withModel && ingested.length > 0) {
    const { summaryTask } = await import('../engine/agents/help/kb-tasks.ts');
    for (const warning of plan.warnings ?? []) say(warning);
    await withModel(
      target,
      summaryTask(
        vault,
        ingested.map(({ page }) => page),
        plan,
      ),
      options,
    );
    return failed.length > 0 ? 1 : 0;
  }
  // A batch that nobody named is confirmed, if someone is there to ask.
  await runPlan(target, plan, options, named.length === 0 && ingested.length > 1 && hasTerminal() && !options.json);
  if (!options.json && !options.dryRun) print(ingested.map(({ page }) => page));
  return failed.length > 0 ? 1 : 0;
}

async function runPagePlan(target: Target, plan: PagePlan, options: Options): Promise<ExitCode> {
  await runPlan(target, plan, options);
  if (!options.json && !options.dryRun) print([plan.result.file]);
  return 0;
}

async function textToSave(options: Options): Promise<string> {
  const { text, file = '-' } = options;
  if (text !== undefined) return text;
  if (file === '-' && process.stdin.isTTY) throw new TendError('give the text with --text or --file, or pipe it in.');
  if (file === '-') return decode(await buffer(process.stdin), 'standard input');
  if (!statOf(pathFrom(options, file))) throw new TendError('no such file.', { place: { file } });
  return readPlainText(pathFrom(options, file), file);
}

export async function save(options: Options, ...words: string[]): Promise<ExitCode> {
  const { target, vault } = await vaultFrom(options);
  const request = { ...options, title: words.join(' '), text: await textToSave(options), tags: options.tag };
  return runPagePlan(target, planSave(vault, request, new Date()), options);
}

async function create(options: Options, type: string, ...words: string[]): Promise<ExitCode> {
  const { target, vault } = await vaultFrom(options);
  return runPagePlan(
    target,
    planNewPage(vault, { type, title: words.join(' '), folder: options.folder }, new Date()),
    options,
  );
}

export async function set(options: Options, page: string, key: string, value: string): Promise<ExitCode> {
  const { target, vault } = await vaultFrom(options);
  return runPlan(target, planSetProperty(vault, { page, key, value }, new Date()), options);
}

export async function rename(options: Options, page: string, name: string): Promise<ExitCode> {
  const { target, vault } = await vaultFrom(options);
  return runPlan(target, planRename(vault, { ...options, page, name }, new Date()), options);
}

export async function incident(options: Options, typed: string): Promise<ExitCode> {
  const [{ target, vault }, book] = [await vaultFrom(options), await bookFrom(options)];
  const session = book.find(typed, Date.now(), 'over');
  return runPagePlan(target, planIncident(vault, incidentOf(book.store.root, session), new Date()), options);
}

export { create as new };
