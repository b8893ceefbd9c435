import type { ChangeSet, FileChange } from '../../base/changes/change-set.ts';
import { refusal } from '../../base/errors.ts';
import { type Finding, formatFinding } from '../../base/findings.ts';
import type { Json, JsonObject } from '../../base/json.ts';
import { parseStrictJson } from '../../base/strict-json.ts';
import type { SkillName } from '../../engine/bootstrap/layer.ts';

const SHOWN_FINDINGS = 20;

/** Holds what the agent is given to read, and an answer that is no file of the repository. */
export const DESK = '.tend-task';
export const ANSWER = `${DESK}/answer`;

/** What the agent has made so far. */
export interface Work {
  /** The copy, which is gone once the run is over. */
  copy: string;
  /** The files that it wrote, by their paths. */
  written: Map<string, string>;
  /** Those of them that differ from what it found. A file that a retry has put back is not the model's work. */
  altered: Map<string, string>;
  /** The files in its scope, as it found them. */
  found: Map<string, string>;
  /** What it wrote and the task's own, as changes to the repository. */
  changes: FileChange[];
  answer: string;
  /** Says that a model wrote it. */
  mark: string;
}

/** One kind of model help. */
export interface Task {
  /** Reads after "Undid: ". */
  title: string;
  modelClass: 'cheap' | 'strong';
  prompt: string;
  /** The paths that it may write, as opencode's patterns. */
  scope: string[];
  /** Folders that it needs, even if git ignores them. */
  folders?: string[];
  skills?: SkillName[];
  grants?: JsonObject;
  /** Mechanical changes that it starts from, and that are part of the result. */
  given?: FileChange[];
  /** Texts on its desk, by name. */
  references?: Record<string, string>;
  /** Throws what the agent should mend. Gives the mechanical changes that follow from its work, if any. */
  check?(work: Work): Promise<FileChange[]>;
  /** Shown above a diff that would hide it. */
  gist?(work: Work): string;
  /** For a result that is no file. It throws likewise, and is asked again when the diff is shown. */
  plan?(work: Work): Promise<ChangeSet>;
}

export function requireNone(findings: Finding[]): void {
  if (findings.length > 0) throw refusal(findings.slice(0, SHOWN_FINDINGS).map(formatFinding).join('\n'));
}

export const answerAsJson = ({ answer }: Work): Json => parseStrictJson(answer, ANSWER);

/** One change for each file: from its first text to its last. */
export function chained(changes: FileChange[]): FileChange[] {
  const byPath = new Map<string, FileChange>();
  for (const change of changes) {
    const { before } = byPath.get(change.path) ?? change;
    byPath.set(change.path, { ...change, before });
  }
  return [...byPath.values()].filter(({ before, after }) => before !== after);
}

export const NOTHING_TO_TAKE = "The model's result changes nothing. What was written meanwhile is kept.";
