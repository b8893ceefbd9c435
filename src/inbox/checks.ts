import { TendError } from '../base/errors.ts';
import { type Finding, findingFrom } from '../base/findings.ts';
import { checkMcpSettings } from '../engine/agents/mcp-settings.ts';
import { checkFreshness, checkStore } from '../engine/annotations/check.ts';
import { checkDriver } from '../engine/annotations/driver/setup.ts';
import { DEFAULT_STORE } from '../engine/annotations/store/location.ts';
import { type FreshnessReading, hasStore, type Snapshot } from './snapshot.ts';

function unreadable({ problem }: Snapshot): Finding[] {
  return problem ? [findingFrom(problem, DEFAULT_STORE)] : [];
}

/** What is wrong with the files. */
export function checkAll(snapshot: Snapshot, freshness: FreshnessReading): Finding[] {
  const ofCode =
    freshness instanceof TendError ? [findingFrom(freshness, DEFAULT_STORE)] : freshness && checkFreshness(freshness);
  return snapshot.working ? [...checkStore(snapshot.working), ...(ofCode ?? [])] : unreadable(snapshot);
}

/** What is wrong with this clone's set-up. */
export async function diagnose(snapshot: Snapshot): Promise<Finding[]> {
  const hasNoPath =
    snapshot.problem?.rule === 'outside-repository' || snapshot.problem?.place?.file.endsWith('config.json');
  return [
    ...unreadable(snapshot),
    ...(hasNoPath ? [] : await checkDriver(snapshot.repo)),
    ...(hasStore(snapshot) ? checkMcpSettings(snapshot.repo) : []),
  ];
}
