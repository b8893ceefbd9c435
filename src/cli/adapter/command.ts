import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { attempt, TendError } from '../../base/errors.ts';
import { type Field, fieldsOf } from '../../base/operations/fields.ts';
import type { Operation } from '../../base/operations/operation.ts';
import { SUGGESTIONS, withExample } from '../help.ts';

// Makes a commander command from an operation, and an input from what commander parsed.

const flagOf = ({ key, flag }: Field): string =>
  flag ?? key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`).replaceAll('_', '-');

/** Returns the field as the command spells it, for a message. */
export const nameInCommand = (operation: Operation, key: string): string => {
  const field = flagFieldsOf(operation).find((each) => each.key === key);
  return field ? `--${flagOf(field)}` : key;
};

function parseWholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new TendError('It must be a whole number.');
  return Number(text);
}

function parseNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new TendError('It must be a number.');
  return Number(text);
}

function parserOf({ kind, parse, isCommaList }: Field): ((text: string, earlier: unknown) => unknown) | undefined {
  if (kind === 'list')
    return (text, earlier = []) => [
      ...(earlier as string[]),
      ...(isCommaList ? text.split(',').flatMap((item) => item.trim() || []) : [text]),
    ];
  const parseText = parse ?? { integer: parseWholeNumber, number: parseNumber }[kind as string];
  if (!parseText) return undefined;
  return (text) => {
    const value = attempt(() => parseText(text));
    if (value instanceof TendError) throw new InvalidArgumentError(value.message);
    return value;
  };
}

function optionOf(field: Field): Option {
  const { kind, description, choices, isRequired, conflictsWith = [] } = field;
  const word = field.value ?? flagOf(field);
  const value = { switch: '', 'text-or-switch': ` [${word}]` }[kind as string] ?? ` <${word}>`;
  const option = new Option(
    `--${flagOf(field)}${value}`,
    kind === 'list' && !field.isCommaList ? `${description}; repeatable` : description,
  );
  const parser = parserOf(field);
  if (parser) option.argParser(parser);
  if (choices) option.choices(choices);
  return option.makeOptionMandatory(isRequired).conflicts(conflictsWith);
}

function positionalFieldsOf({ input, positional }: Operation): (Field & { takesRest: boolean })[] {
  const fields = fieldsOf(input);
  return positional.flatMap((name) =>
    fields
      .filter(({ key }) => key === name.replace('...', ''))
      .map((field) => ({ ...field, takesRest: name.endsWith('...') })),
  );
}

function flagFieldsOf({ input, positional }: Operation): Field[] {
  return fieldsOf(input).filter(
    ({ key, only }) => only !== 'tool' && !positional.includes(key) && !positional.includes(`${key}...`),
  );
}

function argumentOf(field: Field & { takesRest: boolean }): Argument {
  const name = `${field.value ?? field.key}${field.takesRest ? '...' : ''}`;
  const argument = new Argument(
    field.isRequired || field.isRequiredInCommand ? `<${name}>` : `[${name}]`,
    field.description,
  );
  if (field.suggestions) SUGGESTIONS.set(argument, field.suggestions);
  return field.choices ? argument.choices(field.choices) : argument;
}

function addAdapterFlags(
  command: Command,
  { canPlan, asksFirst, modelHelp, hasFindings, actsElsewhere }: Operation,
): void {
  if (modelHelp) command.option('--with-model', `have a model ${modelHelp}, as a diff to approve`);
  if (hasFindings) command.option('--strict', 'fail on warnings too');
  if (asksFirst || modelHelp) command.option('-y, --yes', 'do not ask');
  const dryRun = canPlan || modelHelp ? 'show the change and write nothing' : actsElsewhere?.dryRun;
  if (dryRun) command.option('--dry-run', dryRun);
}

/** Adds the operation's command to its group, which may already have one of its flags. */
export function addOperation(group: Command, operation: Operation): Command {
  const command = group.command(operation.command?.split(' ').at(-1) ?? '').description(operation.summary);
  for (const field of positionalFieldsOf(operation)) command.addArgument(argumentOf(field));
  for (const option of flagFieldsOf(operation).map(optionOf)) {
    if (!group.options.some(({ long }) => long === option.long)) command.addOption(option);
  }
  addAdapterFlags(command, operation);
  return withExample(command, operation.example ?? '');
}

/** Returns what was typed, by the keys of the operation's input. */
export function typedInput(command: Command, operation: Operation): Record<string, unknown> {
  const flags = command.optsWithGlobals();
  const ofFlags = flagFieldsOf(operation).map((field) => [field.key, flags[optionOf(field).attributeName()]]);
  const ofArguments = positionalFieldsOf(operation).map(({ key, kind, takesRest }, at) => {
    const words = command.args.slice(at, takesRest ? undefined : at + 1);
    if (kind === 'list') return [key, words];
    return [key, words.length > 0 ? words.join(' ') : undefined];
  });
  return Object.fromEntries([...ofFlags, ...ofArguments].filter(([, value]) => value !== undefined));
}
