import { orUndefined } from '../../base/errors.ts';
import type { Path } from '../../base/yaml.ts';
import { actionLists, branchPath, stepPath } from '../checks/workflow-flow.ts';
import { BAD_WORDS } from '../mining/state-words.ts';
import { compilePattern } from '../patterns/python-regex.ts';
import type { Signature } from '../schemas/signature.ts';
import { checksIn, type Workflow } from '../schemas/workflow.ts';
import { isDefault } from '../workflow/conditions.ts';
import { outputSource } from '../workflow/validation.ts';

/** A mutant is one small change to a file, which a test should notice. */
export interface Mutant {
  file: 'FS' | 'RAW' | 'settings';
  /** The value at this path is replaced. */
  path: Path;
  value: unknown;
  /** This is the path of the line to show, if it is inside the value. */
  place?: Path;
  description: string;
}

const altered = (command: string): string => `${command} altered`;

function commandMutants(file: Mutant['file'], path: Path, commands: string[], mayDrop = true): Mutant[] {
  return commands.flatMap((command, at) => {
    const common = { file, path, place: [...path, at] };
    const dropped = { ...common, value: commands.toSpliced(at, 1), description: `"${command.trim()}" is dropped` };
    return [
      ...(mayDrop ? [dropped] : []),
      { ...common, value: commands.with(at, altered(command)), description: `"${command.trim()}" is altered` },
    ];
  });
}

function actionMutants(workflow: Workflow): Mutant[] {
  const ids = workflow.steps.map(({ step_id: id }) => id);
  return actionLists(workflow).flatMap(({ actions, path }) =>
    actions.flatMap(({ config_cli: config, exec_cli: exec, goto }, at): Mutant[] => {
      const place = [...path, at];
      if (config) return commandMutants('RAW', [...place, 'config_cli', 'commands'], config.commands);
      if (exec)
        return [
          { file: 'RAW', path, place, value: actions.toSpliced(at, 1), description: `"${exec.command}" is dropped` },
          {
            file: 'RAW',
            path: [...place, 'exec_cli', 'command'],
            value: altered(exec.command),
            description: `"${exec.command}" is altered`,
          },
        ];
      const target = goto && ids[(ids.indexOf(goto.step_id) + 1) % ids.length];
      if (!goto || target === goto.step_id) return [];
      return [
        {
          file: 'RAW',
          path: [...place, 'goto', 'step_id'],
          value: target,
          description: `the jump goes to step ${target} and not ${goto.step_id}`,
        },
      ];
    }),
  );
}

/** The loosened pattern captures what it did before, but also matches an output that it did not. */
const alwaysMatching = (pattern: string): string =>
  pattern.replace(/^(\(\?[a-z]+\))?(.*)$/s, String.raw`$1(?:[\s\S]*?(?:$2))?`);

function stepMutants({ steps }: Workflow): Mutant[] {
  return steps.flatMap(({ validation, action_select: branches }, step) => [
    ...checksIn(validation).flatMap(({ check: { eval_cli: cli, eval_logs: logs }, path: inner }): Mutant[] => {
      const path = [...stepPath(step), 'validation', ...inner, cli ? 'eval_cli' : 'eval_logs'];
      const { pattern = '', outputs = [] } = cli ?? logs ?? {};
      const loosened: Mutant = {
        file: 'RAW',
        path: [...path, 'pattern'],
        value: alwaysMatching(pattern),
        description: 'the pattern matches any output',
      };
      return [
        ...commandMutants('RAW', [...path, 'commands'], cli?.commands ?? [], false),
        ...(outputs.some(({ source }) => outputSource(source) === 'matched') ? [loosened] : []),
      ];
    }),
    ...branches.flatMap(({ conditions }, branch) =>
      conditions.flatMap(({ condition }, at): Mutant[] => {
        const path = [...branchPath(step, branch), 'conditions', at, 'condition'];
        return isDefault(condition)
          ? []
          : [{ file: 'RAW', path, value: `not (${condition})`, description: `"${condition}" is flipped` }];
      }),
    ),
  ]);
}

export function workflowMutants(workflow: Workflow): Mutant[] {
  const rollbacks = Object.entries(workflow.settings?.changes ?? {}).flatMap(([id, { rollback = [] }]) =>
    commandMutants('settings', ['changes', id, 'rollback'], rollback),
  );
  return [...stepMutants(workflow), ...actionMutants(workflow), ...rollbacks];
}

/** Such a word tells a fault from its recovery. */
const FROM_STATE_ON = new RegExp(String.raw` (?:${BAD_WORDS})\b.*`, 'is');

export function signatureMutants({ conditions }: Signature): Mutant[] {
  return conditions.events.flatMap(({ event: { evaluation } }, at): Mutant[] => {
    const { type, value = '' } = evaluation;
    const cut = type === 'regex' ? FROM_STATE_ON.exec(value)?.[0] : undefined;
    const loosened = cut && value.slice(0, -cut.length);
    if (!loosened || !orUndefined(() => compilePattern(loosened))) return [];
    const path = ['conditions', 'events', at, 'event', 'evaluation', 'value'];
    return [{ file: 'FS', path, value: loosened, description: `the pattern ends before "${cut.trim()}"` }];
  });
}
