import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, TendError } from '../../base/errors.ts';
import { namesIn, readBytes, statOf } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';

// These fingerprints are byte for byte those of repo-bootstrap.sh 1.0, so that each tool finds the other's output
// fresh. Never extend what they cover.

const BUILD_FILES = `package.json pnpm-lock.yaml yarn.lock package-lock.json pyproject.toml requirements.txt setup.py
  Cargo.toml go.mod pom.xml build.gradle build.gradle.kts Makefile CMakeLists.txt Gemfile composer.json mix.exs
  pubspec.yaml meson.build WORKSPACE BUILD dune-project`.split(/\s+/);
const DEPLOY_FILES = `Dockerfile docker-compose.yml docker-compose.yaml .gitlab-ci.yml Jenkinsfile cloudbuild.yaml
  heroku.yml fly.toml vercel.json netlify.toml`.split(/\s+/);
const DEPLOY_FOLDERS = ['k8s', 'helm', 'terraform', 'systemd'];
const CODE_FOLDERS = ['src', 'lib', 'packages', 'cmd', 'internal', 'app', 'core'];
const UNLISTED = ['.git', 'node_modules', 'target', 'build', 'dist'];

export interface Signals {
  build: boolean;
  deploy: boolean;
  code: boolean;
}

const isFile = (root: string, name: string): boolean => Boolean(statOf(join(root, name))?.isFile());

export const rootManifests = (root: string): string[] =>
  [...BUILD_FILES, ...DEPLOY_FILES].filter((name) => isFile(root, name));

export function signalsOf(root: string): Signals {
  const names = namesIn(root);
  const hasFile = (listed: string[], pattern: RegExp): boolean =>
    names.some((name) => (listed.includes(name) || pattern.test(name)) && isFile(root, name));
  const hasFolder = (listed: string[]): boolean =>
    listed.some((name) => names.includes(name) && statOf(join(root, name))?.isDirectory());
  const build = hasFile(BUILD_FILES, /^(?!\.).*\.(csproj|sln)$/s);
  const hasWorkflow = namesIn(join(root, '.github/workflows')).some((name) => !name.startsWith('.'));
  return {
    build,
    deploy: hasFile(DEPLOY_FILES, /^(?!\.).*\.(tf|tfvars)$/s) || hasFolder(DEPLOY_FOLDERS) || hasWorkflow,
    code: build || hasFolder(CODE_FOLDERS),
  };
}

export const signalsText = ({ build, deploy, code }: Signals): string =>
  `build=${Number(build)} deploy=${Number(deploy)} code=${Number(code)}`;

/** Reads a file as a shell variable would hold it: without NULs, and without trailing line feeds. */
function asShellReads(root: string, name: string): Buffer {
  const read = attempt(() => readBytes(join(root, name), name));
  const whole = read instanceof TendError || !read ? Buffer.alloc(0) : read;
  const bytes = whole.includes(0) ? Buffer.from(whole.filter((byte) => byte !== 0)) : whole;
  return bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 10) + 1);
}

export function manifestFingerprint(root: string): string {
  return sha256(
    rootManifests(root)
      .map((name) => `${name}:${sha256(asShellReads(root, name))}`)
      .join(''),
  );
}

/** Lists the root's entries with one character for each byte, so that any name survives and they sort in byte order. */
export function rootListing(root: string, added: string[] = []): string[] {
  const names = new Set([...readdirSync(root, 'latin1'), ...added]);
  return [...names]
    .filter((name) => !UNLISTED.includes(name))
    .flatMap((name) => name.split('\n'))
    .sort();
}

export const listingFingerprint = (listing: string[]): string => sha256(Buffer.from(listing.join('\n'), 'latin1'));
