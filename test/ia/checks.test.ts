import { expect, test } from 'vitest';
import { readYaml } from '../../src/base/yaml.ts';
import { checkLibrary } from '../../src/ia/checks/library.ts';
import { loadLibrary } from '../../src/ia/files/library.ts';
import { Reader } from '../../src/ia/files/reader.ts';
import { BGP, FS, NETWORK, RAW, RG, replaced, TESTS } from '../support/artifacts.ts';
import { temporaryFolder } from '../support/repo.ts';

function check(changes = {}) {
  const files = Object.entries({ ...NETWORK, ...changes }).filter(([path]) => !path.startsWith('ia-drafts'));
  const reader = new Reader(temporaryFolder()).after(files.map(([path, after]) => ({ path, after })));
  return checkLibrary(loadLibrary(reader), true).filter(({ rule }) => rule !== 'no-index');
}

test("the demo's published groups have no finding", () => {
  expect(check()).toEqual([]);
});

const GOTO = '- goto: {step_id: "2"}';
const MORE = '\n                ';

// The file, an edit, the finding, and text from the line that it must point at.
test.each([
  [FS, 'severity: MAJOR', 'severity: HIGH', 'error schema', 'HIGH'],
  [FS, 'component: BGP', 'component: ROUTING', 'error schema', 'ROUTING', 'older spelling'],
  [FS, 'match_period: 0', 'match_period: 5m', 'error schema', '5m', 'write 300'],
  [FS, '  author:', '  rg_ref: x\n  author:', 'error schema', 'rg_ref', 'linked by its number'],
  [FS, '  author:', '  severity: MINOR\n  author:', 'warning duplicate-key', 'MINOR'],
  [FS, 'tags: [bgp,', 'tags: [bgp, yes,', 'error schema', 'yes', 'quotes'],
  [FS, 'tags: [bgp,', 'tags: [bgp, "', 'error invalid-yaml', ''],
  [FS, 'logic: "E1"', 'logic: "E1 OR E2"', 'error unknown-event', 'E2'],
  [FS, 'logic: "E1"', 'logic: "1 OR 2"', 'error invalid-logic', 'OR', 'write E1'],
  [FS, 'logic: "E1"', 'logic: "NOT E1"', 'warning true-without-events', 'NOT'],
  [FS, 'logic: "E1"', 'logic: "E1 AND E1"', 'warning and-without-window', 'AND'],
  [FS, 'match_count: 1', 'match_count: 2', 'warning count-without-period', 'match_period'],
  [FS, 'type: regex', 'type: range', 'warning not-evaluated', 'range'],
  [FS, "value: '%ADJ", "value: '(%ADJ", 'error invalid-pattern', 'value:'],
  [FS, "value: '%ADJ", "value: '%XADJ", 'error sample-mismatch', 'message_sample'],
  [FS, /value: '(.*)'/, "value: '(?:$1|x)+'", 'error invalid-pattern', 'value:', 'can skip'],
  [FS, 'match.group(2)', 'match.group(3)', 'error invalid-source', 'group(3)'],
  [FS, '{{ vrf_name }} Up', '{{ vrf }} Up', 'error unknown-variable', '{{ vrf }}'],
  [FS, 'id: FS000101', 'id: FS000109', 'error id-mismatch', 'FS000109'],
  [FS, 'id: FS000101', 'id: FS000102', 'error duplicate-id'],
  [FS, 'ref: BGP', 'ref: OTHER_BGP', 'error wrong-workflow-ref', 'OTHER_BGP'],
  [
    FS,
    /^/,
    '# OPEN DESIGN QUESTIONS\n#  1. a\n#  1. b\n# ─\n#  2. c\n',
    'note open-questions',
    'OPEN',
    '2 design questions',
  ],
  [RAW, '- step_id: "5"', '- step_id: "4"', 'error duplicate-step', '"4"'],
  [RAW, '- step_id: "5"', '- step_id: 5', 'error schema', 'step_id: 5', 'quotes'],
  [RAW, GOTO, '- goto: {step_id: "9"}', 'error unknown-step', '"9"'],
  [RAW, GOTO, '- resolve:', 'error schema', 'resolve:', 'resolve: {}'],
  [RAW, GOTO, '- resolve: {}', 'warning unreachable-step', '"2"'],
  [RAW, GOTO, '- wait: {duration: 1}', 'warning no-exit', '"1b"'],
  [RAW, GOTO, `${GOTO}${MORE}- wait: {duration: 1}`, 'warning action-after-exit', 'duration: 1'],
  [RAW, GOTO, `- exec_cli: {command: show clock}${MORE}${GOTO}`, 'warning show-in-exec', 'show clock'],
  [RAW, GOTO, `- custom_action: {handler: x, inputs: {}}${MORE}${GOTO}`, 'warning custom-action-fields', 'handler'],
  [RAW, `- actions:${MORE}${GOTO}`, '- missing', 'error unknown-group', 'missing'],
  [RAW, /commands: \["show /, 'commands: ["show version\\nreload ', 'error line-break', 'reload'],
  [RAW, GOTO, '- exec_cli: {command: "clear\\rreload"}', 'error line-break', 'reload'],
  [RAW, '"router bgp {{ local_as }}"', '"x\\nreload"', 'error line-break', 'reload'],
  [
    RAW,
    GOTO,
    '- escalate: {type: rma, message: x, data: {commands: ["show x\\nreload"]}}',
    'error line-break',
    'reload',
  ],
  [RAW, '"router bgp {{ local_as }}"', 'commit', 'warning wrapper-in-config', 'commit'],
  [RAW, '{{ local_as }}', '{{ asn }}', 'warning unknown-variable', 'asn'],
  [RAW, '"1b"', '"1a"', 'error duplicate-branch', '"1a"'],
  [RAW, 'shutdown_line != None', 'shutdown_line is None', 'error invalid-condition', 'is None'],
  [RAW, 'shutdown_line != None', 'default', 'warning branch-after-default', '"1c"'],
  [RAW, 'condition: default', 'condition: local_as', 'note no-default', 'action_select'],
  [RAW, 'result.groups[2]', 'result.groups[3]', 'error invalid-source', 'groups[3]'],
  [RAW, 'result.matched', 'match.group(1)', 'error invalid-source', 'match.group'],
  [RAW, '"{{ alert_vars.vrf_name }}"', 'default', 'warning constant-input', 'source: default'],
  [RAW, 'alert_vars.vrf_name', 'alert_vars.vrf', 'warning input-not-extracted', 'alert_vars.vrf '],
  [RG, /^# .*/, '', 'error no-title'],
  [RG, '## Symptoms', '```\n## Symptoms\n```', 'warning missing-section'],
  [RG, /> \*\*Guide ID.*/, '', 'warning missing-header'],
  [RG, 'one hour', '[GAP: how long]', 'warning gap-in-guide', 'how long'],
  [RG, 'one hour', '{{ hours }}', 'note unknown-placeholder', 'hours'],
  [RG, 'RAW000101', 'RAW000007', 'error id-mismatch', 'RAW000007'],
  [TESTS, 'name: stays_down', 'name: repaired', 'error duplicate-test', 'repaired'],
  [TESTS, 'fs_path: ../', 'fs_path: ../x', 'warning file-not-found', 'fs_path'],
  [TESTS, 'raw_id: RAW000101', 'raw_id: RAW000102', 'warning raw-id-differs', 'raw_id'],
  [TESTS, '["1c"]', '["1z"]', 'warning unknown-branch', '1z'],
  [TESTS, 'raw_path: ../', 'raw_path: ../x', 'error test-failed', 'raw_path', 'no test can run'],
  [TESTS, /raw_path: .*/, `raw_path: ${FS}`, 'error test-failed', 'raw_path', 'is not a workflow'],
  [TESTS, '["1c"]', '["1d"]', 'error test-failed', 'already_up'],
  ['ia-config.yml', /$/, 'rules:\n  allowed_values: {severity: [CRITICAL]}\n', 'warning not-allowed'],
])('%#: %s, with %s made %s, gives %s', (file, from, to, kind, onLine, inMessage = '') => {
  const text = replaced(NETWORK[file], from, to);
  const findings = check({ [file]: text });
  const found = findings.find(({ severity, rule }) => `${severity} ${rule}` === kind);
  expect(found?.message, JSON.stringify(findings)).toContain(inMessage);
  if (onLine) expect([found.file, text.split('\n')[found.line - 1]]).toEqual([file, expect.stringContaining(onLine)]);
});

test('conflict markers are named, at their line', () => {
  const text = replaced(
    NETWORK[FS],
    '  severity: MAJOR',
    '<<<<<<< HEAD\n$&\n=======\n  severity: MINOR\n>>>>>>> topic',
  );
  expect(check({ [FS]: text })).toMatchObject([{ line: 8, message: expect.stringContaining('conflict markers') }]);
});

test('a finding has the column of its value', () => {
  expect(check({ [FS]: replaced(NETWORK[FS], 'MAJOR', 'HIGH') })[0]).toMatchObject({ line: 8, column: 13 });
});

test.each([
  [{ [RG]: undefined }, 'incomplete-group'],
  [{ [`${BGP}/FS000101-COPY.yml`]: NETWORK[FS] }, 'duplicate-member'],
  [{ [`${BGP}/notes.txt`]: 'x' }, 'stray-file'],
  [{ [TESTS]: undefined }, 'no-bundle'],
  [{ 'intelligence-artifacts/index.json': '{"artifacts": []}' }, 'stale-index'],
  [{ 'intelligence-artifacts/list.yml': '- a' }, 'not-a-mapping'],
  [{ 'intelligence-artifacts/other.yml': 'a: 1' }, 'unknown-kind'],
  [{ 'intelligence-artifacts/old.yml': 'repair_steps: [a]' }, 'unsupported-guide'],
  [
    {
      'intelligence-artifacts/health/HCR000001-X.yml':
        'id: HCR000001\nname: X_HEALTH_CHECK\nrequires: {parsers: [PARSE_X]}',
    },
    'unknown-reference',
  ],
])('across files, %# gives only or also %s', (changes, rule) => {
  expect(check(changes).map((finding) => finding.rule)).toContain(rule);
});

test.each(['AD00101-bgp', 'ad000101-bgp', 'bgp', 'frr/AD000101-bgp'])(
  'a group in the folder %s is an error',
  (name) => {
    const moved = [FS, RAW, RG, TESTS].flatMap((file) => [
      [file, undefined],
      [file.replace(BGP, `intelligence-artifacts/${name}`), NETWORK[file]],
    ]);
    expect(check(Object.fromEntries(moved))).toContainEqual(
      expect.objectContaining({
        severity: 'error',
        rule: 'misnamed-group',
        file: `intelligence-artifacts/${name.split('/')[0]}`,
      }),
    );
  },
);

test.each(['tests/x.test.yml', 'test/x.tests.yml', 'tests/more/x.tests.yml'])(
  '%s is not run, and is told its name',
  (file) => {
    expect(check({ [`${BGP}/${file}`]: NETWORK[TESTS] })).toMatchObject([
      { severity: 'warning', rule: 'misnamed-tests', message: expect.stringContaining(TESTS.slice(BGP.length + 1)) },
    ]);
  },
);

test('a BOM, CRLF, a bare date and a title comment change nothing', () => {
  const saved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const signature = `# Title\n\n---\n${replaced(NETWORK[FS], '"2026-11-02"', '2026-11-02')}`;
  expect(
    check({
      [FS]: saved(signature),
      [RAW]: saved(NETWORK[RAW]),
      [RG]: saved(NETWORK[RG]),
      [TESTS]: saved(NETWORK[TESTS]),
    }),
  ).toEqual([]);
});

test('YAML is read as PyYAML reads it', () => {
  expect(readYaml('a: [yes, Off, y, n, 010, 1:30, E1, 1e3, 1.5, 2026-01-02]', 'x').data.a).toEqual([
    true,
    false,
    'y',
    'n',
    8,
    90,
    'E1',
    '1e3',
    1.5,
    '2026-01-02',
  ]);
});

const bomb = Array.from({ length: 12 }, (_, at) => `a${at}: &a${at} [${Array(9).fill(at ? `*a${at - 1}` : 'x')}]`).join(
  '\n',
);

test.each([
  ['an alias bomb', bomb, 'invalid-yaml'],
  ['a large anchor, used often', `a: &a ${'x'.repeat(100_000)}\nb: [${Array(2000).fill('*a')}]`, 'invalid-yaml'],
  ['an alias that holds itself', 'a: &a [*a]', 'invalid-yaml'],
  ['deep nesting', `a: ${'['.repeat(50_000)}${']'.repeat(50_000)}`, 'too-large'],
  ['a file over 5 MB', `# ${'x'.repeat(5_300_000)}`, 'too-large'],
  [
    'a runaway pattern',
    replaced(NETWORK[FS], /value: '.*'/, () => String.raw`value: '((\S*\s?)*)*!'`),
    'runaway-pattern',
  ],
])('%s is a finding on that file, and the rest is still checked', (_name, text, rule) => {
  const findings = check({ [FS]: text, [RG]: replaced(NETWORK[RG], 'one hour', '[GAP: x]') });
  expect(findings.map((finding) => [finding.file, finding.rule])).toEqual(
    expect.arrayContaining([
      [FS, rule],
      [RG, 'gap-in-guide'],
    ]),
  );
});
