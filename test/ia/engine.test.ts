import { describe, expect, test } from 'vitest';
import { runTest } from '../../src/ia/bundles/run.ts';
import { workflowSchema } from '../../src/ia/schemas/workflow.ts';
import { advance, start } from '../../src/ia/workflow/engine.ts';

const RESOLVE = { resolve: {} };
const output = (name, source = 'matched', type = 'boolean') => ({ name, source: `{{ result.${source} }}`, type });
const cli = (command, pattern, outputs = [], more = {}) => ({
  eval_cli: { commands: [command], pattern, outputs, ...more },
});
const NOTHING = { eval_var: { var_name: 'x', operator: 'eq', value: 1 } };
const branch = (id, condition, ...groups) => ({
  action_id: id,
  name: id,
  conditions: [{ condition }],
  action_groups: groups.map((actions) => (typeof actions === 'string' ? actions : { actions })),
});
const step = (id, validation, ...branches) => ({ step_id: id, name: id, validation, action_select: branches });
const only = (...actions) => [step('1', NOTHING, branch('a', 'default', actions))];
const workflowOf = (steps, more = {}) =>
  workflowSchema.parse({ workflow: { metadata: { name: 'MY_REPAIR', version: '1.0.0' }, steps, ...more } }).workflow;

function run(steps, { vars = {}, responses = [], workflow = {}, from, ...more } = {}) {
  const given = {
    name: 't',
    alert_payload: { mode: 'strict', alert_vars: vars },
    responses: responses.map(([step_id, command, text]) => ({ step_id, command, output: text })),
    expected: { outcome: 'resolution' },
    ...more,
  };
  const result = runTest(workflowOf(steps, workflow), {}, given, from);
  const { state, ending, events = [] } = result.run ?? {};
  const sent = events.filter(({ type }) => type.endsWith('-executed')).map(({ command }) => command);
  return { ...result, ...ending, path: state?.stepPath.join(' '), variables: state?.scope.variables, sent, events };
}

