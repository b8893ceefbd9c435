import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse as parseToml } from 'smol-toml';
import { keysOfAll, ownAt } from '../../../base/json.ts';
import { code, folderOf, type Project, type ProjectFiles, textOf, textsOf } from './project-files.ts';

const when = (condition: unknown, ...commands: Project['commands']): Project['commands'] => (condition ? commands : []);

export function goWorkspaces(survey: ProjectFiles): Project[] {
  return survey.matching(/(^|\/)go\.work$/).map((manifest) => ({
    manifest,
    toolchain: 'Go',
    commands: [],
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
    const mains = files
      .filter((file) => /(^|\/)(main|cmd\/.*)\.go$|^[^/]+\.go$/.test(file))
      .map((file) => posix.join(folder, file));
    const linter = survey.nearest(folder, ['.golangci.yml', '.golangci.yaml', '.golangci.toml']);
    const project: Project = {
      manifest,
      toolchain: 'Go',
      name,
      runtime: version && `Go ${version}`,
      commands: [
        ['build', 'go build ./...'],
        ...when(
          files.some((file) => file.endsWith('_test.go')),
          ['test', 'go test ./...'],
        ),
        ['lint', 'go vet ./...'],
        ...when(linter, ['lint', 'golangci-lint run']),
      ],
      entries: mains.filter((file) => /^package main\b[\s\S]*^func main\(/m.test(survey.text(file))).map(code),
      dependencies: [...text.matchAll(/^(?:require)?[ \t]+(\S+) v\S+[ \t]*$/gm)].map(([, path = '']) => path),
      uses: [...text.matchAll(/=>\s*(\.\.?\/\S*)/g)].map(([, path = '']) => posix.join(folder, path)),
    };
    return name ? [project] : [];
  });
}

export function rustProjects(survey: ProjectFiles): Project[] {
  const manifests = survey.matching(/(^|\/)Cargo\.toml$/);
  return manifests.flatMap((manifest): Project[] => {
    const folder = folderOf(manifest);
    const data = survey.parsed(manifest, parseToml);
    const name = textOf(ownAt(data, 'package', 'name'));
    if (!name && !ownAt(data, 'workspace')) return [];
    const isMember = picomatch(textsOf(ownAt(data, 'workspace', 'members')).filter(Boolean));
    const all = ownAt(data, 'workspace') ? ' --workspace' : '';
    const version = textOf(
      ownAt(data, 'package', 'rust-version') ?? ownAt(data, 'workspace', 'package', 'rust-version'),
    );
    const dependencies = ownAt(data, 'dependencies');
    const hasClippy =
      survey.nearest(folder, ['clippy.toml', '.clippy.toml']) ??
      ownAt(data, 'lints', 'clippy') ??
      ownAt(data, 'workspace', 'lints', 'clippy');
    const roots = survey.below(folder).filter((file) => /^src\/(main|lib|bin\/[^/]+)\.rs$/.test(file));
    return [
      {
        manifest,
        toolchain: 'Rust with Cargo',
        name,
        description: textOf(ownAt(data, 'package', 'description')),
        runtime: version && `Rust ${version}`,
        commands: [
          ['build', `cargo build${all}`],
          ['test', `cargo test${all}`],
          ...when(hasClippy, ['lint', `cargo clippy${all}`]),
          ...when(survey.nearest(folder, ['rustfmt.toml', '.rustfmt.toml']), ['lint', 'cargo fmt --all --check']),
        ],
        entries: roots.map((file) => code(posix.join(folder, file))),
        dependencies: keysOfAll(dependencies),
        members: manifests.map(folderOf).filter((other) => other !== folder && isMember(posix.relative(folder, other))),
        uses: keysOfAll(dependencies)
          .flatMap((key) => textsOf(ownAt(dependencies, key, 'path')))
          .map((path) => posix.join(folder, path)),
      },
    ];
  });
}

export function cmakeProjects(survey: ProjectFiles): Project[] {
  return survey.matching(/(^|\/)CMakeLists\.txt$/).flatMap((manifest): Project[] => {
    const text = survey.text(manifest);
    const name = /^\s*project\s*\(\s*([\w.-]+)/im.exec(text)?.[1];
    const commands: Project['commands'] = [
      ['build', 'cmake -S . -B build && cmake --build build'],
      ...when(/enable_testing|include\s*\(\s*CTest/i.test(text), ['test', 'ctest --test-dir build']),
    ];
    return name ? [{ manifest, toolchain: 'CMake', name, commands }] : [];
  });
}
