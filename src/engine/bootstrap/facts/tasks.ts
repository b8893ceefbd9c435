import { shellQuote } from '../../../base/text.ts';
import { kindOfTask } from './node.ts';
import type { CommandKind, Project, ProjectFiles } from './project-files.ts';

export const MAKEFILE = /(^|\/)(GNUm|[Mm])akefile$/;
export const JUSTFILE = /(^|\/)[Jj]ustfile$/;

/** Returns a Makefile's targets. `isOpen` means that it may have others, from an include, a pattern or a variable. */
export function makeTargets(text: string): { names: string[]; isOpen: boolean } {
  const rules = [...text.replaceAll('\\\n', ' ').matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])/gm)];
  const names = rules.flatMap(([, targets = '']) => targets.trim().split(/\s+/));
  const isOpen =
    /^[ \t]*[-s]?include\s|\$\(eval\b/m.test(text) ||
    names.some((name) => /^(\.DEFAULT$|[^.]*%[^.]*$|.*\$)/.test(name));
  return { names: [...new Set(names.filter((name) => !name.startsWith('.')))], isOpen };
}

export function justRecipes(text: string): { names: string[]; isOpen: boolean } {
  const names = [...text.matchAll(/^(?:alias +([\w-]+) *:=|@?([A-Za-z_][\w-]*)(?: [^:\n]*)?:(?!=))/gm)].map(
    ([, alias, name]) => alias ?? name ?? '',
  );
  return { names, isOpen: /^(import|mod)\b/m.test(text) };
}

function kindOfTarget(name: string): CommandKind | undefined {
  if (name === 'all') return 'build';
  return name === 'check' ? 'test' : kindOfTask(name);
}

export function taskProjects(survey: ProjectFiles): Project[] {
  const read = (pattern: RegExp, program: string, targetsOf: typeof makeTargets): Project[] =>
    survey.matching(pattern).map((manifest) => ({
      manifest,
      toolchain: program,
      commands: targetsOf(survey.text(manifest)).names.flatMap((name): Project['commands'] => {
        const kind = kindOfTarget(name);
        return kind && !/[$%]|\.[a-z]+$/.test(name) ? [[kind, `${program} ${shellQuote(name)}`]] : [];
      }),
    }));
  return [...read(MAKEFILE, 'make', makeTargets), ...read(JUSTFILE, 'just', justRecipes)];
}

const OTHERS: Record<string, string> = {
  Gemfile: 'Ruby with Bundler',
  'composer.json': 'PHP with Composer',
  'mix.exs': 'Elixir with Mix',
  'pubspec.yaml': 'Dart',
  'meson.build': 'Meson',
  WORKSPACE: 'Bazel',
  'dune-project': 'OCaml with Dune',
  'flake.nix': 'Nix',
};

/** Returns the projects whose toolchain is recognised, but whose manifest is not parsed. */
export function otherProjects(survey: ProjectFiles): Project[] {
  return Object.entries(OTHERS).flatMap(([manifest, toolchain]) =>
    survey.has('.', manifest) ? { manifest, toolchain, commands: [] } : [],
  );
}
