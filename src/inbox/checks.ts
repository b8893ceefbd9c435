import { attempt, orProblem, TendError } from '../base/errors.ts';
import { type Finding, findingFrom } from '../base/findings.ts';
import { readSettings, SETTINGS_FILE } from '../base/settings.ts';
import { checkMcpSettings } from '../engine/agents/mcp-settings.ts';
import { checkFreshness, checkStore } from '../engine/annotations/check.ts';
import { checkDriver } from '../engine/annotations/driver/setup.ts';
import { DEFAULT_STORE } from '../engine/annotations/store/location.ts';
import { diagnoseFactory } from '../engine/factory/setup/doctor.ts';
import { checkLogins } from '../fault/devices/inventory.ts';
import { checkLibrary } from '../ia/checks/library.ts';
import { loadLibrary } from '../ia/files/library.ts';
import { PUBLISHED } from '../ia/files/places.ts';
import { Reader } from '../ia/files/reader.ts';
import { DEFAULT_VAULT } from '../kb/places.ts';
import { readContext } from './context.ts';
import { checkKb } from './kb.ts';
import { readPlan } from './plan.ts';
import { draftFindings, interruptionFindings, lockFindings } from './recovery.ts';
import { type FreshnessReading, hasStore, type Snapshot } from './snapshot.ts';

function unreadable({ problem }: Snapshot): Finding[] {
  return problem ? [findingFrom(problem, DEFAULT_STORE)] : [];
}

/** What is wrong with the files. */
export async function checkAll(snapshot: Snapshot, freshness: FreshnessReading): Promise<Finding[]> {
  const { root } = snapshot.repo;
  const ofCode =
    freshness instanceof TendError ? [findingFrom(freshness, DEFAULT_STORE)] : freshness && checkFreshness(freshness);
  const ofNotes = snapshot.working ? [...checkStore(snapshot.working), ...(ofCode ?? [])] : unreadable(snapshot);
  // Drafts are unfinished by nature, and are not in git, so CI would disagree.
  const ofArtifacts = checkLibrary(loadLibrary(new Reader(root), [PUBLISHED]), true);
  const [plan, context] = [await readPlan(root), await readContext(root)];
  const [settings, ofKb] = [attempt(() => readSettings(root)), await orProblem(checkKb(root))];
  return [
    ...(await interruptionFindings(snapshot.repo)),
    ...ofNotes,
    ...context.findings,
    ...context.audit.findings,
    ...ofArtifacts,
    ...(ofKb instanceof TendError ? [findingFrom(ofKb, DEFAULT_VAULT)] : ofKb),
    ...(plan.plannings.some(({ project }) => project.kind === 'foreign') ? [] : plan.findings),
    ...(settings instanceof TendError ? [findingFrom(settings, SETTINGS_FILE)] : []),
  ];
}

/** What is wrong with this clone's set-up. `named` is its repository on the forge. */
export async function diagnose(snapshot: Snapshot, named?: string): Promise<Finding[]> {
  const hasNoPath =
    snapshot.problem?.rule === 'outside-repository' || snapshot.problem?.place?.file.endsWith('config.json');
  const { root } = snapshot.repo;
  const settings = attempt(() => readSettings(root));
  return [
    ...(await interruptionFindings(snapshot.repo)),
    ...lockFindings(snapshot.repo),
    ...draftFindings(snapshot.repo),
    ...(settings instanceof TendError ? [findingFrom(settings, SETTINGS_FILE)] : await checkLogins(settings, root)),
    ...unreadable(snapshot),
    ...(hasNoPath ? [] : await checkDriver(snapshot.repo)),
    ...(hasStore(snapshot) ? checkMcpSettings(snapshot.repo) : []),
    ...(settings instanceof TendError
      ? []
      : await diagnoseFactory({ repo: snapshot.repo, named }, Boolean(named ?? settings.factory))),
  ];
}
