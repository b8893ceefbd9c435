import { attemptAsync, TendError } from '../../base/errors.ts';
import { type Context, createContext } from '../../base/operations/context.ts';
import { type Field, fieldsOf, parseInput } from '../../base/operations/fields.ts';
import type { Operation, Outcome } from '../../base/operations/operation.ts';
import { capitalized } from '../../base/text.ts';
import type { Form } from '../../ui/dialogs/form-store.ts';
import type { Workbench } from '../workbench.ts';

// Makes a form from an operation, as the other adapters make a command and a tool.

type Prompt = Partial<Form<unknown>['fields'][number]>;

export interface OperationForm<Input> {
  title: string;
  text?: string;
  /** These are the fields to ask for, in order. A field's label is its key, unless one is given. */
  ask: { [Key in keyof Input]?: Prompt };
  /** These are the values that the screen already knows. */
  given?: Partial<Input>;
  /** It can hand the operation what the screen has already read. */
  prepare?(context: Context): void;
}

const LABEL_ENDINGS: Partial<Record<Field['kind'], string>> = { switch: ' (y/n)', list: ' (a; b)' };

function typedValue({ kind, parse, isRequired }: Field, answer: string): unknown {
  if (answer === '' && !isRequired) return undefined;
  if (parse) return parse(answer);
  if (kind === 'switch') return /^y/i.test(answer);
  if (kind === 'list') return answer.split(';').flatMap((item) => item.trim() || []);
  return kind === 'integer' || kind === 'number' ? Number(answer) : answer;
}

export function contextOf({ disk }: Workbench): Context {
  const { repo } = disk.snapshot;
  return createContext(repo.root, { repo: async () => repo });
}

/** Returns what an operation plans for an input that the screen already has. The caller proposes the change. */
export function planOperation<Input extends object, Done extends Outcome>(
  workbench: Workbench,
  operation: Operation<Input, Done>,
  given: Partial<Input>,
): Promise<Done> {
  const input = parseInput(operation.input, given) as Input;
  operation.check?.(input);
  return operation.run(contextOf(workbench), input);
}

/**
 * Asks for an operation's input, and returns what the operation plans, or nothing if the person cancels. A refusal is shown in
 * the form, which keeps its answers. The caller proposes the change.
 */
export async function fillOperation<Input extends object, Done extends Outcome>(
  workbench: Workbench,
  operation: Operation<Input, Done>,
  { title, text, ask, given, prepare }: OperationForm<Input>,
): Promise<Done | undefined> {
  const known = fieldsOf(operation.input);
  const asked = Object.entries<Prompt | undefined>(ask).flatMap(([key, prompt]) =>
    known
      .filter((field) => prompt && field.key === key)
      .map((field) => ({ field, label: prompt?.label ?? capitalized(key), prompt })),
  );
  const labelOf = (key: string): string => asked.find(({ field }) => field.key === key)?.label ?? key;
  const fields = asked.map(({ field, label, prompt }) => ({
    ...prompt,
    label: label + (LABEL_ENDINGS[field.kind] ?? ''),
  }));
  const read = (answers: string[]): { answers: string[]; input: Input } => {
    const typed = asked.map(({ field }, at) => [field.key, typedValue(field, answers[at] ?? '')]);
    const input = parseInput(operation.input, { ...given, ...Object.fromEntries(typed) }, labelOf) as Input;
    operation.check?.(input);
    return { answers, input };
  };
  const context = contextOf(workbench);
  prepare?.(context);

  let refused: Form<unknown>['refused'];
  for (;;) {
    const filled = await workbench.fill({ title, text, fields, read, refused });
    if (!filled) return undefined;
    const outcome = await attemptAsync(operation.run(context, filled.input));
    if (!(outcome instanceof TendError)) return outcome;
    refused = { answers: filled.answers, reason: outcome.message };
  }
}
