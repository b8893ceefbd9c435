import { isOver, needsAcknowledgement } from '../../fault/state/session.ts';
import { type Binding, cycleItem, motionKeys, paneKeys, unless } from '../../ui/bindings.ts';
import { createTextField } from '../../ui/text-field.ts';
import { openInEditor } from '../files.ts';
import { beginApproving, deny } from './answering.ts';
import { acknowledgeSession, captureSession, fileIncident, followFile, sendAlert, stopSession } from './flows.ts';
import type { FaultsModel, FaultsState } from './model.ts';
import { findNext } from './searching.ts';

const needsLog = ({ logView }: FaultsModel): string | undefined => unless(logView, 'No log is on show');
const needsSession = ({ session }: FaultsModel): string | undefined => unless(session, 'No session is selected');
const needsOwn = (model: FaultsModel): string | undefined =>
  needsSession(model) ?? unless(model.session?.history, 'This session is not run from this clone');
const needsFinished = (model: FaultsModel): string | undefined =>
  needsOwn(model) ?? unless(model.session?.history?.end, 'This session is not over');
const needsSearch = (model: FaultsModel): string | undefined =>
  needsLog(model) ?? unless(model.options.search, 'In the log, / searches');
const inLog =
  (hint: string) =>
  ({ state }: FaultsModel): string | undefined =>
    state.focus === 'log' ? hint : undefined;
const isAlone = ({ file, isZoomed }: FaultsState): boolean => file !== undefined || isZoomed;

function turn(model: FaultsModel, step: 1 | -1): void {
  const panes: FaultsState['focus'][] =
    model.sessionState === 'waiting' ? ['list', 'approval', 'log'] : ['list', 'log'];
  if (!isAlone(model.state)) model.update({ focus: cycleItem(panes, model.state.focus, step) });
}

function back(model: FaultsModel): void {
  const { options, state } = model;
  if (options.search) options.search = '';
  else if (state.focus === 'list') model.update({ filter: '' });
  else model.update({ focus: 'list', isZoomed: false, file: undefined });
  if (state.file && !model.state.file) options.wraps = true;
}

export const faultsKeys: Binding<FaultsModel>[] = [
  {
    keys: ['a'],
    label: "approve, by typing the device's name; or go to a request that waits",
    hint: ({ approval }) => (approval ? 'approve' : 'go to the request'),
    writes: true,
    whyNot: (model) => unless(model.approval ?? model.reading.requests.size, 'Nothing waits for approval'),
    run: beginApproving,
  },
  {
    keys: ['d'],
    label: 'deny, with a reason',
    hint: 'deny',
    writes: true,
    whyNot: (model) => needsSession(model) ?? unless(model.approval, 'This session waits for no approval'),
    run: deny,
  },
  {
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
    run: (model) => model.session && acknowledgeSession(model, model.session),
  },
  {
    keys: ['x'],
    label: 'stop the session before its next command',
    hint: 'stop',
    writes: true,
    whyNot: (model) =>
      needsOwn(model) ?? unless(model.sessionState && !isOver(model.sessionState), 'This session is over'),
    run: (model) => model.session && stopSession(model, model.session),
  },
  {
    keys: ['enter'],
    label: 'go to the log',
    hint: ({ state }) => (state.focus === 'list' ? 'log' : undefined),
    moves: true,
    whyNot: needsLog,
    run: (model) => model.update({ focus: 'log' }),
  },
  {
    keys: ['escape'],
    label: 'end the search or the filter, or go back to the sessions',
    hint: inLog('back'),
    moves: true,
    run: back,
  },
  {
    keys: ['o'],
    label: 'unfold or fold the output and the details',
    hint: ({ options }) => (options.isFolded ? 'unfold' : 'fold'),
    whyNot: ({ logView }) => unless(logView?.reader.parsed, "Only a session's log folds"),
    run: ({ options }) => Object.assign(options, { isFolded: !options.isFolded }),
  },
  {
    keys: ['w'],
    label: 'wrap long lines, or cut them',
    hint: inLog('wrap'),
    whyNot: needsLog,
    run: ({ options }) => Object.assign(options, { wraps: !options.wraps }),
  },
  { keys: ['n'], label: 'go to the next match', hint: 'next', whyNot: needsSearch, run: (model) => findNext(model, 1) },
  {
    keys: ['N'],
    label: 'go to the match before',
    hint: 'previous',
    whyNot: needsSearch,
    run: (model) => findNext(model, -1),
  },
  {
    keys: ['t'],
    label: 'capture the session as a test of its workflow',
    hint: 'capture',
    writes: true,
    whyNot: needsFinished,
    run: (model) => model.session && captureSession(model, model.session),
  },
  {
    keys: ['K'],
    label: 'file the session in the KB, as an incident',
    hint: 'to KB',
    writes: true,
    whyNot: needsFinished,
    run: (model) => model.session && fileIncident(model, model.session),
  },
  {
    keys: ['s'],
    label: 'send an alert to the relay',
    hint: ({ state }) => (state.focus === 'list' ? 'send' : undefined),
    writes: true,
    run: sendAlert,
  },
  {
    keys: ['f'],
    label: 'follow any log file',
    hint: ({ ids, state }) => (ids.length > 0 || state.file ? undefined : 'follow a file'),
    run: followFile,
  },
  {
    keys: ['z'],
    label: 'give the log the whole screen, or not',
    hint: ({ state }) => (state.focus === 'log' && !state.file ? 'zoom' : undefined),
    whyNot: needsSession,
    run: (model) => model.update({ isZoomed: !model.state.isZoomed, focus: 'log' }),
  },
  {
    keys: ['e'],
    label: 'open the log in the editor',
    writes: true,
    whyNot: needsSession,
    run: ({ workbench, session }) => session && openInEditor(workbench, session.file),
  },
  {
    keys: ['/'],
    label: 'filter the sessions, or in the log search it',
    hint: ({ state }) => (state.focus === 'log' ? 'search' : undefined),
    run: (model) =>
      model.update(
        model.state.focus === 'log'
          ? { searching: createTextField('') }
          : { focus: 'list', filtering: createTextField(model.state.filter) },
      ),
  },
  {
    keys: ['l', 'right'],
    label: 'scroll the log to the right',
    moves: true,
    run: ({ logView }) => logView?.moveSideways(1),
  },
  {
    keys: ['h', 'left'],
    label: 'scroll the log to the left',
    moves: true,
    run: ({ logView }) => logView?.moveSideways(-1),
  },
  ...paneKeys(turn),
  ...motionKeys<FaultsModel>((model, motion) => model.move(motion)).map((binding) =>
    binding.keys.includes('G')
      ? {
          ...binding,
          label: 'go to the bottom, where the log follows again',
          hint: ({ state, logView }: FaultsModel) =>
            state.focus === 'log' && logView?.isFollowing === false ? 'follow' : undefined,
        }
      : binding,
  ),
];
