import * as z from 'zod';
import { TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { field } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { DAY_MS, parseDuration } from '../../base/times.ts';
import { localUser } from '../state/answers.ts';
import { holdFacts } from '../state/holds.ts';
import { addNote, newNote, noteFacts } from '../state/notes.ts';
import { sessionFacts } from '../state/session.ts';
import { findSession, openSessionIndex, sessionName } from './shared.ts';

/** Reads a duration, or a time in UTC, as every time in a handover is. */
function startOfShift(typed: string, now: number): number {
  const text = typed.trim().replace(/ (ago|UTC)$/i, '');
  const duration = parseDuration(text);
  const today = new Date(now).toISOString().slice(0, 10);
  const isClock = /^\d\d?:\d\d$/.test(text);
  const iso = isClock ? `${today}T${text.padStart(5, '0')}` : text.replace(' ', 'T');
  const time = /^\d{4}-\d\d-\d\d/.test(iso) ? Date.parse(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso) : Number.NaN;
  const start = duration === undefined ? time - (isClock && time > now ? DAY_MS : 0) : now - duration;
  if (start >= 0 && start <= now) return start;
  throw new TendError(`"${typed}" is not a time in the past, such as 8h, 22:00 or 2026-11-02 22:00 (in UTC).`);
}

export const noteSession = defineOperation({
  command: 'fault note',
  summary: 'Add a note to a session, for whoever looks at it next',
  example: 'tend fault note edge-1 "The provider is looking at it, ticket 4711"',
  input: z.object({ session: sessionName, text: z.array(z.string()).describe('the note') }),
  positional: ['session', 'text...'],
  actsElsewhere: { dryRun: 'say what would happen, and change nothing' },
  async run(context, input) {
    const { store, session } = await findSession(context, input.session);
    const note = newNote(input.text.join(' '), localUser(), host().now());
    if (!context.isDryRun) addNote(store, session.id, note);
    return {
      result: { session: session.id, ...noteFacts(note), applied: !context.isDryRun },
      summary: `${context.isDryRun ? 'Dry run: this would add' : 'Added'} a note to ${session.id}.`,
    };
  },
});

export const handOver = defineOperation({
  command: 'fault handover',
  summary: "Print a shift's summary as Markdown: what is open, held, changed and rolled back",
  example: 'tend fault handover --since 8h > handover.md',
  input: z.object({
    since: field(z.string().default('12h'), 'when the shift began, such as 8h or 22:00 (UTC); 12h by default', {
      value: 'time',
    }),
  }),
  async run(context, input) {
    const { changeFacts, handoverMarkdown, handoverOf } = await import('../state/handover.ts');
    const now = host().now();
    const handover = handoverOf(await openSessionIndex(context), startOfShift(input.since, now), now);
    const markdown = handoverMarkdown(handover);
    return {
      result: {
        since: new Date(handover.since).toISOString(),
        open: handover.open.map((session) => sessionFacts(session, now)),
        holds: handover.holds.map(holdFacts),
        changed: handover.changed.map(changeFacts),
        rolled_back: handover.rolledBack.map(changeFacts),
        denied: handover.denied.map(changeFacts),
        closed: handover.closed.map((session) => sessionFacts(session, now)),
        markdown,
      },
      summary: '',
      markdown,
    };
  },
});
