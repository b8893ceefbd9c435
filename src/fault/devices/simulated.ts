import { setTimeout as sleep } from 'node:timers/promises';
import type { Device } from './device.ts';
import { dialectFor, linesInEffect } from './platforms/index.ts';
import { checkedOutput } from './replies.ts';

const NEIGHBOR = '203.0.113.2';
const SHUTDOWN = `neighbor ${NEIGHBOR} shutdown`;
const REPAIR = `no ${SHUTDOWN}`;
const KNOWN_LINES = ['configure terminal', 'router bgp 65001', SHUTDOWN, REPAIR, 'end'];
/** Each call takes this long, so that a person can follow the demo. */
const PACE_MS = 500;

function outputOf(command: string, isShut: boolean): string[] {
  if (command === `show bgp neighbors ${NEIGHBOR}`)
    return [
      `BGP neighbor is ${NEIGHBOR}, remote AS 65002, local AS 65001, external link`,
      ...(isShut
        ? [' Administratively shut down', '  BGP state = Idle']
        : ['  BGP state = Established, up for 00:00:02']),
    ];
  if (command === 'show running-config')
    return [
      '! A simulated router',
      'router bgp 65001',
      ` neighbor ${NEIGHBOR} remote-as 65002`,
      ` neighbor ${NEIGHBOR} password not-a-real-one`,
      ...(isShut ? [` neighbor ${NEIGHBOR} shutdown`] : []),
      'end',
    ];
  if (command === 'show bgp summary')
    return ['Neighbor        V    AS  State/PfxRcd', `${NEIGHBOR}     4 65002  ${isShut ? 'Idle (Admin)' : '1'}`];
  return [
    command.startsWith('show bgp neighbors ') ? '% No such neighbor in this view/vrf' : `% Unknown command: ${command}`,
  ];
}

/**
 * Returns the demo's FRR router. In each session its one neighbour is shut down until `applied` includes the repair.
 */
export function simulatedDevice(applied: () => string[]): Device {
  return {
    async read(command) {
      await sleep(PACE_MS);
      const isShut =
        applied()
          .findLast((line) => line.trim().endsWith(SHUTDOWN))
          ?.trim() !== REPAIR;
      return checkedOutput(command, `${outputOf(command, isShut).join('\n')}\n`);
    },
    async send(batch, beforeSend) {
      const { lines } = batch;
      const dialect = dialectFor(batch);
      beforeSend();
      await sleep(PACE_MS);
      const at = lines.findIndex((line) => !KNOWN_LINES.includes(line.trim()));
      if (at < 0) return { output: '', applied: linesInEffect(lines, dialect) };
      const output = `% Unknown command: ${lines[at]}`;
      const problem = { outcome: 'failure', message: `the device answered "${output}"` } as const;
      return { output, applied: linesInEffect(lines.slice(0, at), dialect), problem };
    },
  };
}
