import { Counter, Gauge, Registry } from 'prom-client';

const ENDINGS = ['resolved', 'escalated', 'denied', 'expired', 'failed'];
/** What is `dropped` was not for `tend` or was too old, and what is `refused` was malformed, not allowed or too much. */
const FATES = ['taken', 'dropped', 'refused'];

/** Holds the relay's Prometheus metrics. Every series starts at zero, so that a rule sees its first increase. */
export class Metrics {
  readonly registry = new Registry();
  readonly sessions = this.counter('sessions', 'Sessions that have ended, by outcome.', 'outcome', ENDINGS);
  readonly lines = this.counter(
    'lines',
    'Log lines that were taken, and those that were dropped or refused.',
    'result',
    FATES,
  );
  readonly alerts = this.counter('alerts', 'Alerts and raised faults, by what became of them.', 'result', FATES);
  readonly senders = this.counter('senders_dropped', 'Connections that were ended, by cause.', 'reason', [
    'slow',
    'silent',
    'oversized',
    'too_many',
  ]);
  readonly notifications = this.counter('notifications', 'Attempts to post a notification, by result.', 'result', [
    'sent',
    'retried',
    'dropped',
  ]);

  gauge(name: string, help: string, value: () => number): void {
    this.registry.registerMetric(
      new Gauge({
        name: `tend_${name}`,
        help,
        registers: [],
        collect() {
          this.set(value());
        },
      }),
    );
  }

  private counter<Label extends string>(name: string, help: string, label: Label, values: string[]): Counter<Label> {
    const counter = new Counter({ name: `tend_${name}_total`, help, labelNames: [label], registers: [this.registry] });
    for (const value of values) counter.labels(value).inc(0);
    return counter;
  }
}
