import * as z from 'zod';
import { refusal, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { field, optionalCount, optionalText } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { STANDARD_INPUT } from '../../base/operations/texts.ts';
import { postAlert } from '../relay/client.ts';
import { runningRelay } from '../state/relays.ts';
import { alertBody, alertFields, openSessionIndex } from './shared.ts';

// The runner imports the workflow engine and the device drivers, so only the commands that start one load it.

export const serveRelay = defineOperation({
  command: 'fault serve',
  summary: 'Receive alerts over HTTP, and run their repairs',
  example: 'tend fault serve --port 8080',
  input: z.object({
    port: optionalCount.describe('by default INGEST_PORT, or 8080; 0 picks a free port'),
    host: field(z.string().default('127.0.0.1'), '127.0.0.1 by default; a non-loopback address needs WEBHOOK_SECRET', {
      value: 'address',
    }),
  }),
  actsElsewhere: {},
  async run(context, input) {
    const port = Number(input.port ?? (host().env.INGEST_PORT?.trim() || 8080));
    if (!Number.isInteger(port) || port < 0 || port > 65_535)
      throw new TendError('the port must be a number up to 65535.');
    const { url, hasWebex } = await (await import('../run/foreground.ts')).serve(context, input.host, port);
    return {
      result: { url },
      summary: `Listening on ${url}. Webex is ${hasWebex ? 'set up' : 'not set up'}. Run \`tend faults\` to follow sessions and approve changes.`,
    };
  },
});

export const runRepair = defineOperation({
  command: 'fault run',
  summary: 'Run the repair for one alert: a file, a log line, or - for stdin',
  example: 'tend fault run alerts/bgp-shutdown.json',
  input: z.object(alertFields),
  positional: ['source'],
  actsElsewhere: { dryRun: 'only read from the device, stop at the first change, and save nothing' },
  async run(context, input) {
    const { runInForeground } = await import('../run/foreground.ts');
    const { state, facts, file, message, commands } = await runInForeground(
      context,
      () => alertBody(context, input),
      input.source !== STANDARD_INPUT,
    );
    return {
      result: context.isDryRun
        ? { dry_run: true, state: commands ? 'waiting' : state, message, commands: commands ?? [] }
        : facts,
      summary: context.isDryRun ? `${state}` : `${state}  ${file}`,
      warnings: commands ? ['Dry run: these commands would be the first change. Nothing was sent or saved.'] : [],
      needsPerson: !commands && state !== 'resolved',
      // Webex's websocket would keep the process alive.
      endsProcess: true,
      commands,
    };
  },
});

export const sendAlert = defineOperation({
  command: 'fault send',
  tool: {
    name: 'fault_start',
    description:
      "Hands an alert to this repository's relay, which runs its published repair. Every change waits for a person.",
  },
  summary: 'Post an alert to the relay',
  example: 'tend fault send --alert AD000101 --device edge-1 --var neighbor_ip=203.0.113.2 --var vrf_name=default',
  input: z.object({
    ...alertFields,
    api: field(optionalText, "the relay's URL; by default, that of this repository's relay", {
      only: 'command',
      value: 'url',
    }),
  }),
  positional: ['source'],
  actsElsewhere: { dryRun: 'print the body, and post nothing' },
  async run(context, { api, ...alert }) {
    const { store } = await openSessionIndex(context);
    const { body, warnings } = await alertBody(context, alert);
    (await import('../alerts/alert.ts')).alertFrom(body, host().now());
    if (context.isDryRun)
      return {
        result: body as object,
        summary: 'Dry run: nothing was posted.',
        warnings,
        sessionId: undefined,
      };
    // A relay on the default port may serve another repository and its real routers, so a port is used only if a person
    // set it.
    const port = context.caller === 'person' && host().env.INGEST_PORT?.trim();
    const relay = api ?? runningRelay(store) ?? (port && `http://127.0.0.1:${port}`);
    if (!relay) throw refusal('no relay serves this repository. Start `tend fault serve`, or name one with --api.');
    const accepted = await postAlert(relay, body);
    const followWith = context.caller === 'agent' ? 'fault_show' : '`tend faults`';
    return {
      result: accepted,
      summary: accepted.repeats
        ? `The alert joined an open session as repeat ${accepted.repeats}.`
        : `The relay accepted the alert. Follow its session with ${followWith}.`,
      warnings,
      sessionId: String(accepted.session_id),
    };
  },
});