describe("where the format's own tools disagree", () => {
  const retrying = [
    step('1', NOTHING, branch('a', 'default', [{ goto: { step_id: '2' } }])),
    step(
      '2',
      cli('show x', 'up', [output('up')]),
      branch('a', 'up', [RESOLVE]),
      branch('b', 'default', [{ revalidate: {} }]),
    ),
  ];
  const responses = [
    ['2', 'show x', 'down'],
    ['2', 'show x', 'up'],
  ];

  test('revalidate starts at the first step, or on request at the same one', () => {
    expect(run(retrying, { responses })).toMatchObject({ path: '1 2 1 2', outcome: 'resolution' });
    expect(run(retrying, { responses, from: 'same-step' }).path).toBe('1 2 2');
  });

  test('several groups run in turn and then escalate, and a sole group repeats', () => {
    const group = (command) => [{ exec_cli: { command } }, { revalidate: {} }];
    expect(run([step('1', NOTHING, branch('a', 'default', group('mild'), group('strong')))])).toMatchObject({
      sent: ['mild', 'strong'],
      outcome: 'escalation',
    });
    expect(run(only(...group('again')))).toMatchObject({
      path: '1 1 1 1 1 1 1',
      message: 'revalidate limit exceeded at step 1',
    });
  });

  test('a group given by name is looked up', () => {
    const workflow = { action_groups: [{ name: 'fix', actions: [{ exec_cli: { command: 'clear' } }, RESOLVE] }] };
    expect(run([step('1', NOTHING, branch('a', 'default', 'fix'))], { workflow }).sent).toEqual(['clear']);
  });

  test('goto ends its list', () => {
    expect(
      run([
        ...only({ goto: { step_id: '2' } }, { exec_cli: { command: 'late' } }),
        step('2', NOTHING, branch('a', 'default', [RESOLVE])),
      ]),
    ).toMatchObject({ sent: [], path: '1 2' });
  });

  test('negate inverts result.matched', () => {
    expect(
      run([step('1', cli('show x', 'error', [output('clean')], { negate: true }), branch('a', 'default', [RESOLVE]))], {
        responses: [['1', 'show x', 'fine']],
      }).variables.clean,
    ).toBe(true);
  });

  test('declared types convert: a bad output is null, and a bad input escalates', () => {
    const outputs = [
      output('volts', 'groups[0]', 'float'),
      output('bad', 'groups[1]', 'integer'),
      output('on', 'groups[2]', 'boolean'),
    ];
    const steps = [
      step(
        '1',
        cli('show x', '(\\d+) (\\w+) (\\w+)', outputs),
        branch('a', 'volts > 50', [{ resolve: { message: '{{ volts }} {{ on }} {{ bad }}' } }]),
      ),
    ];
    expect(run(steps, { responses: [['1', 'show x', '54 V TRUE']] })).toMatchObject({
      variables: { volts: 54, bad: null, on: true },
      message: '54.0 True {{ bad }}',
    });
    expect(
      run(only(RESOLVE), { vars: { n: 'many' }, workflow: { inputs: [{ name: 'n', type: 'integer' }] } }),
    ).toMatchObject({ outcome: 'escalation', path: '' });
  });

  test.each([
    ['le', 5, true],
    ['ge', 6, false],
    ['ge', '5', true],
    ['lt', 'text', false],
  ])('eval_var %s %s is %s', (operator, value, matched) => {
    const { events } = run(
      [step('1', { eval_var: { var_name: 'n', operator, value } }, branch('a', 'default', [RESOLVE]))],
      { vars: { n: '5' } },
    );
    expect(events.find(({ type }) => type === 'action-selected').validation_matched).toBe(matched);
  });

  test('and stops early, and what only a skipped check sets becomes null', () => {
    const validation = { and: [cli('show a', 'yes'), cli('show b', 'yes', [output('later')])] };
    expect(
      run([step('1', validation, branch('a', 'default', [RESOLVE]))], {
        vars: { later: 'old' },
        responses: [['1', 'show a', 'no']],
      }),
    ).toMatchObject({ outcome: 'resolution', variables: { later: null } });
  });

  test('a missing input escalates before step 1', () => {
    expect(
      run(only(RESOLVE), { workflow: { inputs: [{ name: 'ip', type: 'string', source: '{{ alert_vars.ip }}' }] } }),
    ).toMatchObject({ outcome: 'escalation', path: '', message: 'input ip is missing' });
  });

  test('alert variables are known by their bare names, and the knowledge base wins a clash', () => {
    expect(
      run(only({ resolve: { message: '{{ a }} {{ alert_vars.a }} {{ b }}' } }), {
        vars: { a: 'x', b: 'y' },
        kb_context_override: { b: 'kb' },
      }).message,
    ).toBe('x x kb');
  });

  test('a custom action is an approval whose command is its handler', () => {
    const steps = only(
      { custom_action: { handler: 'reseat', inputs: { slot: 1 }, outputs: [{ name: 'ok', type: 'boolean' }] } },
      RESOLVE,
    );
    expect(run(steps).outcome).toBe('resolution');
    expect(
      run(steps, {
        approvals: { default: 'APPROVED', overrides: [{ step_id: '1', command: 'reseat', decision: 'DENIED' }] },
      }).wasDenied,
    ).toBe(true);
  });

  test('a batch is denied whole if any line is', () => {
    const approvals = {
      default: 'APPROVED',
      overrides: [{ step_id: '1', command: ' no shutdown', decision: 'DENIED' }],
    };
    expect(
      run(only({ config_cli: { commands: ['interface x', ' no shutdown'] } }, RESOLVE), {
        approvals,
        expected: { outcome: 'denial' },
      }),
    ).toMatchObject({ sent: [], outcome: 'escalation', status: 'pass' });
  });

  test('evidence is collected, and what cannot be had changes nothing', () => {
    const data = { commands: ['show a', 'show missing', 'show {{ unknown }}'], vars: ['n'] };
    expect(
      run(only({ escalate: { type: 'rma', message: 'help', data } }), {
        vars: { n: 1 },
        responses: [['1', 'show a', 'A']],
      }),
    ).toMatchObject({ outcome: 'escalation', message: 'help', evidence: { n: 1, 'show a': 'A' } });
  });

  test('lookback_time is a window, which an entry without a time is always in', () => {
    const steps = [
      step(
        '1',
        { eval_logs: { lookback_time: 60, pattern: '.', outputs: [output('text', 'output', 'string')] } },
        branch('a', 'default', [RESOLVE]),
      ),
    ];
    const log_entries = [
      { message: 'old', timestamp: '2026-01-01T00:00:00Z' },
      'timeless',
      { message: 'edge', timestamp: '2026-01-01T00:01:00Z' },
      { message: 'new', timestamp: '2026-01-01T00:02:00Z' },
    ];
    expect(run(steps, { log_entries }).variables.text).toBe('timeless\nedge\nnew');
  });

  test('fail reports its message, or else its reason', () => {
    expect([{ reason: 'r', message: 'm' }, { reason: 'r' }].map((fail) => run(only({ fail })).message)).toEqual([
      'm',
      'r',
    ]);
  });

  test('a branch without an exit falls through, and past the last step the run fails', () => {
    const pause = branch('a', 'default', [{ wait: { duration: 3600 } }]);
    expect(run([step('1', NOTHING, pause), step('2', NOTHING, pause)])).toMatchObject({
      path: '1 2',
      outcome: 'failure',
      message: 'workflow ran off the end after step 2',
    });
  });

  test("ids, descriptions and an input's source are optional", () => {
    expect(
      run(only(RESOLVE), { vars: { n: '7' }, workflow: { inputs: [{ name: 'n', type: 'integer' }] } }),
    ).toMatchObject({ status: 'pass', variables: { n: 7 } });
  });
});

