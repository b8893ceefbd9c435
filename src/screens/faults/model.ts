import { join } from 'node:path';
import { isExpected } from '../../base/errors.ts';
import type { FaultsSnapshot } from '../../fault/inbox.ts';
import { logFileOf } from '../../fault/places.ts';
import { requestKey } from '../../fault/state/forwarding.ts';
import type { Approval } from '../../fault/state/journal.ts';
import { type Session, type State, stateOf } from '../../fault/state/session.ts';
import { type Motion, Scroller } from '../../ui/scroller.ts';
import { matches, type TextField } from '../../ui/text-field.ts';
import type { FilterState } from '../filter.ts';
import type { Workbench } from '../screen.ts';
import { Perusal } from './approval.ts';
import { type LogOptions, LogView } from './log-view.ts';

/** Another agent's request has no digest. */
type Asked = Pick<Approval, 'id'> & Partial<Pick<Approval, 'digest'>>;

/** An answer is for the request that was on show when it was begun, whatever has happened since. */
export interface Answering {
  session: Session;
  approval: Asked;
  field: TextField;
}

export interface FaultsState extends FilterState {
  focus: 'list' | 'log' | 'approval';
  /** By id, so that no arrival can change which session a key acts on. */
  selected: string | undefined;
  isZoomed: boolean;
  /** A log file that is shown in place of the sessions. */
  file?: string;
  searching?: TextField;
  approving?: Answering;
}

/** The Faults screen's state, with what follows from it and from the latest reading. */
export class FaultsModel {
  readonly workbench: Workbench;
  readonly scrollers = { list: new Scroller(), steps: new Scroller() };
  readonly options: LogOptions = { wraps: true, isFolded: true, search: '' };
  state: FaultsState = { focus: 'list', selected: undefined, isZoomed: false, filter: '' };
  reading: FaultsSnapshot;
  ids: string[] = [];
  /** What was last typed to send an alert. */
  lastSent: string[] | undefined;
  private view: LogView | undefined;
  private read: Perusal | undefined;

  constructor(workbench: Workbench, reading: FaultsSnapshot) {
    this.workbench = workbench;
    this.reading = reading;
    this.list();
  }

  get cursor(): number {
    return this.ids.indexOf(this.state.selected ?? '');
  }

  get session(): Session | undefined {
    const { selected, file } = this.state;
    return selected === undefined || file ? undefined : this.sessionWith(selected);
  }

  get sessionState(): State | undefined {
    const { session } = this;
    return session && stateOf(session, Date.now());
  }

  /** The request of the selected session. */
  get approval(): Asked | undefined {
    const { session } = this;
    if (!session || this.sessionState !== 'waiting') return undefined;
    return session.history ? session.history.pending?.approval : { id: requestKey(session) };
  }

  /** How much of that request has been on screen. */
  get perusal(): Perusal {
    const key = this.approval?.id ?? this.state.selected ?? '';
    if (this.read?.key !== key) this.read = new Perusal(key);
    return this.read;
  }

  /** A text says why it cannot be shown. */
  get log(): LogView | string | undefined {
    const { file, selected } = this.state;
    const path = file ?? (selected && join(this.reading.sessionIndex.store.root, logFileOf(selected)));
    if (!path) return undefined;
    try {
      if (this.view?.path !== path) {
        this.view?.reader.file.close();
        this.view = undefined;
        this.view = new LogView(path, this.options);
      }
      this.view.source();
      return this.view;
    } catch (error) {
      if (isExpected(error)) return error.message;
      throw error;
    }
  }

  get logView(): LogView | undefined {
    const { log } = this;
    return typeof log === 'string' ? undefined : log;
  }

  sessionWith(id: string): Session | undefined {
    const { current, sessionIndex } = this.reading;
    return current.find((session) => session.id === id) ?? sessionIndex.session(id);
  }

  follow(): void {
    this.reading = this.workbench.disk.faults.reading ?? this.reading;
    this.list();
    if (this.state.focus === 'approval' && this.sessionState !== 'waiting') this.state.focus = 'list';
  }

  update(changes: Partial<FaultsState>): void {
    const before = this.state;
    this.state = { ...before, ...changes };
    if (this.state.filter !== before.filter) this.list();
  }

  select(id: string | undefined): void {
    this.update({ filter: '', file: undefined, isZoomed: false, focus: 'list' });
    this.update({ selected: id ?? this.state.selected });
  }

  showFile(path: string): void {
    this.options.wraps = false;
    this.update({ file: path, focus: 'log' });
  }

  move(motion: Motion): void {
    const { focus, filtering } = this.state;
    if (focus === 'log' && !filtering) this.logView?.move(motion);
    else if (focus === 'approval') this.perusal.scroller.move(motion);
    else
      this.update({
        selected: this.ids[this.scrollers.list.cursorAfterMotion(this.cursor, motion, this.ids.length)],
      });
  }

  private list(): void {
    const { current, logged } = this.reading;
    const { filter } = this.state;
    const now = Date.now();
    const words = new Map(current.map((session) => [session.id, `${stateOf(session, now)} ${session.incidentId}`]));
    const all = [...words.keys(), ...logged.filter((id) => !words.has(id))];
    this.ids = filter ? all.filter((id) => matches(`${id} ${words.get(id) ?? ''}`, filter)) : all;
    if (this.cursor < 0) this.state.selected = this.ids[0];
  }
}
