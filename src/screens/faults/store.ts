import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt, isExpected, orUndefined, TendError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import type { Destination } from '../../base/inbox-item.ts';
import { plural, shellQuote } from '../../base/text.ts';
import type { FaultsSnapshot } from '../../fault/inbox.ts';
import { logFileOf } from '../../fault/places.ts';
import { localUser } from '../../fault/state/answers.ts';
import { whyNotApprovable } from '../../fault/state/approval-rules.ts';
import { type Briefing, briefingOf, faultOf, severityOf } from '../../fault/state/briefing.ts';
import { keepVault } from '../../fault/state/calendar.ts';
import { requestKey } from '../../fault/state/forwarding.ts';
import type { Approval } from '../../fault/state/journal.ts';
import { type Session, type State, stateOf } from '../../fault/state/session.ts';
import { DEFAULT_VAULT } from '../../kb/places.ts';
import type { TextField } from '../../ui/input/text-field.ts';
import { ListStore } from '../../ui/stores/list-store.ts';
import type { PaneStore } from '../../ui/stores/pane-store.ts';
import { Scroller } from '../../ui/stores/scroller.ts';
import { type Line, plainOf, span } from '../../ui/text/line.ts';
import { hasAllWords } from '../../ui/text/matches.ts';
import { ScreenStore } from '../screen-store.ts';
import type { Copyable, Typing, Workbench } from '../workbench.ts';
import { approvalTyping } from './deciding.ts';
import { logCopyables } from './log/exporting.ts';
import type { LogHost } from './log/host.ts';
import { positionLine } from './log/texts.ts';
import { type LogOptions, LogView } from './log/view.ts';
import { ReadMarks } from './read-marks.ts';
import { SeenRows } from './seen-rows.ts';
import { SessionFilter } from './session-filter.ts';
import type { SignatureMarks } from './signature-marks.ts';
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

export class FaultsStore extends ScreenStore<PaneName> implements LogHost {
  override readonly actsElsewhere = true;
  snapshot: FaultsSnapshot;
  isZoomed = false;
  /** The configuration's diffs are shown in place of the log. */
  showsDiffs = false;
  /** These logs are shown in place of the sessions. */
  files: string[] | undefined;
  signatures: SignatureMarks | undefined;
  readonly readMarks: ReadMarks;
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
  readonly notes = new Scroller();
  readonly diffs = new Scroller();
  /** The cursor stays on its session's id, so that no arrival can change which session a key acts on. */
  readonly list: ListStore<{ id: string }> = new ListStore(this, {
    items: (filter) => this.sessionRows(filter),
    idOf: ({ id }) => id,
    nameOf: ({ id }) => id,
    onSelect: () => this.openSelection(),
  });
  private markedLibrary: unknown;
  private briefed: { inputs: unknown[]; briefing: Briefing | undefined } | undefined;
  private readonly sessionFilter = new SessionFilter(
    (id) => this.textOfSession(id),
    () => this.list.reload(),
  );

  constructor(workbench: Workbench, snapshot: FaultsSnapshot) {
    super(workbench, 'list');
    this.snapshot = snapshot;
    this.readMarks = new ReadMarks(snapshot.sessionIndex.store, !workbench.readOnly);
  }

  get folder(): string {
    return this.snapshot.sessionIndex.store.root;
  }

  get isLogFocused(): boolean {
    return this.log !== undefined && this.focused === this.log;
  }

  get session(): Session | undefined {
    const { selected } = this.list;
    return selected && !this.files ? this.sessionWith(selected.id) : undefined;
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
    return this.list.items.length === 0 && !this.list.query && !this.files && this.snapshot.holds.length === 0;
  }

  paneOrder(): PaneName[] {
    if (this.isEmpty) return [];
    if (this.files || this.isZoomed || this.isShowingDiffs) return ['log'];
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
    if (this.files) this.options.wraps = true;
    this.files = undefined;
    this.isZoomed = false;
    this.showsDiffs = false;
    this.openSelection();
    this.setFocus('list');
  }

  showFiles(paths: string[]): void {
    this.options.wraps = paths.every((path) => path.endsWith('.md'));
    this.files = paths;
    this.openSelection();
    this.loadSignatures();
    this.setFocus('log');
  }

  /** A session's log opens at its first unread line. */
  override setFocus(name: PaneName): void {
    const { session, log } = this;
    const unread = name === 'log' && this.focus !== 'log' && session ? this.readMarks.firstUnread(session) : undefined;
    if (unread !== undefined && log?.window.isFollowing && !log.isInView(unread))
      log.show({ log: -1, offsets: [unread] });
    super.setFocus(name);
    this.noteRead();
  }

