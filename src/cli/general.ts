import { changesOf } from '../base/changes/change-set.ts';
import { CANNOT_UNDO, listUndoable, skipUndo } from '../base/changes/undo.ts';
import { refusal, TendError } from '../base/errors.ts';
import { planLatestUndo, planSetup } from '../inbox/changes.ts';
import { gatherInbox } from '../inbox/inbox.ts';
import { rollbackForUndo } from '../inbox/recovery.ts';
import {
  type FreshnessReading,
  hasSettledStore,
  readFreshness,
  type Snapshot,
  takeSnapshot,
} from '../inbox/snapshot.ts';
import { readSystemItems } from '../inbox/systems.ts';
import { carryOut, changeReport, requireApproval } from './changes.ts';
import { reportFindings } from './findings.ts';
import { type Options, repoFrom, requireWritable } from './options.ts';
import { type ExitCode, print, printJson, say } from './output.ts';
import { recoverIn } from './recover-first.ts';
import { sessionFrom } from './session.ts';

async function readAll(options: Options): Promise<[Snapshot, FreshnessReading]> {
  const { repo, builder } = await sessionFrom(options);
  const snapshot = await takeSnapshot(repo);
  return [snapshot, hasSettledStore(snapshot) ? await readFreshness(snapshot, builder) : undefined];
}

export async function status(options: Options): Promise<ExitCode> {
  const [snapshot, freshness] = await readAll(options);
  const ofSystems = await readSystemItems(snapshot.repo);
  const inbox = await gatherInbox(snapshot, freshness, () => ofSystems);
  const items = inbox.map(({ system, title, urgency, command }) => ({ system, title, urgency, command }));
  if (options.json) printJson({ items });
  else if (items.length === 0) print(['Nothing needs you.']);
  else
    print(
      items.map((item) => `${item.urgency.padEnd(6)}  ${item.system.padEnd(11)}  ${item.title}  (${item.command})`),
    );
  return items.some(({ urgency }) => urgency !== 'low') ? 1 : 0;
}

export async function check(options: Options): Promise<ExitCode> {
  const { checkAll } = await import('../inbox/checks.ts');
  return reportFindings(await checkAll(...(await readAll(options))), options);
}

export async function doctor(options: Options): Promise<ExitCode> {
  const { diagnose } = await import('../inbox/checks.ts');
  return reportFindings(await diagnose(await takeSnapshot(await repoFrom(options)), options.repo), options);
}

export async function setup(options: Options): Promise<ExitCode> {
  const repo = await repoFrom(options);
  const set = await planSetup(repo, options.only);
  if (set.changes.length === 0) say('Everything is set up already.');
  else {
    await requireApproval(set, options);
    await carryOut(repo, set, options);
    const files = changesOf(set, 'file').map(({ path }) => path);
    if (!options.dryRun)
      say(`Set up.${files.length > 0 ? ` Commit ${files.join(', ')}; each clone runs \`tend setup\` once.` : ''}`);
  }
  if (options.json) printJson(changeReport(set, options));
  return 0;
}

export async function undo(options: Options): Promise<ExitCode> {
  const repo = await repoFrom(options);
  if (options.list) {
    const undoable = listUndoable(repo);
    if (options.json) printJson({ undoable });
    else print(undoable.map(({ time, title }) => `${time}  ${title}`));
    if (undoable.length === 0) say('Nothing to undo.');
    return 0;
  }
  requireWritable(options);
  // Rolling back an interrupted change takes back the latest thing that tend did, so it is the undo that was asked for.
  const made = (await recoverIn(repo, options)).findLast(({ isStep }) => isStep);
  const rollback = options.dryRun ? await rollbackForUndo(repo) : made;
  if (rollback && !options.skip) {
    if (options.dryRun) await carryOut(repo, rollback.set, options);
    if (options.json) printJson(changeReport(rollback.set, options));
    return 0;
  }
  if (options.skip) {
    const skipped = options.dryRun ? listUndoable(repo)[0]?.title : await skipUndo(repo);
    if (skipped === undefined) throw refusal('Nothing to undo.');
    if (options.json) printJson({ skipped, applied: !options.dryRun });
    say(`${options.dryRun ? 'Would pass' : 'Passed'} over: ${skipped}.`);
    return 0;
  }
  const set = await planLatestUndo(repo).catch((error: unknown) => {
    const canSkip = error instanceof TendError && error.rule === CANNOT_UNDO;
    throw canSkip ? refusal(`${error.message} \`tend undo --skip\` passes over it.`) : error;
  });
  await carryOut(repo, set, options);
  if (options.json) printJson(changeReport(set, options));
  if (!options.dryRun) say(`Undid: ${set.title}.`);
  return 0;
}
