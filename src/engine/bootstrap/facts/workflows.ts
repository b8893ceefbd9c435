import { posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { isObject, keysOfAll, type MaybeJson, ownAt } from '../../../base/json.ts';
import { shellQuote } from '../../../base/text.ts';
import { kindOf } from '../inputs.ts';
import { code, type ProjectFiles, textOf, textsOf } from '../project-files.ts';
import { splitCommands } from '../shell.ts';
import { classify } from './command-kinds.ts';
import type { Fact } from './project.ts';

const GATE_NAME = /^(\.gitlab-)?(ci|main|tests?|build|checks?|verify|pr|lint|continuous)/i;
const RELEASE_NAME = /^(release|publish|deploy)(-?please)?\.ya?ml$/;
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

function isCheck(line: string): boolean {
  const [command, ...others] = splitCommands(line).commands.filter(({ program }) => program !== 'cd');
  const kind = command && others.length === 0 && classify(command)?.kind;
  return Boolean(kind) && kind !== 'install' && !/\$|secret|token|password/i.test(line);
}

const workflowFiles = (survey: ProjectFiles): string[] =>
  survey.matching(/\.ya?ml$/).filter((file) => kindOf(file) === 'ci');

/** Returns the main gates. A workflow that only labels, greets or publishes has no such commands, and is left out. */
export function readGates(survey: ProjectFiles): Gate[] {
  const gates = workflowFiles(survey).flatMap((file) => {
    const workflow = yamlOf(survey, file);
    const events = eventsOf(workflow);
    const hasGateName = GATE_NAME.test(posix.basename(file));
    const isForChanges =
      events.length === 0 ||
      events.some((event) => /^(pull_request|merge_group)$/.test(event)) ||
      (hasGateName && events.includes('push'));
    const commands = [...new Set(linesOf(survey, workflow).filter(isCheck))];
    const isMain = /^(\.gitlab-)?(ci|tests?|build|main)\.ya?ml$/i.test(posix.basename(file));
    const score = (isMain ? 100 : 0) + (hasGateName ? 10 : 0) + commands.length;
    return isForChanges && !HOUSEKEEPING.test(posix.basename(file)) && (commands.length > 0 || isMain)
      ? { file, commands, score }
      : [];
  });
  return gates
    .sort((a, b) => b.score - a.score)
    .filter(({ file }, nth) => nth === 0 || GATE_NAME.test(posix.basename(file)))
    .slice(0, MAX_GATES);
}

/** A workflow that also runs on a branch may only release under conditions, so its trigger is not stated. */
function triggerOf(workflow: MaybeJson): string {
  const events = eventsOf(workflow).filter((event) => event !== 'workflow_dispatch');
  const push = ownAt(workflow, 'on', 'push');
  if (events.length === 0) return ', which a person starts';
  if (events.length > 1 || ownAt(push, 'branches')) return '';
  if (ownAt(push, 'tags')) return ', when a tag is pushed';
  return events[0] === 'release' ? ', when a release is made on the forge' : '';
}

export function releaseFacts(survey: ProjectFiles): Fact[] {
  return workflowFiles(survey)
    .filter((file) => RELEASE_NAME.test(posix.basename(file)))
    .slice(0, 1)
    .map((file) => ({
      text: `It is ${file.includes('/deploy') ? 'deployed' : 'released'} by ${code(file)}${triggerOf(yamlOf(survey, file))}`,
    }));
}
