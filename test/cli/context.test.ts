import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edit, filesUnder } from '../support/artifacts.ts';
import { runTend, TestRepo, temporaryFolder } from '../support/repo.ts';

const META = '.opencode/.bootstrap-meta';
const skill = (name) => `.opencode/skills/${name}/SKILL.md`;
const [BUILD, CONVENTIONS] = [skill('build-and-test'), skill('conventions')];
const NODE = {
  'package.json': '{"scripts": {"test": "jest", "deploy:prod": "x"}}\n',
  Dockerfile: 'FROM scratch\n',
  'src/a.js': 'x\n',
};

const context = (repo, ...args) => repo.tend('context', ...args);
const counts = (repo, ...args) => /created=.*/.exec(context(repo, ...args).stdout)?.[0];

function bootstrapped(files = NODE) {
  const repo = new TestRepo(files);
  context(repo, 'bootstrap');
  repo.commit({});
  return repo;
}

test.each([
  {
    files: { 'README.md': '# Notes\n' },
    signals: 'build=0 deploy=0 code=0',
    created: 4,
    manifest: 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',
    top: '8edab2a182ef7f6575702eab1b5d524fe8453ffeb6bd6e574e2b272629d1f405',
  },
  {
    files: {
      'package.json': '{"name":"demo"}\n',
      Dockerfile: 'FROM scratch\n\n\n',
      Makefile: 'all:',
      '.gitignore': 'dist\n',
      'src/a.js': 'x\n',
    },
    folders: ['node_modules', 'dist'],
    signals: 'build=1 deploy=1 code=1',
    created: 7,
    manifest: '79e66429e74fbf0c1273150b45a2c259cb4e76f343f0ffae530e94ea0821b680',
    top: 'eda048de05cc8d6a1e7e225417009632f73e1e3f0cb2b3288ae1f69541ecff53',
  },
  {
    files: {
      'requirements.txt': 'a\0b\r\n',
      build: 'x\n',
      '.github/workflows/ci.yml': 'on: push\n',
      'services/api/package.json': '{}\n',
      'go.mod': '',
      Zeta: '',
      alpha: '',
      'é.txt': '',
      '～.txt': '',
      '😀.txt': '',
    },
    folders: ['my docs'],
    signals: 'build=1 deploy=1 code=1',
    created: 7,
    manifest: '3581bbd08d09a9c48872229739948c78da8b6715a4d58dcf50c068526d8d8e47',
    top: '4c926032523bc74eea1152550abc4a11ad35b3d9041e970b8422403d592de38b',
  },
  {
    files: {
      'conf/real.toml': '[package]\n',
      'setup.py': Buffer.from('efbbbf78ff0a', 'hex'),
      '.github/workflows/.keep': '',
    },
    folders: ['Makefile'],
    links: { 'Cargo.toml': 'conf/real.toml', 'go.mod': 'nowhere' },
    signals: 'build=1 deploy=0 code=1',
    created: 6,
    manifest: 'e87e66234a64b88a26a2b221e4218a3761d74bcc4be827541329d0f3d17145d6',
    top: '9e0596848a85a647e851f88d1cde83b517241cc93b6924ed9043e77d931f72ec',
  },
])(
  "the fingerprints are the original's, for vector %#",
  ({ files, folders = [], links = {}, signals, created, manifest, top }) => {
    const repo = new TestRepo(files);
    for (const folder of folders) mkdirSync(repo.path(folder));
    for (const [name, target] of Object.entries(links)) symlinkSync(target, repo.path(name));
    expect(context(repo, 'status')).toMatchObject({
      status: 1,
      stdout: `REPO_BOOTSTRAP_STATUS: missing # no .opencode intelligence (root: ${repo.root})\n`,
    });
    expect(context(repo, 'bootstrap').stdout).toContain(
      `==> Repository Intelligence bootstrap (root: ${repo.root})\n==> Signals: ${signals}\n==> State before: missing\n==> created=${created} updated=0 skipped-fresh=0 manual-preserved=0\n==> Next:`,
    );
    expect(repo.read(META)).toMatch(
      new RegExp(
        `^schema=1\ntool=dev_agent_team-repo-bootstrap\nversion=1.0\ngit_head=\\w{7}\nmanifest_fingerprint=${manifest}\ntop_level_fingerprint=${top}\nsignals=${signals}\ngenerated_at=[\\dT:-]{19}Z\n$`,
      ),
    );
    expect(context(repo, 'status')).toEqual({
      status: 0,
      stdout: `REPO_BOOTSTRAP_STATUS: fresh   # .opencode up to date (root: ${repo.root})\n`,
      stderr: '',
    });
    expect(context(repo, 'check').stdout).not.toContain('error');
  },
);

