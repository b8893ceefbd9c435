import { join, posix } from 'node:path';
import { statOf } from '../../../base/files.ts';
import { folderOf, type ProjectFiles } from '../project-files.ts';

/** Answers questions about what a repository has. Unlike the facts for a context, this includes samples and fixtures. */
export class Evidence {
  readonly project: ProjectFiles;
  /** Maps the name of each file and folder to its paths. A file is also listed under its name without an extension. */
  private readonly byName = new Map<string, string[]>();
  private readonly answers = new Map<unknown, unknown>();

  constructor(project: ProjectFiles) {
    this.project = project;
    const folders = new Set(['.']);
    const add = (name: string, path: string): void => {
      if (!this.byName.get(name)?.push(path)) this.byName.set(name, [path]);
    };
    for (const file of project.tree.files) {
      const name = file.slice(file.lastIndexOf('/') + 1);
      add(name, file);
      if (name.lastIndexOf('.') > 0) add(name.slice(0, name.lastIndexOf('.')), file);
      for (let folder = folderOf(file); !folders.has(folder); folder = folderOf(folder)) {
        folders.add(folder);
        add(posix.basename(folder), folder);
      }
    }
  }

  /** Computes a value once for each key. */
  once<Value>(key: unknown, compute: () => Value): Value {
    if (!this.answers.has(key)) this.answers.set(key, compute());
    return this.answers.get(key) as Value;
  }

  filesMatching(pattern: RegExp): string[] {
    return this.once(pattern.source, () => this.project.tree.files.filter((file) => pattern.test(file)));
  }

  /** Returns the paths that exist if this one is read from one of the folders. */
  findFrom(path: string, bases: string[]): string[] {
    const paths = new Set(bases.map((base) => posix.join(base, path).replace(/\/$/, '')));
    return [...paths].filter((each) => !each.startsWith('..') && statOf(join(this.project.tree.root, each), false));
  }

  /** Returns the files and folders whose path ends in this one. A module's path may lack its extension. */
  findAnywhere(path: string): string[] {
    const end = `/${posix.normalize(path).replace(/^(\.\.\/)+|\/$/g, '')}`;
    return (this.byName.get(posix.basename(end)) ?? []).filter((each) =>
      [each, path.endsWith('/') ? each : each.replace(/\.[^./]+$/, '')].some((form) => `/${form}`.endsWith(end)),
    );
  }

  find(path: string, bases: string[]): string[] {
    return [...new Set([...this.findFrom(path, bases), ...this.findAnywhere(path)])];
  }

  isFolder(path: string): boolean {
    return statOf(join(this.project.tree.root, path))?.isDirectory() === true;
  }
}
