import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planRename } from '../../src/kb/curation/rename.ts';
import { TestRepo } from '../support/repo.ts';
import { folderWith, networkRepo, page, vaultRepo, vaultWith } from '../support/vault.ts';

const TODAY = new Date().toISOString().slice(0, 10);

test('rename finds links that are wrapped, nested, escaped, on a card or after a stray mark', () => {
  const files = (name, wrapped, url) => ({
    'Front.md': `---\nsee: "[[${wrapped}]] and [[C]]"\npipe: "[[${name}\\\\|x]]"\nnest:\n  up: "[[${name}]]"\n---\n`,
    'Marks.md': `It costs $$, logs %%01BGP in <code>: [[${name}]]\n\n[[${name}]]\n\n\`\`\`\n$$ %% </code>\n\`\`\`\n`,
    'Hidden.md': 'A comment %% [[Old Name]]\n\n[[Old Name]] %%\n\n$$\n[[Old Name]]\n\n$$\n',
    'Table.md': `|a|b|\n|-|-|\n|https://example.com|[b](${url}.md)|\n`,
    'Map.canvas': `{"nodes":[{"text":"See\\n[[${name}]]"},{"text":"caf\\u00e9"}]}`,
  });
  const repo = new TestRepo({ ...files('Old Name', 'Old\n  Name', 'Old%20Name'), 'Old Name.md': '', 'C.md': '' });
  repo.tend('kb', 'rename', 'Old Name', 'New', '--vault', '.');
  for (const [file, text] of Object.entries(files('New', 'New', 'New'))) expect(repo.read(file)).toBe(text);
});

test('a page that was edited since it was read is not renamed', async () => {
  const vault = await vaultWith({ 'A.md': '[[A]]' });
  writeFileSync(join(vault.path, 'A.md'), '[[A]] and more');
  expect(() => planRename(vault, { page: 'A', name: 'B' }, new Date())).toThrow('changed in the meantime');
});

test("save keeps a note's own front matter as it was typed", () => {
  const repo = vaultRepo();
  const own = 'status: mature\nsla_breached: true\nminutes: 12 # about\nowner:\n  team: noc\n';
  repo.tend('kb', 'save', 'Note', `--text=---\nTags: [fan]\n${own}---\nText`);
  expect(repo.read('kb/wiki/questions/Note.md')).toContain(`tags:\n  - synthesis\n  - fan\nrelated: []\n${own}---\n`);
  repo.tend('kb', 'save', 'Json', '--text=---\n{\n"owner": "noc"\n}\n---\nText');
  expect(repo.json('kb', 'show', 'Json').properties.owner).toBe('noc');
});

test('a value that YAML 1.1 would misread is set in quotes', () => {
  const repo = new TestRepo({ 'A.md': '---\na: x\n---\n' });
  repo.tend('kb', 'set', 'A', 'a', 'no', '--vault', '.');
  repo.tend('kb', 'set', 'A', 'b', '12:30', '--vault', '.');
  expect(repo.read('A.md')).toBe('---\na: "no"\nb: "12:30"\n---\n');
});

test('no fix writes a link that cannot open, or a file that cannot be made', () => {
  const long = `[[${'语'.repeat(100)}]]`;
  const repo = vaultRepo({
    'concepts/C# Notes.md': page('concept', long, 'aliases: [sharp]\n'),
    'concepts/User.md': page('concept', `[[sharp]] ${long}`),
  });
  repo.tend('kb', 'lint', '--fix', '--yes');
  repo.tend('kb', 'save', 'Note', '--text', 'It is sharp.');
  expect(repo.read('kb/wiki/index.md')).toContain('[[User]]');
  expect(repo.git('diff') + repo.read('kb/wiki/questions/Note.md')).not.toContain('[[C#');
});

test('a second picture of the same name, and a source with a reserved title, are ingested [soak]', () => {
  const repo = vaultRepo();
  for (const bytes of ['A\0', 'B\0']) repo.tend('kb', 'ingest', join(folderWith({ 'rack.png': bytes }), 'rack.png'));
  expect(readFileSync(repo.path(`kb/_attachments/images/rack-${TODAY}-2.png`), 'latin1')).toBe('B\0');
  repo.write({ 'kb/.raw/port.md': '# AUX\n\nThe port.' });
  expect(repo.tend('kb', 'ingest').stdout).toBe('kb/wiki/sources/AUX (source).md\n');
});

test('folders and types in other scripts are told apart [soak]', () => {
  const repo = vaultRepo({ '手册/_index-手册.md': page('手册', 'x'), '故障/_index-故障.md': page('故障', 'x') });
  expect(repo.tend('kb', 'save', 'Z', '--text', 'z', '--folder', '故障').stdout).toBe('kb/wiki/故障/Z.md\n');
  expect(repo.json('kb', 'search', '--type', '手册').total).toBe(1);
});

test('a date format that only Obsidian knows is left out, and named', () => {
  const repo = vaultRepo();
  repo.write({ 'kb/_templates/concept.md': '{{date:YYYYMMDD}} {{date:dddd, MMMM D}}\n' });
  expect(repo.tend('kb', 'new', 'concept', 'D').stderr).toContain('{{date:dddd, MMMM D}} is left out');
  expect(repo.read('kb/wiki/concepts/D.md')).toBe(`${TODAY.replaceAll('-', '')} \n`);
});

