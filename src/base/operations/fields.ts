import * as z from 'zod';
import { TendError } from '../errors.ts';

/** Hints say how the fronts present one field of an operation's input, where its key and its schema are not enough. */
export interface FieldHints {
  /** Only this front offers the field. Whatever reaches outside the repository, commits or forces is for commands alone. */
  only?: 'command' | 'tool';
  /** The flag's name without its dashes, if it is not the key in kebab case. */
  flag?: string;
  /** The placeholder for the flag's value in the help. */
  value?: string;
  /** The field is required in a command, although it is optional in a tool. */
  isRequiredInCommand?: boolean;
  /** Turns the flag's text into the value, and throws a TendError that says what it must be. */
  parse?(text: string): unknown;
  /** One use of the flag can give several items, with commas between them. */
  isCommaList?: boolean;
  /** The keys of the flags that cannot be given together with this one. */
  conflictsWith?: string[];
  /** Words that completion offers, for a field that also takes other spellings. */
  suggestions?: readonly string[];
  /** The name of a tool's argument, if it is not the key. */
  argument?: string;
  /** The schema of a tool's argument, if it differs from the field's. A function spares commands the time to build it. */
  forTools?: z.ZodType | (() => z.ZodType);
  /** The field names the folder that the operation works in, which may be in another repository. */
  isWorkFolder?: boolean;
}

export type FieldKind = 'switch' | 'text' | 'text-or-switch' | 'integer' | 'number' | 'list' | 'object';

/** One field of an operation's input, as the adapters see it. */
export interface Field extends FieldHints {
  key: string;
  schema: z.ZodType;
  description: string;
  kind: FieldKind;
  isRequired: boolean;
  choices: string[] | undefined;
}

const HINTS = new WeakMap<z.ZodType, FieldHints>();

/** Describes a field, and stores its hints. A field without hints can use `schema.describe` instead. */
export function field<Schema extends z.ZodType>(schema: Schema, description: string, hints: FieldHints): Schema {
  const described = schema.describe(description);
  HINTS.set(described, hints);
  return described;
}

function innermost(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return innermost(schema.unwrap());
  return schema instanceof z.ZodPipe ? innermost(schema.in) : schema;
}

function kindOf(schema: z.core.$ZodType): FieldKind {
  if (schema instanceof z.ZodBoolean) return 'switch';
  if (schema instanceof z.ZodNumber) return schema.isInt ? 'integer' : 'number';
  if (schema instanceof z.ZodArray) return 'list';
  if (schema instanceof z.ZodObject || schema instanceof z.ZodRecord) return 'object';
  return schema instanceof z.ZodUnion && schema.options.some((option) => option instanceof z.ZodBoolean)
    ? 'text-or-switch'
    : 'text';
}

export function fieldsOf(input: z.ZodObject): Field[] {
  return Object.entries<z.ZodType>(input.shape).map(([key, schema]) => {
    const inner = innermost(schema);
    return {
      key,
      schema,
      description: schema.description ?? '',
      kind: kindOf(inner),
      isRequired: !(schema instanceof z.ZodOptional || schema instanceof z.ZodDefault),
      choices: inner instanceof z.ZodEnum ? inner.options.map(String) : undefined,
      ...HINTS.get(schema),
    };
  });
}

/** Checks an input against a schema. A failure is one line that names each field as the front spells it. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  nameOf = (key: string): string => key,
): z.output<Schema> {
  // Compiling a parser costs more than the one parse that a command makes.
  const { data, error } = schema.safeParse(input, { jitless: true });
  if (!error) return data;
  const problems = error.issues.map(
    ({ path: [key, ...rest], message }) => `${[nameOf(String(key)), ...rest].join('.')}: ${message}`,
  );
  throw new TendError(problems.join('; '));
}

export const optionalText = z.string().optional();
export const optionalSwitch = z.boolean().optional();
export const optionalCount = z.number().int().min(0).optional();
export const textList = z.array(z.string()).default([]);

const DEFAULT_TOOL_LIMIT = 10;
const MAX_TOOL_LIMIT = 100;

/** A model's context is small, so a tool lists few items unless it is asked for more. */
const toolLimit = z
  .number()
  .int()
  .min(1)
  .max(200)
  .default(DEFAULT_TOOL_LIMIT)
  .describe(`at most ${MAX_TOOL_LIMIT} are returned`)
  .transform((count) => Math.min(count, MAX_TOOL_LIMIT));

export const limitField = (description: string, hints: FieldHints = {}): typeof optionalCount =>
  field(optionalCount, description, { value: 'count', forTools: toolLimit, ...hints });

export const offsetField = field(optionalCount, 'start after this many', { value: 'count' });
