import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse as parseToml } from 'smol-toml';
import { keysOfAll, ownAt } from '../../../base/json.ts';
import { code, folderOf, type ProjectFiles, textOf, textsOf } from '../project-files.ts';
import { type Project, type ProjectWithNeeds, when, withUses } from './project.ts';

export function goWorkspaces(survey: ProjectFiles): Project[] {
  return survey.matching(/(^|\/)go\.work$/).map((manifest) => ({
    manifest,
    members: [...survey.text(manifest).matchAll(/^(?:use)?[ \t]+"?(\.[^\s"]*)"?[ \t]*(?:\/\/.*)?$/gm)].map(
      ([, path = '']) => posix.join(folderOf(manifest), path),
    ),
  }));
}

export function goProjects(survey: ProjectFiles): Project[] {
  return survey.matching(/(^|\/)go\.mod$/).flatMap((manifest): Project[] => {
    const folder = folderOf(manifest);
    const text = survey.text(manifest);
    const name = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
    const version = /^go\s+(\S+)/m.exec(text)?.[1];
    const files = survey.below(folder);
    const mainsIn = (pattern: RegExp): string[] =>
      files
        .filter((file) => pattern.test(file))
        .map((file) => posix.join(folder, file))
        .filter((file) => /^package main\b[\s\S]*^func main\(/m.test(survey.text(file)));
    // Where the root has the program, those in cmd/ are the project's own tools.
    const [rootMain] = mainsIn(/^[^/]+\.go$/);
    const mains = rootMain ? [rootMain] : mainsIn(/^cmd\/([^/]+\/)?[^/]+\.go$/);
    const linter = survey.nearest(folder, ['.golangci.yml', '.golangci.yaml', '.golangci.toml']);
    const hasTests = files.some((file) => file.endsWith('_test.go'));
    const project: Project = {
      manifest,
      language: 'go',
      name,
      runtime: version && `Go ${version} or later`,
      guesses: [
        ['build', 'go build ./...'],
        ...when(hasTests, ['test', 'go test ./...']),
        ['lint', linter ? 'golangci-lint run' : 'go vet ./...'],
        ['format', 'go fmt ./...'],
      ],
      entries: mains.map((file) => `A program starts in ${code(file)}`),
      uses: [...text.matchAll(/=>\s*(\.\.?\/\S*)/g)].map(([, path = '']) => posix.join(folder, path)),
    };
    return name ? [project] : [];
  });
}

export function rustProjects(survey: ProjectFiles): Project[] {
  const manifests = survey.matching(/(^|\/)Cargo\.toml$/);
  const projects = manifests.flatMap((manifest): ProjectWithNeeds[] => {
    const folder = folderOf(manifest);
    const data = survey.parsed(manifest, parseToml);
    const name = textOf(ownAt(data, 'package', 'name'));
    if (!name && !ownAt(data, 'workspace')) return [];
    const matcherFor = (key: string): ((path: string) => boolean) =>
      picomatch(textsOf(ownAt(data, 'workspace', key)).filter(Boolean));
    const isMember = matcherFor('members');
    const isExcluded = matcherFor('exclude');
    const all = ownAt(data, 'workspace') ? ' --workspace' : '';
    const version =
      textOf(ownAt(data, 'package', 'rust-version')) ?? textOf(ownAt(data, 'workspace', 'package', 'rust-version'));
    const hasClippy =
      survey.nearest(folder, ['clippy.toml', '.clippy.toml']) ??
      ownAt(data, 'lints', 'clippy') ??
      ownAt(data, 'workspace', 'lints', 'clippy');
    const main = ['src/main.rs', `src/bin/${name}.rs`].find((file) => survey.has(folder, file));
    return [
      {
        manifest,
        language: 'rust',
        name,
        description: textOf(ownAt(data, 'package', 'description')),
        runtime: version && `Rust ${version} or later`,
        guesses: [
          ['build', `cargo build${all}`],
          ['test', `cargo test${all}`],
          ...when(hasClippy, ['lint', `cargo clippy${all}`]),
          ['format', 'cargo fmt --all'],
        ],
        entries: main ? [`A program starts in ${code(posix.join(folder, main))}`] : [],
        members: manifests
          .map(folderOf)
          .filter(
            (other) =>
              other !== folder && isMember(posix.relative(folder, other)) && !isExcluded(posix.relative(folder, other)),
          ),
        needs: keysOfAll(ownAt(data, 'dependencies')),
      },
    ];
  });
  return withUses(projects);
}

export function cmakeProjects(survey: ProjectFiles): Project[] {
  return survey.matching(/(^|\/)CMakeLists\.txt$/).flatMap((manifest): Project[] => {
    const text = survey.text(manifest);
    const name = /^\s*project\s*\(\s*([\w.-]+)/im.exec(text)?.[1];
    // A project below another one is built as a part of it.
    const isPart = manifest.includes('/') && survey.nearest(folderOf(folderOf(manifest)), ['CMakeLists.txt']);
    const guesses: Project['guesses'] = [
      ['build', 'cmake -S . -B build && cmake --build build'],
      ...when(/^(enable_testing|include\s*\(\s*CTest)/im.test(text), ['test', 'ctest --test-dir build']),
    ];
    return name && !isPart ? [{ manifest, language: 'c', name, guesses }] : [];
  });
}
