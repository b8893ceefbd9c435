import { TendError } from '../../base/errors.ts';
import type { Platform } from '../settings.ts';

export const DEFAULT_TIMEOUT_SECONDS = 30;

/** The lines of one change. If `platform` is set, they are configuration lines, already wrapped for that platform. */
export interface Batch {
  lines: string[];
  platform?: Platform;
}

export interface SendResult {
  output: string;
  /** The lines that are known to be in effect. */
  applied: string[];
  /** The outcome is `failure` if the device refused a line, and `escalation` if a person has to check the device. */
  problem?: { outcome: 'failure' | 'escalation'; message: string };
}

/** A router that commands can be sent to. Each call logs in separately. */
export interface Device {
  /** Returns the command's whole output, or throws a DeviceError. */
  read(command: string, beforeSend?: () => void): Promise<string>;
  /**
   * Sends a batch. `beforeSend` is called just before the first line, and may throw to cancel. If this method throws,
   * nothing was sent.
   */
  send(batch: Batch, beforeSend: () => void): Promise<SendResult>;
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
