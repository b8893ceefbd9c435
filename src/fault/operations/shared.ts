import { text as readAll } from 'node:stream/consumers';
import * as z from 'zod';
import { host } from '../../base/host.ts';
import type { Json } from '../../base/json.ts';
import { type Context, commandLineOf } from '../../base/operations/context.ts';
import { field, optionalText, textList } from '../../base/operations/fields.ts';
import { STANDARD_INPUT } from '../../base/operations/texts.ts';
import type { Session } from '../state/session.ts';
import { SessionIndex } from '../state/session-index.ts';
import { SessionStore } from '../state/store.ts';

export const sessionName = z.string().describe("a session's id, a part of it, or its device");

export const openSessionIndex = async (context: Context): Promise<SessionIndex> =>
  new SessionIndex(new SessionStore(await context.repo()));

export async function findSession(
  context: Context,
  typed: string,
  wanted?: 'over',
): Promise<{ store: SessionStore; session: Session }> {
  const index = await openSessionIndex(context);
  return { store: index.store, session: index.find(typed, host().now(), wanted) };
}

export const alertFields = {
  source: field(optionalText, 'a file, a log line, or - for stdin', {
    value: 'alert',
    argument: 'line',
    forTools: optionalText.describe('one raw log line, or an alert as JSON'),
  }),
  alert: field(optionalText, "the alert's id", { value: 'id', argument: 'alert_def_id' }),
  device: field(optionalText, 'the device', { value: 'name', argument: 'device_hostname' }),
  variables: field(textList, 'the variables of the alert', {
    flag: 'var',
    value: 'name=value',
    argument: 'alert_vars',
    forTools: z
      .record(z.string(), z.string())
      .default({})
      .transform((variables) => Object.entries(variables).map((pair) => pair.join('='))),
  }),
};

type AlertInput = z.output<z.ZodObject<typeof alertFields>>;

/** Returns the body that a monitoring system would post for this alert, and warnings about misspelt variables. */
export async function alertBody(
  context: Context,
  { source: typed, ...parts }: AlertInput,
): Promise<{ body: Json; warnings: string[] }> {
  const [{ composeBody, misspellingWarnings, sourceFrom }, { Reader }] = await Promise.all([
    import('../alerts/compose.ts'),
    import('../../ia/files/reader.ts'),
  ]);
  const readSource = async (text: string): Promise<{ name: string; text: string }> => {
    // An agent's text is never treated as a path, so that it cannot read files this way.
    if (context.caller === 'agent') return { name: 'the alert', text };
    return text === STANDARD_INPUT
      ? { name: 'standard input', text: await readAll(commandLineOf(context).input) }
      : sourceFrom(text, context.folder);
  };
  const source = typed === undefined ? undefined : await readSource(typed);
  const body = await composeBody(new Reader((await context.repo()).root), { ...parts, source });
  return { body, warnings: misspellingWarnings(body, parts.variables) };
}
