import { folderOf } from '../project-files.ts';

export interface Fact {
  text: string;
  /** The source is the file that shows the fact. A fact that names its file has none. */
  source?: string;
}

/** `check` runs several kinds of check at once, and a `suite` is a part of the tests. */
export type CommandKind =
  'install' | 'build' | 'test' | 'lint' | 'typecheck' | 'format' | 'check' | 'generate' | 'suite';

export type Language = 'node' | 'python' | 'go' | 'rust' | 'jvm' | 'dotnet' | 'ruby' | 'c' | 'terraform' | 'helm';

/**
 * A project is what one manifest declares. Paths are relative to the repository's root, and commands run in the
 * manifest's folder.
 */
export interface Project {
  manifest: string;
  /** A task runner's file has no language. */
  language?: Language;
  name?: string;
  description?: string;
  runtime?: string;
  /** The maintainers named these tasks. */
  tasks?: [kind: CommandKind, command: string, does?: string][];
  /** The toolchain has these commands for any project like this one. */
  guesses?: [kind: CommandKind, command: string][];
  /** These phrases name its programs and where they start. */
  entries?: string[];
  /** These are the folders of its workspace's members. */
  members?: string[];
  /** These are the folders of the repository's other projects that it depends on. */
  uses?: string[];
}

/** Returns the guesses, if there is a sign that they apply. */
export const when = (sign: unknown, ...guesses: NonNullable<Project['guesses']>): NonNullable<Project['guesses']> =>
  sign ? guesses : [];

/** `needs` has the names of all the project's dependencies. */
export type ProjectWithNeeds = Project & { needs: string[] };

/** Finds which of the projects depend on each other, by their names. */
export function withUses(projects: ProjectWithNeeds[]): Project[] {
  const plain = (name = ''): string => name.toLowerCase().replaceAll('_', '-');
  const folders = new Map(projects.map(({ name, manifest }) => [plain(name), folderOf(manifest)]));
  return projects.map(({ needs, ...project }) => ({
    ...project,
    uses: needs.flatMap((name) => folders.get(plain(name)) ?? []),
  }));
}
