import { host } from '../../base/host.ts';
import { sameWord } from '../../base/text.ts';
import type { Comment, IssueEvent, User } from '../forge/shapes.ts';
import type { FactorySettings } from '../settings.ts';
import { readLines } from './lines.ts';
import { type Phase, recordIn, recordsOf } from './records.ts';
import { labelOn, type Thread, whyNotTrusted } from './thread.ts';

/** The labels that an issue is opened with are stamped within this of it. */
const OPENING_MS = 1000;
/** An older request may be from before the factory, when its label meant something else. */
const MAX_AGE_DAYS = 7;

export interface Trigger {
  /** As a run record has it. */
  id: string;
  kind: Phase | 'help';
  /** Its place among the ids of the thread's comments and events. */
  position: number;
  at: number;
  /** What was written with the command. */
  guidance?: string;
  force?: boolean;
  /** The hash of the spec that the person approved, or its start. */
  spec?: string;
}

export interface Triggers {
  /** Oldest first. */
  pending: Trigger[];
  /** For the log: what would have been a trigger, and why it is none. */
  ignored: string[];
}

export const helpMark = (trigger: string): string => `<!-- tend:help ${trigger} -->`;

export const helpedIn = (body: string): string | undefined => /^<!-- tend:help (\S+) -->/m.exec(body)?.[1];

/** The first command of a comment. */
export function commandIn(
  body: string,
  word: string,
): Pick<Trigger, 'kind' | 'guidance' | 'force' | 'spec'> | undefined {
  const { lines } = readLines(body);
  const wordsOf = (text: string): string[] => text.trim().split(/\s+/);
  const found = lines.find(({ text, isLive }) => {
    const [first = '', verb] = isLive ? wordsOf(text) : [];
    return verb !== undefined && sameWord(first, word);
  });
  if (!found) return undefined;
  const [, typed = '', ...rest] = wordsOf(found.text);
  const verb = typed.toLowerCase().replace(/[.,:;!]$/, '');
  // A phone turns two hyphens into a dash.
  const flag = /(?<!\S)(?:--|[–—])(?:(force)(?!\S)|spec(?:[ =](\S+)|$))/gi;
  const flags = [...rest.join(' ').matchAll(flag)];
  const spec = flags.find(([, force]) => !force);
  const guidance = lines.map((line) => (line === found ? rest.join(' ').replace(flag, '') : line.text)).join('\n');
  return {
    kind: verb === 'plan' || verb === 'build' ? verb : 'help',
    guidance: guidance.trim(),
    force: flags.some(([, force]) => force),
    spec: spec && (spec[2] ?? '').toLowerCase(),
  };
}

/** Goes through what happened, in order, and keeps the requests that still stand. */
class Replay {
  asked: Trigger[] = [];
  readonly ignored: { position: number; why: string }[] = [];
  private readonly thread: Thread;
  private readonly settings: FactorySettings;
  private readonly labelings: IssueEvent[];
  private readonly takenOff = new Set<number>();
  private isOpen = true;
  private isDiscussed = false;

  constructor(thread: Thread, settings: FactorySettings) {
    this.thread = thread;
    this.settings = settings;
    const { issue, comments, events } = thread;
    // A label with no event came with the issue, on a forge that logs none for those.
    const unlogged = issue.labels
      .filter(({ name }) => !events.some(({ label }) => label?.name === name))
      .map((label): IssueEvent => ({ ...issue, id: 0, type: 'label', body: '1', label }));
    this.labelings = [...unlogged, ...events].filter(({ type, body }) => type === 'label' && body === '1');
    for (const step of [...unlogged, ...events, ...comments].sort((a, b) => a.id - b.id))
      if ('type' in step) this.takeEvent(step);
      else this.takeComment(step);
  }

  /** An issue that is opened with both labels only plans. */
  private cameWithBoth(buildEvent: number): boolean {
    const { issue, comments } = this.thread;
    const opening = this.labelings.filter(
      ({ id, created_at: at }) => at - issue.created_at <= OPENING_MS && id < (comments[0]?.id ?? Infinity),
    );
    return (
      opening.some(({ id }) => id === buildEvent) &&
      opening.some(({ label }) => sameWord(label?.name ?? '', this.settings.labels.plan))
    );
  }

  private drop(isGone: (trigger: Trigger) => boolean): void {
    this.asked = this.asked.filter((trigger) => !isGone(trigger));
  }

