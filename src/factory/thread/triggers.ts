import { host } from '../../base/host.ts';
import { sameWord } from '../../base/text.ts';
import { DAY_MS } from '../../base/times.ts';
import type { Comment, IssueEvent, User } from '../forge/shapes.ts';
import type { FactorySettings } from '../settings.ts';
import { commandIn, helpTriggerIn, type Trigger, type Triggers } from './commands.ts';
import { EDITED, pullRequests } from './pull-requests.ts';
import { type Phase, recordIn, recordsOf } from './records.ts';
import { labelOn, type Thread, whyNotTrusted } from './thread.ts';

/** The labels that an issue is opened with have timestamps within this long of its creation. */
const OPENING_MS = 1000;
/** Older requests are ignored. They may be from before the factory was set up, when the label meant something else. */
const MAX_AGE_DAYS = 7;

/** Replays a thread's events and comments in order, and keeps the requests that still apply. */
class Replay {
  requests: Trigger[] = [];
  readonly ignored: { position: number; why: string }[] = [];
  private readonly thread: Thread;
  private readonly settings: FactorySettings;
  private readonly labelEvents: IssueEvent[];
  private readonly removedByBot = new Set<number>();
  private isOpen = true;
  private isDiscussed = false;

  constructor(thread: Thread, settings: FactorySettings) {
    this.thread = thread;
    this.settings = settings;
    const { issue, comments, events } = thread;
    // A label with no event was set when the issue was opened, on a forge that does not log those.
    const unlogged = issue.labels
      .filter(({ name }) => !events.some(({ label }) => label?.name === name))
      .map((label): IssueEvent => ({ ...issue, id: 0, type: 'label', body: '1', label }));
    this.labelEvents = [...unlogged, ...events].filter(({ type, body }) => type === 'label' && body === '1');
    for (const step of [...unlogged, ...events, ...comments].sort((a, b) => a.id - b.id))
      if ('type' in step) this.applyEvent(step);
      else this.applyComment(step);
  }

  /** Returns whether this build label came with the plan label when the issue was opened. Such an issue only plans. */
  private cameWithBoth(buildEvent: number): boolean {
    const { issue, comments } = this.thread;
    const opening = this.labelEvents.filter(
      ({ id, created_at: at }) => at - issue.created_at <= OPENING_MS && id < (comments[0]?.id ?? Infinity),
    );
    return (
      opening.some(({ id }) => id === buildEvent) &&
      opening.some(({ label }) => sameWord(label?.name ?? '', this.settings.labels.plan))
    );
  }

  private drop(isGone: (trigger: Trigger) => boolean): void {
    this.requests = this.requests.filter((trigger) => !isGone(trigger));
  }

  private addRequest(user: User, trigger: Trigger, objection?: string): void {
    const { isBot, isTrusted } = this.thread.people;
    if (isBot(user) || !this.isOpen) return;
    const why = isTrusted(user) ? objection : whyNotTrusted(this.thread.people, user);
    if (why) this.ignored.push({ position: trigger.position, why: `${trigger.id} starts nothing: ${why}` });
    else this.requests.push(trigger);
  }

  private applyEvent({ id, type, user, body, label, created_at: at }: IssueEvent): void {
    if (type === 'close' || type === 'reopen') {
      this.isOpen = type === 'reopen';
      this.requests = [];
    }
    const kind = (['plan', 'build'] as const).find((each) => label && sameWord(label.name, this.settings.labels[each]));
    if (type !== 'label' || !kind) return;
    if (kind === 'plan') this.isDiscussed = body === '1';
    if (body === '1' && !(kind === 'build' && this.cameWithBoth(id)))
      this.addRequest(user, { id: id ? `label:${id}` : 'opened', kind, position: id, at });
    if (body === '1') return;
    const isOfLabel = (trigger: Trigger): boolean =>
      trigger.kind === kind && (kind === 'plan' || !trigger.id.startsWith('comment:'));
    // The bot removes the label when a build starts. If anyone else removes it, the request is withdrawn.
    if (!this.thread.people.isBot(user)) this.drop(isOfLabel);
    else for (const { position } of this.requests.filter(isOfLabel)) this.removedByBot.add(position);
  }

  private applyComment({ id, user, body, created_at: at, updated_at }: Comment): void {
    // A plan removes a build label that requested nothing.
    if (this.thread.people.isBot(user) && recordIn(body)?.phase === 'plan')
      this.drop(({ position }) => this.removedByBot.has(position));
    const command = commandIn(body, this.settings.command);
    if (!command && !this.isDiscussed) return;
    // Anyone who can write may edit anyone's comment, and the forge does not say who did.
    const edited = command && updated_at > at ? EDITED : undefined;
    const objection = recordIn(body) ? "it is another bot's" : edited;
    this.addRequest(user, { id: `comment:${id}`, kind: 'plan', position: id, at, ...command }, objection);
  }
}

/**
 * Returns the thread's triggers. All work is found from the thread alone, so a redelivered event or a restart adds
 * none.
 */
export function triggersOf(thread: Thread, settings: FactorySettings, now = host().now()): Triggers {
  const { issue, comments, people } = thread;
  if (issue.state !== 'open' || issue.pull_request) return { pending: [], ignored: [] };
  const { requests, ignored } = new Replay(thread, settings);
  const records = recordsOf(thread);
  const replies = comments.filter(({ user }) => people.isBot(user));
  const helped = new Set(replies.flatMap(({ body }) => helpTriggerIn(body) ?? []));
  // Replies by AI Factory, the original tool, have no record. They answer everything that came before them.
  const unrecorded = replies.findLast(({ body }) => !body.includes('<!-- tend:'))?.id ?? -1;
  const seenBy = (kind: Phase): number =>
    records
      .filter(({ phase }) => phase === kind)
      .reduce(
        (most, { seen, trigger }) =>
          Math.max(most, seen ?? Number(/^(?:comment|label):(\d+)$/.exec(trigger)?.[1] ?? 0)),
        unrecorded,
      );
  const seen = { plan: seenBy('plan'), build: seenBy('build'), fix: seenBy('fix'), help: unrecorded };
  const answered = new Set([...helped, ...records.map(({ trigger }) => trigger)]);
  const onPull = pullRequests(thread, settings);
  const open = [...requests.filter(({ kind, position }) => position > seen[kind]), ...onPull.open]
    .filter(({ id }) => !answered.has(id))
    .sort((a, b) => a.position - b.position);
  const isOld = ({ at }: Trigger): boolean => now - at > MAX_AGE_DAYS * DAY_MS;
  return {
    pending: open.filter((trigger) => !isOld(trigger)),
    ignored: [
      ...ignored.filter(({ position }) => position > (replies.at(-1)?.id ?? -1)).map(({ why }) => why),
      ...onPull.ignored,
      ...open.filter(isOld).map(({ id }) => `${id} starts nothing: it is over ${MAX_AGE_DAYS} days old`),
    ],
  };
}

/** Returns the trigger to answer next. The oldest request goes first, together with the later ones of its kind. */
export function nextTrigger(pending: Trigger[]): Trigger | undefined {
  const [first] = pending;
  return first?.kind === 'help' ? first : pending.findLast(({ kind }) => kind === first?.kind);
}

/** Returns whether the factory may have, or may have had, anything to do with the issue. */
export function isInvolved({ issue, comments, people }: Omit<Thread, 'events'>, settings: FactorySettings): boolean {
  return (
    !issue.pull_request &&
    (Object.values(settings.labels).some((name) => labelOn(issue, name)) ||
      comments.some(({ user, body }) => people.isBot(user) || commandIn(body, settings.command)))
  );
}
