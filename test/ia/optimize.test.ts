import { expect, test } from 'vitest';
import { planOptimize } from '../../src/ia/curation/optimize.ts';
import { Reader } from '../../src/ia/files/reader.ts';
import { NETWORK, RG, replaced } from '../support/artifacts.ts';
import { temporaryFolder } from '../support/repo.ts';

const GUIDE = 'research/x/guide.md';
const QUESTIONNAIRE = 'research/x/guide-questionnaire.md';
const BLANK = '<your answer here>';
const OUTPUT = '```\nNetwork\n\n-----\n### x\n> 10.0.0.0/8\n**A1.** y\n```';

const written = (reader, path, after) => reader.after([{ path, after }]);
const optimized = (reader, file) => reader.after(planOptimize(reader, file, new Date()).set.changes);
const edited = (reader, file, from, to) => written(reader, file, replaced(reader.text(file), from, to));

function answered(answer) {
  const guide = replaced(NETWORK[RG], 'one hour', '[GAP: How long?] at most, or [GAP: What else?]');
  return edited(optimized(written(new Reader(temporaryFolder()), GUIDE, guide), GUIDE), QUESTIONNAIRE, BLANK, answer);
}

test.each([
  ['under the label', `\n${OUTPUT}`],
  ['after the label', OUTPUT],
  ['in the quote', `\n${OUTPUT.replace(/^/gm, '> ')}`],
  ['after the label, in the quote', OUTPUT.replaceAll('\n', '\n> ')],
])('output that is fenced %s reaches the guide as it is', (_where, answer) => {
  expect(optimized(answered(answer), QUESTIONNAIRE).text(GUIDE)).toContain(
    `**Recovery Window:**\n${OUTPUT.replace(/^/gm, '  ')}\n   at most`,
  );
});

test('an answer whose words are elsewhere in the guide is kept until it has filled its gap', () => {
  const reader = answered('FRR');
  expect(() => optimized(reader, GUIDE)).toThrow('holds answers');
  const applied = edited(optimized(reader, QUESTIONNAIRE), GUIDE, /## Clarifying.*/s, '');
  expect(optimized(applied, GUIDE).text(QUESTIONNAIRE)).not.toContain('How long?');
});

test('other text among the questions is kept, and answers nothing', () => {
  let reader = optimized(answered('a day'), QUESTIONNAIRE);
  reader = edited(reader, GUIDE, '## Clarifying Questions\n', '$&\nAsk the depot first.\n');
  reader = edited(
    reader,
    GUIDE,
    BLANK,
    `${BLANK}\n\nNobody knows yet.\n\n**S9.** Who?\n> **Answer:** Us.\n\n### Contacts\nThe NOC`,
  );
  const text = optimized(reader, GUIDE).text(GUIDE);
  expect(text).toContain('a day at most, or [GAP: What else?]');
  expect(text).toContain(
    '## Notes\n\nAsk the depot first.\n\nNobody knows yet.\n\n### Contacts\nThe NOC\n\n## Clarifying',
  );
});
