import type { Remote } from '../base/git/remote.ts';
import type { Repo } from '../base/git/repo.ts';
import { replayWarnings } from '../fault/state/past-sessions.ts';
import { SessionIndex } from '../fault/state/session-index.ts';
import { SessionStore } from '../fault/state/store.ts';
import type { PublishRequest } from '../ia/curation/move.ts';
import { planPublish } from '../ia/curation/publish.ts';
import { type Library, memberOf, publishedVersionOf } from '../ia/files/library.ts';

/** Plans a publication, and warns of the recorded sessions that a revision would make go differently. */
export function planReplayedPublish(
  repo: Repo,
  library: Library,
  request: PublishRequest,
  remote: Remote,
  now: Date,
): ReturnType<typeof planPublish> {
  const plan = planPublish(library, request, remote, now);
  const index = new SessionIndex(new SessionStore(repo));
  const replays = plan.result.published.flatMap(({ draft: folder, alert_def_id: id }) => {
    const draft = library.groups.find((group) => group.folder === folder);
    const [before, after] = [draft && publishedVersionOf(library, draft), draft].map(
      (group) => group && memberOf(group, 'RAW')?.workflow,
    );
    return before && after ? replayWarnings(index, id, before, after) : [];
  });
  return { ...plan, warnings: [...replays, ...(plan.warnings ?? [])] };
}