  private ask(user: User, trigger: Trigger, objection?: string): void {
    const { isBot, isTrusted } = this.thread.people;
    if (isBot(user) || !this.isOpen) return;
    const why = isTrusted(user) ? objection : whyNotTrusted(this.thread.people, user);
    if (why) this.ignored.push({ position: trigger.position, why: `${trigger.id} starts nothing: ${why}` });
    else this.asked.push(trigger);
  }

  private takeEvent({ id, type, user, body, label, created_at: at }: IssueEvent): void {
    if (type === 'close' || type === 'reopen') [this.isOpen, this.asked] = [type === 'reopen', []];
    const kind = (['plan', 'build'] as const).find((each) => label && sameWord(label.name, this.settings.labels[each]));
    if (type !== 'label' || !kind) return;
    if (kind === 'plan') this.isDiscussed = body === '1';
    if (body === '1' && !(kind === 'build' && this.cameWithBoth(id)))
      this.ask(user, { id: id ? `label:${id}` : 'opened', kind, position: id, at });
    if (body === '1') return;
    const isOfLabel = (trigger: Trigger): boolean =>
      trigger.kind === kind && (kind === 'plan' || !trigger.id.startsWith('comment:'));
    // The bot takes the label off as a build starts. Anyone else takes the request back.
    if (!this.thread.people.isBot(user)) this.drop(isOfLabel);
    else for (const { position } of this.asked.filter(isOfLabel)) this.takenOff.add(position);
  }

  private takeComment({ id, user, body, created_at: at, updated_at }: Comment): void {
    // A plan takes off a build label that asked for nothing.
    if (this.thread.people.isBot(user) && recordIn(body)?.phase === 'plan')
      this.drop(({ position }) => this.takenOff.has(position));
    const command = commandIn(body, this.settings.command);
    if (!command && !this.isDiscussed) return;
    // Anyone who can write may edit anyone's comment, and the forge does not say who did.
    const edited = command && updated_at > at ? 'it was edited, so write the command again' : undefined;
    const objection = recordIn(body) ? "it is another bot's" : edited;
    this.ask(user, { id: `comment:${id}`, kind: 'plan', position: id, at, ...command }, objection);
  }
}

/** Every start finds its work this way, from the thread alone, so that a redelivered event or a restart adds none. */
export function triggersOf(thread: Thread, settings: FactorySettings, now = host().now()): Triggers {
  const { issue, comments, people } = thread;
  if (issue.state !== 'open' || issue.pull_request) return { pending: [], ignored: [] };
  const { asked, ignored } = new Replay(thread, settings);
  const records = recordsOf(thread);
  const replies = comments.filter(({ user }) => people.isBot(user));
  const helped = new Set(replies.flatMap(({ body }) => helpedIn(body) ?? []));
  // The original's replies have no record, and answer all that came before them.
  const unrecorded = replies.findLast(({ body }) => !body.includes('<!-- tend:'))?.id ?? -1;
  const seenBy = (kind: Phase): number =>
    records
      .filter(({ phase }) => phase === kind)
      .reduce(
        (most, { seen, trigger }) =>
          Math.max(most, seen ?? Number(/^(?:comment|label):(\d+)$/.exec(trigger)?.[1] ?? 0)),
        unrecorded,
      );
  const seen = { plan: seenBy('plan'), build: seenBy('build'), help: unrecorded };
  const answered = new Set([...helped, ...records.map(({ trigger }) => trigger)]);
  const open = asked.filter(({ id, kind, position }) => position > seen[kind] && !answered.has(id));
  const isOld = ({ at }: Trigger): boolean => now - at > MAX_AGE_DAYS * 86_400_000;
  return {
    pending: open.filter((trigger) => !isOld(trigger)),
    ignored: [
      ...ignored.filter(({ position }) => position > (replies.at(-1)?.id ?? -1)).map(({ why }) => why),
      ...open.filter(isOld).map(({ id }) => `${id} starts nothing: it is over ${MAX_AGE_DAYS} days old`),
    ],
  };
}

/** The oldest request goes first, together with the later ones of its kind. */
export function nextTrigger(pending: Trigger[]): Trigger | undefined {
  const [first] = pending;
  return first?.kind === 'help' ? first : pending.findLast(({ kind }) => kind === first?.kind);
}

/** Whether the factory may have, or have had, anything to do with the issue. */
export function isInvolved({ issue, comments, people }: Omit<Thread, 'events'>, settings: FactorySettings): boolean {
  return (
    !issue.pull_request &&
    (Object.values(settings.labels).some((name) => labelOn(issue, name)) ||
      comments.some(({ user, body }) => people.isBot(user) || commandIn(body, settings.command)))
  );
}
