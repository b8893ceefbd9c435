import { expect, test } from 'vitest';
import { TestRepo } from '../support/repo.ts';

const VAULT = {
  'v/Formatting.md': '# Formatting\n\n## Math\n\nPut an expression between dollar signs.\n\n## Tables\n\nUse bars.\n',
  'v/Credits.md': '---\nrating: 17\n---\n## MathJax\n\nThanks to its authors. See [[Later]] and [[2026-11-02]].\n',
  'v/Language.md': '---\nrating: 7\n---\nChoose the language in the settings. ![[Credits#^group=aB3]]\n',
  'v/All.base': 'filters: file.hasLink("Language")\n',
};
const kb = (repo, ...args) => JSON.parse(repo.tend('kb', '--vault', 'v', ...args, '--json').stdout);

test.each([
  ['how do I write math equations?', 'Formatting'],
  ['how do I change the langauge?', 'Language'],
])('%s is answered, with no gap', (question, page) => {
  const { passages, gap } = kb(new TestRepo(VAULT), 'query', question);
  expect([passages[0].page, gap]).toEqual([page, null]);
});

test('a search finds pages by a property', () => {
  expect(kb(new TestRepo(VAULT), 'search', '[rating:7]').results.map(({ page }) => page)).toEqual(['Language']);
});

test('links to unwritten pages are accepted by name or by a baseline, and a new one is still found', () => {
  const repo = new TestRepo({ ...VAULT, 'tend.config.yml': 'kb: {unwritten: ["20*-*"]}\n' });
  const messages = () => kb(repo, 'lint').findings.map(({ message }) => message);
  expect(messages()).toEqual(['there is no "Later".']);
  kb(repo, 'lint', '--baseline');
  repo.write({ 'v/Credits.md': `${VAULT['v/Credits.md']}\n[[Other]]\n` });
  expect(messages()).toEqual(['there is no "Other".']);
});

test('a rename says which base still has the old name', () => {
  const { stderr } = new TestRepo(VAULT).tend('kb', '--vault', 'v', 'rename', 'Language', 'Tongue');
  expect(stderr).toContain('v/All.base names Language');
});
