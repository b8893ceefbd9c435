import type { DeviceSettings } from '../settings.ts';
import { sendLines } from './change.ts';
import { type Batch, type Device, DeviceError, type SendResult } from './device.ts';
import { dialectFor, requireTypable } from './platforms/index.ts';
import { checkedOutput } from './replies.ts';
import type { Shell } from './shell.ts';
import { withShell } from './ssh-login.ts';

export function sshDevice(device: DeviceSettings, root: string): Device {
  /** This login has made a timed commit. Reads still log in anew, which shows that the change has not cut off access. */
  let kept: { shell: Shell; end(): void } | undefined;
  const hangUp = (): void => {
    kept?.end();
    kept = undefined;
  };
  const sendAndStay = (batch: Batch, beforeSend: () => void): Promise<SendResult> =>
    new Promise((resolve, fail) => {
      withShell(device, root, async (shell) => {
        beforeSend();
        const result = await sendLines(shell, batch, device);
        resolve(result);
        if (result.problem) return;
        await new Promise<void>((end) => {
          kept = { shell, end };
        });
      }).catch(fail);
    });

  return {
    hangUp,
    async read(command, beforeSend) {
      requireTypable([command]);
      const { output, question } = await withShell(device, root, (shell) => {
        beforeSend?.();
        return shell.send(command);
      });
      if (question)
        throw new DeviceError(`at "${command}" the device asked "${question}". tend never answers yes`, { output });
      return checkedOutput(command, output, device);
    },
    async send(batch, beforeSend) {
      requireTypable(batch.lines);
      const sendIn = (shell: Shell): Promise<SendResult> => {
        beforeSend();
        return sendLines(shell, batch, device);
      };
      if (!batch.timer || !dialectFor(batch)?.timed?.needsOneLogin) return withShell(device, root, sendIn);
      if (batch.timer.stage === 'start') return sendAndStay(batch, beforeSend);
      if (!kept) throw new DeviceError('the login that made the commit has ended');
      return sendIn(kept.shell).finally(hangUp);
    },
  };
}
