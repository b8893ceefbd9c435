import { type Finding, findingFrom } from '../base/findings.ts';
import { checkStore } from '../engine/annotations/check.ts';
import { checkDriver } from '../engine/annotations/driver/setup.ts';
import { DEFAULT_STORE } from '../engine/annotations/store/location.ts';
import type { Snapshot } from './snapshot.ts';

function unreadable({ problem }: Snapshot): Finding[] {
  return problem ? [findingFrom(problem, DEFAULT_STORE)] : [];
}

/** What is wrong with the files. */
export function checkAll(snapshot: Snapshot): Finding[] {
  return snapshot.working ? checkStore(snapshot.working) : unreadable(snapshot);
}

/** What is wrong with this clone's set-up. */
export async function diagnose(snapshot: Snapshot): Promise<Finding[]> {
  const hasNoPath =
    snapshot.problem?.rule === 'outside-repository' || snapshot.problem?.place?.file.endsWith('config.json');
  return [...unreadable(snapshot), ...(hasNoPath ? [] : await checkDriver(snapshot.repo))];
}
