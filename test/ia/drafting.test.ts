import { expect, test } from 'vitest';
import { fenced } from '../../src/base/markdown.ts';
import { sourceFromGuide, sourceFromLine } from '../../src/ia/curation/draft-source.ts';
import { logicIn, namesListedIn, secondsIn } from '../../src/ia/curation/guide-fields.ts';
import { planNew } from '../../src/ia/curation/new-draft.ts';
import { loadLibrary } from '../../src/ia/files/library.ts';
import { Reader } from '../../src/ia/files/reader.ts';
import { ClearPattern } from '../../src/ia/matching/clear-pattern.ts';
import { fillPattern } from '../../src/ia/patterns/placeholders.ts';
import { compilePattern } from '../../src/ia/patterns/python-regex.ts';
import { NETWORK } from '../support/artifacts.ts';
import { temporaryFolder } from '../support/repo.ts';

function draft(seed, files = []) {
  const reader = new Reader(temporaryFolder()).after(files);
  const { set } = planNew(loadLibrary(reader), seed, { name: 'MINE' }, new Date());
  const [{ artifacts }] = loadLibrary(reader.after(set.changes)).groups;
  return {
    ...artifacts.find(({ signature }) => signature).signature,
    workflow: artifacts.find(({ workflow }) => workflow).workflow,
  };
}

function guideWith(...steps) {
  const blocks = [
    '## Triggering Events',
    `**Example Message:**\n${fenced('%X-1-LOST: lost peer 10.0.0.1')}`,
    `**Recovery Event:**\n${fenced('%X-5-FOUND: found peer 10.0.0.1')}`,
    '**Recovery Window:** within 90 seconds',
    '## Diagnosis & Repair Steps',
    ...steps.map((commands, at) => `### Step ${at + 1}: Do\n\n**Commands:**\n${fenced(commands)}`),
  ];
  return sourceFromGuide(blocks.join('\n\n'), 'guide.md');
}

test("a guide's labelled fields go into the signature", () => {
  const [, text] = Object.entries(NETWORK).find(([file]) => file.includes('RG000102'));
  expect(draft(sourceFromGuide(text, 'guide.md'))).toMatchObject({
    metadata: { product_ids: ['NCS 540', 'ASR 9000'], os_versions: ['IOS XR 7'] },
    conditions: {
      logic: 'E1 AND E2',
      logic_lookback_time: 300,
      events: [{ event: { match_count: 3, match_period: 120 } }, { event: { match_count: 1 } }],
    },
  });
});

test.each([
  ['Event 1 (down and out) AND Event 2 must both occur, and on one port', 'E1 AND E2'],
  ['Event 1 without Event 2', 'E1 AND NOT E2'],
  ['Either (E1 or E2)', '(E1 OR E2)'],
  ['Both events', 'E1 AND E2'],
  ['Event 1 and Event 3', undefined],
  ['Event 1 comes first. Event 2 is rare', undefined],
])('the logic "%s" is %s', (text, logic) => {
  expect(logicIn(text, ['E1', 'E2'])).toBe(logic);
});

test('durations and lists are taken out of prose, and a gap gives none', () => {
  expect(
    ['5m', 'half an hour', 'a 2-minute window', 'as soon as it can', '[THRESHOLD NEEDED: 5 minutes?]'].map(secondsIn),
  ).toEqual([300, 1800, 120, undefined, undefined]);
  expect(
    namesListedIn('NCS 540 Series (all); also seen on ASR 9000 and 8000, in the default VRF, [GAP: Which more?]'),
  ).toEqual(['NCS 540', 'ASR 9000', '8000']);
});

test('a step that reads and changes keeps its reads, in their order', () => {
  const { steps } = draft(guideWith('r1#sh peers\nclear peer 10.0.0.1\nsho peer 10.0.0.1')).workflow;
  expect(steps.map(({ validation }) => validation.eval_cli.commands)).toEqual([
    ['show peers'],
    ['show peer {{ peer_ip }}'],
  ]);
  expect(steps[0].action_select[0].action_groups[0].actions[0]).toEqual({
    exec_cli: { command: 'clear peer {{ peer_ip }}' },
  });
});

test('an address does not pass for one that it starts with', () => {
  const { conditions, workflow } = draft(guideWith());
  const variables = { peer_ip: '10.0.0.1' };
  const clearing = new ClearPattern(conditions.events[0].event.clear_event);
  const { regex } = compilePattern(
    fillPattern(workflow.steps[0].validation.eval_cli.pattern, { variables, floats: [] }).text,
  );
  expect(clearing.windowMs).toBe(90_000);
  expect(
    ['10.0.0.1', '10.0.0.17'].map((ip) => [
      clearing.clears(variables, `%X-5-FOUND: found peer ${ip}`),
      regex.test(`%X-1-LOST: lost peer ${ip}`),
    ]),
  ).toEqual([
    [true, true],
    [false, false],
  ]);
});

test('neither the header nor a location names the component', () => {
  const line = 'RP/0/RP0/CPU0:Nov  2 09:00:01 UTC: x[1]: %X-1-Y : node 0/1/CPU0 lost its fan';
  expect(draft(sourceFromLine(line)).metadata.component).toBe('FAN');
});

test('broken settings stop a draft', () => {
  expect(() => draft(guideWith(), [{ path: 'ia-config.yml', after: 'defaults: [' }])).toThrow(
    /^ia-config.yml:1:\d+: not valid YAML/,
  );
});
