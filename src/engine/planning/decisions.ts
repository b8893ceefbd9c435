import { refusal, TendError } from '../../base/errors.ts';
import { groupBy } from '../../base/groups.ts';
import type { LoggedDecision } from './models.ts';
import { meansId, namesAmong, qualifiedId } from './record-ids.ts';

/** A block names an earlier decision this way, so that it stays the only one meant after a merge repeats its id. */
export const lastingName = ({ id, decision }: LoggedDecision): string => qualifiedId(id, decision);

/** Returns the name by which a person addresses each decision: its id, qualified if the log has that id twice. */
export function decisionNames(all: LoggedDecision[]): (decision: LoggedDecision) => string {
  return namesAmong(all, ({ id }) => id, lastingName);
}

/** Takes all decisions, newest first, and marks those that a later one rejected or superseded. */
export function withEndings(all: LoggedDecision[]): LoggedDecision[] {
  const endings = groupBy(
    all.filter(({ supersedes, rejects }) => supersedes ?? rejects),
    ({ supersedes, rejects }) => supersedes ?? rejects ?? '',
  );
  if (endings.size === 0) return all;
  const nameOf = decisionNames(all);
  return all.map((decision) => {
    const [ending] = endings.get(lastingName(decision)) ?? endings.get(nameOf(decision)) ?? [];
    return ending ? { ...decision, [ending.supersedes ? 'supersededBy' : 'rejectedBy']: nameOf(ending) } : decision;
  });
}

/** Says why a decision no longer stands, or returns an empty text if it does. */
export function endingOf({ supersededBy, rejectedBy }: LoggedDecision): string {
  if (supersededBy) return `superseded by ${supersededBy}`;
  return rejectedBy ? `rejected by ${rejectedBy}` : '';
}

/** Returns the decision that a person means, which must still stand. */
export function standingDecision(all: LoggedDecision[], typed: string): LoggedDecision {
  const nameOf = decisionNames(all);
  const [found, other] = all.filter(
    (each) => each.id && [each.id, lastingName(each)].some((name) => meansId(typed, name, 'D')),
  );
  if (!found) throw new TendError(`there is no decision ${typed}. \`tend plan log --kind decision\` lists them.`);
  if (other) {
    const both = [found, other].map((each) => `${nameOf(each)} ("${each.decision}")`).join(' and ');
    throw new TendError(`${found.id} is the id of ${both}. Name one of them.`);
  }
  if (endingOf(found)) throw refusal(`${nameOf(found)} is already ${endingOf(found)}.`);
  if (found.rejects)
    throw refusal(`${nameOf(found)} is a rejection. To go back to what it rejected, record that decision again.`);
  return found;
}
