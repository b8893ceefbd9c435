import { TendError } from '../../base/errors.ts';
import type { Platform } from '../settings.ts';
import type { Timer } from './platforms/dialect.ts';

export const DEFAULT_TIMEOUT_SECONDS = 30;

/** The lines of one change. If `platform` is set, they are configuration lines, already wrapped for that platform. */
export interface Batch {
  lines: string[];
  platform?: Platform;
  /** The lines start or confirm this timed commit. */
  timer?: Timer & { stage: 'start' | 'confirm' };
}

export interface SendResult {
  output: string;
  /** The lines that are known to be in effect. */
  applied: string[];
  /** The outcome is `failure` if the device refused a line, and `escalation` if a person has to check the device. */
  problem?: { outcome: 'failure' | 'escalation'; message: string };
  /** The batch stopped before the line that starts its timer, or that line was refused. */
  isTimerOff?: boolean;
}

/** A router that commands can be sent to. Each call logs in separately, unless a timed commit needs one login. */
export interface Device {
  /** Returns the command's whole output, or throws a DeviceError. */
  read(command: string, beforeSend?: () => void): Promise<string>;
  /**
   * Sends a batch. `beforeSend` is called just before the first line, and may throw to cancel. If this method throws,
   * nothing was sent.
   */
  send(batch: Batch, beforeSend: () => void): Promise<SendResult>;
  /** Ends the login that a timed commit has kept, if there is one. */
  hangUp?(): void;
}

interface DeviceErrorOptions {
  isTransient?: boolean;
  output?: string;
}

export class DeviceError extends TendError {
  /** A retry may succeed. That is true of a lost connection, for example, but not of a wrong password. */
  readonly isTransient: boolean;
  readonly output: string | undefined;

  constructor(reason: string, options: DeviceErrorOptions = {}) {
    super(reason, { rule: 'device-login' });
    this.isTransient = options.isTransient ?? false;
    this.output = options.output;
  }
}
