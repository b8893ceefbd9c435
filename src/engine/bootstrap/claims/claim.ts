import type { RunnerName } from '../runners.ts';

export type PackageKind = 'node' | 'crate' | 'cargo-target' | 'gradle' | 'maven' | 'python' | 'python-group';

/** Says how a path was written, which decides how much evidence is needed to report it. */
export type PathForm = 'span' | 'entry' | 'link' | 'program' | 'argument';

/** A statement is one thing that an instruction file says about the repository. */
export type Statement =
  | {
      kind: 'path';
      path: string;
      form: PathForm;
      /** The path cannot be anything but a path in this repository. */
      isCertain?: boolean;
      /** The path may be an output or another project's, so it is reported only if git once tracked it. */
      needsHistory?: boolean;
    }
  | {
      kind: 'task';
      runner: RunnerName;
      name: string;
      command: string;
      /** The command selects this package of a workspace. */
      member?: string;
      /** The name may also be that of an installed program. */
      mayBeProgram?: boolean;
    }
  | { kind: 'package'; of: PackageKind; name: string }
  /** `paths` has the entry's path in the diagram, and `diagram` has those of all its entries. */
  | { kind: 'entry'; path: string; diagram: string[] }
  | { kind: 'symbol'; symbol: string; path: string }
  | { kind: 'version'; tool: string; version: string; isMinimum: boolean }
  | { kind: 'manager'; name: string }
  | { kind: 'glob'; glob: string };

export type Located = Statement & {
  /** A `cd` or an option says that the command runs here. */
  folder?: string;
  /** If there is such a path, the text named it, and was no command. */
  unlessExists?: string;
};

/** A claim is a statement with its place in its file. */
export type Claim = Located & { line: number; column: number };

export type ClaimOf<Kind extends Claim['kind']> = Extract<Claim, { kind: Kind }>;

/** A doubt says that a claim looks false. It becomes a finding unless further evidence explains the claim. */
export interface Doubt {
  rule: string;
  message: string;
  /** The claim is accepted if a file other than the instructions has this text. */
  unlessMentioned?: string;
  /** Only a mention in one of these folders counts. */
  mentionedIn?: string[];
  /** The doubt is about this path, which git may ignore or remember. */
  path?: string;
  /** Only the path's shape suggests that it is this project's. */
  isGuess?: boolean;
  /** The claim is accepted unless git remembers the path. */
  needsHistory?: boolean;
}
