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

/** Returns the body of the commit that blocked a requirement, or else what its status says after "Blocked". */
export function whyBlocked({ history, project }: Planning, requirement: ParsedRequirement): string {
  const subjectOf = (message: string): string => message.split('\n', 1)[0] ?? '';
  const marked = `: mark ${requirement.id} `;
  const { message = '' } =
    entriesOf(history, project).find(({ commit }) => subjectOf(commit.message).includes(marked))?.commit ?? {};
  const logged = subjectOf(message).endsWith(`${marked}blocked`) ? bodyOf(message) : '';
  const written = statementsOf(requirement).map(({ text }) => /blocked[\s*:(—–-]+(.*?)\)?$/i.exec(text)?.[1]);
  return logged || (written.find(Boolean) ?? '');
}

export const blockedRequirements = (planning: Planning): Blocked[] =>
  parseRequirements(docOf(planning.sources.requirements))
    .filter(({ status }) => status === 'blocked')
    .map((requirement) => ({ id: requirement.id, reason: whyBlocked(planning, requirement) }));

export const describeBlocked = ({ id, reason }: Blocked): string =>
  reason ? `${id} is blocked: ${collapseSpace(reason)}` : `${id} is blocked, and no reason was given`;
