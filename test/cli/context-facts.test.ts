import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { filesUnder } from '../support/artifacts.ts';
import { TestRepo } from '../support/repo.ts';

function written(files) {
  const repo = new TestRepo(files);
  const { stderr } = repo.tend('context', 'bootstrap');
  const text = Object.values(filesUnder(repo.path('.opencode/skills')))
    .map((bytes) => Buffer.from(bytes, 'latin1').toString())
    .join('\n');
  expect(repo.json('context', 'check').findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  return { repo, text, stderr };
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
      '`pnpm run test` runs `vitest`',
      '`cd packages/api && pnpm run build`',
      'A workspace of packages/api, packages/core',
      '`packages/api/`: 1 source file; depends on `packages/core/`',
      'command `api`: `packages/api/cli.js`',
      'Node >=20',
      'CI, on push, runs `pnpm test` (`.forgejo',
    ],
    lacks: ['sample', 'abc', 'test:watch', 'cd packages/api && pnpm run test'],
  },
  {
    name: 'Python',
    files: {
      'pyproject.toml':
        '[project]\nname="kit"\nrequires-python=">=3.11"\ndependencies=["httpx>=1"]\n[project.scripts]\nkit="kit.cli:main"\n[dependency-groups]\ndev=["pytest"]\n[tool.ruff]\n',
      'uv.lock': '',
      'kit/__init__.py': '',
      'kit/cli/__init__.py': 'from kit.store import save',
      'kit/store/__init__.py': 'def save(): pass',
    },
    has: [
      '`uv sync`',
      '`uv run python -m pytest`',
      '`uv run ruff check .`',
      'command `kit`: `kit.cli:main`',
      '- httpx (`pyproject.toml`)',
      '`kit/cli/`: 1 source file; depends on `kit/store/`',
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
      'backend/store/store.go': 'package store\n',
      'backend/store/store_test.go': '',
      'backend/Containerfile': 'FROM golang AS build\nFROM alpine:3\nEXPOSE 80\nCMD ["api"]\n',
      'compose.yaml': 'services:\n  db:\n    image: postgres:16\n',
    },
    has: [
      '`cd backend && go test ./...`',
      'Go 1.22',
      '`backend/cmd/api/main.go`',
      '`backend/cmd/cron/run.go`',
      'A workspace of backend',
      'depends on `backend/store/`',
      'An image from `alpine:3`, port 80',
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
    has: ['`cargo test --workspace`', '`crates/a/`: 1 source file; depends on `crates/b/`', '`crates/a/src/main.rs`'],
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
    has: ['`./mvnw test`', 'Java 17', 'A workspace of core', '`cd app && ./gradlew test`'],
    lacks: ['cd core', 'above'],
  },
  {
    name: '.NET',
    files: {
      'All.sln': 'Project("x") = "T", "T\\T.csproj", "y"\r\n',
      'T/T.csproj':
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup><ItemGroup><PackageReference Include="xunit" /></ItemGroup></Project>',
    },
    has: ['`dotnet test All.sln`', 'net8.0'],
    lacks: ['cd T'],
  },
  {
    name: 'Terraform and just',
    files: {
      'infra/main.tf': 'terraform {\n  backend "s3" {}\n}\nresource "aws_vpc" "a" {}\n',
      justfile: 'lint:\n  true\neslint:\n  true\nprettier-check:\n  true\nx := "1"\n',
    },
    has: [
      'Terraform, with its state in s3, for aws (`infra/main.tf`)',
      '`just lint`',
      '`just eslint`',
      '`just prettier-check`',
    ],
    lacks: ['just x'],
  },
])('what $name shows is written down, and nothing else', ({ files, has, lacks }) => {
  const { text } = written(files);
  expect(
    has.filter((fact) => !text.includes(fact)),
    text,
  ).toEqual([]);
  expect(lacks.filter((fact) => text.includes(fact))).toEqual([]);
});

test('a broken manifest is reported, and the rest goes on', () => {
  const { text, stderr } = written({
    'package.json': '{\n"a":,}',
    'Cargo.toml': '[[',
    'pom.xml': '<a><b></a>',
    Makefile: 'test:\n',
  });
  expect(stderr.match(/^\S+?(?=:.*broken-manifest)/gm).sort()).toEqual(['Cargo.toml', 'package.json', 'pom.xml']);
  expect(text).toContain('`make test`');
});

test('the commands that it writes down run [soak]', () => {
  const { repo, text } = written({
    Makefile: 'all:\n\ttouch made\ncheck: all\n\ttest -f made\n',
    'my web/package.json': '{"scripts":{"build":"node -e 0","test":"node -e 0"}}',
    'tool/setup.py': '',
    'tool/tests/test_a.py': 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n',
  });
  const commands = [...text.matchAll(/^- `([^`]*(?:make|npm|unittest)[^`]*)`/gm)].map(([, command]) => command);
  const run = (command) => spawnSync('sh', ['-c', command.replace('python ', 'python3 ')], { cwd: repo.root }).status;
  expect(commands.map((command) => [command, run(command)])).toEqual(
    [
      'make all',
      "cd 'my web' && npm run build",
      'make check',
      "cd 'my web' && npm test",
      'cd tool && python -m unittest discover -s tests',
    ].map((command) => [command, 0]),
  );
});

test('a Java package named example is no sample', () => {
  const { text } = written({ 'pom.xml': pom('shop'), 'src/main/java/com/example/App.java': 'class App {}' });
  expect(text).toContain('Java, in 1 file');
});

test('an entry point is resolved as Node does, and an absent one is not called generated', () => {
  const { text } = written({
    'package.json': '{"name":"a","main":"./lib","bin":"src/cli.js"}',
    'lib/index.js': '',
    'src/other.js': '',
  });
  expect(text).toContain('main module: `lib/index.js` (');
  expect(text).not.toContain('is generated');
});

test("an image is described by its last stage, and CI's commands name their folder", () => {
  const { text } = written({
    Dockerfile:
      'FROM node:20 AS base\nEXPOSE 80\nFROM base AS dev\nEXPOSE 9229\nENTRYPOINT ["debug"]\nFROM base\nCMD node server.js\n',
    'web/package.json': '{"scripts":{"test":"x"}}',
    Makefile: 'test: test_a.o\ntest_a.o:\n',
    '.github/workflows/ci.yml':
      'jobs:\n  a:\n    defaults: {run: {working-directory: web}}\n    steps:\n      - run: npm test\n      - {run: make test, working-directory: .}\n',
  });
  expect(text).toContain('An image from `node:20`, port 80, started by `node server.js`');
  expect(text).toContain('CI runs `cd web && npm test`, `make test`');
  expect(text).not.toContain('test_a.o');
});

test('uv installs the extra that holds the test tools', () => {
  const { text } = written({
    'pyproject.toml': '[project]\nname = "a"\n[project.optional-dependencies]\ndev = ["pytest"]\n',
    'uv.lock': '',
  });
  expect(text).toContain('`uv sync --extra dev`');
});
