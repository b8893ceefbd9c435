import { refusal, TendError } from '../../base/errors.ts';
import { sameWord } from '../../base/text.ts';
import type { Factory } from '../connection.ts';
import type { Comment, Issue, IssueEvent, Label, User } from '../forge/shapes.ts';
import type { FactorySettings } from '../settings.ts';
import { issueOfPull, type PullThread, readPullThread } from './pull.ts';
import { latestPullOf } from './records.ts';

/** This tells the bot and trusted people from everyone else. */
export interface People {
  isBot(user: User): boolean;
  /** Returns whether this person may start runs and write specs. The bot is never trusted. */
  isTrusted(user: User): boolean;
  /** This says why write access is not enough to be trusted in this repository. */
  restriction?: string;
}

/** The thread is everything that the factory knows about an issue. */
export interface Thread {
  issue: Issue;
  /** Comments are oldest first. */
  comments: Comment[];
  events: IssueEvent[];
  people: People;
  /** This is the latest build's pull request, while it and the issue are open. */
  pullThread?: PullThread;
}

export function peopleOf(writers: User[], bot: User | undefined, { trusted, ignored }: FactorySettings): People {
  const isOn = (list: (string | number)[], { id, login }: User): boolean =>
    list.some((entry) => (typeof entry === 'number' ? entry === id : sameWord(entry, login)));
  const ids = new Set(writers.map(({ id }) => id));
  const isBot = ({ id }: User): boolean => id === bot?.id;
  return {
    isBot,
    isTrusted: (user) => !isBot(user) && !isOn(ignored, user) && (ids.has(user.id) || isOn(trusted, user)),
  };
}

export const READ_ONLY_TEAM =
  'a team has only read access to this repository, and the forge does not say who is in it, so only factory.trusted counts';

export async function readPeople({ forge, bot, settings }: Factory): Promise<People> {
  if (await forge.hasReadOnlyTeam()) return { ...peopleOf([], bot, settings), restriction: READ_ONLY_TEAM };
  return peopleOf(await forge.writers(), bot, settings);
}

/** Returns whether the factory reads this user's comments. */
export const isBotOrTrusted = (people: People, user: User): boolean => people.isBot(user) || people.isTrusted(user);

export const whyNotTrusted = ({ restriction }: People, { login }: User): string =>
  `${login} is not trusted${restriction ? `: ${restriction}` : ''}`;

export async function readThread(factory: Factory, number: number, people?: People): Promise<Thread> {
  const { forge } = factory;
  const issue = await forge.issue(number);
  // Events are read before comments, so that no comment older than the latest event is missing.
  const events = (await forge.timeline(number)).filter(({ type }) => type !== 'comment');
  const thread = {
    issue,
    events,
    comments: await forge.comments(number),
    people: people ?? (await readPeople(factory)),
  };
  const pull = issue.state === 'open' ? latestPullOf(thread) : undefined;
  const pullThread = pull === undefined ? undefined : await readPullThread(forge, pull);
  return pullThread && issueOfPull(pullThread.pull) === number ? { ...thread, pullThread } : thread;
}

export const labelOn = ({ labels }: Issue, name: string): Label | undefined =>
  labels.find((label) => sameWord(label.name, name));

/** Returns the id of the latest comment or event on the issue. */
export const latestIn = ({ comments, events }: Thread): number =>
  Math.max(comments.at(-1)?.id ?? 0, events.at(-1)?.id ?? 0);

export function requireIssue({ issue }: Thread): void {
  if (issue.pull_request) throw new TendError(`#${issue.number} is a pull request. Name its issue.`);
}

export function requireOpenIssue(thread: Thread): void {
  requireIssue(thread);
  if (thread.issue.state !== 'open') throw refusal(`#${thread.issue.number} is closed. Reopen it first.`);
}
