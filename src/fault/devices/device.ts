import { TendError } from '../../base/errors.ts';
import type { Platform } from '../settings.ts';

export const DEFAULT_TIMEOUT_SECONDS = 30;

/** The lines of one change. With a platform they are a configuration batch, wrapped for it. */
export interface Batch {
  lines: string[];
  platform?: Platform;
}

export interface Sent {
  output: string;
  /** The lines that are known to be in effect. */
  applied: string[];
  /** `failure`: the device refused. `escalation`: a person has to look at it. */
  problem?: { outcome: 'failure' | 'escalation'; message: string };
}

/** Each call is a session of its own on the device. */
export interface Device {
  /** The whole output, or a DeviceError. */
  read(command: string, mayBegin?: () => void): Promise<string>;
  /** `mayBegin` is called just before the first line, and can throw. Any error means that nothing was sent. */
  send(batch: Batch, mayBegin: () => void): Promise<Sent>;
}

export class DeviceError extends TendError {
  /** It may be gone in a few seconds, as a lost connection may be and a wrong password will not. */
  readonly mayPass: boolean;
  readonly output: string | undefined;

  constructor(reason: string, { mayPass = false, output }: { mayPass?: boolean; output?: string } = {}) {
    super(reason, { rule: 'device-login' });
    this.mayPass = mayPass;
    this.output = output;
  }
}
