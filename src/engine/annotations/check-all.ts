import { attemptAsync, TendError } from '../../base/errors.ts';
import { type Finding, findingFrom } from '../../base/findings.ts';
import type { Repo } from '../../base/git/repo.ts';
import { readGitState } from '../../base/git/state.ts';
import type { Context } from '../../base/operations/context.ts';
import { checkFreshness, checkStore } from './check.ts';
import { checkDriver } from './driver/setup.ts';
import { judge } from './freshness/judge.ts';
import { sessionOf } from './session.ts';
import { DEFAULT_STORE } from './store/location.ts';
import { loadStore } from './working-store.ts';

export async function checkAnnotations(context: Context): Promise<Finding[]> {
  const session = await sessionOf(context);
  const working = await attemptAsync(session.store());
  if (working instanceof TendError) return [findingFrom(working, DEFAULT_STORE)];
  // During a merge conflict the code is about to change, so a freshness check would be meaningless.
  if (working.text === undefined || working.unwritten || working.git.unmerged.length > 0) return checkStore(working);
  const catalog = await attemptAsync(session.builder.build().then((graph) => judge(working, graph)));
  return [
    ...checkStore(working),
    ...(catalog instanceof TendError ? [findingFrom(catalog, DEFAULT_STORE)] : checkFreshness(catalog)),
  ];
}

export async function diagnoseAnnotations(repo: Repo): Promise<Finding[]> {
  const working = await attemptAsync(loadStore(repo, await readGitState(repo)));
  if (!(working instanceof TendError)) return checkDriver(repo);
  const hasNoPath = working.rule === 'outside-repository' || working.place?.file.endsWith('config.json');
  return [findingFrom(working, DEFAULT_STORE), ...(hasNoPath ? [] : await checkDriver(repo))];
}
