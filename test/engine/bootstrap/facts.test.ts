import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { formatFinding } from '../../../src/base/findings.ts';
import { ENTRY } from '../../../src/engine/bootstrap/context-files.ts';
import { SAMPLES } from '../../../src/engine/bootstrap/samples.ts';
import { bootstrap, checkOf } from '../../support/instructions.ts';
import { TestRepo } from '../../support/repo.ts';

async function written(files) {
  const repo = new TestRepo(files);
  const texts = await bootstrap(repo);
  const { instructionFindings } = await checkOf(repo);
  expect(instructionFindings.filter(({ file }) => file in texts).map(formatFinding)).toEqual([]);
  return { repo, texts, text: Object.values(texts).join('\n') };
}

const pom = (name, rest = '') =>
  `<project><parent><artifactId>above</artifactId></parent><artifactId>${name}</artifactId>${rest}</project>`;

test.each([
  {
    name: 'a pnpm workspace',
    files: {
      'README.md': '# Shop\n\n[![ci](a.svg)](b)\n\nSells **fine** things to [people](x).\n',
      'package.json': '\uFEFF{"engines":{"node":">=20"},"scripts":{"test":"vitest","test:watch":"x"}}',
      'pnpm-workspace.yaml': 'packages: ["packages/*"]',
      'packages/api/package.json':
        '{"name":"api","bin":"cli.js","scripts":{"test":"x","build":"tsc"},"dependencies":{"core":"*"}}',
      'packages/api/cli.js': 'import "core";',
      'packages/core/package.json': '{"name":"core"}',
      'packages/core/index.js': '',
      'examples/one/package.json': '{"scripts":{"lint":"sample"}}',
      '.forgejo/workflows/ci.yml':
        'on: [push]\njobs:\n  a:\n    steps:\n      - run: pnpm test\n      - run: login --token abc\n',
    },
    has: [
      '- Sells fine things to people. (`README.md`)',
      'Test: `pnpm run test`',
      'one workspace, with packages in `packages/api/`, `packages/core/`',
      '`packages/api/` on `packages/core/`',
      'The command `api` starts in `packages/api/cli.js`',
      'Node >=20',
    ],
    lacks: ['sample', 'CI', 'abc', 'test:watch', 'cd packages'],
  },
  {
    name: 'Python',
    files: {
      'pyproject.toml':
        '[project]\nname="kit"\nrequires-python=">=3.11"\ndependencies=["httpx>=1"]\n[project.scripts]\nkit="kit.cli:main"\n[dependency-groups]\ndev=["pytest"]\n[tool.ruff]\n',
      'uv.lock': '',
      'kit/__init__.py': '',
      'kit/cli/__init__.py': 'from kit.store import save',
      'kit/store/__init__.py': '"""Keeps paid orders on local disks. It never deletes."""',
      'kit/store/a.py': '',
      'kit/store/b.py': '',
    },
    has: [
      '`uv sync`',
      '`uv run python -m pytest`',
      '`uv run ruff check .`',
      'The command `kit` starts at `kit.cli:main`',
      '`kit/store/`: Keeps paid orders on local disks\n',
    ],
    lacks: ['mypy', 'npm'],
  },
  {
    name: 'Go and Docker, nested',
    files: {
      'backend/go.mod':
        'module example.invalid/api\n\ngo 1.22\n\nrequire (\n\ta.invalid/b v1.0.0\n\tc.invalid/d v1.0.0 // indirect\n)\n',
      'backend/cmd/api/main.go': 'package main\n\nimport (\n\t"example.invalid/api/store"\n)\n\nfunc main() {}\n',
      'backend/cmd/cron/run.go': 'package main\n\nfunc main() {}\n',
      'go.work': 'go 1.22\n\nuse (\n\t./backend // the API\n)\n',
      'backend/store/store.go': '// Package store keeps paid orders\n// on local disks.\npackage store\n',
      'backend/store/a.go': '',
      'backend/store/b.go': '',
      'backend/store/store_test.go': '',
      'backend/Containerfile': 'FROM golang AS build\nFROM alpine:3\nEXPOSE 80\nCMD ["api"]\n',
      'compose.yaml': 'services:\n  db:\n    image: postgres:16\n',
    },
    has: [
      '`cd backend && go test ./...`',
      'Go 1.22',
      '`backend/cmd/api/main.go`',
      '`backend/cmd/cron/run.go`',
      'with packages in `backend/`',
      '`backend/store/`: Keeps paid orders on local disks',
      'an image from `alpine:3`, port 80',
      '`docker build -f backend/Containerfile backend`',
      'db from `postgres:16`',
    ],
    lacks: ['c.invalid'],
  },
  {
    name: 'Rust',
    files: {
      'Cargo.toml': '[workspace]\nmembers=["crates/*"]\n',
      'crates/a/Cargo.toml': '[package]\nname="a"\n[dependencies]\nb={path="../b"}\n',
      'crates/a/src/main.rs': '',
      'crates/b/Cargo.toml': '[package]\nname="b"\n',
      'crates/b/src/lib.rs': '',
    },
    has: ['`cargo test --workspace`', '`crates/a/` on `crates/b/`'],
    lacks: ['cd crates', 'clippy'],
  },
  {
    name: 'the JVM',
    files: {
      'pom.xml': pom(
        'all',
        '<modules><module>core</module></modules><properties><java.version>17</java.version></properties>',
      ),
      mvnw: '',
      'core/pom.xml': pom('core'),
      'app/settings.gradle.kts': 'include(":ui")',
      'app/gradlew': '',
    },
    has: ['`./mvnw test`', 'Java 17', 'with packages in `core/`', '`cd app && ./gradlew test`'],
    lacks: ['cd core', 'above'],
  },
  {
    name: '.NET',
    files: {
      'All.sln': 'Project("x") = "T", "T\\T.csproj", "y"\r\n',
      'T/T.csproj':
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup><ItemGroup><PackageReference Include="xunit" /></ItemGroup></Project>',
    },
    has: ['`dotnet test All.sln`'],
    lacks: ['cd T'],
  },
  {
    name: 'Terraform and just',
    files: {
      'infra/main.tf': 'terraform {\n  backend "s3" {}\n}\nresource "aws_vpc" "a" {}\n',
      justfile: 'lint:\n  true\neslint:\n  true\nprettier-check:\n  true\nx := "1"\n',
    },
    has: ['Terraform keeps its state in s3 (`infra/main.tf`)', '`just lint`', '`cd infra && terraform validate`'],
    lacks: ['just x', 'just eslint'],
  },
  {
    name: 'Ruby',
    files: {
      Gemfile: '',
      'till.gemspec':
        "s.name = 'till'\ns.summary = 'Adds up the prices in a shop'\ns.required_ruby_version = '>= 3.1'\n",
      Rakefile: 'RSpec::Core::RakeTask.new\nnamespace :docs do\n  task :build\nend\n',
      '.rubocop.yml': '',
      'lib/till.rb': '',
    },
    has: [
      'Adds up the prices in a shop',
      'Test: `bundle exec rake spec`',
      'Lint: `bundle exec rubocop`',
      'Ruby >= 3.1',
    ],
    lacks: ['rake build'],
  },
  {
    name: 'a Helm chart',
    files: { 'charts/till/Chart.yaml': 'name: till\ndescription: Runs the till on Kubernetes\n' },
    has: ['Lint: `cd charts/till && helm lint .`', 'Runs the till on Kubernetes'],
    lacks: [],
  },
])('what $name shows is written down, and nothing else', async ({ files, has, lacks }) => {
  const { text } = await written(files);
  expect(
    has.filter((fact) => !text.includes(fact)),
    text,
  ).toEqual([]);
  expect(lacks.filter((fact) => text.includes(fact))).toEqual([]);
});

