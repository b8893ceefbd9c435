import type { Hono } from 'hono';
import type { LineIntake } from '../line-intake.ts';
import type { Relay } from '../relay.ts';

export interface SourceContext {
  relay: Relay;
  /** A source that takes HTTP requests adds its route here. */
  app: Hono;
  lines: LineIntake;
  /** Registers what to close if the relay fails to start, since an open socket would keep the process alive. */
  onFailure(close: () => void): void;
}

/** A source is one way in for alerts or log lines. It starts listening. If that is not on the relay's own port, it returns a few words on where. */
export type Source = (context: SourceContext) => Promise<string> | string | undefined;
