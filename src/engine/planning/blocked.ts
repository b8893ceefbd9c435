import { collapseSpace } from '../../base/text.ts';
import { bodyOf } from './blocks.ts';
import { type ParsedRequirement, parseRequirements, statementsOf } from './documents/requirements.ts';
import { entriesOf } from './history.ts';
import { docOf, type Planning } from './reading.ts';

export interface Blocked {
  id: string;
  /** The reason is empty if nobody gave one. */
  reason: string;
}

/** Returns the message of the latest commit that set this requirement's status and was not undone. */
function latestMarking({ history, project }: Planning, id: string): string {
  let undone = 0;
  for (const { commit } of entriesOf(history, project)) {
    const [subject = ''] = commit.message.split('\n', 1);
    if (!subject.includes(`: mark ${id} `)) continue;
    if (subject.startsWith('revert:')) undone++;
    else if (undone-- === 0) return commit.message;
  }
  return '';
}

/** Returns the body of the commit that blocked a requirement, or else what its status says after "Blocked". */
export function whyBlocked(planning: Planning, requirement: ParsedRequirement): string {
  const message = latestMarking(planning, requirement.id);
  const logged = /^.* blocked\n/.test(message) ? bodyOf(message) : '';
  const written = statementsOf(requirement)
    .map(({ text }) => /blocked[\s*_:—–-]*(.*)/i.exec(text)?.[1])
    .find(Boolean);
  return logged || (written?.replace(/^\(([^()]*)\)$/, '$1') ?? '');
}

export const blockedRequirements = (planning: Planning): Blocked[] =>
  parseRequirements(docOf(planning.sources.requirements))
    .filter(({ status }) => status === 'blocked')
    .map((requirement) => ({ id: requirement.id, reason: whyBlocked(planning, requirement) }));

export const describeBlocked = ({ id, reason }: Blocked): string =>
  reason ? `${id} is blocked: ${collapseSpace(reason)}` : `${id} is blocked, and no reason was given`;
