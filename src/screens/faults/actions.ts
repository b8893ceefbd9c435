import { resolve } from 'node:path';
import { refusal, TendError } from '../../base/errors.ts';
import { namesIn, withHome } from '../../base/files.ts';
import { COUNTED, postAlert, postingOf } from '../../fault/relay/client.ts';
import { acknowledge, localUser, stop } from '../../fault/state/answers.ts';
import { addNote, newNote } from '../../fault/state/notes.ts';
import { runningRelay } from '../../fault/state/relays.ts';
import { testFromSession } from '../../fault/state/replay.ts';
import type { Session } from '../../fault/state/session.ts';
import { parseHeader } from '../../ia/matching/headers.ts';
import { span } from '../../ui/text/line.ts';
import { propose } from '../shared/changes.ts';
import type { FaultsStore } from './store.ts';

const SAMPLES = 'alerts';

export async function stopSession({ workbench, snapshot }: FaultsStore, { id, device }: Session): Promise<void> {
  const text = [
    span('It ends before its next command, and is escalated. A change that is being sent is finished first.'),
  ];
  if (!(await workbench.ask({ title: `Stop the session on ${device}?`, text, choices: ['Let it run', 'Stop it'] })))
    return;
  stop(snapshot.sessionIndex.store, snapshot.sessionIndex.find(id, Date.now()), localUser(), Date.now());
  await workbench.disk.faults.refresh();
  workbench.notify('Stopped', 'good');
}

export async function acknowledgeSession({ workbench, snapshot }: FaultsStore, session: Session): Promise<void> {
  acknowledge(snapshot.sessionIndex.store, session, localUser(), Date.now());
  await workbench.disk.faults.refresh();
  workbench.notify('Acknowledged', 'good');
}

export async function askForRollback(store: FaultsStore, session: Session): Promise<void> {
  const { workbench, snapshot } = store;
  const { askForLateRollback } = await import('../../fault/run/rollback-request.ts');
  const { id } = await askForLateRollback(snapshot.sessionIndex, session, localUser());
  await workbench.disk.faults.refresh();
  store.select(id);
  workbench.notify('The rollback waits for approval. Nothing has been sent', 'good');
}

export async function captureSession({ workbench, snapshot }: FaultsStore, session: Session): Promise<void> {
  const [{ planCapture }, { loadLibrary }, { Reader }] = await Promise.all([
    import('../../ia/curation/captured-test.ts'),
    import('../../ia/files/library.ts'),
    import('../../ia/files/reader.ts'),
  ]);
  const { root } = snapshot.sessionIndex.store;
  const plan = planCapture(loadLibrary(new Reader(root)), session.alertId, testFromSession(root, session));
  if (!(await propose(workbench, plan, 'Capture this session as a test?', 'Add the test'))) return;
  const step = session.history?.run?.state.stepPath.at(-1);
  const key = workbench.pointAt('artifacts', { to: 'artifacts', place: plan.result.folder, step });
  workbench.notify(
    `It is a test of ${session.alertId} now. To fix the workflow, press \`${key}\`, then \`e\`.`,
    'good',
  );
}

export async function fileIncident({ workbench, snapshot }: FaultsStore, session: Session): Promise<void> {
  const [{ planIncident }, { incidentOf }, { vault }] = await Promise.all([
    import('../../kb/curation/incident.ts'),
    import('../../fault/run/incident.ts'),
    workbench.disk.kb.current(),
  ]);
  if (vault instanceof TendError) throw vault;
  const plan = planIncident(vault, incidentOf(snapshot.sessionIndex.store.root, session), new Date());
  if (!(await propose(workbench, plan, 'File this incident in the KB?', 'File it'))) return;
  const key = workbench.pointAt('kb', { to: 'kb', page: plan.result.path });
  workbench.notify(`Filed. Press \`${key}\` to see it.`, 'good');
}

