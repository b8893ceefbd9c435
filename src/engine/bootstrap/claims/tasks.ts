import { nearest } from '../../../base/nearest.ts';
import { escapeRegExp } from '../../../base/text.ts';
import { folderOf, foldersUpFrom } from '../project-files.ts';
import { RUNNERS, type TaskList } from '../runners.ts';
import { SAMPLES } from '../samples.ts';
import type { ClaimOf, Doubt } from './claim.ts';
import type { Evidence } from './evidence.ts';
import { nodePackages } from './packages.ts';

const GENERATES_MAKEFILE = /(^|\/)(CMakeLists\.txt|configure(\.ac)?|Makefile\.(am|in|PL))$/;
/** Packages install these programs under a name that is not their own. */
const WELL_KNOWN_PROGRAM = /^(tsc|changeset|playwright|biome|nx|attw|run-[ps])$/;
const RULES: Partial<Record<keyof typeof RUNNERS, string>> = {
  script: 'missing-script',
  make: 'missing-target',
  just: 'missing-target',
};

/** Returns the files that may define the task. Unless the command says where it runs, any project may. */
function candidateFiles(
  evidence: Evidence,
  { runner, folder, member }: ClaimOf<'task'>,
): { files: string[]; place?: string } {
  const all = evidence.filesMatching(RUNNERS[runner].file);
  const selected = member ? nodePackages(evidence).get(member) : undefined;
  if (selected) return { files: selected, place: member };
  const own =
    folder === undefined ? [] : all.filter((file) => folderOf(file) === foldersUpFrom(folder.replace(/\/$/, ''))[0]);
  const parts = all.filter((file) => /\.(mk|just|rake)$/.test(file));
  const real = all.filter((file) => !SAMPLES.test(file));
  return own.length > 0 ? { files: [...own, ...parts], place: `${folderOf(own[0] ?? '')}/` } : { files: real };
}

export function taskDoubt(evidence: Evidence, claim: ClaimOf<'task'>): Doubt | undefined {
  const { runner, name, command, mayBeProgram } = claim;
  const { read, noun } = RUNNERS[runner];
  const { files, place } = candidateFiles(evidence, claim);
  const lists = files.map((file): TaskList => evidence.once(`${runner} ${file}`, () => read(evidence.project, file)));
  // With a Makefile at the root, a bare `make` runs that one, and not one that a build generates.
  const mayBeGenerated =
    runner === 'make' &&
    !evidence.project.has('.', 'Makefile') &&
    evidence.filesMatching(GENERATES_MAKEFILE).length > 0;
  const spellsOut = (): boolean => {
    const words = new Set(files.flatMap((file) => evidence.project.text(file).match(/\w+(-\w+)*/g) ?? []));
    return name
      .split(':')
      .every(
        (part) =>
          words.has(part) || words.has(part.replaceAll('-', '_')) || lists.some(({ names }) => names.includes(part)),
      );
  };
  // One project's unknown tasks say nothing about a command that is meant for the root.
  const hasRootFile = files.some((file) => !file.includes('/'));
  const isOpen = lists.some(
    ({ others }, at) => others === 'unknown' && (place || !hasRootFile || !files[at]?.includes('/')),
  );
  const isDefined =
    lists.some(({ names, patterns = [] }) => names.includes(name) || patterns.some((pattern) => pattern.test(name))) ||
    (lists.some(({ others }) => others) && spellsOut());
  const dependency = new RegExp(`["/]${escapeRegExp(name)}(-cli)?"\\s*:|"@${escapeRegExp(name)}/`);
  const isProgram =
    mayBeProgram &&
    (WELL_KNOWN_PROGRAM.test(name) ||
      evidence.filesMatching(RUNNERS.script.file).some((file) => evidence.project.text(file).match(dependency)));
  if (mayBeGenerated || isOpen || isDefined || isProgram) return undefined;
  const [guess] = nearest(
    name,
    lists.flatMap(({ names }) => names),
    1,
  );
  return {
    rule: RULES[runner] ?? 'missing-task',
    message: `\`${command}\` cannot run: no ${noun}${place ? ` in ${place}` : ''}.${guess ? ` Did you mean ${guess}?` : ''}`,
    unlessMentioned: mayBeProgram ? command : undefined,
  };
}
