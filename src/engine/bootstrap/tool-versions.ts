import type { ProjectFiles } from './project-files.ts';
import { IN_TESTS } from './samples.ts';

export interface DeclaredVersion {
  version: string;
  file: string;
  /** A `minimum` is the oldest version that the project supports, and a `pin` the one that it is developed with. */
  role: 'minimum' | 'pin';
}

type Source = [file: RegExp, version: string, role: DeclaredVersion['role']];

/** In the patterns below, `#` stands for the version. */
const NUMBER = String.raw`(\d+(?:\.\d+)*)`;
const PACKAGE_JSON = /(^|\/)package\.json$/;
const CARGO_TOML = /(^|\/)Cargo\.toml$/;
const JVM_BUILD = /(^|\/)(pom\.xml|[\w.-]*\.gradle(\.kts)?|gradle\.properties|libs\.versions\.toml)$/;

/** Returns where version managers and CI pin a tool. */
const pinsOf = (name: string): Source[] => [
  [new RegExp(`(^|/)\\.${name}-version$`), '^\\D*#', 'pin'],
  [/(^|\/)(\.tool-versions|\.?mise\.toml)$/, `^(?:${name})(?:js|lang)?[ =]+\\D{0,12}#`, 'pin'],
  [/^\.\w+\/(workflows|actions)\/.*\.ya?ml$/, `^\\s*${name}[-_]version: *["']?#`, 'pin'],
];
const nodeManager = (name: string): Source[] => [
  [PACKAGE_JSON, `"packageManager"\\s*:\\s*"${name}@#`, 'pin'],
  [PACKAGE_JSON, `"${name}"\\s*:\\s*"[>=^~ ]*#`, 'minimum'],
];

const SOURCES: Record<string, Source[]> = {
  node: [
    [PACKAGE_JSON, String.raw`(?<="node"\s{0,3}:\s{0,3}"(?:[^"]{0,80}\|\|)?[>=^~v ]{0,4})#`, 'minimum'],
    [/(^|\/)\.nvmrc$/, '^v?#', 'pin'],
    ...pinsOf('node'),
  ],
  pnpm: nodeManager('pnpm'),
  yarn: nodeManager('yarn'),
  npm: nodeManager('npm'),
  bun: nodeManager('bun'),
  python: [
    [
      /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/,
      String.raw`^\s*(?:requires-python|python_requires|python)\s*=\s*["']?[>=^~ ]*#`,
      'minimum',
    ],
    ...pinsOf('python'),
  ],
  go: [[/(^|\/)go\.(mod|work)$/, '^go #', 'minimum'], [/(^|\/)go\.mod$/, '^toolchain go#', 'pin'], ...pinsOf('go')],
  rust: [
    [CARGO_TOML, String.raw`^rust-version\s*=\s*"#`, 'minimum'],
    [/(^|\/)rust-toolchain(\.toml)?$/, String.raw`^(?:channel\s*=\s*")?#`, 'pin'],
    ...pinsOf('rust'),
  ],
  edition: [[CARGO_TOML, String.raw`^edition\s*=\s*"#`, 'pin']],
  ruby: [
    [/\.gemspec$/, String.raw`required_ruby_version\s*=\D*#`, 'minimum'],
    [/(^|\/)Gemfile$/, '^ruby\\D*#', 'pin'],
    ...pinsOf('ruby'),
  ],
  java: [
    [
      JVM_BUILD,
      String.raw`(?:compiler\.(?:release|source|target)>|java\.?[vV]ersion>|<release>|VERSION_|JVM_|LanguageVersion\.of\(|jvmToolchain\()(?:1[._](?=\d))?#`,
      'minimum',
    ],
    ...pinsOf('java'),
  ],
  kotlin: [[JVM_BUILD, String.raw`^\s*kotlin(?:[._]?[vV]ersion)?\s*=\s*"?#`, 'pin']],
  gradle: [[/(^|\/)gradle-wrapper\.properties$/, 'gradle-#', 'pin']],
  maven: [[/(^|\/)maven-wrapper\.properties$/, 'apache-maven-#', 'pin']],
  terraform: [[/\.tf$/, String.raw`required_version\s*=\s*"[>=~ ]*#`, 'minimum'], ...pinsOf('terraform')],
  cmake: [[/^CMakeLists\.txt$/, String.raw`cmake_minimum_required\s*\(\s*VERSION #`, 'minimum']],
  'c++': [[/^CMakeLists\.txt$/, String.raw`CMAKE_CXX_STANDARD\s+"?#`, 'pin']],
};

/** Returns the versions that the project's files declare for a tool, or for a Node package, shallowest file first. */
export function declaredVersions(project: ProjectFiles, tool: string): DeclaredVersion[] {
  const sources: Source[] = SOURCES[tool] ?? [
    [PACKAGE_JSON, `"${tool}"\\s*:\\s*"[>=^~ ]*#`, 'pin'],
    [/^pnpm-workspace\.yaml$/, `^\\s+["']?${tool}["']?:\\s*["']?[>=^~ ]*#`, 'pin'],
  ];
  return sources.flatMap(([files, pattern, role]) =>
    project
      .matching(files)
      .filter((file) => !IN_TESTS.test(file))
      .flatMap((file) =>
        [...project.text(file).matchAll(new RegExp(pattern.replace('#', NUMBER), 'gm'))].map(([, version = '']) => ({
          version,
          file,
          role,
        })),
      ),
  );
}