describe('a captured value', () => {
  const steps = only({ config_cli: { commands: ['no neighbor {{ ip }} shutdown'] } }, RESOLVE);

  test.each([
    '1\nreload',
    '1\rreload',
    '1 | reload',
    '1; reload',
    '1?',
    '{{ other }}',
    '',
    ' ',
    '1\u2028x',
    null,
    undefined,
  ])('%j is never sent, nor offered for approval', (ip) => {
    const { outcome, events, message } = run(steps, { vars: { ip, other: 'x' } });
    expect([outcome, events.filter(({ type }) => /approval|executed/.test(type))]).toEqual(['escalation', []]);
    expect(message).toMatch(/variable ip .* at step 1/s);
  });

  test.each([
    ['integer', { outcome: 'escalation', sent: [], message: expect.stringContaining('variable n is too large') }],
    ['string', { outcome: 'resolution', sent: ['clear 9007199254740993'] }],
  ])('past 2^53, of type %s, is sent exactly or not at all', (type, expected) => {
    const clearing = branch('a', 'n', [{ exec_cli: { command: 'clear {{ n }}' } }, RESOLVE]);
    const reading = [step('1', cli('show x', '(\\d+)', [output('n', 'groups[0]', type)]), clearing)];
    expect(run(reading, { responses: [['1', 'show x', '9007199254740993']] })).toMatchObject(expected);
  });

  test('is expanded once, so that braces in it stay text', () => {
    const quoting = only({ resolve: { message: 'Saw {{ ip }} and {{ other }}' } });
    expect(run(quoting, { vars: { ip: '{{ other }} $&', other: '{{ ip }}' } }).message).toBe(
      'Saw {{ other }} $& and {{ ip }}',
    );
  });

  test('stands for itself in a pattern', () => {
    const matching = [step('1', cli('show x', '^{{ ip }}$', [output('found')]), branch('a', 'default', [RESOLVE]))];
    expect(
      ['10.1.1.1', '10x1x1x1'].map(
        (text) => run(matching, { vars: { ip: '10.1.1.1' }, responses: [['1', 'show x', text]] }).variables.found,
      ),
    ).toEqual([true, false]);
  });
});

test.each([
  [[step('1', NOTHING, branch('a', 'False', [RESOLVE]))], 'escalation', 'no action_select entry matched at step 1'],
  [only({ goto: { step_id: '9' } }), 'failure', 'unknown step_id: 9'],
  [only({ goto: { step_id: '1' } }), 'failure', 'max iterations (64) exceeded'],
  [
    [step('1', cli('show x', 'x'), branch('a', 'default', [RESOLVE]))],
    'failure',
    'missing canned response: step 1, command "show x"',
  ],
])('a run that cannot go on says why: %#', (steps, outcome, message) => {
  expect(run(steps)).toMatchObject({ outcome, message });
});

test('a validation that is no show, ping or traceroute needs approval', () => {
  const { state } = start(workflowOf([step('1', cli('clear counters', 'x'), branch('a', 'default', [RESOLVE]))]), {
    alertVars: {},
    incidentId: 'I',
    context: {},
  });
  expect(state.effect).toEqual({ kind: 'approval', about: 'read', commands: ['clear counters'] });
});

test.each([
  [[step('1', cli('show version\nreload', 'x'), branch('a', 'default', [RESOLVE]))]],
  [only({ exec_cli: { command: 'clear\rreload' } })],
  [only({ escalate: { type: 'rma', message: 'help', data: { commands: ['show version\nreload'] } } })],
])('a command with a line break is never sent: %#', (steps) => {
  const { state } = start(workflowOf(steps), { alertVars: {}, incidentId: 'I', context: {} });
  expect(state.effect).toMatchObject({ kind: 'end', outcome: 'escalation' });
});

test('a state survives JSON, and advancing it does not change it', () => {
  const workflow = workflowOf([
    step('1', cli('show x', 'x'), branch('a', 'default', [{ exec_cli: { command: 'clear' } }, RESOLVE])),
  ]);
  let { state } = start(workflow, { alertVars: {}, incidentId: 'I', context: {} });
  for (const event of [{ kind: 'output', text: 'x' }, { kind: 'decision', isApproved: true }, { kind: 'done' }]) {
    const stored = JSON.stringify(state);
    const next = advance(workflow, state, event);
    expect([JSON.stringify(state), advance(workflow, JSON.parse(stored), event)]).toEqual([stored, next]);
    state = next.state;
  }
  expect(state.effect).toMatchObject({ kind: 'end', outcome: 'resolution' });
});