test('a second run changes no byte, even after a commit or in a clone with another name', () => {
  const repo = bootstrapped({ ...NODE, '.opencode/agents/mine.md': 'mine' });
  expect(counts(repo, 'bootstrap')).toBe('created=0 updated=0 skipped-fresh=7 manual-preserved=0');
  expect(counts(repo, 'bootstrap', '--force')).toBe('created=0 updated=7 skipped-fresh=0 manual-preserved=0');
  expect([repo.git('status', '--porcelain'), repo.read('.opencode/agents/mine.md')]).toEqual(['', 'mine']);
  const clone = join(temporaryFolder(), 'other');
  repo.git('clone', '.', clone);
  runTend(join(clone, 'src'), ['context', 'refresh']);
  expect(repo.git('-C', clone, 'status', '--porcelain')).toBe('');
});

test('only the relevant skills are written, and git is optional', () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'src'));
  writeFileSync(join(folder, 'README.md'), 'Notes\n');
  symlinkSync(folder, join(folder, '../', `${folder.split('/').at(-1)}-link`));
  runTend('/', ['context', 'bootstrap', `--root=${folder}-link`]);
  rmSync(`${folder}-link`);
  expect(Object.keys(filesUnder(join(folder, '.opencode/skills'))).sort()).toEqual([
    'architecture/SKILL.md',
    'conventions/SKILL.md',
    'repo-context/SKILL.md',
  ]);
  expect(runTend(folder, ['context', 'status']).status).toBe(0);
  for (const args of [['--root', 'README.md'], ['--root'], ['--quick']])
    expect(runTend(folder, ['context', 'status', ...args]).status).toBe(2);
});

test('no hand-written byte is lost, with the marker or without', () => {
  const own = {
    'AGENTS.md': 'Mine. It says GENERATED-SCAFFOLD dev_agent_team in a sentence.\r\n',
    [skill('architecture')]: Buffer.from([0xff, 0]),
  };
  const repo = bootstrapped({ ...NODE, ...own });
  const edited = `${repo.read(CONVENTIONS)}- Mine.\n`;
  repo.write({ [CONVENTIONS]: edited, [META]: Buffer.from([0xff, 0xfe]), 'package.json': '{}' });
  const { status, stdout, stderr } = context(repo, 'refresh');
  expect([status, repo.read(CONVENTIONS), repo.read('AGENTS.md'), repo.read(META).slice(0, 9)]).toEqual([
    0,
    edited,
    own['AGENTS.md'],
    'schema=1\n',
  ]);
  expect(stdout).toContain('manual-preserved=3\n==> NOTE: 3 file(s)');
  expect(stderr).toMatch(
    /AGENTS.md mentions the marker[\s\S]*does not lead agents[\s\S]*conventions\/SKILL.md was edited/,
  );

  context(repo, 'freeze', 'conventions');
  expect(repo.read(CONVENTIONS)).toBe(edited.replace(/metadata:\n.*\n.*\n/, ''));
  context(repo, 'link');
  expect(repo.read('AGENTS.md')).toMatch(/^Mine\. .*\r\n\r\nRead `\.opencode\/AGENTS\.md`.*\r\n$/);
});

test('nothing is written through a link', () => {
  const [repo, outside] = [new TestRepo(NODE), temporaryFolder()];
  symlinkSync(join(outside, 'dangling'), repo.path('AGENTS.md'));
  mkdirSync(repo.path('.opencode'));
  symlinkSync(outside, repo.path('.opencode/skills'));
  expect([context(repo, 'bootstrap').status, context(repo, 'status').status]).toEqual([0, 0]);
  rmSync(repo.path('.opencode'), { recursive: true });
  symlinkSync(outside, repo.path('.opencode'));
  expect(context(repo, 'bootstrap')).toMatchObject({ status: 1, stderr: expect.stringContaining('symbolic link') });
  expect(filesUnder(outside)).toEqual({});
});

