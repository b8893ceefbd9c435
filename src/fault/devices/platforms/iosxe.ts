import { type Dialect, IOS_FAMILY, wholeMinutes } from './dialect.ts';

export const iosxe: Dialect = {
  ...IOS_FAMILY,
  version: /\bIOS(?!.?XR)/i,
  setUp: ['terminal length 0', 'terminal width 511'],
  enable: 'enable',
  timed: {
    // With one minute left IOS prints a warning after the prompt, which would come in the middle of the change.
    round: (seconds) => Math.max(120, wholeMinutes(seconds)),
    start: ({ seconds }) => ({ enter: `configure terminal revert timer ${seconds / 60}` }),
    confirm: () => ({ lines: ['configure confirm'] }),
  },
  save: { line: 'write memory', success: /\[OK\]/ },
  errors: [
    ...IOS_FAMILY.errors,
    /^% ?\S+ overlaps with /,
    /^%? ?(Bad mask|Inconsistent address and mask|Invalid policy name|Insufficient bandwidth|BGP is already running)/i,
    /routing table \S+ does not exist|is an invalid network/i,
    /^% ?(Turn config archive on|Rollback Confirmed Change is already|No Rollback Confirmed Change pending)/,
    /^% ?(Specify remote-as|Policy commands not allowed|Insertion failed|Deletion of RD in progress|Color set already)/,
    /^% ?(IPv6 routing|SNMP agent) not enabled|^% ?Configuring IP routing on a LAN subinterface is only allowed/,
    /^%.* (not configured|is being used|already in use|is linked to a VRF|config is locked)/,
    /^% ?\S+ Error\b/,
  ],
  notices: [
    ...IOS_FAMILY.notices,
    /^% ?(Access|Voice) VLAN does not exist\. Creating/,
    /^!?Rollback Confirmed Change: |^Enter "configure confirm"/,
    /^% ?(The key modulus size is|Generating \d+ bit RSA keys)/,
    /^Creating a port-channel interface/,
    /^Interface \S+ set to default configuration/,
    /^% ?Interface \S+ IPv[46] disabled and address\(es\) removed/,
    /^% ?Portfast (has been|will be) configured/,
    /^% ?Applying VLAN changes may take/,
    /^(Building configuration\.\.\.|\[OK\])$/,
  ],
};
