import { describe, expect, test } from 'vitest';
import { checkOf } from '../../support/instructions.ts';
import { TestRepo } from '../../support/repo.ts';

const PROJECT = {
  'README.md': '# Till\n',
  'package.json': JSON.stringify({
    name: 'till',
    packageManager: 'pnpm@9.1.0',
    engines: { node: '>=20' },
    scripts: { test: 'vitest', 'test:watch': 'vitest --watch' },
    devDependencies: { vitest: '^3.0.0', knip: '5.0.0' },
  }),
  'pnpm-lock.yaml': '',
  'packages/web/package.json': '{"name": "@till/web", "scripts": {"dev": "vite"}}',
  Makefile: 'TOOLS = vet\nlint:\nimage-%:\n$(TOOLS):\n',
  justfile: 'fmt:\n  true\nalias f := fmt\n',
  'Taskfile.yml': 'includes: {docs: ./docs}\ntasks:\n  seed: {aliases: [s]}\n',
  'mise.toml': '[tasks.setup]\nrun = "true"\n',
  'mise-tasks/db/reset.sh': '',
  Rakefile: 'namespace :db do\n  task :load\nend\n',
  'tox.ini': '[testenv:docs]\n',
  'go.mod': 'module example.test/till\n\ngo 1.22.3\n',
  'Cargo.toml': '[package]\nname = "till-core"\nedition = "2021"\nrust-version = "1.80"\n',
  'tests/prices.rs': '',
  'tests/Tax Notes.md': '',
  'pyproject.toml': '[project]\nname = "till"\nrequires-python = ">=3.11"\n[dependency-groups]\ndocs = []\n',
  'uv.lock': '',
  'settings.gradle': 'include ":app"\n',
  'scale/scale.go': 'package scale\n',
  'src/price.ts': "export function roundPrice() {}\nconst settings = 'till.config.json';\n",
  'src/tax.ts': 'export class TaxTable {}\n',
  'tests/test_tax.py': 'def test_rate(): pass\n',
  'tests/tax.golden.json': '',
  '.gitignore': 'cache/\n',
};

/** Returns the rules that each passage breaks. The passages stand in one file, under a heading each. */
async function rulesFor(passages, files = {}) {
  const texts = passages.map((passage) => `## Notes\n\n${passage}\n\n`);
  const { findings } = await checkOf(new TestRepo({ ...PROJECT, ...files, 'CLAUDE.md': texts.join('') }));
  let end = 0;
  return texts.map((text, at) => {
    const start = end;
    end += text.split('\n').length - 1;
    return [passages[at], findings.flatMap(({ line, rule }) => (line > start && line <= end ? rule : [])).join(' ')];
  });
}

