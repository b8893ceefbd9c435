import type * as z from 'zod';
import type { ChangeSet } from '../changes/change-set.ts';
import type { TendError } from '../errors.ts';
import { type Finding, summarizeCounts } from '../findings.ts';
import type { Repo } from '../git/repo.ts';
import type { Context } from './context.ts';

/** A repository, or a folder outside git. */
export type Target = Repo | { root: string };

/** An outcome is what an operation found, or what it would do. It may have more properties, for its text output. */
export interface Outcome<Result extends object | undefined = object | undefined> {
  /** The result is the command's JSON and the tool's `result`. A command that streams its own output has none. */
  result: Result;
  /** The summary says what happened, in a sentence. */
  summary: string;
  warnings?: string[];
  /** Gaps are the parts of the question that the result cannot answer. */
  gaps?: string[];
  /** The command exits with 1. */
  needsPerson?: boolean;
  /** The node or folder that the outcome is about. By default that is the repository. */
  about?: { kind: string; id: string };
  /** The change to make. The front previews it, has it approved if the operation asks first, and applies it. */
  set?: ChangeSet;
  /** The repository or folder in which the set is applied. By default that is the context's repository. */
  target?: Target;
  /** This overrides the operation's `asksFirst`, which says whether the set needs approval. */
  asksFirst?: boolean;
  /** These lines are shown above the diff that is to be approved. */
  overview?: string[];
  /** Runs once the set is applied. The properties that it returns replace those of the outcome. */
  afterwards?(): Promise<Partial<Outcome>>;
  /** The command ends the process, although a connection may still be open. */
  endsProcess?: boolean;
}

/** Describes how an MCP tool offers an operation. The tool's arguments are the input's fields. */
export interface ToolSpec<Input = never, Done = never> {
  name: string;
  /** The description is written for a model. By default it is the operation's summary. */
  description?: string;
  /** The tool always gives these values, and does not offer their fields. */
  fixed?: Partial<Input>;
  without?: (keyof Input & string)[];
  /** A command can take these fields from elsewhere, such as standard input, and the tool cannot. */
  required?: (keyof Input & string)[];
  /** These replace the names and the schemas of single arguments. */
  names?: { [Key in keyof Input]?: string };
  schemas?: { [Key in keyof Input]?: z.ZodType };
  /** Returns the tool's `result`, where it is not the command's. */
  result?(outcome: Done, input: Input): object;
  /** When an answer is paged, these keys of its result come last, so that a model has them only once it has read the rest. */
  lastKeys?: string[];
  /** The tool reports a failure as an ordinary result, which the operation's `failure` makes. */
  failsSoftly?: boolean;
}

interface Description<Shape extends z.ZodRawShape, Input, Done> {
  /** The command's words after `tend`. An operation without any is only a tool. */
  command?: string;
  /** The summary is one line, which starts with a verb and has no full stop. */
  summary: string;
  example?: string;
  input: z.ZodObject<Shape>;
  /** The fields that are the command's arguments, in order. One that ends in `...` takes all remaining words. */
  positional?: (`${keyof Shape & string}` | `${keyof Shape & string}...`)[];
  /** Throws a TendError if fields that are each valid do not go together. It runs before anything is read. */
  check?(input: Input): void;
  /** Returns the JSON for an expected failure, where a program needs more than its message. */
  failure?(error: TendError): object | undefined;
  /** The command exits with 1 when it cannot write, as the script that it replaces does. */
  failsWithOne?: boolean;
  /** The operation's change is shown first, and applied only once it is approved. */
  asksFirst?: boolean;
  /** This help text completes the phrase "have a model". If it is set, the command takes `--with-model`. */
  modelHelp?: string;
  /** The result has `findings`, which decide the exit code, and the command takes `--strict`. */
  hasFindings?: boolean;
  /**
   * The operation changes a device's session or a forge, and no file. `dryRun` says what `--dry-run` does, if the
   * command has it.
   */
  actsElsewhere?: { dryRun?: string };
  /** The operation handles interrupted changes itself, so none is rolled back before it runs. */
  recovers?: boolean;
  /**
   * Other programs write to the same file, so the operation plans again if one does so between the plan and the write.
   */
  plansAgain?: boolean;
  /** The result's shape is another tool's, so no report of the change is added to it. */
  hasFixedResult?: boolean;
  tool?: string | ToolSpec<Input, Done> | ToolSpec<Input, Done>[];
}

type Work<Input, Done> =
  | {
      /** Returns an outcome with a change set. */
      plan(context: Context, input: Input): Promise<Done>;
    }
  | {
      run(context: Context, input: Input): Promise<Done>;
      /** Returns whether this input makes `run` return a change set. */
      plansIf?(input: Input): unknown;
    };

/** One thing that `tend` can do, from which its command, its tools and its form are made. */
export interface Operation<Input = Record<string, unknown>, Done extends Outcome = Outcome>
  extends Omit<Description<z.ZodRawShape, Input, Done>, 'tool' | 'positional'> {
  positional: string[];
  tools: AnyToolSpec[];
  /** The operation changes files for at least some inputs. */
  canPlan: boolean;
  plansIf(input: Input): unknown;
  run(context: Context, input: Input): Promise<Done>;
}

export type AnyToolSpec = ToolSpec<Record<string, unknown>, Outcome>;

export type InputOf<Of> = Of extends Operation<infer Input, Outcome> ? Input : never;

export function defineOperation<Shape extends z.ZodRawShape, Done extends Outcome>(
  definition: Description<Shape, z.output<z.ZodObject<Shape>>, NoInfer<Done>> &
    Work<z.output<z.ZodObject<Shape>>, Done>,
): Operation<z.output<z.ZodObject<Shape>>, Done> {
  const { tool = [], positional = [], ...rest } = definition;
  const tools = [typeof tool === 'string' ? { name: tool } : tool].flat() as AnyToolSpec[];
  if ('plan' in definition)
    return { ...rest, positional, tools, canPlan: true, plansIf: () => true, run: definition.plan };
  const { run, plansIf } = definition;
  return { ...rest, positional, tools, canPlan: plansIf !== undefined, plansIf: plansIf ?? (() => false), run };
}

/** Returns the outcome of a check. `more` goes into its result too. */
export function foundProblems<More extends object>(
  findings: Finding[],
  more?: More,
): Outcome<More & { findings: Finding[] }> {
  return { summary: `${summarizeCounts(findings) || 'No problems found'}.`, result: { ...(more as More), findings } };
}

/** Returns whether this tool of the operation changes files. */
export const changesFiles = (operation: Operation, { fixed = {} }: AnyToolSpec): boolean =>
  Boolean(operation.plansIf(fixed));
