import { join } from 'node:path';
import { attempt, isExpected, orUndefined, TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import type { Destination } from '../../base/inbox-item.ts';
import { plural, shellQuote } from '../../base/text.ts';
import type { FaultsSnapshot } from '../../fault/inbox.ts';
import { logFileOf } from '../../fault/places.ts';
import { localUser } from '../../fault/state/answers.ts';
import { whyNotApprovable } from '../../fault/state/approval-rules.ts';
import { type Briefing, briefingOf, faultOf } from '../../fault/state/briefing.ts';
import { keepVault } from '../../fault/state/calendar.ts';
import { requestKey } from '../../fault/state/forwarding.ts';
import type { Approval } from '../../fault/state/journal.ts';
import { type Session, type State, stateOf } from '../../fault/state/session.ts';
import { DEFAULT_VAULT } from '../../kb/places.ts';
import type { TextField } from '../../ui/input/text-field.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import type { PaneStore } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import { type Line, span } from '../../ui/text/line.ts';
import { hasAllWords } from '../../ui/text/matches.ts';
import { ScreenStore } from '../screen-store.ts';
import type { Copyable, Typing, Workbench } from '../workbench.ts';
import { approvalTyping } from './deciding.ts';
import { LogFilter } from './log-filter.ts';
import { type LogOptions, LogView } from './log-view.ts';
import { SeenRows } from './seen-rows.ts';
import { sessionSummary } from './texts.ts';

type PaneName = 'list' | 'log' | 'approval';

/** Another agent's request has no digest. */
type RequestId = Pick<Approval, 'id'> & Partial<Pick<Approval, 'digest'>>;

/** A decision is for the request that was shown when it was begun, whatever has happened since. */
export interface PendingDecision {
  session: Session;
  approval: RequestId;
  field: TextField;
}

/** The filter does not look into a log that is larger than this. */
const MAX_FILTERED_BYTES = 1024 * 1024;

export class FaultsStore extends ScreenStore<PaneName> {
  override readonly actsElsewhere = true;
  snapshot: FaultsSnapshot;
  isZoomed = false;
  /** The configuration's diffs are shown in place of the log. */
  showsDiffs = false;
  /** This log file is shown in place of the sessions. */
  file: string | undefined;
  approving: PendingDecision | undefined;
  log: LogView | undefined;
  /** This is the reason why the log cannot be shown. */
  logProblem: string | undefined;
  seenRows = new SeenRows('');
  /** These answers were last typed to send an alert. */
  lastSent: string[] | undefined;
  readonly options: LogOptions = { wraps: true, isFolded: true, search: '' };
  readonly steps = new Scroller();
  readonly holds = new Scroller();
  readonly diffs = new Scroller();
  /** The cursor stays on its session's id, so that no arrival can change which session a key acts on. */
  readonly list: ListStore<{ id: string }> = new ListStore(this, {
    items: (filter) => this.sessionRows(filter),
    idOf: ({ id }) => id,
    nameOf: ({ id }) => id,
    onSelect: () => this.openSelection(),
  });
  private briefed: { inputs: unknown[]; briefing: Briefing | undefined } | undefined;
  private readonly logFilter = new LogFilter(
    (id) => this.textOfSession(id),
    () => this.list.reload(),
  );

  constructor(workbench: Workbench, snapshot: FaultsSnapshot) {
    super(workbench, 'list');
    this.snapshot = snapshot;
  }

  get session(): Session | undefined {
    const { selected } = this.list;
    return selected && !this.file ? this.sessionWith(selected.id) : undefined;
  }

  get sessionState(): State | undefined {
    const { session } = this;
    return session && stateOf(session, Date.now());
  }

  /** This is the request of the selected session. */
  get approval(): RequestId | undefined {
    const { session } = this;
    if (!session || this.sessionState !== 'waiting') return undefined;
    return session.history ? session.history.pending?.approval : { id: requestKey(session) };
  }

  /** It is worked out at most once a second, because it reads the device's other sessions. */
  get briefing(): Briefing | undefined {
    const { session, snapshot, briefed } = this;
    const vault = this.workbench.disk.kb.snapshot?.vault;
    // The KB screen may have been opened on another vault than the one that sessions use.
    if (vault && !(vault instanceof TendError) && vault.place.folder === DEFAULT_VAULT)
      keepVault(snapshot.sessionIndex.store, vault);
    const inputs = [session, snapshot, Math.floor(Date.now() / 1000)];
    if (!inputs.every((input, at) => input === briefed?.inputs[at]))
      this.briefed = { inputs, briefing: session && briefingOf(snapshot.sessionIndex, session, Date.now()) };
    return this.briefed?.briefing;
  }

  /** This says why the person at this screen cannot approve the selected request now. */
  get obstacle(): string | undefined {
    const { session, snapshot } = this;
    const answer = { by: localUser(), via: 'screen', at: Date.now() } as const;
    const obstacle = attempt(() => whyNotApprovable(snapshot.sessionIndex.store, session?.history, answer));
    return obstacle instanceof TendError ? obstacle.message : obstacle;
  }

  get isShowingDiffs(): boolean {
    return this.showsDiffs && Boolean(this.session?.history?.diffs.length);
  }

  get isEmpty(): boolean {
    return this.list.items.length === 0 && !this.list.query && !this.file && this.snapshot.holds.length === 0;
  }

  paneOrder(): PaneName[] {
    if (this.isEmpty) return [];
    if (this.file || this.isZoomed || this.isShowingDiffs) return ['log'];
    return this.sessionState === 'waiting' ? ['list', 'approval', 'log'] : ['list', 'log'];
  }

  paneStore(name: PaneName): PaneStore | undefined {
    if (name === 'log' && this.isShowingDiffs) return this.diffs;
    return name === 'approval' ? this.seenRows.scroller : this[name];
  }

  sessionWith(id: string): Session | undefined {
    const { current, sessionIndex } = this.snapshot;
    return current.find((session) => session.id === id) ?? sessionIndex.session(id);
  }

  /** Shows the sessions with no filter, and selects this one if it is given. */
  select(id?: string): void {
    this.list.setQuery('');
    this.list.selectWhere((row) => row.id === id);
    this.showSessions();
  }

  showSessions(): void {
    if (this.file) this.options.wraps = true;
    this.file = undefined;
    this.isZoomed = false;
    this.showsDiffs = false;
    this.openSelection();
    this.setFocus('list');
  }

  showFile(path: string): void {
    this.options.wraps = false;
    this.file = path;
    this.openSelection();
    this.setFocus('log');
  }

  toggleZoom(): void {
    this.isZoomed = !this.isZoomed;
    this.setFocus('log');
  }

  toggleDiffs(): void {
    this.showsDiffs = !this.isShowingDiffs;
    this.diffs.move('first');
    this.setFocus(this.showsDiffs ? 'log' : 'list');
  }

  toggleOption(name: 'wraps' | 'isFolded'): void {
    this.options[name] = !this.options[name];
    this.log?.redraw();
  }

  setApproving(approving: PendingDecision | undefined): void {
    this.approving = approving;
    this.isZoomed = false;
    this.showsDiffs = false;
    this.setFocus(approving ? 'approval' : 'list');
  }

  override arrive(destination: Destination): void {
    if (destination.to === 'faults') this.select(destination.place);
    if (destination.to === 'log') this.showFile(destination.path);
  }

  override tick(): void {
    this.openSelection();
    super.tick();
  }

  override copyables(): Copyable[] {
    const { session, file } = this;
    return [
      { label: 'Commands to send', text: this.briefing?.sections[0]?.commands.join('\n') },
      { label: 'Path', text: file ?? session?.file },
      { label: 'Command', text: session && `tend fault show ${shellQuote(session.id)}` },
    ];
  }

  protected override ownTyping(): Typing | undefined {
    return approvalTyping(this);
  }

  protected override liveStamp(): string {
    const { sessionState: state, session, log } = this;
    const second = (state === 'waiting' || state === 'running') && Math.floor(Date.now() / 1000);
    // Another agent's steps are read from its log.
    return `${second} ${state} ${session && log?.reader.file.stamp} ${this.logProblem}`;
  }

  protected inputs(): unknown[] {
    return [this.workbench.disk.faults.snapshot];
  }

  protected reload(): void {
    this.snapshot = this.workbench.disk.faults.snapshot ?? this.snapshot;
    this.list.reload();
    this.openSelection();
  }

  protected summary(): Line {
    const { session, snapshot, list, file } = this;
    if (this.logFilter.isSearching) return [span('Searching the logs…', 'dim')];
    if (session) return sessionSummary(snapshot.sessionIndex.store, session, snapshot.requests.size, Date.now());
    return list.items.length > 0 && !file ? [span(plural(list.items.length, 'session'), 'dim')] : [];
  }

  private logPathOf(id: string): string {
    return join(this.snapshot.sessionIndex.store.root, logFileOf(id));
  }

  private sessionRows(filter: string): { id: string }[] {
    const { current, logged } = this.snapshot;
    const currentIds = new Set(current.map(({ id }) => id));
    const finished = logged.filter((id) => !currentIds.has(id));
    const running = [...currentIds].filter((id) => !filter || hasAllWords(this.textOfSession(id), filter));
    return [...running, ...this.logFilter.matchesAmong(finished, filter)].map((id) => ({ id }));
  }

  private textOfSession(id: string): string {
    const session = this.sessionWith(id);
    const facts = session ? [stateOf(session, Date.now()), session.incidentId, faultOf(session)] : [];
    return [id, ...facts, orUndefined(() => readText(this.logPathOf(id), id, MAX_FILTERED_BYTES))].join('\n');
  }

  /** Opens the log of the selection, or looks at it again, and starts counting anew if another request is shown. */
  private openSelection(): void {
    const { selected } = this.list;
    this.snapshot.sessionIndex.watched = selected?.id;
    const requestId = this.approval?.id ?? selected?.id ?? '';
    if (this.seenRows.requestId !== requestId) {
      this.seenRows = new SeenRows(requestId);
      this.changed();
    }
    if (this.focus === 'approval' && this.sessionState !== 'waiting') this.setFocus('list');
    const path = this.file ?? (selected && this.logPathOf(selected.id));
    this.logProblem = undefined;
    try {
      if (this.log?.path !== path) {
        this.log?.reader.file.close();
        this.log = undefined;
        this.log = path ? new LogView(path, this.options) : undefined;
      }
      this.log?.refresh();
    } catch (error) {
      if (!isExpected(error)) throw error;
      this.log?.reader.file.close();
      this.log = undefined;
      this.logProblem = error.message;
    }
  }
}
