import { expect } from 'vitest';
import { END, START } from './site.ts';

const written = (text) => text.replaceAll('S', START).replaceAll('E', END).replaceAll('F', '```').replaceAll('|', '\n');
const A = 'S|a|E';

/** Comments, oldest first, with `!` before one by a reader; then the spec, or what the refusal says. */
const VECTORS = [
  [[], 'Fix it'],
  [[A, 'S|b|E'], 'b'],
  [['S|a|E|S|b|E'], 'b'],
  [[A, '> S|> b|> E|ok'], 'a'],
  [[A, 'F|S|b|E|F'], 'a'],
  [['S|a|F|E|F|b|E'], written('a|F|E|F|b')],
  [['S\r|a\r|b\r|E'], 'a\nb'],
  [[A, '!S|b|E'], 'a'],
  [[A, 'S|b'], /broken: .* never ends\./],
  [['S|b', 'S|c|E'], 'c'],
  [['S|a|S|b|E'], 'b'],
  [[A, 'S||E'], /broken: .* is empty/],
  [[A, 'b|E'], /broken: .* never started/],
  [['S|a|F|b|E'], /broken: .* fence/],
  [[A, 'S b E'], /broken: .* beside other text/],
  [[A, 'it starts with `S`, you see'], 'a'],
  [[], /not trusted\. Plan first/, 'reader'],
];

export async function expectVectors(site) {
  for (const [at, [comments, expected, author]] of VECTORS.entries()) {
    const issue = await site.issue('Fix it', {}, author);
    for (const text of comments)
      await site.say(issue, written(text.replace(/^!/, '')), text.startsWith('!') ? 'reader' : 'owner');
    const { status, stdout, stderr } = await site.tend('factory', 'spec', issue, '--json');
    const vector = `vector ${at + 1}: ${stderr}`;
    expect(status, vector).toBe(expected instanceof RegExp ? 1 : 0);
    if (expected instanceof RegExp) expect(stderr, vector).toMatch(expected);
    else expect(JSON.parse(stdout).spec, vector).toBe(expected);
    expect(stderr.includes('was ignored'), vector).toBe(at + 1 === 8);
  }
  expect(VECTORS).toHaveLength(17);
}
