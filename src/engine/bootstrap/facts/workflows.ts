import { posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { isObject, keysOfAll, type MaybeJson, ownAt } from '../../../base/json.ts';
import { shellQuote } from '../../../base/text.ts';
import { kindOf } from '../inputs.ts';
import { type ProjectFiles, textOf, textsOf } from '../project-files.ts';
import { splitCommands } from '../shell.ts';
import { classify } from './command-kinds.ts';
import type { CommandKind } from './project.ts';

const GATE_NAME =
  /(^|[-_.])(ci|main|tests?|build|checks?|verify|pr|lint|config|go|rust|ruby|node|python|maven|gradle)[-_.]/i;
const HOUSEKEEPING = /release|publish|deploy|preview|docs|format|fix|update|label|stale|bench|nightly|codeql|scan/i;
const MAX_GATES = 2;

/** A gate is a workflow that builds, tests or lints each proposed change. */
export interface Gate {
  file: string;
  /** These are the lines of its steps that do one of those things for the whole project. */
  commands: string[];
}

export const yamlOf = (survey: ProjectFiles, file: string): MaybeJson =>
  survey.parsed(file, (text) => parseYaml(text, { logLevel: 'error', merge: true }));

const eventsOf = (workflow: MaybeJson): string[] =>
  isObject(ownAt(workflow, 'on')) ? keysOfAll(ownAt(workflow, 'on')) : textsOf(ownAt(workflow, 'on'));

/** Returns the lines that a workflow runs, including those of the repository's other workflows that it calls. */
function linesOf(survey: ProjectFiles, workflow: MaybeJson, followsCalls = true): string[] {
  const jobs = ownAt(workflow, 'jobs') ?? workflow;
  return (isObject(jobs) ? Object.values(jobs) : []).flatMap((job) => {
    const called = /^\.\/(.+\.ya?ml)$/.exec(textOf(ownAt(job, 'uses')) ?? '')?.[1];
    const steps = [ownAt(job, 'steps')].flat().flatMap((step) => {
      const script = textOf(ownAt(step, 'run', 'command') ?? ownAt(step, 'run')) ?? '';
      const [folder = '.'] = [step, ownAt(job, 'defaults', 'run'), ownAt(workflow, 'defaults', 'run')].flatMap((each) =>
        textsOf(ownAt(each, 'working-directory')),
      );
      // A line of a longer script may depend on the lines around it.
      if (script.trim().includes('\n')) return [];
      return /^\.\/?$/.test(folder) ? script.trim() : `cd ${shellQuote(folder)} && ${script.trim()}`;
    });
    const inherited = called && followsCalls ? linesOf(survey, yamlOf(survey, called), false) : [];
    return [...textsOf(ownAt(job, 'script')), ...steps, ...inherited];
  });
}

/** Returns what kind of check a line of CI is, if it is one that a person could run too. */
export function kindOfCheck(line: string): CommandKind | undefined {
  const [command, ...others] = splitCommands(line).commands.filter(({ program }) => program !== 'cd');
  const kind = command && others.length === 0 ? classify(command)?.kind : undefined;
  return kind === 'install' || /\$|secret|token|password/i.test(line) ? undefined : kind;
}

const workflowFiles = (survey: ProjectFiles): string[] =>
  survey.matching(/\.ya?ml$/).filter((file) => kindOf(file) === 'ci');

/** Returns the main gates. A workflow that only labels, greets or publishes has no such commands, and is left out. */
export function readGates(survey: ProjectFiles): Gate[] {
  const gates = workflowFiles(survey).flatMap((file) => {
    const workflow = yamlOf(survey, file);
    const events = eventsOf(workflow);
    const isForChanges = events.length === 0 || events.some((event) => /^(pull_request|merge_group|push)$/.test(event));
    const commands = [...new Set(linesOf(survey, workflow).filter(kindOfCheck))];
    const isMain = /^(\.gitlab-)?(ci|tests?|build|main)\.ya?ml$/i.test(posix.basename(file));
    const score = (isMain ? 100 : 0) + commands.length;
    return isForChanges &&
      GATE_NAME.test(posix.basename(file)) &&
      !HOUSEKEEPING.test(posix.basename(file)) &&
      commands.length > 0
      ? { file, commands, score }
      : [];
  });
  return gates.sort((a, b) => b.score - a.score).slice(0, MAX_GATES);
}
