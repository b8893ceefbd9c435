import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { exampleOf } from '../../src/ia/patterns/example.ts';
import { compilePattern } from '../../src/ia/patterns/python-regex.ts';
import { search } from '../../src/ia/patterns/search.ts';
import { requiredLiteralsOf, requireSameAsPython } from '../../src/ia/patterns/structure.ts';
import { evaluate, isTrue, parseCondition } from '../../src/ia/workflow/conditions.ts';

/** Python itself is the reference: the terminal tests need it anyway. */
function askPython(program, cases) {
  const { stdout, stderr } = spawnSync(
    'python3',
    [
      '-W',
      'ignore',
      '-c',
      `import json, re, sys\n${program}\nprint(json.dumps([run(*case) for case in json.load(sys.stdin)]))`,
    ],
    { input: JSON.stringify(cases), encoding: 'utf8' },
  );
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

const TEXTS = [
  '',
  'a',
  'aaaa',
  'AB ab',
  'a\nb\n',
  'a\rb',
  'x]y^z',
  'ab ab',
  'A Z',
  'a{,2}',
  '%A-1: x_y',
  'a b#c',
  '\x07😀😀',
  'up\ndown',
];
const PATTERNS = String.raw`(?i)ab|z
(?m)^b$
(?s)a.b
(?ms)^a.b$
a.b
b$
a$
\Aa
b\Z
a\Z
(?P<w>ab) (?P=w)
(?P<first>a)(b)?
a{,3}
a{2}
a{2,}?
x{
[]x]+
[^]]+
a(?#note)b
(?x) a \  b  # note
(?x)[ #]c
\a
\U0001F600+
😀{2}
\%A\-1\: x\_y
(?s:a.)b
(?<=a )b
(?<!a)b
(a)|(b)
(a)\1
\101
[\w-]+:
(?i)(?m)^DOWN`.split('\n');

describe('patterns', () => {
  test('match what Python matches, with the same groups', () => {
    const cases = PATTERNS.flatMap((pattern) => TEXTS.map((text) => [pattern, text]));
    const expected = askPython('def run(p, t):\n m = re.search(p, t)\n return m and [m.group(0), *m.groups()]', cases);
    const actual = cases.map(
      ([pattern, text]) => search(compilePattern(pattern), text)?.map((group) => group ?? null) ?? null,
    );
    expect(cases.map((each, at) => [...each, actual[at]])).toEqual(cases.map((each, at) => [...each, expected[at]]));
  });

  test.each([
    ['(?<n>a)', 'Python writes (?P<name>'],
    ['(?P<n>a)\\k<n>', '\\k'],
    ['\\p{L}', '\\p'],
    ['\\e', '\\e'],
    ['(?<=a+)b', 'fixed length'],
    ['a(?i)b', 'very start'],
    ['(?>a)', 'atomic group'],
    ['a++', 'possessive'],
    ['(a)(?(1)b|c)', 'conditional'],
    ['(?i:a)b', '(?i:'],
    ['(a', 'never closed'],
    ['[a', 'never closed'],
    ['*a', 'nothing to repeat'],
  ])('%s is refused by name', (pattern, cause) => {
    expect(() => compilePattern(pattern)).toThrow(cause);
  });

  test('a group is refused where a repetition would forget it, and nowhere else', () => {
    const reading = (source) => () => requireSameAsPython(compilePattern(source), 1);
    for (const source of ['(?:(?:rx (\\d+)|tx (\\d+)) ?)+', '(?:a(b)?){2}']) expect(reading(source)).toThrow('group 1');
    for (const source of ['(a|b)+', '(?:(a)b?)*', '(?:(a)|b)?', '(?:(a)+)?|b']) expect(reading(source)).not.toThrow();
  });

  test('a runaway pattern is stopped and named [soak]', () => {
    expect(() => search(compilePattern('(a+)+$'), `${'a'.repeat(60)}!`)).toThrow('(a+)+$ ran for more than');
  });

  test('every match holds one of the clues that the prefilter looks for', () => {
    const withClues = [...PATTERNS, '(?:up|down) (x|yz)?', 'a(bc)*d', '(ab){0,2}c']
      .map((source) => compilePattern(source))
      .filter(requiredLiteralsOf);
    expect(withClues.length).toBeGreaterThan(20);
    for (const pattern of withClues) {
      for (const text of [...TEXTS, exampleOf(pattern)].filter((each) => search(pattern, each)))
        expect(
          requiredLiteralsOf(pattern).some((clue) => text.toLowerCase().includes(clue.toLowerCase())),
          `${pattern.source} on ${text}`,
        ).toBe(true);
    }
  });
});

describe('conditions', () => {
  const variables = {
    up: true,
    volts: 54.5,
    five: 5,
    text: '5',
    state: 'Idle',
    empty: '',
    nothing: null,
    alert_vars: { port: 7 },
  };
  const holds = (condition) => isTrue(evaluate(parseCondition(condition), variables));

  test('give what Python gives', () => {
    const atoms = [
      'up',
      'volts',
      'five',
      'text',
      'empty',
      'nothing',
      '5.0',
      '1',
      '0',
      '"5"',
      "'Idle'",
      'True',
      'None',
      String.raw`"a\n\x41"`,
    ];
    const pairs = atoms.flatMap((a) =>
      atoms.flatMap((b) => ['==', '!=', '<', '>=', 'and', 'or', 'and not'].map((operator) => `${a} ${operator} ${b}`)),
    );
    const conditions = [
      ...pairs,
      '0 < volts <= 60',
      '1 < five < 3',
      'not up == False',
      'up or up and empty',
      '(up or up) and empty',
      '(empty or five) == 5',
      '"é" < "😀" < "\\uffff"',
    ];
    const expected = askPython(
      'def run(c, v):\n try: return bool(eval(c, {}, v))\n except TypeError: return False',
      conditions.map((condition) => [condition, variables]),
    );
    expect(conditions.filter((condition, at) => holds(condition) !== expected[at])).toEqual([]);
  });

  test.each([
    'default',
    ' default ',
    'unknown == None',
    'state != default',
    '{{ five }} > -1',
    'alert_vars.port == 7',
    'constructor == None',
    'up == true',
  ])('%s holds', (condition) => {
    expect(holds(condition)).toBe(true);
  });

  test.each([
    'five + 1 > 2',
    'len(state)',
    'state[0]',
    '"I" in state',
    'nothing is None',
    'up ==',
    'up = True',
    '__import__("os")',
    '"open',
  ])('%s is refused', (condition) => {
    expect(() => parseCondition(condition)).toThrow(/unexpected|too soon/);
  });
});