test.each([
  [{ 'package.json': '{}' }, 1, 'package.json changed'],
  [{ 'package.json': NODE['package.json'].replace('\n', '\r\n') }, 1, 'only in line endings'],
  [{ 'coverage/a': '', '.git/info/exclude': 'coverage' }, 1, 'only ignored entries changed'],
  [{ 'src/api/go.mod': 'module a' }, 0, 'src/api/go.mod is new, which the fingerprints do not cover'],
  [{ [BUILD]: null }, 0, `${BUILD} is absent`],
  [{ Dockerfile: null }, 1, 'deployment/SKILL.md is no longer relevant'],
  [{ [META]: 'schema=1\nversion=2\n' }, 1, 'has no usable version, manifest_fingerprint'],
])('after %j, the verdict stays compatible and the reason is given', (files, status, reason) => {
  const repo = bootstrapped();
  repo.write(files);
  expect(context(repo, 'status')).toMatchObject({ status, stderr: expect.stringContaining(reason) });
});

test('with CRLF throughout, the layer is still fresh and generated', () => {
  const repo = bootstrapped();
  for (const file of [META, BUILD]) repo.write({ [file]: repo.read(file).replaceAll('\n', '\r\n') });
  expect(repo.json('context', 'status')).toMatchObject({ status: 'fresh', reasons: [] });
});

test('a frozen file is flagged for a change that it predates, until someone confirms or edits it [soak]', () => {
  const repo = bootstrapped();
  const predates = () => repo.json('context', 'status').files.find(({ path }) => path === BUILD).predates;
  const switchTo = (runner) => repo.write({ 'package.json': JSON.stringify({ scripts: { test: runner } }) });
  context(repo, 'freeze', BUILD);
  switchTo('vitest');
  context(repo, 'bootstrap');
  context(repo, 'bootstrap');
  expect([context(repo, 'status').status, predates()]).toEqual([0, ['package.json changed']]);
  edit(repo, BUILD, '> Owner', 'Tests use vitest.\n\n> Owner');
  expect(predates()).toEqual([]);
  switchTo('mocha');
  context(repo, 'confirm', 'build-and-test');
  context(repo, 'bootstrap');
  expect(predates()).toEqual([]);
});

test('a claim that is no longer true fails the check, however fresh the fingerprints', () => {
  const text = [
    'Deploy with `npm run deploy:prod`, after `make lint` and `scripts/smoke.sh`.',
    'See [the guide](docs/guide.md), `src/a.js:3` and `src/gone.ts`.',
    '```sh\ncd web && npm run dev\nmake test\n```',
  ].join('\n');
  const files = {
    'AGENTS.md': text,
    Makefile: 'lint test:\n',
    'scripts/smoke.sh': '',
    'docs/guide.md': '',
    'src/gone.ts': '',
    'web/package.json': '{"scripts":{"dev":"x"}}',
  };
  const repo = bootstrapped({ ...NODE, ...files });
  const errors = () =>
    repo
      .json('check')
      .findings.filter(({ severity }) => severity === 'error')
      .map(({ file, line, column, rule }) => `${file}:${line}:${column} ${rule}`);
  expect(errors()).toEqual([]);
  repo.commit({
    'package.json': '{"scripts":{"dev":"x"}}',
    Makefile: 'test:\n',
    'scripts/smoke.sh': null,
    'docs/guide.md': null,
    'src/gone.ts': null,
    'web/package.json': '{}',
  });
  context(repo, 'refresh');
  expect(errors()).toEqual(
    [
      '1:13 missing-script',
      '1:42 missing-target',
      '1:58 missing-path',
      '2:15 missing-path',
      '2:50 missing-path',
      '4:1 missing-script',
    ].map((place) => `AGENTS.md:${place}`),
  );
  expect(context(repo, 'check').status).toBe(1);
});

test('what only looks like a claim raises no alarm', () => {
  const lines = [
    'Use `Node.js`, `and/or`, `application/json`, `origin/main`, `@scope/pkg`, `github.com/a/b.go` and `a.js`.',
    'Write `src/<name>.ts`, `src/**/*.ts`, `path/to/file.ts`, `~/.config/x.json` or `/etc/hosts`.',
    'Output goes to `dist/main.js` and `cache/x.json`. Import `src/a`. See [docs](https://example.invalid/a.md) and [below](#top).',
    '`src/old.ts` was removed. Create `src/new.ts` first. Name a branch like `src/thing`.',
    'Run `npm install`, `yarn tsc`, `make -C other all`, `make` or `npm run <script>`. Then make sure.',
    '<!-- `src/hidden.ts` -->\n```js\nimport "src/other.ts"; make build\n```',
  ];
  const repo = bootstrapped({
    ...NODE,
    '.gitignore': 'cache/\n',
    'AGENTS.md': `${lines.join('\n\n')}\n\nRead \`.opencode/AGENTS.md\`.\n`,
  });
  expect(repo.json('context', 'check').findings).toEqual([]);
});

