import { standingChanges } from '../../fault/state/changes.ts';
import { isOver, needsAcknowledgement } from '../../fault/state/session.ts';
import { type Binding, unless } from '../../ui/input/bindings.ts';
import { openInEditor } from '../shared/editing.ts';
import {
  acknowledgeSession,
  askForRollback,
  captureSession,
  draftFromLine,
  fileIncident,
  noteSession,
  openPage,
  sendAlert,
  stopSession,
} from './actions.ts';
import { beginApproving, deny } from './deciding.ts';
import { holdDevice, releaseDevice } from './holding.ts';
import { inLog, logKeys, needsLog } from './log/keys.ts';
import { showRelay } from './relay.ts';
import type { FaultsStore } from './store.ts';

const needsSession = ({ session }: FaultsStore): string | undefined => unless(session, 'No session is selected');
const needsOwn = (store: FaultsStore): string | undefined =>
  needsSession(store) ?? unless(store.session?.history, 'This session is not run from this clone');
const needsFinished = (store: FaultsStore): string | undefined =>
  needsOwn(store) ?? unless(store.sessionState && isOver(store.sessionState), 'This session is not over');
const needsLine = (store: FaultsStore): string | undefined =>
  unless(store.files && store.isLogFocused && store.log?.current, 'No line of a log file is selected');
const faultHere = ({ log, files }: FaultsStore): string | undefined =>
  files && log?.current && log.faultAt(log.current);

const isAtPages = ({ focus, briefing }: FaultsStore): boolean =>
  focus === 'approval' && Boolean(briefing?.pages.length);

export const faultsKeys: Binding<FaultsStore>[] = [
  {
    name: 'approve',
    keys: ['a'],
    label: "approve, by typing the device's name; or go to a request that waits",
    hint: ({ approval }) => (approval ? 'approve' : 'go to the request'),
    writes: true,
    whyNot: (store) => unless(store.approval ?? store.snapshot.requests.size, 'Nothing waits for approval'),
    run: beginApproving,
  },
  {
    name: 'deny',
    keys: ['d'],
    label: 'deny, with a reason',
    hint: 'deny',
    writes: true,
    whyNot: (store) => needsSession(store) ?? unless(store.approval, 'This session waits for no approval'),
    run: deny,
  },
  {
    name: 'acknowledge',
    keys: ['A'],
    label: 'acknowledge the session, which takes it out of the inbox',
    hint: 'acknowledge',
    writes: true,
    whyNot: ({ session, sessionState: state }) =>
      unless(
        session &&
          state &&
          !session.isAcknowledged &&
          (session.history ? needsAcknowledgement(state) : state !== 'resolved' && state !== 'denied'),
        'There is nothing to acknowledge',
      ),
    run: (store) => store.session && acknowledgeSession(store, store.session),
  },
  {
    name: 'stop',
    keys: ['x'],
    label: 'stop the session before its next command',
    hint: 'stop',
    writes: true,
    whyNot: (store) =>
      needsOwn(store) ?? unless(store.sessionState && !isOver(store.sessionState), 'This session is over'),
    run: (store) => store.session && stopSession(store, store.session),
  },
  {
    name: 'diffs',
    keys: ['c'],
    label: 'show what the session changed in the configuration, side by side',
    hint: ({ isShowingDiffs }) => (isShowingDiffs ? 'log' : 'changes'),
    whyNot: ({ session }) => unless(session?.history?.diffs.length, 'This session has sent no change'),
    run: (store) => store.toggleDiffs(),
  },
  {
    name: 'roll-back',
    keys: ['b'],
    label: "ask for the rollback of the session's changes, as a new request",
    hint: 'roll back',
    writes: true,
    whyNot: (store) => {
      const history = store.session?.history;
      return (
        needsFinished(store) ??
        unless(history && standingChanges(history).length, 'This session has no change left that a rollback can undo')
      );
    },
    run: (store) => store.session && askForRollback(store, store.session),
  },
  {
    name: 'hold',
    keys: ['p'],
    label: 'put a device on hold, so that it gets no change',
    hint: ({ focus }) => (focus === 'log' ? undefined : 'hold'),
    writes: true,
    run: holdDevice,
  },
  {
    name: 'release',
    keys: ['P'],
    label: 'end the hold on a device',
    hint: 'release',
    writes: true,
    whyNot: ({ snapshot }) => unless(snapshot.holds.length, 'No device is on hold'),
    run: releaseDevice,
  },
  {
    name: 'open',
    keys: ['enter'],
    label: "go to the log, at its first unread line; in a request, open the KB's pages",
    hint: (store) => (isAtPages(store) ? 'KB pages' : { list: 'log', approval: 'log', log: undefined }[store.focus]),
    moves: true,
    whyNot: needsLog,
    run: (store) => (isAtPages(store) ? openPage(store) : store.setFocus('log')),
  },
  {
    name: 'back',
    keys: ['escape'],
    label: 'go back to the sessions, or clear the filter',
    hint: inLog('back'),
    moves: true,
    run: (store) => (store.focus === 'list' ? store.list.setQuery('') : store.showSessions()),
  },
  {
    name: 'note',
    keys: ['n'],
    label: 'add a note to the session',
    hint: ({ focus }) => (focus === 'log' ? undefined : 'note'),
    writes: true,
    whyNot: needsSession,
    run: (store) => store.session && noteSession(store, store.session),
  },
  {
    name: 'capture',
    keys: ['t'],
    label: 'capture the session as a test of its workflow',
    hint: 'capture',
    writes: true,
    whyNot: needsFinished,
    run: (store) => store.session && captureSession(store, store.session),
  },
  {
    name: 'file-incident',
    keys: ['K'],
    label: 'file the session in the KB, as an incident',
    hint: 'to KB',
    writes: true,
    whyNot: needsFinished,
    run: (store) => store.session && fileIncident(store, store.session),
  },
  {
    name: 'send',
    keys: ['s'],
    label: 'send an alert to the relay; on a line marked ◆, start its repair',
    hint: (store) =>
      faultHere(store) ? 'start the repair' : { list: 'send', approval: undefined, log: undefined }[store.focus],
    writes: true,
    run: sendAlert,
  },
  {
    name: 'draft',
    keys: ['D'],
    label: 'in a log file: draft a signature from the line',
    hint: (store) => (faultHere(store) ? undefined : 'draft'),
    writes: true,
    whyNot: (store) => needsLine(store) ?? (faultHere(store) && `${faultHere(store)} already matches this line`),
    run: draftFromLine,
  },
  {
    name: 'relay',
    keys: ['r'],
    label: 'show whether a relay is alive, what it listens to, and what it has refused',
    hint: ({ focus }) => (focus === 'log' ? undefined : 'relay'),
    run: showRelay,
  },
  {
    name: 'zoom',
    keys: ['z'],
    label: 'give the log the whole screen, or not',
    hint: ({ focus, files }) => (focus === 'log' && !files ? 'zoom' : undefined),
    whyNot: needsSession,
    run: (store) => store.toggleZoom(),
  },
  {
    name: 'edit',
    keys: ['e'],
    label: 'open the log in the editor',
    writes: true,
    whyNot: needsSession,
    run: ({ workbench, session }) => session && openInEditor(workbench, session.file),
  },
  ...logKeys,
];
