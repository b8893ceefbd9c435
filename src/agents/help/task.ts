import type { ChangeSet, FileChange } from '../../base/changes/change-set.ts';
import { refusal } from '../../base/errors.ts';
import { type Finding, formatFinding } from '../../base/findings.ts';
import type { Json, JsonObject } from '../../base/json.ts';
import { parseStrictJson } from '../../base/strict-json.ts';
import type { SkillName } from '../../engine/bootstrap/context-files.ts';

const SHOWN_FINDINGS = 20;

/** This folder of the copy holds the agent's reference files, and any answer that is not a file of the repository. */
export const TASK_FOLDER = '.tend-task';
export const ANSWER = `${TASK_FOLDER}/answer`;

/** Holds what the agent has produced so far. */
export interface Work {
  /** This is the path of the temporary copy, which is removed after the run. */
  copy: string;
  /** Maps the path of each file that the agent wrote to its text. */
  written: Map<string, string>;
  /**
   * These are the written files that differ from their originals. A file that a retry restored is not the model's work.
   */
  altered: Map<string, string>;
  /** Holds the files in the task's scope as they were before the agent started. */
  originals: Map<string, string>;
  /** Holds the task's initial changes and the agent's edits, as changes to the repository. */
  changes: FileChange[];
  answer: string;
  /** The mark is a sentence which says that a model wrote the text. */
  mark: string;
}

/** A task describes one kind of model help. */
export interface Task {
  /** The title is a verb phrase that can follow "Undid: ". */
  title: string;
  modelClass: 'cheap' | 'strong';
  prompt: string;
  /** These are the paths that the agent may write, as opencode patterns. */
  scope: string[];
  /** These folders are copied for the agent even if git ignores them. */
  folders?: string[];
  skills?: SkillName[];
  grants?: JsonObject;
  /** These changes are applied before the agent starts, and are part of the result. */
  initialChanges?: FileChange[];
  /** Maps file names to reference texts, which are written to `TASK_FOLDER` for the agent to read. */
  references?: Record<string, string>;
  /**
   * Throws an error that says what the agent should fix. Otherwise it returns any changes that follow automatically
   * from the work.
   */
  check?(work: Work): Promise<FileChange[]>;
  /** Returns a text to show above the diff, for something that would be hard to see in it. */
  preview?(work: Work): string;
  /**
   * Plans a result that is not simply the written files. It throws like `check`, and is called again when the diff is
   * shown.
   */
  plan?(work: Work): Promise<ChangeSet>;
}

export function requireNoFindings(findings: Finding[]): void {
  if (findings.length > 0) throw refusal(findings.slice(0, SHOWN_FINDINGS).map(formatFinding).join('\n'));
}

export const answerAsJson = ({ answer }: Work): Json => parseStrictJson(answer, ANSWER);

/** Combines the changes into one for each file, from its first text to its last. */
export function combineChanges(changes: FileChange[]): FileChange[] {
  const byPath = new Map<string, FileChange>();
  for (const change of changes) {
    const { before } = byPath.get(change.path) ?? change;
    byPath.set(change.path, { ...change, before });
  }
  return [...byPath.values()].filter(({ before, after }) => before !== after);
}

export const NOTHING_TO_APPLY = "The model's result changes nothing. What was written meanwhile is kept.";