test('a bootstrap is undone whole', () => {
  const repo = new TestRepo(NODE);
  context(repo, 'bootstrap', '--dry-run');
  expect(existsSync(repo.path('.opencode'))).toBe(false);
  context(repo, 'bootstrap');
  expect(readFileSync(repo.path('AGENTS.md'), 'utf8')).toContain('.opencode/AGENTS.md');
  repo.tend('undo');
  expect([repo.git('status', '--porcelain'), existsSync(repo.path('.opencode'))]).toEqual(['', false]);
});

const errorsIn = (repo) =>
  repo
    .json('context', 'check')
    .findings.filter(({ severity }) => severity === 'error')
    .map(({ line, message }) => `${line}: ${message}`);

test("arguments, descriptions, and other projects' paths and commands raise no alarm", () => {
  const lines = [
    'Run `make test ARGS="-k slow and quick ones"` or `echo "done; make coffee now"`.',
    '```\nmake test     runs the suite\nmake test - the same\nmake sure that it passes\n```',
    '```sh\ngit clone ../tool && cd tool\nmake install\n./setup.sh\n```',
    '```sh\ncd ../sibling && npm run serve\n```',
    '```sh\ndocker run image \\\n  python inside.py\ncat <<EOF\nmake believe\nEOF\n```',
    '```console\n$ make test\nnode crashed.js\n```',
    'We use `vercel/next.js`, `sys/types.h` and `lodash/fp.js`. Call `src/db.Open`, and import `./src/b.js`.',
    'The parser is `deps/parser/main.c`. The build writes `src/index.html`.',
  ];
  const repo = new TestRepo({ ...NODE, Makefile: 'test:\n', 'src/db/db.go': '', 'src/b.ts': '' });
  mkdirSync(repo.path('deps/parser'), { recursive: true });
  repo.git('update-index', '--add', '--cacheinfo', `160000,${repo.git('rev-parse', 'HEAD')},deps/parser`);
  repo.write({ 'AGENTS.md': lines.join('\n\n') });
  expect(errorsIn(repo)).toEqual([]);
});

test('a deleted script is found in bin/, after a `cd`, and where it is said to generate something', () => {
  const scripts = ['bin/release.sh', 'scripts/client.sh', 'web/serve.sh', 'src/b.js'];
  const repo = bootstrapped({
    ...NODE,
    ...Object.fromEntries(scripts.map((file) => [file, ''])),
    'AGENTS.md': [
      'Ship with `bin/release.sh`, and then start `bin/app`.',
      'Run `scripts/client.sh` to generate `src/client.ts`.',
      'Run `cd web && ./serve.sh`.',
      'Read `src/b.js`.',
    ].join('\n'),
  });
  expect(errorsIn(repo)).toEqual([]);
  repo.commit({ ...Object.fromEntries(scripts.map((file) => [file, null])), 'src/b.ts': '' });
  expect(errorsIn(repo).map((error) => error[0])).toEqual(['1', '2', '3', '4']);
});

test('after a merge conflict in the record, generated files are still known for generated', () => {
  const repo = bootstrapped();
  const record = '.opencode/.tend-context.json';
  repo.write({ [record]: `<<<<<<< ours\n{}\n=======\n${repo.read(record)}>>>>>>> theirs\n` });
  edit(repo, BUILD, '> Owner', 'My own words.\n\n> Owner');
  expect(counts(repo, 'refresh')).toBe('created=0 updated=6 skipped-fresh=0 manual-preserved=1');
});

test("tend's own files make the context stale for the original, but nobody is asked to look", () => {
  const repo = bootstrapped();
  repo.tend('plan', 'init', 'Shop');
  repo.commit({ 'repovine.annots.json': '{"version": 1, "annotations": {}}' });
  expect([context(repo, 'status').status, repo.json('context', 'check').findings]).toEqual([1, []]);
});

test('a refresh leaves out the files that --except names', () => {
  const repo = bootstrapped();
  repo.commit({ 'package.json': '{"engines": {"node": ">=22"}, "scripts": {"lint": "x"}}' });
  context(repo, 'refresh', '--except', 'build-and-test');
  expect([repo.read('.opencode/AGENTS.md').includes('npm run lint'), repo.read(BUILD).includes('22')]).toEqual([
    true,
    false,
  ]);
  expect(repo.json('context', 'check').findings).toMatchObject([{ rule: 'outdated-context', file: BUILD }]);
});
