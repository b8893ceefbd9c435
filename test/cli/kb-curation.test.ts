import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { TEND, TestRepo, temporaryFolder } from '../support/repo.ts';
import { changedLines, folderWith, page, vaultRepo } from '../support/vault.ts';

const TODAY = new Date().toISOString().slice(0, 10);
const ROUTER = { 'entities/r1.md': page('entity', 'A router.') };
const problemsIn = (repo) =>
  repo
    .json('kb', 'lint')
    .findings.filter(({ severity, file }) => severity !== 'note' && !/r1\.md|entities|index\.md/.test(file));
const manifestOf = (repo) => JSON.parse(repo.read('kb/.raw/.manifest.json')).sources;

test('ingest holds the text, links what it mentions, and keeps the books', () => {
  const repo = vaultRepo(ROUTER);
  const source = '# Fan: notes\n\nThe fan of r1 is slow. [[Not a page]]\n\n## Empty\n\n```\nlog\n```\n';
  repo.commit({ 'kb/.raw/fan.md': source, 'kb/.raw/.hidden': 'x' });
  expect(repo.json('kb', 'ingest', '--insight', 'Fans age.').ingested).toEqual([
    { source: 'kb/.raw/fan.md', page: 'kb/wiki/sources/Fan notes.md', mentions: ['r1'] },
  ]);
  expect(repo.read('kb/wiki/sources/Fan notes.md')).toContain(
    `## Entities Mentioned\n\n- [[r1]]\n\n## Source Text\n\n\`\`\`\`markdown\n${source}\`\`\`\`\n`,
  );
  expect(manifestOf(repo)).toEqual({
    '.raw/fan.md': {
      hash: createHash('md5').update(source).digest('hex').toUpperCase(),
      ingested_at: TODAY,
      pages_created: ['wiki/sources/Fan notes.md'],
      pages_updated: ['wiki/sources/_index-sources.md', 'wiki/index.md', 'wiki/hot.md', 'wiki/log.md'],
    },
  });
  expect(repo.read('kb/wiki/log.md').match(/^## .*/gm)[0]).toBe(`## [${TODAY}] ingest | Fan: notes`);
  expect(repo.read('kb/wiki/hot.md')).toContain(
    '## Key Recent Facts\n\n- Fans age.\n\n## Recent Changes\n\n- Ingested [[Fan notes]].\n',
  );
  expect(problemsIn(repo)).toEqual([]);
  expect(repo.json('kb', 'ingest', 'fan.md')).toMatchObject({ unchanged: ['kb/.raw/fan.md'], applied: false });
});

test('a changed source refreshes its page, even renamed, and keeps what a person wrote there [soak]', () => {
  const repo = vaultRepo(ROUTER);
  repo.write({ 'kb/.raw/fan.txt': 'First text.\n' });
  repo.tend('kb', 'ingest');
  repo.tend('kb', 'rename', 'Fan', 'Fans');
  repo.write({
    'kb/wiki/sources/Fans.md': `${repo.read('kb/wiki/sources/Fans.md')}\nMy remark.\n`,
    'kb/.raw/fan.txt': 'Second text, on r1.\n',
  });
  expect(problemsIn(repo).map(({ rule }) => rule)).toEqual(['changed-source']);
  repo.tend('kb', 'ingest');
  expect(repo.read('kb/wiki/sources/Fans.md')).toMatch(
    /```text\nSecond text, on r1.\n```\n\nMy remark.\n\n## Entities Mentioned\n\n- \[\[r1\]\]\n$/,
  );
  expect(problemsIn(repo)).toEqual([]);
});

test("another tool's hashes count: lower case, SHA-256, and other line endings", () => {
  const repo = vaultRepo();
  const hash = (algorithm) => ({ hash: createHash(algorithm).update('x\n').digest('hex') });
  const manifest = JSON.stringify({ sources: { '.raw/a.md': hash('md5'), '.raw/b.md': hash('sha256') } });
  repo.write({ 'kb/.raw/a.md': 'x\r\n', 'kb/.raw/b.md': 'x\n', 'kb/.raw/.manifest.json': `\uFEFF${manifest}` });
  expect(repo.json('kb', 'list').sources.map(({ state }) => state)).toEqual(['ingested', 'ingested']);
  repo.write({ 'kb/.raw/.manifest.json': '{"sources": [' });
  expect(repo.tend('kb', 'ingest').stderr).toContain('kb/.raw/.manifest.json:1:14: not valid JSON');
  expect(problemsIn(repo).map(({ rule }) => rule)).toEqual(['invalid-manifest']);
});

test('in a batch, titles never clash or lead out, and a bad source stops no other', () => {
  const repo = vaultRepo(ROUTER);
  repo.write({
    'kb/.raw/a.md': '# R1\n\nOne.',
    'kb/.raw/b.md': '# r1\n\nTwo.',
    'kb/.raw/c.md': '# ../../../out\n\nThree.',
    'kb/.raw/d.bin': 'a\0',
    'kb/.raw/e.pdf': '\0',
  });
  const { status, stdout, stderr } = repo.tend('kb', 'ingest');
  expect(stdout.replaceAll('kb/wiki/sources/', '')).toBe('R1 (source).md\nr1 (source 2).md\nout.md\nE.md\n');
  expect([status, stderr]).toEqual([1, expect.stringContaining('kb/.raw/d.bin: holds binary data')]);
  expect(repo.read('kb/wiki/log.md')).toContain('batch ingest | 4 sources');
  expect(problemsIn(repo)).toEqual([]);
});

test('a file from elsewhere, a picture and a web page are copied in first [soak]', async () => {
  const repo = vaultRepo();
  const folder = folderWith({ 'notes.txt': 'Mine.', 'Rack Photo.PNG': Buffer.from([0x89, 0, 0xff]) });
  repo.write({ 'kb/.raw/notes.txt': 'Another of that name.' });
  const server = createServer((request, response) =>
    response
      .writeHead(request.url.includes('Fan') ? 200 : 404, { 'content-type': 'text/html' })
      .end('<!doctype html><h1>Fan Care</h1><script>x()</script><p>Dust it.</p>'),
  ).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const ingest = (...sources) =>
    promisify(execFile)(process.execPath, [TEND, 'kb', 'ingest', ...sources], { cwd: repo.root });
  await ingest(join(folder, 'notes.txt'), join(folder, 'Rack Photo.PNG'), `${url}/docs/Fan%20Care.html?x=1`);
  expect(Object.keys(manifestOf(repo))).toEqual([
    '.raw/notes-2.txt',
    `.raw/images/rack-photo-${TODAY}.md`,
    `.raw/articles/fan-care-${TODAY}.md`,
  ]);
  expect([...readFileSync(repo.path(`kb/_attachments/images/rack-photo-${TODAY}.png`))]).toEqual([0x89, 0, 0xff]);
  expect(repo.read(`kb/.raw/articles/fan-care-${TODAY}.md`)).toMatch(/---\n\n# Fan Care\n\nDust it.\n$/);
  expect(problemsIn(repo)).toEqual([]);
  await expect(ingest(`${url}/none`)).rejects.toThrow('the server answered 404');
});

test.each([
  ['## All Pages\n\n### Sources\n- [[A]] · [[B]]\n\n### Other\n', '- [[A]] · [[B]] · [[Note]]\n\n### Other\n'],
  ['## Sources\n\n- [[A]]: first\n\n## Other\n', '- [[A]]: first\n- [[Note]]: Words.\n\n## Other\n'],
  ['## Entities\n\n- [[A]]: first\n', '- [[A]]: first\n\n## Sources\n- [[Note]]: Words.\n'],
])('the index and the log are extended in the form that they have (%#)', (index, ending) => {
  const log = '# Log\n\n---\n\n## 2026-01-02 — ingest | Old\n\n- Source: x\n';
  const repo = new TestRepo({ 'kb/wiki/index.md': index, 'kb/wiki/log.md': log, 'kb/.raw/note.md': 'Words.' });
  repo.tend('kb', 'ingest');
  expect(repo.read('kb/wiki/index.md').slice(-ending.length)).toBe(ending);
  expect(repo.read('kb/wiki/log.md')).toMatch(
    new RegExp(
      `^# Log\n\n---\n\n## ${TODAY} — ingest \\| Note\n\n(- .*\n){5}\n---\n\n## 2026-01-02 — ingest \\| Old\n\n- Source: x\n$`,
    ),
  );
});

test('the hot cache keeps its own tables, and stays under 500 words', () => {
  const repo = vaultRepo();
  const old = Array.from({ length: 100 }, (_, at) => `- Change ${at} was made to something.`).join('\n');
  const table = '## Quick Reference\n\n| a |\n|---|\n| b |\n\n';
  repo.write({
    'kb/wiki/hot.md': `## Last Updated\nLong ago.\n\n${table}## Recent Changes (2026-01-02)\n${old}\n\n## Active Threads\n- Open.\n`,
  });
  repo.tend('kb', 'save', 'Note', '--text', 'Words.');
  const hot = repo.read('kb/wiki/hot.md');
  expect(hot).toContain(`${table}## Recent Changes (${TODAY})\n- Saved [[Note]].\n- Change 0 `);
  expect(hot).toContain('## Active Threads\n- Open.\n');
  expect(hot.split('Recent Changes')[1].split(/\s+/).length).toBeLessThanOrEqual(510);
});

test('save files by type, at the top of the index, and only adds to a page that exists [soak]', () => {
  const repo = vaultRepo(ROUTER);
  const save = (...args) => repo.tend('kb', 'save', ...args);
  expect(save('Is r1 old?', '--text', 'Yes, r1 is.').stdout).toBe('kb/wiki/questions/Is r1 old.md\n');
  expect(repo.json('kb', 'show', 'Is r1 old').properties).toMatchObject({
    type: 'synthesis',
    title: 'Is r1 old?',
    status: 'developing',
    related: ['[[r1]]'],
  });
  expect(save('../../Second', '--text', 'More.').stdout).toBe('kb/wiki/questions/Second.md\n');
  expect(repo.read('kb/wiki/index.md')).toContain('### Questions\n- [[Second]]\n- [[Is r1 old]]\n');
  expect(save('Two uplinks', '--type', 'Decision', '--text', 'x').stdout).toBe('kb/wiki/meta/Two uplinks.md\n');
  expect(save('Fan Runbook', '--text', 'x').stdout).toBe('kb/wiki/runbooks/Fan Runbook.md\n');
  expect(problemsIn(repo)).toEqual([]);
  repo.commit({});
  save('R1', '--text', 'It has two fans.');
  expect(changedLines(repo)['entities/r1.md']).toEqual([
    '-updated: 2026-01-03',
    `+updated: ${TODAY}`,
    '+',
    `+## Added ${TODAY}`,
    '+',
    '+It has two fans.',
  ]);
  for (const args of [['index'], ['..'], ['_index-meta'], ['X', '--folder', '../..']])
    expect(save(...args, '--text', 'x').status).not.toBe(0);
  expect(repo.git('diff')).toBe('');
});

test('an answer is filed as a question page', () => {
  const repo = vaultRepo({ 'entities/r1.md': page('entity', 'Its console is on port nine.') });
  expect(repo.json('kb', 'query', 'where is the console port?', '--save').file).toBe(
    'kb/wiki/questions/Where is the console port.md',
  );
  expect(repo.read('kb/wiki/questions/Where is the console port.md')).toMatch(
    /answer_quality: solid[\s\S]*port nine.\n\n\(Source: \[\[r1\]\]\)/,
  );
  expect(repo.tend('kb', 'query', 'wifi', '--save').status).toBe(1);
});

test("a new page is the vault's template filled in, and never goes over a page or through a link", () => {
  const repo = vaultRepo(ROUTER);
  repo.write({
    'kb/_templates/runbook.md': "---\ntitle: '<% tp.file.title %>'\n---\n# {{title}} {{date:YYYY}} <%* run() %>\n",
  });
  expect(repo.tend('kb', 'new', 'runbook', "Don't panic").stderr).toContain('<%* run() %> is left out');
  expect(repo.read("kb/wiki/runbooks/Don't panic.md")).toBe(
    `---\ntitle: 'Don''t panic'\n---\n# Don't panic ${TODAY.slice(0, 4)} \n`,
  );
  expect(repo.tend('kb', 'new', 'concept', 'R1').stderr).toContain('kb/wiki/entities/r1.md has that name already');
  const outside = temporaryFolder();
  symlinkSync(outside, repo.path('kb/wiki/linked'));
  repo.write({ 'kb/wiki/linked/A.md': '' });
  expect(repo.tend('kb', 'new', 'concept', 'B', '--folder', 'wiki/linked').status).toBe(2);
  expect(readdirSync(outside)).toEqual(['A.md']);
});

test('setting a key leaves every other byte', () => {
  const text = "---\n# why\nstatus: 'seed' # for now\nwhen: 2026-01-02\nlist: [a,   'b']\n---\nText\n";
  const repo = new TestRepo({ 'A.md': text });
  repo.tend('kb', 'set', 'A', 'status', 'mature', '--vault', '.');
  repo.tend('kb', 'set', 'A', 'when', '2026-02-03', '--vault', '.');
  expect(repo.read('A.md')).toBe(text.replace('seed', 'mature').replace('01-02', '02-03'));
});

test('rename rewrites every link, and nothing else', () => {
  const linking = (name, url, quoted) =>
    `\uFEFF---\r\n# Old\r\nupdated: 2026-01-02\r\nrelated: ['[[${quoted}]]',   "[[${name}|Old]]"]\r\n---\r\nOld, [[${name}]] [[ ${name}#Old | Old ]] ![[${name}.md#^a]] [[notes/${name}]] [[./notes/${name}]]\r\n` +
    `[Old](notes/${url}.md#Old "Old") [Old](<${name}>) [[Older]] \`[[Old]]\` %% [[Old]] %%\r\n\r\n| a |\r\n|---|\r\n| [[${name}\\|Old]] |\r\n\r\n\`\`\`\r\n[[Old]]\r\n\`\`\``;
  const canvas = (name) => `{"nodes":[{"file": "notes/${name}.md","text":"notes/Old.md"}]}`;
  const repo = new TestRepo({
    'Home.md': linking('Old', 'Old', 'old'),
    'notes/Old.md': '# Old\n\n[[#Old]] [[Old#Old]] ^a\n',
    'Older.md': '',
    'Map.canvas': canvas('Old'),
  });
  const name = "It's $& (new)";
  expect(repo.json('kb', 'rename', 'old', name, '--vault', '.').links).toBe(11);
  expect(repo.read('Home.md')).toBe(linking(name, "It's%20$&%20%28new%29", "It''s $& (new)"));
  expect(repo.read(`notes/${name}.md`)).toBe(`# Old\n\n[[#Old]] [[${name}#Old]] ^a\n`);
  expect(repo.read('Map.canvas')).toBe(canvas(name));
  expect(repo.json('kb', 'lint', '--vault', '.').findings).toEqual([]);
  repo.tend('undo');
  expect(repo.git('status', '--short')).toBe('');
});

test('after a rename or a move, every link opens the file that it opened before', () => {
  const repo = new TestRepo({
    'a/One.md': '[[./Two]] ![[p.png]]',
    'a/Two.md': '[[One]] [[Three]]',
    'b/Three.md': '',
    'p.png': '\0',
  });
  const rename = (...args) => repo.tend('kb', 'rename', ...args, '--vault', '.');
  rename('One', 'Three');
  expect(repo.read('a/Two.md')).toBe('[[a/Three]] [[b/Three]]');
  rename('a/Three', 'Four', '--folder', 'b');
  rename('p.png', 'q');
  expect(repo.read('b/Four.md')).toBe('[[../a/Two]] ![[q.png]]');
  repo.commit({});
  for (const name of ['three', '../Out', 'A#B']) expect(rename('Four', name).status).not.toBe(0);
  expect(repo.git('status', '--short')).toBe('');
});
