import * as z from 'zod';
import { refusal, TendError } from '../../base/errors.ts';
import { host } from '../../base/host.ts';
import { field, optionalCount, optionalText, textList } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { STANDARD_INPUT } from '../../base/operations/texts.ts';
import { COUNTED, postAlert, postingOf } from '../relay/client.ts';
import { runningRelay } from '../state/relays.ts';
import { alertBody, alertFields, openSessionIndex } from './shared.ts';

// The runner imports the workflow engine and the device drivers, so only the commands that start one load it.

export const serveRelay = defineOperation({
  command: 'fault serve',
  summary: 'Receive alerts and log lines, and run their repairs',
  example: 'tend fault serve --port 8080 --syslog 5514',
  input: z.object({
    port: optionalCount.describe('by default INGEST_PORT, or 8080; 0 picks a free port'),
    host: field(z.string().default('127.0.0.1'), '127.0.0.1 by default; a non-loopback address needs WEBHOOK_SECRET', {
      value: 'address',
    }),
    syslog: field(optionalCount, 'also take syslog on this UDP and TCP port; 0 picks a free one', { value: 'port' }),
    syslog_host: field(optionalText, 'the address for syslog, which has no authentication; 127.0.0.1 by default', {
      value: 'address',
    }),
    follow: field(textList, 'also follow this log file', { value: 'file' }),
  }),
  actsElsewhere: {},
  async run(context, input) {
    const port = Number(input.port ?? (host().env.INGEST_PORT?.trim() || 8080));
    if (!Number.isInteger(port) || port < 0 || Math.max(port, input.syslog ?? 0) > 65_535)
      throw new TendError('the port must be a number up to 65535.');
    if (input.syslog_host && input.syslog === undefined) throw new TendError('--syslog-host needs --syslog PORT.');
    const syslog =
      input.syslog === undefined ? undefined : { host: input.syslog_host ?? '127.0.0.1', port: input.syslog };
    const { serve } = await import('../relay/serve.ts');
    const { url, listens, syslogPort, notifiers } = await serve(context, {
      host: input.host,
      port,
      syslog,
      follow: input.follow,
    });
    const others = listens.slice(1).map((each) => ` It also takes ${each}.`);
    const told =
      notifiers.length > 0
        ? `Requests go to ${notifiers.join(' and ')}.`
        : 'Nobody is notified, since neither TEND_NOTIFY_URL nor Webex is set up.';
    return {
      result: { url, listens, syslog_port: syslogPort ?? null },
      summary: `Listening on ${url}.${others.join('')} ${told} Run \`tend faults\` to follow sessions and approve changes.`,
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
    const composed = alertBody(context, alert);
    const posting = await postingOf(composed.then(({ body }) => body));
    const { body, route } = posting;
    const { warnings } = route === '/fault-alert' ? await composed : { warnings: [] };
    if (route === '/fault-alert') (await import('../alerts/alert.ts')).alertFrom(body, host().now());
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
    const accepted = await postAlert(relay, posting);
    if (!accepted.session_id) return { result: accepted, summary: `${COUNTED}.`, warnings, sessionId: null };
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
