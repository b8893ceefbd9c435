import { type Dialect, IOS_FAMILY } from './dialect.ts';

export const iosxe: Dialect = {
  ...IOS_FAMILY,
  version: /\bIOS(?!.?XR)/i,
  setUp: ['terminal length 0', 'terminal width 511'],
  enable: 'enable',
  errors: [
    ...IOS_FAMILY.errors,
    /^% ?\S+ overlaps with /,
    /^%? ?(Bad mask|Inconsistent address and mask|Invalid policy name|Insufficient bandwidth|BGP is already running)/i,
    /routing table \S+ does not exist|is an invalid network/,
  ],
  notices: [
    ...IOS_FAMILY.notices,
    /^% ?(Access|Voice) VLAN does not exist\. Creating/,
    /^Creating a port-channel interface/,
    /^Interface \S+ set to default configuration/,
    /^% ?Interface \S+ IPv[46] disabled and address\(es\) removed/,
    /^% ?Portfast (has been|will be) configured/,
    /^% ?Applying VLAN changes may take/,
    /^(Building configuration\.\.\.|\[OK\])$/,
  ],
  answers: [
    ...IOS_FAMILY.answers,
    /^% ?(No inline power card|IPv4 CEF not running|There seem to be no power supplies)/,
  ],
};