  logOfSession(name: string): string {
    return this.logPathOf(this.snapshot.sessionIndex.find(name, Date.now()).id);
  }

  faultIn(line: string): string | undefined {
    return this.signatures?.ruleFor(line)?.signature.metadata.name;
  }

  onStopped(message: string): void {
    this.workbench.notify(message, 'bad');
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

  setApproving(approving: PendingDecision | undefined): void {
    this.approving = approving;
    this.isZoomed = false;
    this.showsDiffs = false;
    this.setFocus(approving ? 'approval' : 'list');
  }

  override arrive(destination: Destination): void {
    if (destination.to === 'faults') this.select(destination.place);
    if (destination.to === 'log') this.showFiles(destination.paths);
  }

  override tick(): void {
    this.openSelection();
    this.loadSignatures();
    this.noteRead();
    super.tick();
  }

  override copyables(): Copyable[] {
    const { session, files, log } = this;
    return [
      ...(log && this.isLogFocused ? logCopyables(log) : []),
      { label: 'Commands to send', text: this.briefing?.sections[0]?.commands.join('\n') },
      { label: 'Path', text: files?.join(' ') ?? session?.file },
      { label: 'Command', text: session && `tend fault show ${shellQuote(session.id)}` },
    ];
  }

  protected override ownTyping(): Typing | undefined {
    return approvalTyping(this);
  }

  protected override liveStamp(): string {
    const { sessionState: state, session, log } = this;
    // The list shows each session's age in minutes.
    const tick = Math.floor(Date.now() / (state === 'waiting' || state === 'running' ? 1000 : 60_000));
    // Another agent's steps are read from its log.
    return `${tick} ${state} ${session?.notes.length} ${session ? log?.logs[0]?.file.stamp : plainOf(this.summary())} ${this.logProblem}`;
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
    const { session, snapshot, list, files, log } = this;
    if (this.sessionFilter.isSearching) return [span('Searching the logs…', 'dim')];
    if (log && (files || (this.isLogFocused && !log.window.isFollowing))) return positionLine(log);
    if (session) return sessionSummary(snapshot.sessionIndex.store, session, snapshot.requests.size, Date.now());
    return list.items.length > 0 && !files ? [span(plural(list.items.length, 'session'), 'dim')] : [];
  }

  private logPathOf(id: string): string {
    return join(this.snapshot.sessionIndex.store.root, logFileOf(id));
  }

  private sessionRows(filter: string): { id: string }[] {
    const { current, logged } = this.snapshot;
    const currentIds = new Set(current.map(({ id }) => id));
    const finished = logged.filter((id) => !currentIds.has(id));
    const running = [...currentIds].filter((id) => !filter || hasAllWords(this.textOfSession(id), filter));
    return [...running, ...this.sessionFilter.matchesAmong(finished, filter)].map((id) => ({ id }));
  }

  private textOfSession(id: string): string {
    const session = this.sessionWith(id);
    const facts = session
      ? [
          stateOf(session, Date.now()),
          session.incidentId,
          faultOf(session),
          severityOf(session),
          ...session.notes.map(({ text }) => text),
        ]
      : [];
    return [id, ...facts, orUndefined(() => readText(this.logPathOf(id), id, MAX_FILTERED_BYTES))].join('\n');
  }

  /** The signatures are compiled only once a file is shown, and after the library has been read for the inbox. */
  private loadSignatures(): void {
    const library = this.files && this.workbench.disk.artifacts.snapshot?.library;
    if (!library || library === this.markedLibrary) return;
    this.markedLibrary = library;
    const load = async (): Promise<void> => {
      this.signatures = new (await import('./signature-marks.ts')).SignatureMarks(library);
      this.log?.changed();
    };
    this.workbench.inBackground(load());
  }

  /** A log counts as read once it has been opened, or when all that is new in it is on the screen. */
  private noteRead(): void {
    const { session, log } = this;
    const unread = session && this.readMarks.firstUnread(session);
    if (!session || !log || unread === undefined || !(this.isLogFocused || log.isInView(unread))) return;
    this.readMarks.markRead(session.id, log.all.ends[0] ?? 0);
    this.changed();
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
    const paths = this.files ?? (selected && [this.logPathOf(selected.id)]);
    this.logProblem = undefined;
    try {
      if (!isDeepStrictEqual(this.log?.paths, paths)) {
        this.log?.close();
        this.log = undefined;
        this.log = paths && new LogView(paths, this);
      }
      this.log?.refresh();
    } catch (error) {
      if (!isExpected(error)) throw error;
      this.log?.close();
      this.log = undefined;
      this.logProblem = error.message;
    }
  }
}