test('a broken manifest is reported, and the rest goes on', () => {
  const repo = new TestRepo({
    'package.json': '{\n"a":,}',
    'Cargo.toml': '[[',
    'pom.xml': '<a><b></a>',
    Makefile: 'test:\n',
  });
  const { stderr } = repo.tend('context', 'bootstrap');
  expect(stderr.match(/^\S+?(?=:.*broken-manifest)/gm).sort()).toEqual(['Cargo.toml', 'package.json', 'pom.xml']);
  expect(repo.read(ENTRY)).toContain('`make test`');
});

test('the commands that it writes down run [soak]', async () => {
  const { repo, text } = await written({
    Makefile: 'all:\n\ttouch made\ntest: all\n\ttest -f made\n',
    'my web/package.json': '{"scripts":{"build":"node -e 0","test":"node -e 0"}}',
    'my web/index.js': '',
    'tool/setup.py': '',
    'tool/tests/test_a.py': 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n',
  });
  const commands = [...text.matchAll(/^- (?:Build|Test): `([^`]+)`/gm)].map(([, command]) => command);
  const run = (command) => spawnSync('sh', ['-c', command.replace('python ', 'python3 ')], { cwd: repo.root }).status;
  expect(commands.map((command) => [command, run(command)])).toEqual(
    ['make all', 'make test', "cd 'my web' && npm test", 'cd tool && python -m unittest discover -s tests'].map(
      (command) => [command, 0],
    ),
  );
});

test('a Java package named example is no sample', () => {
  expect(['src/main/java/com/example/App.java', 'example/App.java'].map((file) => SAMPLES.test(file))).toEqual([
    false,
    true,
  ]);
});

test('an entry point is resolved as Node does, and an absent one is left out', async () => {
  const { text } = await written({
    'package.json': '{"name":"a","main":"./lib","bin":"src/cli.js"}',
    'lib/index.js': '',
  });
  expect(text).toContain('The main module is `lib/index.js`');
  expect(text).not.toContain('cli.js');
});

test("an image is described by its last stage, CI's commands name their folder, and housekeeping is left out", async () => {
  const { text } = await written({
    Dockerfile:
      'FROM node:20 AS base\nEXPOSE 80\nFROM base AS dev\nEXPOSE 9229\nENTRYPOINT ["debug"]\nFROM base\nCMD node server.js\n',
    'web/package.json': '{"scripts":{"typecheck":"x"}}',
    'main.c': '',
    Makefile: 'test: test_a.o\ntest_a.o:\n',
    '.github/workflows/stale.yml': 'on: pull_request\njobs:\n  a:\n    steps:\n      - run: make test\n',
    '.github/workflows/ci.yml':
      'jobs:\n  a:\n    defaults: {run: {working-directory: web}}\n    steps:\n      - run: yarn typecheck\n      - {run: make test, working-directory: .}\n',
  });
  expect(text).toContain('an image from `node:20`, port 80, started by `node server.js`');
  expect(text).toContain('CI also runs `cd web && yarn typecheck` (`.github/workflows/ci.yml`)');
  expect(text).not.toMatch(/test_a\.o|stale\.yml/);
});

test('uv installs the extra that holds the test tools', async () => {
  const { text } = await written({
    'pyproject.toml': '[project]\nname = "a"\n[project.optional-dependencies]\ndev = ["pytest"]\n',
    'uv.lock': '',
  });
  expect(text).toContain('`uv sync --extra dev`');
});

test('what the maintainers wrote comes before tasks and guesses, unless it is narrow or no longer true', async () => {
  const { texts, text } = await written({
    'go.mod': 'module example.test/till\n',
    'till_test.go': '',
    Makefile: 'build:\ntest-unit:\ntest:\ninstall:\ne2e:\n',
    'AGENTS.md':
      '```sh\ngo test -run TestOne ./...\nmake test-unit\nmake lint\nmake e2e\n```\n\nNever run `go vet ./...`. Do not run `make build`: it hangs.\n',
    'CONTRIBUTING.md': 'Run `make test` and `golangci-lint run`.\n\n## Docs\n\nRun `gofumpt -w .`.\n',
  });
  expect(texts[ENTRY].match(/^- \w+: .*/gm)).toEqual([
    '- Build: `go build ./...` (`go.mod`)',
    '- Test: `make test-unit` (`AGENTS.md`)',
    '- Lint: `golangci-lint run` (`CONTRIBUTING.md`)',
    '- Format: `go fmt ./...` (`go.mod`)',
  ]);
  expect(text).toContain('Follow what the maintainers wrote in `AGENTS.md`, `CONTRIBUTING.md`');
  expect(text).not.toContain('make e2e');
});

test.each([
  [
    '# Till\n\nWe are hiring people who like tills!\n\nTill is a cash register for small shops. It is fast.\n',
    'Till is a cash register for small shops.',
  ],
  ['<p align="center"><b>A cash register for small shops</b></p>\n\n## Install\n', 'A cash register for small shops'],
  ['# Till\n\nUse a package manager:\n\n## Donations\n\nTill is a project run by volunteers.\n', undefined],
])('the purpose in %j is %j', async (readme, purpose) => {
  const { texts } = await written({ 'README.md': readme });
  expect(/^- (.*) \(`README.md`\)$/m.exec(texts[ENTRY])?.[1]).toBe(purpose);
});

test('beside a hand-written entry file, the commands go into their skill', async () => {
  const { texts } = await written({ [ENTRY]: '# Ours\n', Makefile: 'test:\n' });
  expect(texts['.opencode/skills/build-and-test/SKILL.md']).toContain('Test: `make test`');
});

test('a workspace with many long names stays under 12 kB, and says each fact once', async () => {
  const names = Array.from({ length: 40 }, (_, at) => `${'long-'.repeat(13)}${at}`);
  const manifestOf = (name) =>
    JSON.stringify({ name, bin: 'a.js', dependencies: Object.fromEntries(names.map((each) => [each, '*'])) });
  const { text } = await written({
    'package.json': '{"workspaces": ["packages/*"], "scripts": {"test": "x"}}',
    ...Object.fromEntries(
      names.flatMap((name) => [
        [`packages/${name}/package.json`, manifestOf(name)],
        [`packages/${name}/a.js`, ''],
      ]),
    ),
  });
  const facts = text.match(/^- .*/gm);
  expect(Buffer.byteLength(text)).toBeLessThan(12_000);
  expect(facts).toEqual([...new Set(facts)]);
});

test('a command that overwrites snapshots, or a tool that is not to be run directly, does not lead', async () => {
  const rust = await written({
    'Cargo.toml': '[package]\nname = "till"\n',
    'CONTRIBUTING.md': '# Tests\n\n```sh\nTRYCMD=overwrite cargo test\n```\n',
  });
  expect(rust.text).toMatch(/Test: `cargo test/);
  const python = { 'pyproject.toml': '[project]\nname = "till"\n[tool.pytest.ini_options]\n', 'tests/test_a.py': '' };
  expect((await written(python)).text).toContain('pytest');
  expect((await written({ ...python, 'AGENTS.md': 'Use tox, not pytest directly.\n' })).text).not.toContain('pytest');
});

test('pip installs the dependency group that holds the test tools', async () => {
  const { text } = await written({
    'pyproject.toml': '[project]\nname = "till"\n[dependency-groups]\ndev = ["pytest"]\n',
    'tests/test_till.py': '',
  });
  expect(text).toContain('python -m pip install -e . --group dev');
});
