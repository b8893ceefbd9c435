import * as z from 'zod';
import { isEmptySet } from '../base/changes/change-set.ts';
import { TendError } from '../base/errors.ts';
import type { Context } from '../base/operations/context.ts';
import { type Field, fieldsOf, parseInput } from '../base/operations/fields.ts';
import { type AnyToolSpec, changesFiles, type Operation, type Outcome } from '../base/operations/operation.ts';
import { diffOf } from '../workspace/changes.ts';
import { perform } from '../workspace/perform.ts';
import { type JsonSchema, normalizeArguments } from './arguments.ts';
import { CURSOR } from './pages.ts';

// Makes MCP tools from an operation.

/** What a tool has to say. The server wraps it as repovine does. */
export interface ToolAnswer extends Pick<Outcome, 'summary' | 'about' | 'gaps'> {
  result: object;
  isError?: boolean;
}

export interface Tool {
  name: string;
  description: string;
  writes: boolean;
  lastKeys: string[];
  inputSchema(): JsonSchema;
  /** Arguments that the tool does not know, such as repovine's `responseFormat`, are accepted and ignored. */
  call(context: Context, args: Record<string, unknown>): Promise<ToolAnswer>;
}

const DRY_RUN = z.boolean().optional().describe('return the diff, and write nothing');
const NEXT_PAGE = z.string().optional().describe('from a long answer, for its next page');

function schemaOf({ key, schema, description, forTools }: Field, spec: AnyToolSpec): z.ZodType {
  const own = spec.schemas?.[key] ?? (typeof forTools === 'function' ? forTools() : forTools) ?? schema;
  const needed = spec.required?.includes(key) && own instanceof z.ZodOptional ? (own.unwrap() as z.ZodType) : own;
  return needed.description || spec.schemas?.[key] || !description ? needed : needed.describe(description);
}

function answerOf(
  operation: Operation,
  spec: AnyToolSpec,
  outcome: Outcome,
  input: Record<string, unknown>,
  isDryRun: boolean,
): ToolAnswer {
  const { summary, about, gaps = [], warnings = [], set } = outcome;
  const result = spec.result?.(outcome, input) ?? outcome.result ?? {};
  if (!set) return { summary, about, result, gaps: [...gaps, ...warnings] };
  if (operation.hasFixedResult) return { summary, about, result, gaps };
  if (!isDryRun) return { summary, about, gaps, result: { ...result, warnings, applied: !isEmptySet(set) } };
  return {
    summary: 'Dry run: nothing was written.',
    about,
    gaps,
    result: { ...result, warnings, applied: false, diff: diffOf(set).join('\n') },
  };
}

function toolOf(operation: Operation, spec: AnyToolSpec): Tool {
  const { fixed = {}, without = [], names = {} } = spec;
  const fields = fieldsOf(operation.input).filter(
    ({ key, only }) => only !== 'command' && !(key in fixed) && !without.includes(key),
  );
  const nameOf = ({ key, argument }: Field): string => names[key] ?? argument ?? key;
  const isChanging = changesFiles(operation, spec);
  const hasDryRun = isChanging || operation.actsElsewhere?.dryRun !== undefined;
  const schema = z.object({
    ...Object.fromEntries(fields.map((field) => [nameOf(field), schemaOf(field, spec)])),
    ...(hasDryRun && { dryRun: DRY_RUN }),
    [CURSOR]: NEXT_PAGE,
  });
  let jsonSchema: JsonSchema | undefined;
  const inputSchema = (): JsonSchema => {
    jsonSchema ??= z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }) as JsonSchema;
    return jsonSchema;
  };

  const call: Tool['call'] = async (context, args) => {
    const given: Record<string, unknown> = parseInput(schema, normalizeArguments(args, inputSchema()));
    const input = parseInput(operation.input, {
      ...Object.fromEntries(fields.map((field) => [field.key, given[nameOf(field)]])),
      ...fixed,
    });
    const isDryRun = given.dryRun === true;
    const notices: string[] = [];
    try {
      const outcome = await perform(operation, { ...context, isDryRun }, input, {
        notify: (message) => notices.push(message),
      });
      const answer = answerOf(operation, spec, outcome, input, isDryRun);
      return { ...answer, summary: [...notices, answer.summary].join(' ') };
    } catch (error) {
      const failure = error instanceof TendError ? operation.failure?.(error) : undefined;
      if (!(error instanceof TendError) || !failure) throw error;
      if (spec.failsSoftly) return { summary: error.message, result: failure };
      return { summary: error.message, result: { error: error.message, ...failure }, isError: true };
    }
  };
  return {
    name: spec.name,
    description: spec.description ?? `${operation.summary}.`,
    writes: isChanging || operation.actsElsewhere !== undefined,
    lastKeys: spec.lastKeys ?? [],
    inputSchema,
    call,
  };
}

export const toolsOf = (operation: Operation): Tool[] => operation.tools.map((spec) => toolOf(operation, spec));
