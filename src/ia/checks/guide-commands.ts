import { collapseSpace } from '../../base/text.ts';
import type { Path } from '../../base/yaml.ts';
import { type Guide, LABELS, labelledIn } from '../files/guide.ts';
import { PROMPT, SHORT_SHOW, STARTS_CONFIG, WRAPS_CONFIG } from '../files/guide-lines.ts';
import { checksIn, type Workflow } from '../schemas/workflow.ts';
import { changeIn } from '../workflow/changes.ts';
import type { Report } from './report.ts';
import { actionLists, stepPath } from './workflow-flow.ts';

const PLACEHOLDER = /\{\{.*?\}\}|<[A-Za-z][\w -]*>/g;
/** A filled guide has a step's changes under its Decision Point, after these words. */
const ANNOUNCES_CHANGE = /: (configure these lines|run this command)\b/;
const ANY = '\0';

/** A placeholder stands for any one word, and a word may be abbreviated, as `int` is. */
function isSameCommand(a: string, b: string): boolean {
  const [ours = [], theirs = []] = [a, b].map((each) =>
    collapseSpace(each.replace(PLACEHOLDER, ANY).replaceAll('\\|', '|')).toLowerCase().split(' '),
  );
  return (
    ours.length === theirs.length &&
    ours.every((word, at) => {
      const other = theirs[at] ?? '';
      const isAbbreviated =
        /^[a-z-]{2,}$/.test(word) && /^[a-z-]{2,}$/.test(other) && (word.startsWith(other) || other.startsWith(word));
      return word === other || word.includes(ANY) || other.includes(ANY) || isAbbreviated;
    })
  );
}

function commandsOfGuide(guide: Guide): { command: string; line: number }[] {
  return guide.sections.flatMap((section) =>
    labelledIn(guide, section)
      .filter(
        ({ label, text }) => LABELS.commands.test(label) || LABELS.evidence.test(label) || ANNOUNCES_CHANGE.test(text),
      )
      .flatMap(({ code }) => code.flatMap((text) => text.split('\n')))
      .map((written) => ({
        command: written.trim().replace(PROMPT, '').replace(SHORT_SHOW, 'show '),
        line: guide.lines.findIndex((line, at) => at > section.start && line.includes(written.trim())) + 1 || 1,
      }))
      .filter(({ command }) => /^[^!#]/.test(command) && !STARTS_CONFIG.test(command) && !WRAPS_CONFIG.test(command)),
  );
}

function commandsOfWorkflow(workflow: Workflow): { command: string; place: Path }[] {
  const reads = workflow.steps.flatMap(({ validation }, at) =>
    checksIn(validation).flatMap(({ check, path }) =>
      (check.eval_cli?.commands ?? []).map((command) => ({ command, place: [...stepPath(at), 'validation', ...path] })),
    ),
  );
  const others = actionLists(workflow).flatMap(({ actions, path }) =>
    actions.flatMap((action, at) =>
      (action.custom_action ? [] : (changeIn(action)?.templates ?? action.escalate?.data?.commands ?? [])).map(
        (command) => ({
          command,
          place: [...path, at],
        }),
      ),
    ),
  );
  return [...reads, ...others].filter(({ command }) => !WRAPS_CONFIG.test(command));
}

function onlyIn<Own extends { command: string }>(own: Own[], others: string[]): Own[] {
  const firsts = own.filter(({ command }, at) => own.findIndex((each) => each.command === command) === at);
  return firsts.filter(({ command }) => !others.some((other) => isSameCommand(command, other)));
}

export function missingFromGuide(guide: Guide, workflow: Workflow): { command: string; place: Path }[] {
  // A guide may also name a command in its prose, or under another label.
  const inProse = guide.lines.flatMap((line) => [
    line.trim(),
    ...Array.from(line.matchAll(/`([^`]+)`/g), ([, code = '']) => code),
  ]);
  return onlyIn(commandsOfWorkflow(workflow), [...commandsOfGuide(guide).map(({ command }) => command), ...inProse]);
}

export function checkGuideHasCommands(guide: Guide, workflow: Workflow, report: Report): void {
  for (const { command, place } of missingFromGuide(guide, workflow))
    report.note('command-not-in-guide', place, `the guide does not have "${command.trim()}"`);
}

export function checkWorkflowHasCommands(guide: Guide, workflow: Workflow, report: Report): void {
  const rollbacks = Object.values(workflow.settings?.changes ?? {}).flatMap(({ rollback = [] }) => rollback);
  const known = [...commandsOfWorkflow(workflow).map(({ command }) => command), ...rollbacks];
  for (const { command, line } of onlyIn(commandsOfGuide(guide), known))
    report.note('command-not-in-workflow', line, `the workflow does not have "${command}"`);
}
