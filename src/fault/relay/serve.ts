import { type Context, commandLineOf, pathFrom } from '../../base/operations/context.ts';
import { exitCodeFor } from '../../base/signals.ts';
import { exitWhenSafe, listenToWebex, runnerFor } from '../run/process.ts';
import { ClickHandler } from '../webex/clicks.ts';
import { Relay } from './relay.ts';
import { startRelay } from './server.ts';
import { followSource } from './sources/follow.ts';
import { syslogSource } from './sources/syslog.ts';

export interface ServeOptions {
  host: string;
  port: number;
  syslog: { host: string; port: number } | undefined;
  follow: string[];
}

export interface Serving {
  url: string;
  listens: string[];
  syslogPort: number | undefined;
  /** These are the ways in which people are told of a request. */
  notifiers: string[];
}

/** Starts the relay in this process, which it then keeps alive. */
export async function serve(context: Context, { host, port, syslog, follow }: ServeOptions): Promise<Serving> {
  const runner = await runnerFor(context);
  const { webex, outbox, sessionIndex } = runner;
  // The relay outlives its command, so the handlers go on the process itself. A second signal ends it at once.
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const)
    process.once(signal, () => exitWhenSafe(context, runner, exitCodeFor(signal)));
  // The demo's relay must exit when the demo does.
  process.once('disconnect', () => exitWhenSafe(context, runner, 0));
  // A closed terminal must not end the sessions.
  process.stderr.on('error', () => {});
  const relay = new Relay(runner, commandLineOf(context).say);
  const clicks = webex && new ClickHandler(webex, sessionIndex);
  let syslogPort: number | undefined;
  const notePort = (chosen: number): void => {
    syslogPort = chosen;
  };
  const lineSources = [
    ...(syslog ? [syslogSource(syslog.host, syslog.port, notePort)] : []),
    ...follow.map((file) => followSource(pathFrom(context, file), file)),
  ];
  const { url, listens } = await startRelay(relay, { host, port, lineSources, clicks });
  // The websocket is opened last, because it would keep alive a process that has failed to start.
  listenToWebex(runner, clicks, (message) => relay.monitor.refused(message));
  // The demo starts its relay as a child process, and waits for this message.
  process.send?.(url);
  return { url, listens, syslogPort, notifiers: [...(outbox ? ['TEND_NOTIFY_URL'] : []), ...(webex ? ['Webex'] : [])] };
}
