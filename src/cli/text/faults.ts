import { columns } from '../../base/columns.ts';
import { visibleCommand } from '../../base/safe-text.ts';
import { ago, timeLeft } from '../../base/times.ts';
import {
  handOver,
  listDevices,
  listSessions,
  runRepair,
  sendAlert,
  showSession,
} from '../../fault/operations/index.ts';
import { repeatsText } from '../../fault/state/briefing.ts';
import { diffLines } from '../../fault/state/config-diff.ts';
import { describeHold } from '../../fault/state/holds.ts';
import { requestLines } from '../../fault/state/request-text.ts';
import { outcomeOf, type SessionFacts, stateOf } from '../../fault/state/session.ts';
import { print, printJson, say } from '../output.ts';
import { textFor } from './shared.ts';

const MAX_REMARK_LENGTH = 240;

const onOneLine = (text: string): string => text.replace(/\s{2,}|[^\S ]/g, ' ');

function rowOf({ id, state, approval, repeats, message }: SessionFacts, now: number): string[] {
  const remark = approval?.expires_at
    ? `${timeLeft(Date.parse(approval.expires_at), now)} left`
    : onOneLine(message).slice(0, MAX_REMARK_LENGTH);
  return [state, id, [repeatsText({ repeats }), remark].filter(Boolean).join(' · ')];
}

export const TEXT = [
  textFor(listSessions, ({ sessions, holds, now }) => {
    print(columns(sessions.map((session) => rowOf(session, now))));
    for (const hold of holds) say(describeHold(hold, now));
    const waiting = sessions.find(({ state }) => state === 'waiting');
    if (sessions.length === 0) say('There are no sessions. `tend fault run` starts one.');
    else if (waiting) say(`\`tend fault show ${waiting.id}\` prints what waits for approval.`);
  }),

  textFor(showSession, ({ index, session, now }) => {
    const facts = {
      Session: session.id,
      Incident: session.incidentId,
      State: stateOf(session, now),
      Repeats: repeatsText(session),
      Outcome: onOneLine(outcomeOf(session, now)),
      Log: session.file,
    };
    const request = requestLines(index, session, now);
    // A request has the notes among its own facts.
    const notes =
      request.length > 0 ? [] : session.notes.map(({ by, at, text }) => ['Note', `${by}, ${ago(at, now)}: ${text}`]);
    const diffs = (session.history?.diffs ?? []).flatMap((diff) => ['', ...diffLines(diff)]);
    print([
      ...columns([...Object.entries(facts).filter(([, value]) => value), ...notes]),
      ...diffs,
      ...(request.length > 0 ? ['', ...request] : []),
    ]);
  }),

  textFor(handOver, ({ markdown }) => print(markdown.trimEnd().split('\n'))),

  textFor(listDevices, ({ devices, now }) => {
    const rows = devices.map(({ name, device, hold }) => [
      name,
      device.platform ?? '',
      device.via === 'ssh' ? `${device.user}@${device.host}:${device.port ?? 22}` : device.via,
      [
        device.jump && `through ${device.jump.host}`,
        device.aliases && `also ${device.aliases.join(', ')}`,
        hold && describeHold(hold, now),
      ]
        .filter(Boolean)
        .join(' · '),
    ]);
    print(columns(rows));
    if (devices.length === 0) say('There are no devices. `tend fault device add` records one.');
  }),

  textFor(runRepair, ({ commands, summary }) => print(commands?.map(visibleCommand) ?? [summary])),

  textFor(sendAlert, ({ result, sessionId, summary }) => {
    if (sessionId === undefined) return printJson(result);
    if (sessionId !== null) print([sessionId]);
    say(summary);
  }),
];