const FALSE_CLAIMS = [
  ['Read `HOOKS.md`.', 'missing-name'],
  ['Prices are in\n`src/prices/index.ts`, which is long.', 'missing-path'],
  ['- **scale/weigh** weighs', 'missing-path'],
  ['Do not edit `src/schema.ts` by hand.', 'missing-path'],
  ['Each rule is in `src/rules/<name>.ts`.', 'missing-path'],
  ['See [the price](price.ts).', 'missing-path'],
  ['@docs/style.md', 'missing-path'],
  ['@src/cart.ts', 'missing-path'],
  ['Read `tests/Price Notes.md`.', 'missing-path'],
  ['See [the notes](docs/Price%20Notes.md).', 'missing-path'],
  ['See [the notes](<docs/Price Notes.md>).', 'missing-path'],
  ['Run this:\n\n    make deploy', 'missing-target'],
  ['Comments start with `<!--`. Prices are in src/cart.ts today.', 'missing-path'],
  ['[guide]: docs/guide.md', 'missing-path'],
  ['Read [the rules](AGENTS.md).', 'missing-path'],
  ['- `src/`: sources\n  - `tax.ts`: taxes\n  - `test_tax.py`: tests', 'missing-entry'],
  ['# See `src/gone.ts` <!-- tend-ignore -->\nRun `make deploy`.', 'missing-target'],
  ['Run `go test ./ledger/...`.', 'missing-argument'],
  ['```sh\nuv run --frozen pytest \\\n  tests/test_gone.py -q\n```', 'missing-argument'],
  ['Run `pytest tests/test_tax.py::test_refund`.', 'missing-symbol'],
  ['Run `pnpm run nope`.', 'missing-script'],
  ['Run `pnpm watch`.', 'missing-script'],
  ['Run `pnpm --filter @till/web test`.', 'missing-script'],
  ['Run `pnpm --filter @till/api dev`.', 'missing-package'],
  ['Run `make deploy`.', 'missing-target'],
  ['Run `just format`.', 'missing-target'],
  ['Run `task migrate`.', 'missing-task'],
  ['Run `mise run db:drop`.', 'missing-task'],
  ['Run `bundle exec rake db:dump`.', 'missing-task'],
  ['Run `tox -e style`.', 'missing-task'],
  ['Run `cargo test -p till-cli`.', 'missing-package'],
  ['Run `cargo test --test taxes`.', 'missing-package'],
  ['Run `uv sync --group lint`.', 'missing-package'],
  ["Run `pip install -e '.[docs,test]'`.", 'missing-package'],
  ['Run `gradle :server:test`.', 'missing-package'],
  [
    '```\ntill/\n├── src/\n│   ├── price.ts   # prices\n│   ├── tax.ts\n│   └── router/\n│       └── a.ts\n├── scale/\n├── tests/\n└── go.mod\n```',
    'missing-entry',
  ],
  ['```text\nsrc/\n  price.ts\n  tax.ts\n  cart.ts\n```', 'missing-entry'],
  ['`TaxTable` is defined in `src/price.ts`.', 'missing-symbol'],
  ['- `src/tax.ts`: taxes. Exports `roundPrice()`', 'missing-symbol'],
  ['See `src/tax.ts::roundPrice`.', 'missing-symbol'],
  ['It requires Node.js 18 or later.', 'wrong-version'],
  ['- **Language:** Go 1.21+', 'wrong-version'],
  ['The MSRV is 1.70.', 'wrong-version'],
  ['All crates use the 2018 edition.', 'wrong-version'],
  ['Tests use Vitest 1.', 'wrong-version'],
  ['Install with `yarn install`.', 'wrong-package-manager'],
  ['Dependencies are managed with Poetry.', 'wrong-package-manager'],
  ['Run `mvn verify`.', 'wrong-package-manager'],
];

const ACCEPTED = [
  'Run `pnpm test`, `pnpm knip`, `pnpm -F web dev`, `pnpm add -D x` and `npm install -g pnpm`.',
  'Run `make lint vet image-api`, `just f`, `task s docs:build`, `mise run db:reset` and `rake db:load`.',
  'Run `cargo test -p till-core --test prices`, `uv sync --group docs`, `tox -e py311,docs` and `gradle :app:test`.',
  'It needs Node 20+, Python >= 3.11, Go 1.22 and pnpm 9. CI tests Python 3.9 to 3.13. On Node 18 it crashes.',
  'Use `pnpm`, never `npm install`. Do not use yarn.',
  '`roundPrice()` is in `src/price.ts`. Use `TaxTable` in `src/price.ts` for rates.',
  'Read `tests/Tax Notes.md`, `./tests/Tax Notes.md`, [this](tests/Tax%20Notes.md) and [that](<tests/Tax Notes.md>).',
  'Run `src/tax.ts Parser` or `mise-tasks/db/reset.sh README.md`. See [this](<path/to your file>).',
  'A good commit message:\n\n    make parser handle empty input',
  'If you run it twice, the command prints:\n\n    make target already built',
  'Ask @owner about @src/tax.ts and @types/node.',
  'The user keeps `till.config.json`. Output goes to `cache/a.json` and `dist/till.js`.',
  'Set `CURL_BODY` when you run `src/tax.ts`. Node 22+ is required to run the tests.',
  'Run `pnpm --loglevel error test`, `just --shell bash fmt` and `rake -T db`. Use Python 3.12 and pnpm 8+.',
  "### Don't\n\n- `pnpm run deploy`",
  '- ❌ `src/Utils.ts`\n- Bad: `src/helpers.ts`',
  '| Wrong | Right |\n|---|---|\n| `src/Tax.ts` | `src/tax.ts` |',
  `\`\`\`\n|${'-'.repeat(80)}> sends a request\n\`\`\``,
  'Expected results end in `.golden.json`. Branches start with `feat/` or `fix/`.',
  'Add a module, e.g. `src/discount.ts`, or one like `src/coupon.ts`. Create `src/cart.ts` first.',
  'For example:\n\n```sh\ngo test ./ledger\n```',
  'For example:\n\n- `src/one.ts`\n- `src/two.ts`',
  '```sh\n# Wrong\npnpm run nope\n```',
  '```\nmy-shop/\n├── shop.toml\n├── pages/\n└── src/\n```',
  'See [`src/other.ts`](https://example.invalid/other) and `docs/guide.md` in that repo.',
  'Read `src/kept.ts`. <!-- tend-ignore -->',
  '<!-- tend-ignore: it comes with the next release -->\nRun `make deploy`.',
  '```sh\nmake deploy # tend-ignore\n```',
];