/** Returns the answers that start the repair of the line under the cursor, if a signature matches it. */
function alertAtCursor({ files, log, signatures }: FaultsStore): string[] | undefined {
  const line = files && log?.current && log.textAt(log.current);
  const rule = line ? signatures?.ruleFor(line) : undefined;
  return line && rule ? [line, rule.signature.metadata.alert_def_id, parseHeader(line).device ?? ''] : undefined;
}

export async function sendAlert(store: FaultsStore): Promise<void> {
  const { workbench, snapshot } = store;
  const sessions = snapshot.sessionIndex.store;
  const relay = runningRelay(sessions);
  if (!relay)
    throw refusal(
      'No relay is running for this repository. Start `tend fault serve` in another terminal, then press `s` again.',
    );
  const sample = namesIn(resolve(sessions.root, SAMPLES)).find((name) => name.endsWith('.json'));
  const values = alertAtCursor(store) ?? store.lastSent ?? [sample ? `${SAMPLES}/${sample}` : ''];
  const answers = await workbench.fill({
    title: 'Send an alert',
    text: 'Give a file or a log line, or else an alert id, a device and variables such as neighbor_ip=192.0.2.1. With both, the file supplies what you leave out.',
    fields: ['File or line', 'Alert id', 'Device', 'Variables'].map((label, at) => ({
      label,
      value: values[at],
      isSuggestion: true,
    })),
    read: (given) => given,
  });
  if (!answers) return;
  store.lastSent = answers;
  const [{ composeBody, sourceFrom }, { Reader }] = await Promise.all([
    import('../../fault/alerts/compose.ts'),
    import('../../ia/files/reader.ts'),
  ]);
  const [typed, alert, device, variables] = answers.map((text) => text || undefined);
  const source = typed === undefined ? undefined : sourceFrom(withHome(typed), sessions.root);
  const body = composeBody(new Reader(sessions.root), {
    source,
    alert,
    device,
    variables: variables?.split(/[\s,]+(?=\w+=)/),
  });
  const { session_id: id, repeats } = await postAlert(relay, await postingOf(body));
  if (!id) return workbench.notify(COUNTED);
  await workbench.disk.faults.refresh();
  store.select(String(id));
  workbench.notify(repeats ? 'It joined the session that is open' : 'Sent', 'good');
}

export async function noteSession({ workbench, snapshot }: FaultsStore, session: Session): Promise<void> {
  const note = await workbench.fill({
    title: `Add a note to the session on ${session.device}`,
    text: 'It is shown with the session, and in the handover.',
    fields: [{ label: 'Note' }],
    read: ([typed = '']) => newNote(typed, localUser(), Date.now()),
  });
  if (!note) return;
  addNote(snapshot.sessionIndex.store, session.id, note);
  await workbench.disk.faults.refresh();
  workbench.notify('Noted', 'good');
}

export async function openPage({ workbench, briefing }: FaultsStore): Promise<void> {
  const pages = briefing?.pages ?? [];
  const choices: [string, ...string[]] = ['Cancel', ...pages];
  const at =
    pages.length > 1 ? await workbench.choose({ title: 'Open a page', text: [], choices, isHarmless: true }) : 1;
  const page = pages[at - 1];
  if (page) await workbench.goTo('kb', { to: 'kb', page });
}

export async function draftFromLine({ workbench, log }: FaultsStore): Promise<void> {
  const line = log?.current && log.textAt(log.current);
  const [{ draftFault }, { sourceFromLine }] = await Promise.all([
    import('../artifacts/drafting.ts'),
    import('../../ia/curation/draft-source.ts'),
  ]);
  const place =
    line && (await draftFault(workbench, sourceFromLine(line), ['New fault · 1 of 2', 'New fault · 2 of 2']));
  if (place)
    workbench.notify(
      `Drafted. Press \`${workbench.pointAt('artifacts', { to: 'artifacts', place })}\` to see it.`,
      'good',
    );
}