test('nothing is written through a symbolic link that stays in the vault', () => {
  const repo = vaultRepo({ 'concepts/A.md': 'Mine.' });
  symlinkSync('../concepts/A.md', repo.path(`kb/wiki/meta/lint-report-${TODAY}.md`));
  expect(repo.tend('kb', 'lint', '--report').stderr).toContain('symbolic link');
  expect(repo.read('kb/wiki/concepts/A.md')).toBe('Mine.');
});

test.each(['standard', 'deep'])('a filed answer does not displace what it quotes in a %s query', (mode) => {
  const repo = networkRepo();
  const cited = () => repo.json('kb', 'query', 'SEV-2 response', '--mode', mode).passages.map(({ page }) => page);
  const before = cited();
  repo.tend('kb', 'query', 'SEV-2 response', '--mode', mode, '--save');
  expect(repo.read('kb/wiki/questions/SEV-2 response.md')).toContain('(Source: ');
  expect(cited()[0]).toBe(before[0]);
  expect(cited()).not.toContain('SEV-2 response');
});

test('saving to a page adds tags, and names what is left out', () => {
  const repo = vaultRepo({ 'concepts/C.md': page('concept', 'A language.') });
  const text = '--text=---\ntags: [old]\nowner: noc\nstatus: mature\n---\nMore.';
  expect(repo.tend('kb', 'save', 'C', text, '--tag', 'Fast', '--type', 'runbook').stderr).toContain(': owner, type.');
  expect(repo.json('kb', 'show', 'C').tags).toEqual(['concept', 'old', 'fast']);
  expect(repo.tend('kb', 'save', 'C#', '--text', 'Sharp.').stderr).toContain('would be added to kb/wiki/concepts/C.md');
  expect(repo.read('kb/wiki/concepts/C.md')).not.toContain('Sharp.');
  expect(repo.tend('kb', 'save', 'F#', '--text', 'Sharp.').stderr).toContain('so "F" is used');
});

test("a changed source's opening is renewed, unless someone edited it [soak]", () => {
  const repo = vaultRepo();
  const files = ['kb/wiki/sources/Fans.md', 'kb/wiki/sources/_index-sources.md'];
  const ingest = (opening) => {
    repo.write({ 'kb/.raw/fans.md': `# Fans\n\n${opening}\n` });
    repo.tend('kb', 'ingest');
    return files.map((file) => repo.read(file));
  };
  ingest('They are slow.');
  const [source, index] = ingest('They cost $& more.');
  expect(source + index).not.toContain('slow');
  expect(source).toContain('begins\n> They cost');
  expect(index).toContain('[[Fans]] — They cost');
  for (const file of files) repo.write({ [file]: repo.read(file).replace('more.', 'more. Mine.') });
  for (const text of ingest('They are new.')) expect(text).toContain('more. Mine.');
});

test('set refuses an empty key, and writes a negative number as one', () => {
  const repo = new TestRepo({ 'A.md': '---\na: x\n---\n' });
  expect(repo.tend('kb', 'set', 'A', '', 'x', '--vault', '.').stderr).toContain('the key is empty');
  repo.tend('kb', 'set', 'A', 'a', '-5', '--vault', '.');
  expect(repo.read('A.md')).toBe('---\na: -5\n---\n');
});

test('messages say what happened, and where', () => {
  const repo = vaultRepo({ 'entities/FRR.md': page('entity', 'x') });
  expect(repo.tend('kb', 'rename', 'FRR', 'FRR', '--folder', 'concepts').stderr).toContain(
    'Moved it to kb/wiki/concepts/',
  );
  expect(repo.tend('kb', 'new', 'odd', 'X').stderr).toContain("or the command line's --folder");
  repo.write({ 'kb/.raw/.manifest.json': '\n{\n  "sources": {},\n}\n', 'tend.config.yml': 'version: "1"\n' });
  expect(repo.tend('kb', 'context', '--alert', 'A', '--device', 'd').stderr).toContain(
    'version must be 1: write it without quotes',
  );
  repo.write({ 'tend.config.yml': 'version: 1\n' });
  expect(repo.tend('kb', 'ingest').stderr).toContain('.manifest.json:4:1: not valid JSON (a comma');
});

test('a page whose name ends in .MD is counted by the fix as it is by the lint', () => {
  const repo = vaultRepo();
  repo.write({ 'kb/wiki/concepts/Upper.MD': 'Hi.\n' });
  repo.tend('kb', 'lint', '--fix', '--yes');
  expect(repo.tend('kb', 'lint').stdout).not.toContain('wrong-count');
});

test('an HTML source is named by its title, and another file of its name is added with a warning', () => {
  const repo = vaultRepo();
  const ingest = (words) => {
    repo.write({ 'g.HTML': `<html><head><title>Fan Guide</title></head><body><p>${words}</p></body></html>` });
    return repo.tend('kb', 'ingest', 'g.HTML');
  };
  expect(ingest('Fans spin.')).toMatchObject({
    stdout: 'kb/wiki/sources/Fan Guide.md\n',
    stderr: 'Ingested Fan Guide.\n',
  });
  expect(ingest('Fans stop.').stderr).toContain('kb/.raw/g.HTML has other content');
});

test('a question in a script with no spaces is split into its words', () => {
  const repo = vaultRepo();
  repo.write({ 'kb/wiki/concepts/Room.md': '温度は二十度です。\n' });
  expect(repo.tend('kb', 'query', '温度は二十度ですか').stdout).toContain('温度は二十度です。');
  expect(repo.tend('kb', 'query', 'ありがとう').status).toBe(1);
});
