// What real clients send, and what they can take.
import { expect, test } from 'vitest';
import { normalizeArguments } from '../../src/mcp/arguments.ts';
import { connect } from '../support/agent.ts';
import { planRepo } from '../support/plans.ts';
import { TestRepo } from '../support/repo.ts';
import { SHOP } from '../support/shop.ts';

const LIMIT_BYTES = 50_000;

test.each([
  ['null', null, { type: 'string' }, undefined],
  ['an empty text', '', { type: 'number' }, undefined],
  ['a number as a text', '3', { type: 'integer' }, 3],
  ["Python's True", 'True', { type: 'boolean' }, true],
  ['a list as a text', '["a"]', { type: 'array' }, ['a']],
  ['an object as a text', '{"a":1}', { type: 'object' }, { a: 1 }],
  ['a number for a text', 7, { type: 'string' }, '7'],
  ['a text that looks like a number', '2.10', { anyOf: [{ type: 'string' }, { type: 'number' }] }, '2.10'],
  ['a text that looks like JSON', '{"a":1}', { type: 'string' }, '{"a":1}'],
  ['a word for a boolean', 'maybe', { type: 'boolean' }, 'maybe'],
])('an optional argument that is %s', (_name, sent, schema, taken) => {
  expect(normalizeArguments({ it: sent }, { properties: { it: schema } }).it).toEqual(taken);
});

test('a client that sends every argument, and each as a text, can write', async () => {
  const repo = new TestRepo(SHOP);
  const agent = await connect(repo);
  const annotation = JSON.stringify({ summary: 'Holds the constant a.' });
  const unused = { propagationSlice: null, refreshImportBaseline: '', answerCursor: '' };
  await agent.call('write_annotation', { nodeId: 'src/a.ts', annotation, dryRun: 'false', ...unused });
  expect(repo.note('mod:shop/src/a')).toEqual({ summary: 'Holds the constant a.' });
});

async function allPages({ client }, name, input) {
  const pages = [];
  for (let answerCursor = ''; answerCursor !== undefined; answerCursor = pages.at(-1).page?.answerCursor) {
    const { content } = await client.callTool({ name, arguments: { ...input, answerCursor } });
    expect(Buffer.byteLength(content[0].text)).toBeLessThan(LIMIT_BYTES);
    pages.push(JSON.parse(content[0].text));
  }
  return pages;
}

test('a long page arrives whole, in parts that fit, with the version that allows a write only on the last', async () => {
  const text = `# Long\n\n${'A "quoted" line, with 電源 and 🔌.\n'.repeat(4000)}`;
  const agent = await connect(new TestRepo({ 'kb/wiki/Long.md': text }), '--role', 'kb-reader');
  const pages = await allPages(agent, 'kb_read', { page: 'Long' });
  expect(pages.map(({ result }) => result.text ?? '').join('')).toBe(text);
  expect(pages.findIndex(({ result }) => result.version)).toBe(pages.length - 1);
  expect((await agent.answer('kb_read', { page: 'Long', answerCursor: 'gone.2' })).isError).toBe(true);
});

test('a long list arrives whole and in order', async () => {
  const repo = planRepo();
  const numbers = Array.from({ length: 300 }, (_, at) => at + 1);
  const phases = numbers.map((number) => `### Phase ${number}: Step\n\n**Goal**: ${'Work. '.repeat(50)}\n\n`);
  repo.commit({ '.ciagent/shop/ROADMAP.md': `# Roadmap\n\n${phases.join('')}` });
  const pages = await allPages(await connect(repo), 'plan_show', {});
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.flatMap(({ result }) => result.roadmap?.phases ?? []).map(({ number }) => Number(number))).toEqual(
    numbers,
  );
});
