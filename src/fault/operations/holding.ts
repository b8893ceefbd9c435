import * as z from 'zod';
import { host } from '../../base/host.ts';
import { field } from '../../base/operations/fields.ts';
import { defineOperation } from '../../base/operations/operation.ts';
import { plural } from '../../base/text.ts';
import { readFaultSettings } from '../settings.ts';
import { localUser } from '../state/answers.ts';
import { activeHolds, covers, describeHold, holdFacts, newHold, placeHold, releaseHolds } from '../state/holds.ts';
import { openSessionIndex } from './shared.ts';

const deviceName = z.string().describe("the device's name, or an alias");
const HOLD_ACTION = { dryRun: 'say what would happen, and change nothing' };

export const holdDevice = defineOperation({
  command: 'fault hold',
  summary: 'Put a device on hold, so that it takes no approval and gets no change',
  example: 'tend fault hold edge-1 --for 2h --reason "replacing a line card"',
  input: z.object({
    device: deviceName,
    duration: field(z.string(), 'how long, such as 30m, 2h or 1d', { flag: 'for', value: 'time' }),
    reason: field(z.string(), 'why, for others to see', { value: 'text' }),
  }),
  positional: ['device'],
  actsElsewhere: HOLD_ACTION,
  async run(context, input) {
    const { store } = await openSessionIndex(context);
    const hold = newHold(store, input, localUser(), host().now());
    if (!context.isDryRun) placeHold(store, hold);
    return {
      result: { ...holdFacts(hold), applied: !context.isDryRun },
      summary: context.isDryRun ? `Dry run: ${hold.device} would be put on hold.` : describeHold(hold, hold.at),
    };
  },
});

export const releaseDevice = defineOperation({
  command: 'fault release',
  summary: 'End the holds on a device',
  example: 'tend fault release edge-1',
  input: z.object({ device: deviceName }),
  positional: ['device'],
  actsElsewhere: HOLD_ACTION,
  async run(context, { device }) {
    const { store } = await openSessionIndex(context);
    const holds = releaseHolds(store, device, host().now(), context.isDryRun);
    const ended = holds.map(({ by, reason }) => `${by}'s hold (${reason})`).join(', and ');
    return {
      result: { released: holds.map(holdFacts), applied: !context.isDryRun },
      summary: `${context.isDryRun ? 'Dry run: this would end' : 'Ended'} ${ended} on ${holds[0]?.device}.`,
    };
  },
});

export const listDevices = defineOperation({
  command: 'fault device list',
  summary: 'List the devices, with their holds',
  example: 'tend fault device list',
  input: z.object({}),
  async run(context) {
    const { store } = await openSessionIndex(context);
    const now = host().now();
    const holds = activeHolds(store, now);
    const devices = Object.entries(readFaultSettings(store.root).devices ?? {}).map(([name, device]) => ({
      name,
      device,
      hold: holds.find((hold) => covers(hold, { name, device })),
    }));
    return {
      result: {
        devices: devices.map(({ name, device, hold }) => ({ name, ...device, hold: hold ? holdFacts(hold) : null })),
      },
      summary: plural(devices.length, 'device'),
      devices,
      now,
    };
  },
});
