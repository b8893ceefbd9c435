import { posix } from 'node:path';
import { groupBy } from '../../../base/groups.ts';
import { parseOrUndefined, textAt } from '../../../base/json.ts';
import { nearest } from '../../../base/nearest.ts';
import { folderOf } from '../project-files.ts';
import { RUNNERS } from '../runners.ts';
import type { ClaimOf, Doubt, PackageKind } from './claim.ts';
import type { Evidence } from './evidence.ts';

const CARGO = /(^|\/)Cargo\.(toml|lock)$/;
const PYPROJECT = /(^|\/)pyproject\.toml$/;
const GRADLE_SETTINGS = /(^|\/)settings\.gradle(\.kts)?$/;
const POM = /(^|\/)pom\.xml$/;
const TOML_NAME = /^name\s*=\s*["']([^"']+)/gm;

/** Maps each Node package's name to its manifests. */
export const nodePackages = (evidence: Evidence): Map<string | undefined, string[]> =>
  evidence.once(nodePackages, () =>
    groupBy(evidence.filesMatching(RUNNERS.script.file), (file) =>
      textAt(parseOrUndefined(evidence.project.text(file)), 'name'),
    ),
  );

const captured = (evidence: Evidence, files: RegExp, pattern: RegExp): string[] =>
  evidence
    .filesMatching(files)
    .flatMap((file) => [...evidence.project.text(file).matchAll(pattern)].map(([, name = '']) => name));

interface Catalog {
  noun: string;
  /** Without one of these files, the command is about another project. */
  manifest: RegExp;
  names(evidence: Evidence): string[];
}

const CATALOGS: Record<PackageKind, Catalog> = {
  node: {
    noun: 'package',
    manifest: RUNNERS.script.file,
    // pnpm also finds a package by its name without the scope.
    names: (evidence) =>
      [...nodePackages(evidence).keys()].flatMap((name) => (name ? [name, posix.basename(name)] : [])),
  },
  crate: { noun: 'crate', manifest: CARGO, names: (evidence) => captured(evidence, CARGO, TOML_NAME) },
  'cargo-target': {
    noun: 'Cargo target',
    manifest: CARGO,
    names: (evidence) => [
      ...captured(evidence, /(^|\/)Cargo\.toml$/, TOML_NAME),
      ...evidence
        .filesMatching(/(^|\/)(bin|tests|benches|examples)\/[^/]+(\/main)?\.rs$/)
        .map((file) => posix.basename(file.replace(/(\/main)?\.rs$/, ''))),
    ],
  },
  gradle: {
    noun: 'Gradle project',
    manifest: GRADLE_SETTINGS,
    names: (evidence) => [
      ...captured(evidence, GRADLE_SETTINGS, /["']:?([\w.:-]+)["']/g).map((name) => `:${name}`),
      ...evidence.filesMatching(/\.gradle(\.kts)?$/).flatMap((file) => {
        const parts = folderOf(file).split('/');
        return parts.map((_part, at) => `:${parts.slice(at).join(':')}`);
      }),
    ],
  },
  maven: {
    noun: 'Maven module',
    manifest: POM,
    names: (evidence) => [
      ...evidence.filesMatching(POM).map(folderOf),
      ...captured(evidence, POM, /<artifactId>([^<]+)/g).map((name) => `:${name}`),
    ],
  },
  python: { noun: 'package', manifest: PYPROJECT, names: (evidence) => captured(evidence, PYPROJECT, TOML_NAME) },
  'python-group': {
    noun: 'dependency group or extra',
    manifest: PYPROJECT,
    names: (evidence) => [
      'dev',
      ...captured(evidence, PYPROJECT, /(?<![\w-])([\w-]+)["']?\s*=\s*[[{]/g),
      ...captured(evidence, PYPROJECT, /^\[tool\.poetry\.group\.([\w-]+)/gm),
      // These files can define extras in too many ways to parse, so any of their words may be one.
      ...captured(evidence, /(^|\/)setup\.(py|cfg)$/, /([\w-]+)/g),
    ],
  },
};

export function packageDoubt(evidence: Evidence, { of, name }: ClaimOf<'package'>, bases: string[]): Doubt | undefined {
  const { noun, manifest, names } = CATALOGS[of];
  if (evidence.filesMatching(manifest).length === 0) return undefined;
  const known = evidence.once(`packages ${of}`, () => names(evidence));
  const normalized = (text: string): string =>
    (of === 'maven' ? text.replace(/^[\w.]+:/, ':') : text)
      .replace(/(?<=.)@.*/, '')
      .replaceAll('_', '-')
      .toLowerCase();
  const isFolder = (of === 'node' || of === 'maven') && evidence.find(name, bases).length > 0;
  if (isFolder || known.some((each) => normalized(each) === normalized(name))) return undefined;
  const [guess] = nearest(name, known, 1);
  return { rule: 'missing-package', message: `there is no ${noun} ${name}.${guess ? ` Did you mean ${guess}?` : ''}` };
}
