import { setTimeout as sleep } from 'node:timers/promises';
import { host } from '../../base/host.ts';
import { isoTime } from '../../base/times.ts';
import type { Effect, RunState } from '../../ia/workflow/state.ts';
import { type Device, DeviceError } from '../devices/device.ts';
import { recentLogs } from '../devices/recent-logs.ts';
import type { DeviceSettings } from '../settings.ts';
import { describeHold, deviceOf, holdOn } from '../state/holds.ts';
import type { Capture, Ending } from '../state/journal.ts';
import { STOP_FILE, type UserAction } from '../state/session.ts';
import { DeviceLock } from './device-lock.ts';
import type { DeviceOutput, Recorder } from './recorder.ts';

const POLL_MS = 100;
const RETRY_MS = 5000;

export const retryPauseMs = (): number => host().timeouts?.readRetry ?? RETRY_MS;

export const pause = (): Promise<void> => sleep(host().timeouts?.sessionPoll ?? POLL_MS);

export async function pollUntil<Result>(check: () => Result | undefined | false): Promise<Result> {
  for (;;) {
    const result = check();
    if (result) return result;
    await pause();
  }
}

/** This error is thrown to end a session for a reason outside its workflow. */
export class Halt extends Error {
  readonly ending: Ending;

  constructor(ending: Ending, message: string) {
    super(message);
    this.ending = ending;
  }
}

export type ReadEffect = Extract<Effect, { kind: 'read' | 'logs' }>;

/** A session's connection to its device. It refuses to read or wait once a person has stopped the session. */
export class DeviceConnection {
  readonly device: Device;
  readonly settings: DeviceSettings;
  readonly recorder: Recorder;
  readonly lock: DeviceLock;
  private readonly root: string;

  constructor(recorder: Recorder, device: Device, settings: DeviceSettings, root: string) {
    this.recorder = recorder;
    this.device = device;
    this.settings = settings;
    this.root = root;
    this.lock = new DeviceLock(recorder);
  }

  throwIfStopped(): void {
    const { store, id } = this.recorder;
    const stop = store.read<UserAction>(store.sessionFile(id, STOP_FILE));
    if (stop) throw new Halt('escalated', `Stopped by ${stop.by} at ${isoTime(stop.at)}`);
  }

  /** Throws if the session was stopped or the device is on hold. It is called at the very moment of sending a change. */
  throwIfBarred(): void {
    this.throwIfStopped();
    const { store, history } = this.recorder;
    const hold = holdOn(store, deviceOf(history.opening), host().now());
    if (hold) throw new Halt('escalated', describeHold(hold, host().now()));
  }

  /** Calls `check` repeatedly until it returns a result. Throws if the session is stopped in the meantime. */
  poll<Result>(check: () => Result | undefined | false): Promise<Result> {
    return pollUntil(() => {
      this.throwIfStopped();
      return check();
    });
  }

  /** Reads what a change has left behind, which must be reported even in a session that was stopped. */
  readEvenIfStopped(command: string): Promise<string> {
    return this.device.read(command).catch(async (error: unknown) => {
      if (!(error instanceof DeviceError)) throw error;
      this.recorder.masker.maskOutput(error.output ?? '');
      if (!error.isTransient) throw error;
      await sleep(retryPauseMs());
      return this.device.read(command);
    });
  }

  async waitUntil(time: number): Promise<void> {
    await this.poll(() => host().now() >= time);
  }

  /** Reads from the device. Unlike a change, a read may be retried. A failed read still returns any output it got. */
  async read(
    effect: ReadEffect,
    state: RunState,
    role: Capture['role'],
    retries = 1,
  ): Promise<{ output: DeviceOutput; problem?: string }> {
    this.throwIfStopped();
    const { device, settings, root } = this;
    const name = this.recorder.history.opening.alert.device_hostname;
    const isLogs = effect.kind === 'logs';
    const outputWith = (text: string): DeviceOutput => ({
      stepId: state.stepPath.at(-1) ?? '',
      role,
      text,
      at: host().now(),
      ...(isLogs ? { action: 'eval_logs', commands: [] } : { action: 'eval_cli', commands: [effect.command] }),
    });
    try {
      const text = await (isLogs
        ? recentLogs({ name, settings, device }, root, effect.seconds)
        : device.read(effect.command, () => this.throwIfStopped()));
      return { output: outputWith(text) };
    } catch (error) {
      if (!(error instanceof DeviceError)) throw error;
      if (!error.isTransient || retries === 0)
        return { output: { ...outputWith(error.output ?? ''), role: 'error' }, problem: error.message };
      // The message quotes only the end of the output. Masking all of it first finds the secrets that need their
      // context.
      this.recorder.masker.maskOutput(error.output ?? '');
      this.recorder.record(
        { type: 'noted' },
        this.recorder.block('READ_RETRIED', { details: `${error.message}. Trying again in 5 s.` }),
      );
      await this.waitUntil(host().now() + retryPauseMs());
      return this.read(effect, state, role, retries - 1);
    }
  }
}