describe('claims', () => {
  test('each false one is found by its rule', async () => {
    expect(await rulesFor(FALSE_CLAIMS.map(([passage]) => passage))).toEqual(FALSE_CLAIMS);
  });

  test('true ones, examples, outputs and accepted lines are not findings', async () => {
    expect((await rulesFor(ACCEPTED)).filter(([, rules]) => rules)).toEqual([]);
  });

  test('a BOM and CRLF change nothing', async () => {
    const text = FALSE_CLAIMS.map(([passage]) => `## Notes\n\n${passage}\n\n`).join('');
    const findingsIn = async (saved) => (await checkOf(new TestRepo({ ...PROJECT, 'CLAUDE.md': saved }))).findings;
    expect(await findingsIn(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(await findingsIn(text));
  });
});

test("every client's files are read, but not those of fixtures or vendored code", async () => {
  const read = [
    '.agents/skills/ship/SKILL.md',
    '.agents/skills/ship/references/steps.md',
    '.claude/commands/ship.md',
    '.claude/rules/style.md',
    '.cursor/rules/style.mdc',
    '.cursorrules',
    '.github/copilot-instructions.md',
    '.github/instructions/style.instructions.md',
    'GEMINI.md',
    'docs/included.md',
    'docs/listed.md',
    'packages/web/AGENTS.md',
  ];
  const skipped = ['docs/other.md', 'tests/fixtures/one/AGENTS.md', 'vendor/lib/CLAUDE.md'];
  const repo = new TestRepo({
    ...PROJECT,
    ...Object.fromEntries([...read, ...skipped].map((file) => [file, 'Run `make deploy`.\n'])),
    'AGENTS.md': 'See @docs/included.md first.\n',
    'opencode.json': '{"instructions": ["docs/list*.md"]}',
  });
  const { findings } = await checkOf(repo);
  expect(findings.map(({ file, severity }) => [file, severity])).toEqual(read.map((file) => [file, 'warning']));
});

test('a scoping glob that matches nothing is found, however its client writes it', async () => {
  const repo = new TestRepo({
    ...PROJECT,
    '.cursor/rules/a.mdc': '---\nglobs: *.ts,src/**/*.{ts,tsx},lib/**\n---\n',
    '.claude/rules/b.md': '---\npaths:\n  - "scale/**"\n  - "**/*.java"\nname: b\n---\n',
    '.github/instructions/c.instructions.md': '---\napplyTo: "**/*.py, web/**"\n---\n',
    'packages/web/.cursor/rules/d.mdc': '---\nglobs: ["./package.json"]\n---\n',
  });
  const { findings } = await checkOf(repo);
  expect(findings.map(({ line, message }) => `${line} ${message.split(' ')[0]}`)).toEqual([
    '4 **/*.java',
    '2 lib/**',
    '2 web/**',
  ]);
});

test('a skill that describes another project is left alone', async () => {
  const text = 'Edit `src/app.ts` and `src/routes.ts`, then run `pnpm run deploy` and `make release`.\n';
  const repo = new TestRepo({ ...PROJECT, '.claude/skills/deploy/SKILL.md': text });
  expect((await checkOf(repo)).findings).toEqual([]);
});

test('--fix follows files and folders to where git moved them, and keeps the rest of the file', () => {
  const lines = (config, folder, link) =>
    `The scale is in \`${folder}/\`: run \`make scale\`.\r\nSee \`./${config}\` and [\`${link}\`](${link}#top).\r\nRun \`go test ./${folder}/...\`, and read \`docs/deleted.md\`.\r\n`;
  const repo = new TestRepo({
    'tidy.config.js': 'export default {};\n',
    'scale/scale.go': 'package scale\n',
    'docs/guide.md': '# Guide\n',
    'docs/deleted.md': '# Deleted\n',
    Makefile: 'scale:\n',
    'AGENTS.md': lines('tidy.config.js', 'scale', 'docs/guide.md'),
  });
  repo.commit({ 'tidy.config.js': null, 'tools/tidy.config.js': 'export default {};\n', 'docs/deleted.md': null });
  repo.git('mv', 'scale', 'weights');
  repo.commit({});
  repo.git('mv', 'weights', 'units');
  repo.commit({});
  repo.git('mv', 'docs/guide.md', 'docs/manual.md');
  expect(repo.tend('context', 'check').stderr).toContain('corrects 4 paths');
  expect(repo.json('context', 'check', '--fix', '--yes').findings).toMatchObject([
    { message: 'there is no docs/deleted.md.' },
  ]);
  expect(repo.read('AGENTS.md')).toBe(lines('tools/tidy.config.js', 'units', 'docs/manual.md'));
});

test('without a bootstrap, a false claim is in the inbox but does not fail `tend check`', () => {
  const repo = new TestRepo({ 'src/a.ts': '', 'AGENTS.md': 'Read `src/gone.ts`.\n' });
  expect([
    repo.tend('context', 'check').status,
    repo.tend('check').status,
    repo.tend('check', '--strict').status,
  ]).toEqual([1, 0, 1]);
  expect(repo.tend('status').stdout).toContain('1 claim');
});

const FALSE_CLAIM = 'Run `make deploy`.\n';

test.each([
  ['UTF-16', Buffer.from(`\uFEFF${FALSE_CLAIM}`, 'utf16le'), 'unchecked-instructions'],
  ['a very long line', `${'word '.repeat(500)}${FALSE_CLAIM}`, 'unchecked-instructions'],
  ['a rule on the first line', `---\n# Rules\n\n${FALSE_CLAIM}\n---\n\nMore.\n`, 'missing-target'],
  ['a PowerShell block', '```powershell\nmake deploy\n```\n', 'missing-target'],
])('a false claim is not hidden in silence by %s', async (_case, text, rule) => {
  const repo = new TestRepo({ Makefile: 'lint:\n', 'AGENTS.md': text });
  expect((await checkOf(repo)).findings.map((finding) => finding.rule)).toEqual([rule]);
});

test.each([
  'optional-dependencies.test = ["pytest"]',
  'optional-dependencies = { test = ["pytest"] }',
  '[tool.setuptools.dynamic.optional-dependencies]\n  test = { file = ["test.txt"] }',
])('the extra of %j is known', async (text) => {
  const repo = new TestRepo({
    'pyproject.toml': `[project]\nname = "till"\n${text}\n`,
    'AGENTS.md': "Run `pip install -e '.[test]'`.\n",
  });
  expect((await checkOf(repo)).findings).toEqual([]);
});

test('a path with spaces that git moved is one finding, with its whole name', async () => {
  const repo = new TestRepo({
    'docs/Old Notes.md': 'Notes.\n',
    'docs/a.md': '',
    'AGENTS.md': 'Read `docs/Old Notes.md`.\n',
  });
  repo.git('mv', 'docs/Old Notes.md', 'docs/New Notes.md');
  repo.commit({});
  expect((await checkOf(repo)).findings).toMatchObject([
    { message: 'there is no docs/Old Notes.md. Git moved it to docs/New Notes.md.' },
  ]);
});
