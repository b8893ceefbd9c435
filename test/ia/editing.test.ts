import { expect, test } from 'vitest';
import { readYaml, writeYaml } from '../../src/base/yaml.ts';
import { withItems, withValue } from '../../src/base/yaml-edits.ts';
import { patternFor, readSample } from '../../src/ia/curation/captures.ts';
import { compilePattern } from '../../src/ia/patterns/python-regex.ts';

test.each([
  ["a:\n    v: '1.0.0'  # why\n", "a:\n    v: '2.0.0'  # why\n"],
  ['a: {v: "1", w: 2}', 'a: {v: "2.0.0", w: 2}'],
  ['a:\n  v:\nb: 1\n', 'a:\n  v: 2.0.0\nb: 1\n'],
  ['a:\n  w: |\n    text\n\n# b\nb: 1\n', 'a:\n  w: |\n    text\n  v: 2.0.0\n\n# b\nb: 1\n'],
  ['# only this\nb: 1', '# only this\nb: 1\na:\n  v: 2.0.0'],
  ['# only this', '# only this\na:\n  v: 2.0.0\n'],
  ['a: {}', 'a: {"v":"2.0.0"}'],
])('setting a value in %j changes nothing else', (text, expected) => {
  expect(withValue(text, 'f', ['a', 'v'], '2.0.0')).toBe(expected);
});

test.each([
  ['l:\n- a: 1  # one\n  # under\n# next\nm: 2\n', undefined, 'l:\n- a: 1  # one\n  # under\n\n- b: x\n# next\nm: 2\n'],
  ['l:\n    - a: 1\n', 0, 'l:\n    - b: x\n    - a: 1\n'],
  ['l: [{a: 1}]', undefined, 'l: [{a: 1}, {"b":"x"}]'],
])('adding an item to %j changes nothing else', (text, at, expected) => {
  expect(withItems(text, 'f', ['l'], [{ b: 'x' }], at)).toBe(expected);
});

test('an edit that would also change an alias is refused', () => {
  expect(() => withValue('a: {v: &v "1"}\nb: *v', 'f', ['a', 'v'], '2')).toThrow('Edit it by hand');
});

test('whatever is written reads back the same', () => {
  const texts = [
    'yes',
    'No',
    '010',
    '1:30',
    '2026-01-02',
    'null',
    '',
    ' a',
    'a: b',
    "it's \\d",
    'a\n b\n',
    '\x1b[0m',
    '#x',
    '{{ a }}',
  ];
  expect(readYaml(writeYaml({ texts }), 'f').data).toEqual({ texts });
});

test.each([
  [
    '%BGP-5-ADJCHANGE: neighbor 192.0.2.1 Down (VRF: red) (AS: 64500)',
    { neighbor_ip: '192.0.2.1', vrf_name: 'red', as_number: '64500' },
  ],
  [
    '2026/01/02 03:04:05 BGP: [PXVXG-TFNNT] %ADJCHANGE: neighbor 2001:db8::2(r2) in vrf default Up',
    { neighbor_ip: '2001:db8::2', vrf_name: 'default' },
  ],
  [
    '%LINK-3-UPDOWN: Interface GigabitEthernet0/0/0/1.100, changed state to down',
    { interface: 'GigabitEthernet0/0/0/1.100' },
  ],
  [
    'Jan  2 03:04:05 h kernel: eth0: 14 errors, -3.5 dBm on [x*] 0/RP0/CPU0',
    { interface: 'eth0', errors: '14', dbm: '-3.5', location: '0/RP0/CPU0' },
  ],
  [
    '%SW-4-MAC_MOVE: Host 0011.2233.4455 moved to Vlan10, route 192.0.2.0/24',
    { host_mac: '0011.2233.4455', interface: 'Vlan10', route_prefix: '192.0.2.0/24' },
  ],
  [
    '%X-1-Y: GigabitEthernet1 Gi1 FastEthernet0 Serial0 TenGigabitEthernet4',
    {
      interface: 'GigabitEthernet1',
      interface_2: 'Gi1',
      interface_3: 'FastEthernet0',
      interface_4: 'Serial0',
      interface_5: 'TenGigabitEthernet4',
    },
  ],
  ['Jan  2 03:04:05 h disk: sda is 95%FULL', { percent: '95' }],
])('%s offers its values, and its pattern captures them', (line, expected) => {
  const { message, captures } = readSample(line);
  expect(Object.fromEntries(captures.map(({ name, value }) => [name, value]))).toEqual(expected);
  expect(
    compilePattern(patternFor(message, captures, (pattern) => `(${pattern})`))
      .regex.exec(line)
      .slice(1),
  ).toEqual(Object.values(expected));
});
